"""What every page of a course shows round its own part."""

import asyncio
from dataclasses import dataclass

from fastapi import Request, Response

from studybot.api.access import Caller, Right, caller_of
from studybot.api.console.rendering import rendered
from studybot.api.courses import ServedCourse
from studybot.api.service import Service
from studybot.storage.records.schema import KeyRow
from studybot.types import Status


@dataclass(frozen=True)
class Frame:
    request: Request
    caller: Caller
    course: ServedCourse
    status: Status
    keys: list[KeyRow]  # of this course, revoked ones too
    title: str
    others: dict[str, str]  # the courses that the caller can change to, by name, with their titles
    keyless: list[str]  # the titles of those, and this one's, that a link opened and no key would
    serves_more: bool  # than the caller's

    @classmethod
    async def admitted(cls, request: Request, service: Service, wanted: str | None, right: Right) -> "Frame":
        course = await service.access.admit(request, wanted, right)
        return await asyncio.to_thread(cls._of, request, service, course)

    @classmethod
    def _of(cls, request: Request, service: Service, course: ServedCourse) -> "Frame":
        keys, opened = service.access.keys(), service.access.open_to(request)
        titles = {one.name: service.title_of(one) for one in opened}
        managed = {key.index_name for key in keys if key.admin and not key.revoked}
        return cls(
            request,
            caller_of(request),
            course,
            course.assistant.status(),
            keys=[key for key in keys if key.index_name == course.index_name],
            title=titles[course.name],
            others={name: title for name, title in titles.items() if name != course.name},
            keyless=[titles[one.name] for one in opened if one.index_name not in managed],
            serves_more=len(service.courses) > len(opened),
        )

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
