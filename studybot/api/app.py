"""Puts the routes and the middleware together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer

from studybot.api import console
from studybot.api.failures import FAILURES, handle_failures
from studybot.api.metrics import Observer
from studybot.api.request_checks import RequestChecks
from studybot.api.routes import asking, chat, documentation, quiz, report, revision, site, sources, viewing
from studybot.api.service import Service
from studybot.api.viewing.pages import Pages
from studybot.client.discovery import INSTANCE_HEADER
from studybot.errors import StudybotError

_FORGETTING_SECONDS = 3600

_logger = logging.getLogger(__name__)


def create_app(service: Service, instance: str) -> FastAPI:
    pages = Pages()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        forgetting = asyncio.create_task(_forget_old_questions(service))
        yield
        forgetting.cancel()
        pages.drawing.shutdown(wait=False, cancel_futures=True)

    app = FastAPI(
        title="Studybot",
        version=version("studybot"),
        summary="Cited answers from course material.",
        lifespan=lifespan,
        responses=FAILURES,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.service, app.state.pages = service, pages
    handle_failures(app)
    # RequestChecks checks the key. This only tells /docs to offer a field for it.
    described = [Depends(HTTPBearer(auto_error=False))]
    for routes in (asking, quiz, viewing, revision, chat, sources, report):
        app.include_router(routes.router, dependencies=described)
    for keyless in (site, documentation, console):
        app.include_router(keyless.router)
    app.add_middleware(
        RequestChecks, service.access, [service.settings.host.lower(), *service.settings.allow_host]
    )
    app.add_middleware(
        Observer, service.metrics, {INSTANCE_HEADER: instance, "X-Content-Type-Options": "nosniff"}
    )
    return app


async def _forget_old_questions(service: Service) -> None:
    served = [course.index_name for course in service.courses.values()]
    while True:
        try:
            await asyncio.to_thread(service.log.forget_old, served)
        except StudybotError as error:
            _logger.warning("Old questions were not deleted. %s", error)
        await asyncio.sleep(_FORGETTING_SECONDS)
