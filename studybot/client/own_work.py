"""A student's own records, which stay on their machine whoever answers their questions."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from studybot.client import Client
from studybot.text.questions import checked_question
from studybot.tutoring.plan_requests import plan_request
from studybot.types import AnswerEvent, Turn

if TYPE_CHECKING:
    from studybot.revision.saved_work import SavedWork


def saved_work_of(client: Client) -> "SavedWork":
    from studybot.revision.saved_work import SavedWork

    return SavedWork(client.settings, client.served_map)


def own_plan(
    message: str, history: Sequence[Turn], work: Callable[[], "SavedWork"], how_to_see_it: str
) -> Iterator[AnswerEvent] | None:
    """The reply to "what should I revise?" and its like. None for any other message.

    Every such reply ends with `how_to_see_it`, by which a follow-up is told.
    """
    follows_a_plan = bool(history) and history[-1].answer.endswith(how_to_see_it)
    if not (request := plan_request(checked_question(message), date.today(), follows_a_plan)):
        return None
    from studybot.tutoring.plan_replies import plan_reply

    return plan_reply(message, request, work(), how_to_see_it)
