"""The course's sources, and the files that were left out."""

from pathlib import PurePosixPath
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Footer, OptionList
from textual.widgets.option_list import Option

from studybot.revision.cards import Scope
from studybot.text.counts import counted
from studybot.text.words import squash
from studybot.types import SourceStatus
from studybot_tui.open_course import OpenCourse
from studybot_tui.screens.base import SideScreen
from studybot_tui.screens.cards import CardsScreen
from studybot_tui.screens.quiz import QuizScreen
from studybot_tui.screens.reader import ReaderScreen
from studybot_tui.screens.search import SearchScreen


class LibraryScreen(SideScreen):
    HELP = "Enter opens a source for reading."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "use('search')", "Search it"),
        Binding("z", "use('quiz')", "Quiz on it"),
        Binding("c", "use('cards')", "Its cards"),
        Binding("r", "reindex", "Index again"),
    ]

    def __init__(self, course: OpenCourse) -> None:
        super().__init__(course, "Library")
        self._list, self._is_indexing = OptionList(), False

    def compose(self) -> ComposeResult:
        yield from (self.bar, self._list, Footer(compact=True))

    @work
    async def on_mount(self) -> None:
        await self._fill()

    def on_option_list_option_selected(self, message: OptionList.OptionSelected) -> None:
        if message.option.id:
            self.app.push_screen(ReaderScreen(self.course, message.option.id))

    def action_use(self, purpose: str) -> None:
        option = self._list.highlighted_option
        if not (source := option.id if option else None):
            return
        if purpose == "search":
            self.app.push_screen(SearchScreen(self.course, source))
        elif purpose == "quiz":
            self.app.push_screen(QuizScreen(self.course, sources=[source]))
        else:
            self.app.push_screen(CardsScreen(self.course, Scope(sources=[f"./{source}"])))

    @work
    async def action_reindex(self) -> None:
        if self._is_indexing:
            return
        self._is_indexing = True

        def progress(source: str, share: float) -> None:
            self.call_later(self.say, f"indexing, {share:.0%}: {source}")

        self.say("indexing")
        report = await self.attempt(lambda: self.course.client.reindex(progress))
        self._is_indexing = False
        if report:
            await self._fill()
            self.say(
                f"{counted(report.added, 'file')} added, {report.changed} changed, {report.removed} removed"
            )

    async def _fill(self) -> None:
        if not (library := await self.attempt(self.course.client.library)):
            return
        problems = [
            *(("Left out", problem.source, problem.reason) for problem in library.skipped),
            *(("Warning", problem.source, problem.reason) for problem in library.warnings),
            *(("Ignored", source, "It matches .studybotignore.") for source in library.ignored),
        ]
        self._list.set_options(
            [
                *(
                    Option(Content.assemble((f"{kind} ", "bold $text-warning"), (source, "bold"), f": {why}"))
                    for kind, source, why in problems
                ),
                *(Option(_entry(one), one.source) for one in library.sources),
            ]
        )
        self._list.highlighted = 0
        self.say(
            f"{counted(len(library.sources), 'source')}, {len(library.skipped)} left out. Enter opens one"
        )
        self._add_titles(library.sources)

    @work(exclusive=True, group="titles")
    async def _add_titles(self, sources: list[SourceStatus]) -> None:
        """Afterwards, since a large course takes some seconds to map."""
        course_map = await self.attempt(lambda: self.course.saved_work().map_if_in_reach())
        titles = {file.source: file.title for file in course_map.files} if course_map else {}
        for one in sources:
            self._list.replace_option_prompt(one.source, _entry(one, titles.get(one.source, "")))


def _entry(one: SourceStatus, title: str = "") -> Content:
    """A title that only repeats the file's name is left out."""
    size = counted(one.passages, "passage")
    if squash(title) in ("", squash(str(PurePosixPath(one.source).with_suffix("")))):
        return Content.assemble((one.source, "bold"), (f"  {size}", "dim"))
    return Content.assemble((title, "bold"), (f"  {one.source}, {size}", "dim"))
