"""What every page of a course shows round its own part."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from fastapi import Request, Response

from studybot.api.access import Caller, Right, caller_of
from studybot.api.console.rendering import rendered
from studybot.api.courses import ServedCourse
from studybot.api.service import Service
from studybot.settings import DEFAULT_COURSE
from studybot.storage.records.schema import KeyRow
from studybot.types import Status


@dataclass(frozen=True)
class Frame:
    request: Request
    caller: Caller
    course: ServedCourse
    status: Status
    keys: list[KeyRow]  # of this course, revoked ones too
    others: list[str]  # the courses that the caller can change to
    serves_more: bool  # than the caller's

    @classmethod
    async def admitted(cls, request: Request, service: Service, wanted: str | None, right: Right) -> "Frame":
        course = await service.access.admit(request, wanted, right)
        status, keys = await asyncio.to_thread(lambda: (course.assistant.status(), service.access.keys()))
        own = [key for key in keys if key.index_name == course.index_name]
        others = [other.name for other in service.access.open_to(request) if other is not course]
        return cls(
            request, caller_of(request), course, status, own, others, len(service.courses) > len(others) + 1
        )

    @property
    def title(self) -> str:
        """A server's only course has no name of its own, but its folder does."""
        is_unnamed = self.course.name == DEFAULT_COURSE and not (self.others or self.serves_more)
        return Path(self.status.folder).name if is_unnamed else self.course.name

    @property
    def admin_keys(self) -> list[KeyRow]:
        return [key for key in self.keys if key.admin and not key.revoked]

    @property
    def has_site_key(self) -> bool:
        return any(not key.admin for key in self.keys)

    @property
    def own_key_id(self) -> str | None:
        return self.caller.key.id if self.caller.key else self.caller.sign_ins.get(self.course.index_name)

    def page(self, template: str, **values: object) -> Response:
        return rendered(self.request, template, 200, frame=self, course=self.course.name, **values)
