"""Puts the routes and the middleware together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer

from studybot.api.failures import FAILURES, handle_failures
from studybot.api.metrics import Observer
from studybot.api.request_checks import RequestChecks
from studybot.api.routes import asking, chat, quiz, report, site, sources
from studybot.api.service import Service
from studybot.client.discovery import INSTANCE_HEADER
from studybot.errors import StudybotError

_FORGETTING_SECONDS = 3600

_logger = logging.getLogger(__name__)


def create_app(service: Service, instance: str) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        forgetting = asyncio.create_task(_forget_old_questions(service))
        yield
        forgetting.cancel()

    app = FastAPI(
        title="Studybot",
        version=version("studybot"),
        summary="Cited answers from course material.",
        lifespan=lifespan,
        responses=FAILURES,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.service = service
    handle_failures(app)
    # RequestChecks checks the key. This only tells /docs to offer a field for it.
    described = [Depends(HTTPBearer(auto_error=False))]
    for routes in (asking, quiz, chat, sources, report):
        app.include_router(routes.router, dependencies=described)
    app.include_router(site.router)
    app.add_middleware(
        RequestChecks, service.access, [service.settings.host.lower(), *service.settings.allow_host]
    )
    app.add_middleware(
        Observer, service.metrics, {INSTANCE_HEADER: instance, "X-Content-Type-Options": "nosniff"}
    )
    return app


async def _forget_old_questions(service: Service) -> None:
    while True:
        try:
            await asyncio.to_thread(service.log.forget_old, [c.index_name for c in service.courses.values()])
        except StudybotError as error:
            _logger.warning("Old questions were not deleted. %s", error)
        await asyncio.sleep(_FORGETTING_SECONDS)
