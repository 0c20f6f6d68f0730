from datetime import UTC, datetime, timedelta

import pytest

from studybot.revision.scheduling import rescheduled

NOW = datetime(2030, 5, 1, 9, tzinfo=UTC)
CITED = {"n": 1, "source": "locks.md", "location": {}, "highlighted": False}
WINDLASS = {"question": "What is a windlass?", "citation": CITED | {"quote": "A windlass is a crank"}}
LATER = rescheduled(None, "easy", NOW).model_dump(mode="json")


@pytest.fixture(scope="module")
def room(classrooms):
    with classrooms() as room:
        yield room


def post(room, route, now=NOW, **body):
    return room.http.post(f"/v1/revision/{route}", json=body | {"now": now.isoformat()})


def test_a_missed_saved_or_reviewed_question_is_a_card_unless_it_was_dropped(room):
    items = [
        {"is_right": True},
        {"is_right": False},
        {"is_right": False, "is_dropped": True},
        {"is_right": True, "is_saved": True},
        {"is_right": True, "schedule": LATER, "rating": "easy"},
    ]
    today = post(room, "cards", items=items).json()
    assert (today["cards"], today["due"], today["next_due"]) == (3, [1, 3], LATER["due"])
    assert today["outcomes"]["easy"] == LATER["due"]
    assert post(room, "cards", NOW + timedelta(days=60), items=items).json()["due"] == [4, 1, 3]


def test_a_review_gives_the_terminals_schedule(room):
    assert post(room, "review", rating="easy").json() == LATER


@pytest.mark.parametrize(
    ("marks", "wanted"),
    [
        ({"is_right": False}, ("missed", 1)),
        ({"is_right": True}, ("known", 0)),
        ({"is_right": False, "schedule": LATER, "rating": "easy"}, ("known", 0)),
        ({"is_right": True, "schedule": LATER, "rating": "again"}, ("missed", 0)),
    ],
)
def test_a_topic_stands_by_its_latest_try(room, marks, wanted):
    topics = post(room, "topics", items=[WINDLASS | marks]).json()["topics"]
    (tried,) = [topic for topic in topics if topic["standing"] != "unseen"]
    assert (tried["source"], (tried["standing"], tried["due"])) == ("locks.md", wanted)
    files = room.http.post("/v1/map", json={}).json()["files"]
    assert {topic["id"] for topic in topics} == {topic["id"] for file in files for topic in file["topics"]}


def test_every_topic_opens(room):
    for file in room.http.post("/v1/map", json={}).json()["files"]:
        for topic in file["topics"]:
            assert room.http.post("/v1/view", json=topic["opening"]).status_code == 200


def test_a_terms_work_is_taken_and_nothing_is_stored(room):
    def stored():
        room.logged()
        return {path: path.read_bytes() for path in room.service.settings.data.rglob("*") if path.is_file()}

    before = stored()
    items = [WINDLASS | {"question": f"Question {n}?", "is_right": False} for n in range(1000)]
    reply = post(room, "topics", items=items)
    assert (reply.json()["topics"][0]["missed"], reply.headers.get("set-cookie")) == (1000, None)
    assert stored() == before


@pytest.mark.parametrize("year", [1, 9999])
def test_an_impossible_time_is_refused_or_harmless(room, year):
    time = datetime(year, 1 if year == 1 else 12, 1 if year == 1 else 31, tzinfo=UTC)
    assert post(room, "review", time, rating="easy").status_code == 422
    schedule = LATER | {"due": time.isoformat(), "reviewed": time.isoformat()}
    assert post(room, "cards", items=[{"schedule": schedule}]).status_code in (200, 422)
