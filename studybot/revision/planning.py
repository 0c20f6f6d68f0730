"""Lays a course's topics, cards and quizzes over the days before an exam. Nothing here is stored."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from studybot.revision.standing import Miss, TopicProgress
from studybot.revision.topics import BETWEEN_TITLES, CourseMap, Topic
from studybot.storage.index.store import anchored, matches_any
from studybot.types import Citation, Value

USUAL_MINUTES, LEAST_MINUTES, MOST_MINUTES, MOST_DAYS = 30, 5, 720, 366
_DAYS_WITH_NO_EXAM = 7
_CARDS_A_MINUTE, _CARDS_SHARE = 3, 1 / 4  # of a day, at most
_MINUTES_FOR_A_QUESTION, _MOST_QUESTIONS = 8, 5  # a question takes one of those minutes
_MOST_QUIZ_CHARACTERS = 600  # its titles are sent as one topic, which has a limit
_GAPS = (2, 4, 8, 16, 32)  # days until a topic comes round again: longer each time, as for a card
_FIRST_GAP = {"missed": 0, "unseen": 1, "known": 2}

Reason = Literal["missed", "unseen", "again"]
_RANKS: tuple[Reason, ...] = ("missed", "unseen", "again")


class Goal(Value):
    exam: date | None = None
    minutes: int = USUAL_MINUTES  # a day
    sources: list[str] = []  # globs; none for the whole course
    ticked: dict[str, AwareDatetime] = {}  # when each topic was last read, by its id


class Step(Value):
    topic_id: str
    topic: str
    action: Literal["read", "rewatch", "skim"] = Field(description="What is longer than a day is skimmed.")
    source: str
    extent: str
    minutes: int
    reason: Reason
    misses: list[Miss]
    opening: Citation
    is_done: bool = False

    @property
    def cited(self) -> Citation:
        """Where to begin."""
        return self.misses[0].citation if self.misses else self.opening


class DayQuiz(Value):
    count: int
    topic: str = Field(description="The day's titles, as `quiz` takes them.")
    sources: list[str]


class Day(Value):
    date: date
    steps: list[Step]
    cards: int
    quiz: DayQuiz | None
    minutes: int


class Plan(Value):
    today: date
    exam: date | None
    minutes: int = Field(description="A day.")
    sources: list[str]
    days: list[Day] = Field(description="A day with nothing to do is left out.")
    left_out: list[str] = Field(description="The missed and unseen topics that there is no time for.")
    minutes_needed: int | None = Field(description="A day, to leave none out.")

    @property
    def todays(self) -> Day | None:
        return next((day for day in self.days if day.date == self.today), None)


@dataclass
class _Waiting:
    topic: Topic
    progress: TopicProgress
    reason: Reason
    ready: int  # the first day on which it may come, counted from today
    gap: int  # which of `_GAPS` follows that
    is_done_today: bool = False


def make_plan(
    course: CourseMap, progress: Sequence[TopicProgress], due: Sequence[datetime], goal: Goal, now: datetime
) -> Plan:
    """`due` is when each card falls due, and `now` is in the student's zone. A past exam is none."""
    exam = goal.exam if goal.exam and goal.exam >= now.date() else None
    planner = _Planner(course, progress, due, goal.model_copy(update={"exam": exam}), now)
    days, left_out = planner.days(goal.minutes)
    needed = None
    if left_out:
        days, left_out = planner.days(goal.minutes, is_short_of_time=True)
        more = range(goal.minutes // 5 * 5 + 5, MOST_MINUTES + 1, 5)
        enough = bisect_left(more, True, key=lambda minutes: not planner.days(minutes)[1])
        needed = more[enough] if left_out and enough < len(more) else None
    return Plan(
        today=now.date(),
        exam=exam,
        minutes=goal.minutes,
        sources=goal.sources,
        days=days,
        left_out=left_out,
        minutes_needed=needed,
    )


class _Planner:
    def __init__(
        self,
        course: CourseMap,
        progress: Sequence[TopicProgress],
        due: Sequence[datetime],
        goal: Goal,
        now: datetime,
    ) -> None:
        self._goal, self._now = goal, now
        globs = anchored(goal.sources, [file.source for file in course.files])
        topics = {one.id: one for one in course.topics() if not globs or matches_any(one.source, globs)}
        self._topics = [(topics[one.id], one) for one in progress if one.id in topics]
        self._due = Counter(max(0, self._day_of(time)) for time in due)
        self._length = max(1, (goal.exam - now.date()).days) if goal.exam else _DAYS_WITH_NO_EXAM

    def days(self, minutes: int, is_short_of_time: bool = False) -> tuple[list[Day], list[str]]:
        """And the titles that are left out."""
        questions = min(_MOST_QUESTIONS, max(1, minutes // _MINUTES_FOR_A_QUESTION))
        last_pass = self._start_of_the_last_pass(minutes - questions)
        waiting = [self._waiting(topic, progress, last_pass) for topic, progress in self._topics]
        if is_short_of_time:
            waiting = _most_needed_first(waiting)
        days, cards_due = [], 0
        for number in range(self._length):
            cards_due += self._due[number]
            cards = min(cards_due, int(minutes * _CARDS_SHARE) * _CARDS_A_MINUTE)
            cards_due, for_cards = cards_due - cards, math.ceil(cards / _CARDS_A_MINUTE)
            steps = []
            for one, taken in _fitting(waiting, number, minutes - for_cards - questions):
                steps.append(_step(one, taken))
                later = min(number + _GAPS[min(one.gap, len(_GAPS) - 1)], self._limit(one, number, last_pass))
                one.reason, one.ready, one.gap, one.is_done_today = "again", later, one.gap + 1, False
            if steps or cards:
                quiz = _quiz_on(steps, questions)
                spent = sum(step.minutes for step in steps) + for_cards + (quiz.count if quiz else 0)
                when = self._now.date() + timedelta(days=number)
                days.append(Day(date=when, steps=steps, cards=cards, quiz=quiz, minutes=spent))
        unmet = [one.topic.title for one in waiting if one.reason != "again" and one.ready < self._length]
        return days, unmet if self._goal.exam else []

    def _start_of_the_last_pass(self, minutes: int) -> float:
        """The last days go over everything once more, however lately it was learnt."""
        needed = math.ceil(1.2 * sum(topic.minutes for topic, _ in self._topics) / minutes)
        return self._length - max(1, min(needed, self._length // 3)) if self._goal.exam else math.inf

    def _limit(self, one: _Waiting, number: int, last_pass: float) -> int:
        """The latest day for its next turn."""
        if number < last_pass < math.inf:
            return int(last_pass)
        is_wanted_on_the_eve = self._goal.exam and one.progress.missed and number < self._length - 1
        return self._length - 1 if is_wanted_on_the_eve else self._length

    def _waiting(self, topic: Topic, progress: TopicProgress, last_pass: float) -> _Waiting:
        ticked, tried = self._goal.ticked.get(topic.id), progress.last_tried
        if ticked and tried and progress.missed and tried > ticked:
            ticked = None  # reading it was not enough
        is_owed = progress.standing == "missed" or (progress.standing == "unseen" and not ticked)
        reason: Reason = "again" if not is_owed else "missed" if progress.missed else "unseen"
        one = _Waiting(topic, progress, reason, 0, _FIRST_GAP[progress.standing])
        if ticked and self._day_of(ticked) == 0:
            one.is_done_today = True
            one.reason = "unseen" if progress.standing == "unseen" else reason  # so that it keeps its place
        elif ticked or not is_owed:
            # Cards alone have no time here. They come round by their own schedule.
            last = max(map(self._day_of, filter(None, [ticked, tried])), default=0)
            one.ready = max(0, int(min(last + _GAPS[one.gap], last_pass)))
        return one

    def _day_of(self, time: datetime) -> int:
        return (time.astimezone(self._now.tzinfo).date() - self._now.date()).days


def _most_needed_first(waiting: list[_Waiting]) -> list[_Waiting]:
    """Of the unseen, what was highlighted. Then the files take turns, so that none is dropped whole."""
    sizes, taken = Counter(one.topic.source for one in waiting), Counter[str]()

    def need(one: _Waiting) -> tuple[bool, bool, float]:
        if one.reason == "missed":
            return False, False, 0
        taken[one.topic.source] += 1
        return True, not one.topic.highlighted, (taken[one.topic.source] - 1) / sizes[one.topic.source]

    return sorted(waiting, key=need)


def _fitting(waiting: list[_Waiting], number: int, room: int) -> list[tuple[_Waiting, int]]:
    """The day's topics, each with its minutes. None jumps a more urgent one, or one of its own file."""
    order = {id(one): at for at, one in enumerate(waiting)}

    def urgency(one: _Waiting) -> tuple[int, bool, int, int]:
        return _RANKS.index(one.reason), not one.progress.missed, one.ready, order[id(one)]

    chosen = [(one, min(one.topic.minutes, room)) for one in waiting if one.is_done_today]
    left = room - sum(minutes for _, minutes in chosen)
    ready = (one for one in waiting if one.ready <= number and not one.is_done_today)
    passed_over: list[_Waiting] = []
    for one in sorted(ready, key=urgency):
        if left <= 0 or (passed_over and passed_over[0].reason != one.reason):
            break
        minutes = min(one.topic.minutes, room)
        if minutes > left or any(other.topic.source == one.topic.source for other in passed_over):
            passed_over.append(one)
        else:
            chosen.append((one, minutes))
            left -= minutes
    return sorted(chosen, key=lambda pair: urgency(pair[0]))


def _step(one: _Waiting, minutes: int) -> Step:
    topic = one.topic
    return Step(
        topic_id=topic.id,
        topic=topic.title,
        action="skim" if minutes < topic.minutes else "rewatch" if topic.is_recording else "read",
        source=topic.source,
        extent=topic.extent,
        minutes=minutes,
        reason=one.reason,
        misses=one.progress.misses,
        opening=topic.opening,
        is_done=one.is_done_today,
    )


def _quiz_on(steps: list[Step], count: int) -> DayQuiz | None:
    asked = steps[:1]
    for step in steps[1:]:
        if sum(len(one.topic) for one in (*asked, step)) <= _MOST_QUIZ_CHARACTERS:
            asked.append(step)
    titles = BETWEEN_TITLES.join(dict.fromkeys(step.topic for step in asked))
    sources = [*dict.fromkeys(step.source for step in asked)]
    return DayQuiz(count=count, topic=titles, sources=sources) if steps else None
