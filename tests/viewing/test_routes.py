import time
from urllib.parse import quote

import pytest

from studybot.api.viewing.tickets import ticket_for
from studybot.storage.records.keys import key_digest
from studybot.storage.records.schema import KeyRow
from tests.classroom import DRAUGHT, HARBOURS, TALK_NAME

SITE = "https://school.example"
PDF = {"source": "ferries.pdf", "quote": DRAUGHT}
TALK = {"source": f"{TALK_NAME}.vtt", "quote": "The lighthouse was built in 1962."}
NOTE = {"source": "barge.md", "quote": "On voyage 5 the barge carried hay."}


@pytest.fixture(scope="module")
def keyless(classrooms):
    with classrooms() as room:
        yield room


@pytest.fixture(scope="module")
def _keyed(classrooms):
    with classrooms() as room:
        room.key = room.new_key(SITE)
        yield room


@pytest.fixture
def room(_keyed):
    yield _keyed
    _keyed.reset()


def post(room, route, body, key=None):
    return room.http.post(
        route, json=body, headers={"Authorization": f"Bearer {key or room.key}", "Origin": SITE}
    )


def forged(key, source):
    return f"/recordings/{quote(source, safe='')}?ticket={ticket_for(KeyRow(digest=key_digest(key)), source)}"


def test_without_share_files_a_site_key_gets_only_the_passage(room):
    shown = post(room, "/v1/view", NOTE | {"around": 100, "shift": 2}).json()
    assert shown["is_withheld"]
    assert [(one["text"], one["quoted"]) for one in shown["sentences"]] == [
        ("Voyage 5", False),
        (NOTE["quote"], True),
    ]
    for body in (NOTE, PDF, TALK):
        shown = post(room, "/v1/view", body).json()
        assert (shown["has_later"], shown["has_pages"], shown["recording"]) == (False, False, None)
    assert post(room, "/v1/view/page", PDF | {"page": 2}).status_code == 403
    assert room.http.get(forged(room.key, TALK["source"])).status_code == 403
    headers = {"Authorization": f"Bearer {room.key}", "Origin": SITE}
    assert room.http.get(f"/v1/recordings/{quote(TALK['source'])}", headers=headers).status_code == 403


@pytest.mark.parametrize("guess", ["", " ", "…", "O", "On voyage", "hay."])
def test_a_guess_at_a_quote_opens_nothing(room, guess):
    assert post(room, "/v1/view", NOTE | {"quote": guess}).status_code == 404


def test_every_search_result_and_nearest_passage_opens(room):
    room.writer.refused = ["painted"]
    results = post(room, "/v1/search", {"query": "lock", "k": 50}).json()["results"]
    related = post(room, "/v1/ask", {"question": "Who painted the lock gates?"}).json()["related"]
    assert len(results) > 10
    assert related
    for found in results + related:
        words = found["excerpt"] or found["text"]
        shown = post(room, "/v1/view", {"source": found["source"], "quote": words}).json()
        assert " ".join(one["text"] for one in shown["sentences"] if one["quoted"]).split() == words.split()


def test_with_share_files_it_gets_the_text_round_it_and_the_pages(room):
    room.share_files()
    for around, shift, wanted in (
        (1, 0, (6, True, True)),
        (5, 0, (20, False, False)),
        (1, 5, (4, True, False)),
    ):
        shown = post(room, "/v1/view", NOTE | {"around": around, "shift": shift}).json()
        assert (len(shown["sentences"]), shown["has_earlier"], shown["has_later"]) == wanted
    assert post(room, "/v1/view", PDF).json()["has_pages"]
    drawn = [post(room, "/v1/view/page", PDF | {"page": page}) for page in (1, 2, 3)]
    assert ([len(one.json()["marks"]) for one in drawn[:2]], drawn[2].status_code) == ([0, 1], 422)
    assert post(room, "/v1/view/page", NOTE | {"page": 1}).status_code == 404


def test_a_recordings_link_takes_ranges_and_ends_with_its_key_or_its_time(room, monkeypatch):
    room.share_files()
    key = room.new_key(SITE)
    url = post(room, "/v1/view", TALK, key).json()["recording"]["url"]
    part = room.http.get(url, headers={"Range": "bytes=0-43"})
    assert (part.status_code, part.content) == (206, HARBOURS[f"{TALK_NAME}.wav"][:44])
    assert part.headers["content-type"].startswith("audio/")
    assert key not in url
    assert [room.http.get(other).status_code for other in (url + "é", url.partition("?")[0])] == [403, 403]
    with monkeypatch.context() as patch:
        later = time.time() + 14 * 3600
        patch.setattr(time, "time", lambda: later)
        assert room.http.get(url).status_code == 403
    room.revoke(key)
    assert room.http.get(url).status_code == 403


def test_a_site_key_reaches_no_file_outside_its_index(room):
    room.share_files()
    assert room.http.get(forged(room.key, TALK["source"])).status_code == 200
    folder = room.root / "Harbours"
    for name in (
        "exam.pdf",
        "exam.wav",
        "../Harbours/exam.wav",
        str(folder / "exam.wav"),
        "../bees/bees.txt",
    ):
        body = {"source": name, "quote": "The exam's first answer is forty.", "page": 1}
        assert [post(room, route, body).status_code for route in ("/v1/view", "/v1/view/page")] == [404, 404]
        assert room.http.get(forged(room.key, name)).status_code == 404
    assert room.http.get(forged(room.key, "locks.md")).status_code == 404
    bees = room.new_key(SITE, course="bees")
    assert post(room, "/v1/view", NOTE, bees).status_code == 404
    assert post(room, "/v1/view", NOTE | {"course": "studybot"}, bees).status_code == 403
    assert room.http.get(forged(bees, TALK["source"])).status_code == 404


def test_on_ones_own_machine_they_just_open_but_not_through_a_proxy_or_for_another_site(keyless):
    url = keyless.http.post("/v1/view", json=TALK).json()["recording"]["url"]
    for headers, status in (({}, 200), ({"Via": "1.1 Caddy"}, 401), ({"Sec-Fetch-Site": "cross-site"}, 403)):
        assert keyless.http.get(url, headers=headers).status_code == status
        assert (
            keyless.http.post("/v1/view/page", json=PDF | {"page": 1}, headers=headers).status_code == status
        )


def test_the_outline_names_only_what_is_read(keyless):
    outline = keyless.http.post("/v1/course", json={}).json()
    assert (outline["title"], len(outline["sources"]), outline["has_highlights"]) == ("Harbours", 6, False)
    assert "exam" not in str(outline)
    assert keyless.http.post("/v1/course", json={"course": "bees"}).json()["sources"] == ["bees.txt"]


def test_opening_sources_uses_up_none_of_a_students_questions(room):
    key = room.new_key(SITE, rate=1)
    assert [post(room, "/v1/view", NOTE, key).status_code for _ in range(3)] == [200] * 3
    assert post(room, "/v1/search", {"query": "hay"}, key).status_code == 200


def test_too_much_text_to_typeset_is_refused(room):
    assert post(room, "/v1/formulas", {"texts": ["$x$ " * 1500] * 2}).status_code == 422


def test_the_examples_in_the_docs_work(keyless):
    described = keyless.http.get("/openapi.json").json()["components"]["schemas"]
    for route, name in (
        ("ask", "AskRequest"),
        ("course", "OutlineRequest"),
        ("search", "SearchRequest"),
        ("quiz", "QuizRequest"),
        ("quiz/mark", "MarkRequest"),
        ("formulas", "FormulasRequest"),
        ("map", "MapRequest"),
        ("revision/topics", "TopicsRequest"),
        ("revision/cards", "CardsRequest"),
        ("revision/review", "ReviewRequest"),
    ):
        assert keyless.http.post(f"/v1/{route}", json=described[name]["examples"][0]).status_code == 200


def test_only_the_pages_own_files_are_served(keyless):
    script = keyless.http.get("/static/box.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert (
        keyless.http.get("/static/box.js", headers={"If-None-Match": script.headers["etag"]}).status_code
        == 304
    )
    for name in ("..%2Findex.html", "%2E%2E", "..%2F..%2Fapp.py", "%00.js", "none.js", "a" * 5000 + ".js"):
        assert keyless.http.get(f"/static/{name}").status_code == 404
