"""What the screens share: the client, and the student's records for its course."""

import threading
from typing import TYPE_CHECKING

from studybot.client import Client
from studybot.client.own_work import saved_work_of

if TYPE_CHECKING:
    from studybot.lab.experiments import Experiments
    from studybot.revision.saved_work import SavedWork


class OpenCourse:
    """Each part is opened when first wanted, which may be slow or fail, so call these in the background."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._saved_work: SavedWork | None = None
        self._experiments: Experiments | None = None
        self._opening = threading.Lock()
        self.lab_turn = threading.Lock()

    def saved_work(self) -> "SavedWork":
        with self._opening:
            self._saved_work = self._saved_work or saved_work_of(self.client)
            return self._saved_work

    def suggestions(self) -> list[str]:
        if not self.client.settings.server:
            return self.saved_work().suggestions()
        return ["Summarise the course"]

    def experiments(self) -> "Experiments":
        """Hold `lab_turn`."""
        from studybot.lab.experiments import Experiments

        self._experiments = self._experiments or Experiments(self.client.settings, self.client.models)
        return self._experiments
