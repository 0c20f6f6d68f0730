"""The course's map, and what follows from the results that a browser keeps. Nothing sent is stored."""

import asyncio
from datetime import UTC, datetime

from fastapi import APIRouter, Request
from pydantic import AwareDatetime, BaseModel, Field

from studybot.api.courses import ServedCourse
from studybot.api.schemas import CourseName, with_example
from studybot.api.service import Running, Service
from studybot.api.viewing.kept_items import DueCards, KeptItem, Marks, due_cards, progress_of
from studybot.revision.mapping import map_of
from studybot.revision.scheduling import Rating, Schedule, rescheduled
from studybot.revision.standing import TopicProgress
from studybot.revision.topics import CourseMap

router = APIRouter(tags=["revision"])
_MOST_ITEMS = 5000


class MapRequest(BaseModel):
    model_config = with_example()

    course: CourseName = None


class _Timed(BaseModel):
    course: CourseName = None
    now: AwareDatetime = Field(
        default_factory=lambda: datetime.now(UTC),
        gt=datetime(2000, 1, 1, tzinfo=UTC),
        lt=datetime(3000, 1, 1, tzinfo=UTC),
        description="By the student's clock, or else the server's.",
    )


class TopicsRequest(_Timed):
    model_config = with_example(items=[])

    items: list[KeptItem] = Field(max_length=_MOST_ITEMS)


class CardsRequest(_Timed):
    model_config = with_example(items=[{"is_right": False}])

    items: list[Marks] = Field(max_length=_MOST_ITEMS)


class ReviewRequest(_Timed):
    model_config = with_example(rating="good")

    schedule: Schedule | None = Field(None, description="As the card's last review gave it.")
    rating: Rating


class Topics(BaseModel):
    topics: list[TopicProgress]


@router.post("/v1/map")
async def course_map(body: MapRequest, request: Request, service: Running) -> CourseMap:
    """List the course's files, and the topics in each."""
    course = await _admit(request, service, body.course)
    return await asyncio.to_thread(map_of, course.store)


@router.post("/v1/revision/topics")
async def topics(body: TopicsRequest, request: Request, service: Running) -> Topics:
    """Count results by topic: the missed, weakest first, then the unseen, then the known."""
    course = await _admit(request, service, body.course)
    return await asyncio.to_thread(
        lambda: Topics(topics=progress_of(map_of(course.store), body.items, body.now))
    )


@router.post("/v1/revision/cards")
async def cards(body: CardsRequest, request: Request, service: Running) -> DueCards:
    """Say which cards are due."""
    await _admit(request, service, body.course)
    return await asyncio.to_thread(due_cards, body.items, body.now)


@router.post("/v1/revision/review")
async def review(body: ReviewRequest, request: Request, service: Running) -> Schedule:
    """Give a card's schedule after a review."""
    await _admit(request, service, body.course)
    return rescheduled(body.schedule, body.rating, body.now)


async def _admit(request: Request, service: Service, course: str | None) -> ServedCourse:
    return await service.access.admit(request, course, "ask", is_light=True)
