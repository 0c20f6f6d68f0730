import csv
import io
import json
from datetime import UTC, datetime

import fsrs
import pytest

from studybot import Assistant, QuizQuestion
from tests.api.in_process import serving_here
from tests.releases.installation import CONTENTS, KEYS, bearer, printed_json, served, without_additions
from tests.releases.internals import CardRow, Records, SavedWork, Settings

REPORT_COLUMNS = ["question", "asked", "declined", "rated_up", "rated_down", "last_day", "answer", "comments"]
SLUICE = "The sluice opens at dawn to flush the channel [1]."
SALT = "Brackish water holds up to 30 grams of salt in each litre [1]."
DECLINE, COMPLAINT = "The course material doesn't say.", "It's in \"week 2\", isn't it?"
REPORT = [
    ["When does the sluice open", "3", "0", "2", "1", "2025-03-11", SLUICE, "Clear, merci à vous"],
    ["How much salt does brackish water hold?", "1", "0", "0", "0", "2025-03-12", SALT, ""],
    ["Who won the 1998 World Cup?", "1", "1", "0", "1", "2025-03-10", DECLINE, COMPLAINT],
]
UNRATED_ANSWER = "148ded7e8a34888d396cab3b80d27f58"


def report(http):
    rows = csv.DictReader(io.StringIO(http.get("/report.csv").raise_for_status().content.decode("utf-8-sig")))
    return [[row[column] for column in REPORT_COLUMNS] for row in rows]


def listed_cards():
    # A deck that counts as full gets no new cards, whichever sentences a later release would choose.
    return printed_json("cards", "--count", 1)["cards"]


def stored_card(card_id):
    with Records(Settings()).reading() as session:
        row = session.get_one(CardRow, card_id)
    learning = {"schedule": json.loads(row.schedule), "reviews": [*map(json.loads, row.reviews)]}
    return row.model_dump(include={"text", "dropped", "retired"}) | learning


def test_keys_are_listed(release_1):
    index, origins = release_1.index, ["https://school.example", "http://localhost:3000"]
    fields = ("id", "name", "index", "admin", "origins", "rate", "created", "revoked")
    assert [[key[field] for field in fields] for key in printed_json("keys", "list")["keys"]] == [
        ["760e819b", "site", index, False, origins, 30, "2025-03-01", False],
        ["433d2e44", "admin", index, True, [], 0, "2025-03-02", False],
        ["1f8f2b1a", "revoked", index, True, [], 20, "2025-03-03", True],
        ["dda748a6", "other course", f"{index}-2", True, [], 0, "2025-03-04", False],
    ]


def test_a_server_honours_the_keys_and_goes_on_with_the_question_log(release_1):
    with served() as http:

        def status(route, key, **headers):
            return http.get(route, headers=bearer(key) | headers).status_code

        assert status("/v1/sources", "admin") == 200
        assert status("/v1/models", "site", origin="https://school.example") == 200
        assert status("/v1/models", "site", origin="https://elsewhere.example") == 403
        assert status("/v1/sources", "site", origin="https://school.example") == 403
        assert status("/v1/models", "revoked") == 401
        assert status("/v1/models", "other course") == 401

        assert report(http) == REPORT
        rating = {"answer_id": UNRATED_ANSWER, "helpful": True, "comment": "At last"}
        assert http.post("/v1/feedback", json=rating).status_code == 204
        assert report(http)[1] == [REPORT[1][0], "1", "0", "1", "0", "2025-03-12", SALT, "At last"]


def test_a_stored_key_signs_in_to_the_console_where_stored_questions_can_be_settled(release_1):
    with serving_here() as here:
        http = here.browser()
        assert http.post("/console/sign-in", json={"key": KEYS["admin"]}).status_code == 200
        assert "Asked before sources were kept" in http.get("/report").text
        assert http.post("/console/set-aside", json={"asked": "who won the 1998 world cup"}).is_success
        assert http.get("/report").text.count('<span class="tag">Set aside') == 1


def test_conversations_open_and_can_be_continued(release_1):
    saved = SavedWork(Settings()).conversations
    assert [(c.id, c.first_question, c.questions, c.last_asked.astimezone(UTC)) for c in saved.listed()] == [
        ("16c6e9c92d99bf35", "Who won the 1998 World Cup?", 1, datetime(2025, 3, 7, 9, 0, tzinfo=UTC)),
        ("1bcccea696762e61", "When does the sluice open?", 2, datetime(2025, 3, 6, 9, 1, tzinfo=UTC)),
    ]
    for name, expected in CONTENTS["conversations"].items():
        conversation = saved.open(name)
        saved.save(conversation, conversation.exchanges[0])
        exchanges = [exchange.model_dump(mode="json") for exchange in saved.open(name).exchanges]
        assert without_additions(exchanges, [*expected, expected[0]]) == [*expected, expected[0]]


def test_cards_keep_their_text_citations_schedules_and_reviews(release_1):
    schedules = {card_id: stored_card(card_id) for card_id in CONTENTS["schedules"]}
    assert without_additions(schedules, CONTENTS["schedules"]) == CONTENTS["schedules"]
    assert without_additions(listed_cards(), CONTENTS["cards"]) == CONTENTS["cards"]


def test_migrated_records_take_quiz_results_and_edits(release_1):
    saved_work = SavedWork(Settings())
    card = saved_work.deck.cards()[0]
    missed = sum(topic.missed for topic in saved_work.progress.topics())
    saved_work.progress.note(QuizQuestion(question="Why?", answer="So [1].", citations=card.citations), False)
    assert saved_work.progress.asked() == ["Why?"]
    assert sum(topic.missed for topic in saved_work.progress.topics()) == missed + 1
    assert saved_work.deck.edit(card.id, f"{card.text} Mind that.", None).due == card.due


def test_dropped_and_retired_cards_come_back_as_they_were(release_1):
    dropped, retired = CONTENTS["hidden_cards"]["dropped"], CONTENTS["hidden_cards"]["retired"]
    SavedWork(Settings()).deck.drop(dropped["id"], dropped=False)
    note = release_1.course / "notes/tides.md"
    note.write_bytes(note.read_bytes().replace(b"## Ranges", f"{retired['text']}\n\n## Ranges".encode()))
    Assistant().index()
    cards = {card["id"]: card for card in listed_cards()}
    for expected in (dropped, retired):
        assert without_additions(cards[expected["id"]], expected) == expected


def test_a_review_goes_on_from_each_cards_schedule(release_1):
    deck, now = SavedWork(Settings()).deck, datetime(2025, 3, 20, tzinfo=UTC)
    for card_id, before in CONTENTS["schedules"].items():
        expected, _ = fsrs.Scheduler().review_card(
            fsrs.Card.from_dict(before["schedule"]), fsrs.Rating.Good, now
        )
        assert deck.review(card_id, fsrs.Rating.Good, now).due > now
        after = stored_card(card_id)
        assert after["schedule"]["stability"] == pytest.approx(expected.stability)
        assert without_additions(after["reviews"][:-1], before["reviews"]) == before["reviews"]
