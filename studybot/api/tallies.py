"""Counts the question log for the teacher's report: by question, by day and by topic."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple, TypeVar

from studybot.indexing.teacher_notes import NOTES_FOLDER, is_teacher_note
from studybot.storage.records.question_log import SET_ASIDE
from studybot.storage.records.schema import AskedRow
from studybot.text.wording import wording_of
from studybot.types import Sourced

_CHARTED_DAYS = 30

Group = TypeVar("Group", bound=Hashable)


class Topic(NamedTuple):
    """Where an answer's first citation stands. Questions with no citation have a name alone."""

    name: str
    source: str = ""


DECLINED, _UNRECORDED = Topic("Not found in the course"), Topic("Asked before sources were kept")


@dataclass(frozen=True)
class Tally:
    entries: list[AskedRow]  # oldest first

    @cached_property
    def asked(self) -> int:
        return len(self.entries)

    @cached_property
    def declined(self) -> int:
        return sum(entry.declined for entry in self.entries)

    @cached_property
    def rated_up(self) -> int:
        return sum(entry.helpful is True for entry in self.entries)

    @cached_property
    def rated_down(self) -> int:
        return sum(entry.helpful is False for entry in self.entries)


class Question(Tally):
    """The times that one question got one answer."""

    @cached_property
    def question(self) -> str:
        """As it was taken."""
        return min(entry.question for entry in self.entries)

    @cached_property
    def wordings(self) -> list[str]:
        """The students' own, the commonest first, and each in one spelling."""
        spellings, counts = (
            defaultdict(list),
            Counter(sorted(one.typed or one.question for one in self.entries)),
        )
        for typed, _ in counts.most_common():
            spellings[wording_of(typed)].append(typed)
        return [commonest for commonest, *_ in spellings.values()]

    @property
    def anchor(self) -> str:
        """The same from one drawing of the page to the next."""
        return hashlib.sha256(repr((self.latest.squashed, self.latest.answer)).encode()).hexdigest()[:16]

    @property
    def is_rewritten(self) -> bool:
        return wording_of(self.wordings[0]) != self.latest.squashed

    @property
    def latest(self) -> AskedRow:
        return self.entries[-1]

    @property
    def sources(self) -> list[Sourced]:
        """In the order of the answer's markers. For a decline, the nearest passage."""
        return [Sourced.model_validate(source) for source in self.latest.sources or ()]

    def comments(self, helpful: bool) -> list[str]:
        return [entry.comment for entry in self.entries if entry.comment and entry.helpful is helpful]

    def is_gap(self, indexed: Container[str]) -> bool:
        """Also once the note that answered it has been removed."""
        failed = (entry for entry in self.entries if entry.declined or entry.helpful is False)
        return any(entry.settled_by != SET_ASIDE and entry.settled_by not in indexed for entry in failed)

    @property
    def settled_by(self) -> str | None:
        return next((one.settled_by for one in reversed(self.entries) if one.settled_by is not None), None)


def topic_of(entry: AskedRow) -> Topic:
    if entry.declined or not entry.sources:
        return DECLINED if entry.declined else _UNRECORDED
    first = Sourced.model_validate(entry.sources[0])
    if is_teacher_note(first.source):
        return Topic(NOTES_FOLDER)
    return Topic(first.location.heading or first.source, first.source)


def by_question(entries: list[AskedRow]) -> list[Question]:
    """The most asked first."""
    groups = _grouped(entries, lambda entry: (entry.squashed, entry.answer))
    return sorted(map(Question, groups.values()), key=lambda one: (-one.asked, one.question))


def by_topic(entries: list[AskedRow]) -> dict[Topic, Tally]:
    groups = sorted(_grouped(entries, topic_of).items(), key=lambda pair: (-len(pair[1]), pair[0]))
    return {topic: Tally(group) for topic, group in groups}


def by_day(entries: list[AskedRow]) -> dict[date, Tally]:
    return {day: Tally(group) for day, group in _grouped(entries, lambda entry: entry.day).items()}


def recent_days(days: dict[date, Tally], keep_days: int) -> dict[date, Tally]:
    """With the quiet ones, oldest first."""
    span = (date.today() - timedelta(ago) for ago in reversed(range(min(keep_days, _CHARTED_DAYS))))
    return {day: days.get(day, Tally([])) for day in span}


def _grouped(entries: list[AskedRow], group_of: Callable[[AskedRow], Group]) -> dict[Group, list[AskedRow]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[group_of(entry)].append(entry)
    return groups
