"""A class's load, on a server whose decoder is scripted."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from httpx_sse import connect_sse

from studybot.api.preparing import Preparer
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.runtime.turns import model_turn
from tests.classroom import classrooms  # noqa: F401 (a fixture)
from tests.programs import eventually

GATES = "Why are the oak gates replaced?"


@pytest.fixture(scope="module")
def _room(classrooms):  # noqa: F811
    with classrooms() as room:
        room.key = room.new_key()
        yield room


@pytest.fixture
def room(_room):
    yield _room
    eventually(lambda: not len(_room.service.queue))
    _room.reset()


def post(room, route, visitor="", key=None, **body):
    headers = {"Authorization": f"Bearer {key or room.key}", "X-Studybot-Visitor": visitor}
    return room.http.post(route, json=body, headers=headers)


def asking(room, visitor, question=GATES, **fields):
    headers = {"Authorization": f"Bearer {room.key}", "X-Studybot-Visitor": visitor}
    body = {"question": question, "stream": True} | fields
    return connect_sse(room.http, "POST", "/v1/ask", json=body, headers=headers)


def endless_passes(until):
    """A real decoder that never lets go of its turn, as the large one doesn't for seconds on end."""
    decoder = Decoder.with_random_weights(DecoderConfig(64, 32, 64, 2, 4, 2))
    with model_turn(), torch.inference_mode():
        until.has_begun.set()
        while not until.wait(0.01):
            decoder(torch.tensor([1, 2]), decoder.new_cache(2))


@pytest.fixture
def done():
    event = threading.Event()
    event.has_begun = threading.Event()
    yield event
    event.set()


def test_search_and_the_source_view_wait_for_neither_the_queue_nor_the_decoder(room, done):
    threading.Thread(target=endless_passes, args=(done,), daemon=True).start()
    done.has_begun.wait(60)
    with room.line_held(), asking(room, "a"):
        best = post(room, "/v1/search", "b", query=GATES).json()["results"][0]
        view = post(room, "/v1/view", "b", source=best["source"], quote=best["text"])
        done.set()
    assert (best["source"], view.status_code) == ("locks.md", 200)


def test_a_waiting_student_is_told_their_place_and_the_passages_if_they_ask_to_be(room):
    def next_with(events, **wanted):
        told = (json.loads(event.data) for event in events if event.event == "queued")
        return next(one for one in told if one["passages"] and one.items() >= wanted.items())

    follow_up = {"history": [{"question": GATES}], "queue_events": True}
    with room.line_held(), asking(room, "a") as older, asking(room, "a"):
        with asking(room, "c") as leaving, asking(room, "b", "why?", **follow_up) as newer:
            events = newer.iter_sse()
            told = next_with(events)
            assert (told["place"], told["passages"][0]["source"]) == (3, "locks.md")
            leaving.response.close()
            assert next_with(events, place=2)["passages"] == told["passages"]
            room.service.queue.resume()
            names = [event.event for event in events if event.event != "queued"]
        assert (names[0], names[-1]) == ("passages", "answer")
        assert "queued" not in [event.event for event in older.iter_sse()]


def test_the_wait_bounds_the_queue_and_the_greedy_are_turned_away_first(room, monkeypatch):
    queue = room.service.queue
    monkeypatch.setitem(queue._line._timed, "answer", [50] * 3)
    with ThreadPoolExecutor(4) as waiting, room.line_held():
        replies = [waiting.submit(post, room, "/v1/ask", "a", question=GATES) for _ in range(3)]
        eventually(lambda: len(queue) == 3)
        refused = post(room, "/v1/ask", "a", question=GATES)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "30")
        replies.append(waiting.submit(post, room, "/v1/ask", "b", question=GATES))
        eventually(lambda: len(queue) == 4)
    assert [reply.result().status_code for reply in replies] == [200] * 4


def test_a_quiz_is_charged_by_its_questions(room):
    key = room.new_key(rate=6)

    def quiz(visitor, count):
        return post(room, "/v1/quiz", visitor, key, count=count, sources=["waves.md"]).status_code

    def search(visitor):
        return post(room, "/v1/search", visitor, key, query="gates").status_code

    assert [quiz("a", 4), quiz("a", 4), search("a"), search("a"), search("a")] == [200, 429, 200, 200, 429]
    assert [quiz("b", 30), search("b")] == [200, 429]


def test_what_was_prepared_needs_no_decoder_later(room):
    course, requests = room.service.courses["studybot"], room.writer.requests
    preparer, before = Preparer([course]), len(requests)
    assert preparer.prepare()
    assert len(requests) > before
    before = len(requests)
    summary = post(room, "/v1/ask", question="Summarise barge.md", detail="auto").json()
    assert {cited["source"] for cited in summary["citations"]} == {"barge.md"}
    post(room, "/v1/quiz", count=1).raise_for_status()
    assert preparer.prepare()
    assert requests[before:] == []


def test_preparing_gives_way_in_the_middle_of_a_pass_and_goes_on_later(room, done, monkeypatch):
    course, quizzes = room.service.courses["bees"], []

    def quiz(count):
        quizzes.append(count)
        if len(quizzes) == 1:
            endless_passes(done)
        yield from ()

    monkeypatch.setattr(course.assistant, "quiz", quiz)
    preparer = Preparer([course])
    with ThreadPoolExecutor(1) as idle:
        preparing = idle.submit(preparer.prepare)
        done.has_begun.wait(60)
        try:
            assert post(room, "/v1/ask", question=GATES).status_code == 200
            assert preparing.result(60) is False
        finally:
            done.set()
    assert (preparer.prepare(), quizzes) == (True, [5, 5, 30])


@pytest.mark.parametrize(
    ("settings", "prepares"),
    [({}, True), ({"prepare_when_idle": False}, False), ({"writer_url": "http://127.0.0.1:8081"}, False)],
)
def test_idle_time_is_used_only_with_the_servers_own_decoder(room, monkeypatch, settings, prepares):
    service, started = room.service, []
    monkeypatch.setattr(service.preparer, "start", lambda: started.append(True))
    service.settings = service.settings.model_copy(update=settings)
    service.prepare_when_idle()
    assert bool(started) == prepares
