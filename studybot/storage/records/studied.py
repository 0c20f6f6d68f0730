"""Which course a student's cards, quiz results, plan and conversations belong to: the one at a place."""

import secrets

from sqlmodel import Session, select

from studybot.storage.records.database import Records
from studybot.storage.records.schema import CardRow, CourseRow, ExchangeRow, PlanRow, QuizResultRow


def course_id(records: Records, place: str, index_name: str) -> str:
    """A new place is a new course: a folder that has gone may only be on an unplugged drive."""
    with records.writing() as session:
        row = _at(session, place) or CourseRow(id=secrets.token_hex(8), place=place, index_name=index_name)
        row.index_name = index_name
        session.add(row)
    return row.id


def studied_places(records: Records) -> list[str]:
    if not records.exist():
        return []
    with records.reading() as session:
        return list(session.exec(select(CourseRow.place)))


def move_work(records: Records, old_place: str, new_place: str) -> None:
    """What was done at the new place meanwhile is kept too."""
    if old_place == new_place or not records.exist():
        return
    with records.writing() as session:
        if moved := _at(session, old_place):
            if begun := _at(session, new_place):
                _merge(session, begun, moved)
            moved.place = new_place


def _at(session: Session, place: str) -> CourseRow | None:
    return session.exec(select(CourseRow).where(CourseRow.place == place)).first()


def _merge(session: Session, begun: CourseRow, into: CourseRow) -> None:
    earlier = len(session.exec(select(CardRow.id).where(CardRow.course_id == into.id)).all())
    for card in session.exec(select(CardRow).where(CardRow.course_id == begun.id)).all():
        if card.is_cloze and not (card.reviews or card.edited_from or card.dropped):
            session.delete(card)  # it is made again, unless the older deck has it
        else:
            card.course_id, card.number = into.id, earlier + card.number
    for exchange in session.exec(select(ExchangeRow).where(ExchangeRow.course_id == begun.id)).all():
        exchange.course_id = into.id
    for result in session.exec(select(QuizResultRow).where(QuizResultRow.course_id == begun.id)).all():
        session.merge(QuizResultRow.model_validate(result.model_dump() | {"course_id": into.id}))
        session.delete(result)
    if plan := session.get(PlanRow, begun.id):
        earlier_plan = session.get(PlanRow, into.id)
        ticked = (earlier_plan.ticked if earlier_plan else {}) | plan.ticked
        session.merge(PlanRow.model_validate(plan.model_dump() | {"course_id": into.id, "ticked": ticked}))
        session.delete(plan)
    session.delete(begun)
