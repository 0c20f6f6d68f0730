import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from uuid import uuid4

import pytest
from selenium.common import WebDriverException

from studybot.types import QuizQuestion
from tests.api.conftest import school  # noqa: F401 (a fixture)
from tests.browser.drivers import Chromium, Firefox
from tests.browser.page import SIZES, Page
from tests.browser.student import ANSWERS
from tests.classroom import classrooms  # noqa: F401 (a fixture)


@pytest.fixture(scope="session")
def _tabs():
    tabs = {}
    yield tabs
    for tab in tabs.values():
        tab.driver.quit()


@pytest.fixture(params=[Chromium, Firefox], ids=["chromium", "firefox"])
def page(request, _tabs):
    """Runs a test in each browser, on a light desktop. The browsers are kept from one test to the next."""
    if request.param not in _tabs:
        _tabs[request.param] = Page(request.param())
    tab = _tabs[request.param]
    tab.look()
    yield tab
    with suppress(WebDriverException):  # a page that is loading itself anew may cut the first try short
        tab.driver.get("about:blank")
    tab.driver.get("about:blank")
    tab.driver.storage.delete_cookies()


@pytest.fixture(params=SIZES)
def sized_page(request, page):
    """Runs a test in each browser, on a desktop and on a phone."""
    page.look(request.param)
    return page


@pytest.fixture
def phone(page):
    """Runs a test in each browser, on the screen that is harder to serve."""
    page.look("phone")
    return page


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def other_site(tmp_path_factory):
    """A course's own site, on another origin. `publish(body)` gives the address of a new page."""
    folder = tmp_path_factory.mktemp("site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        origin = f"http://127.0.0.1:{server.server_port}"

        def publish(body, head=""):
            name = f"{uuid4().hex}.html"
            (folder / name).write_text(
                '<!doctype html><html lang="en"><meta charset="utf-8"><title>Harbours</title>'
                '<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
                f"{head}<main><h1>Harbours</h1>{body}</main>",
                encoding="utf-8",
            )
            return f"{origin}/{name}"

        threading.Thread(target=server.serve_forever).start()
        yield SimpleNamespace(origin=origin, publish=publish)
        server.shutdown()


@pytest.fixture(scope="session")
def _classroom(classrooms, other_site):  # noqa: F811
    with classrooms() as room:
        room.key = room.new_key(other_site.origin)
        yield room


@pytest.fixture
def room(_classroom):
    """A server with a scripted decoder, whose site `key` works from `other_site`."""
    yield _classroom
    _classroom.reset()


@pytest.fixture
def _two_questions(room, monkeypatch):
    """A quiz sets those of ANSWERS, in that order. Their answers and their marking are as usual."""
    assistant = room.service.courses["studybot"].assistant
    room.writer.replies |= ANSWERS

    def quiz(count, exclude=(), **_):
        for question in [one for one in ANSWERS if one not in exclude][:count]:
            own = assistant.ask(question)
            yield QuizQuestion(question=question, answer=own.answer, citations=own.citations)

    monkeypatch.setattr(assistant, "quiz", quiz)


@pytest.fixture
def box(page, room, other_site):
    """Opens a page of the other site with the box in it, in a browser that has kept nothing of it."""
    page.forget(other_site.publish(""))

    def open_box(key=room.key, attributes="", head=""):
        tag = f'<script src="{room.url}/widget.js" data-key="{key}" {attributes}></script>'
        page.open(other_site.publish(tag, head))
        page.field("Your question")

    return open_box


@pytest.fixture
def study_page(page, room):
    page.forget(f"{room.url}/static/theme.css")

    def open_page(key=room.key):
        page.open(f"{room.url}/#key={key}")
        page.field("Your question")

    return open_page
