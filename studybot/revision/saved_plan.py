"""A student's stored goal, and the plan that follows from it today."""

from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime

from studybot.errors import InputError
from studybot.revision.cards import Deck, Scope
from studybot.revision.planning import (
    LEAST_MINUTES,
    MOST_DAYS,
    MOST_MINUTES,
    USUAL_MINUTES,
    Goal,
    Plan,
    make_plan,
)
from studybot.revision.progress import Progress
from studybot.revision.standing import progress_by_topic
from studybot.revision.topics import CourseMap
from studybot.storage.index.store import matches_any
from studybot.storage.records.database import Records
from studybot.storage.records.schema import PlanRow


class SavedPlan:
    def __init__(
        self, records: Records, deck: Deck, progress: Progress, course_map: Callable[[], CourseMap]
    ) -> None:
        self._records, self._deck, self._progress, self._course_map = records, deck, progress, course_map

    def goal(self) -> Goal:
        with self._records.reading() as session:
            if not (row := session.get(PlanRow, self._deck.course_id)):
                return Goal()
            ticked = {topic: datetime.fromtimestamp(time, UTC) for topic, time in row.ticked.items()}
            return Goal(exam=row.exam, minutes=row.minutes, sources=row.sources, ticked=ticked)

    def aim(
        self,
        exam: date | None = None,
        minutes: int | None = None,
        sources: Sequence[str] | None = None,
        is_new: bool = False,
    ) -> None:
        """What is None stays as it was, unless the plan `is_new`."""
        if exam and exam < date.today():
            raise InputError(f"{exam.day} {exam:%B %Y} has passed.", "Give the date of the exam to come.")
        if exam and (exam - date.today()).days > MOST_DAYS:
            raise InputError(f"{exam.day} {exam:%B %Y} is over a year away.", "Plan for a nearer date first.")
        if minutes is not None and not LEAST_MINUTES <= minutes <= MOST_MINUTES:
            raise InputError(
                f"A plan can't have {minutes:,} minutes a day.",
                f"Give from {LEAST_MINUTES} minutes to {MOST_MINUTES // 60} hours.",
            )
        for glob in sources or ():
            if not any(matches_any(file.source, [glob]) for file in self._course_map().files):
                raise InputError(f"No file matches {glob}.", "`studybot status` lists the sources.")
        with self._records.writing() as session:
            row = session.get(PlanRow, self._deck.course_id) or self._new_row()
            if is_new:
                row.exam, row.minutes, row.sources, row.ticked = None, USUAL_MINUTES, [], {}
            row.exam, row.minutes = exam or row.exam, minutes or row.minutes
            row.sources = row.sources if sources is None else [] if "*" in sources else [*sources]
            session.add(row)

    def tick(self, topic_id: str, is_done: bool = True) -> None:
        with self._records.writing() as session:
            row = session.get(PlanRow, self._deck.course_id) or self._new_row()
            others = {topic: time for topic, time in row.ticked.items() if topic != topic_id}
            row.ticked = others | {topic_id: datetime.now().timestamp()} if is_done else others
            session.add(row)

    def plan(self, within: CourseMap | None = None) -> Plan:
        """`within` narrows it for once to a part of the course's map."""
        course, goal, now = self._course_map(), self.goal(), datetime.now().astimezone()
        if within:
            goal = goal.model_copy(update={"sources": [file.source for file in within.files]})
        cards = self._deck.cards(Scope(sources=goal.sources))
        progress = progress_by_topic(course, self._progress.results(), cards, now)
        return make_plan(within or course, progress, [card.due for card in cards], goal, now)

    def _new_row(self) -> PlanRow:
        return PlanRow(course_id=self._deck.course_id, minutes=USUAL_MINUTES)
