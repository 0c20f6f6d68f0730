"""An index, its keys and a student's work stay with their own course."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from fsrs import Rating

from studybot import Answer, Assistant, Citation, Location, PassagesFound, QuizQuestion, StudybotError
from studybot.loaded_models import LoadedModels
from studybot.revision.open_conversation import Conversation, Exchange
from studybot.revision.saved_work import SavedWork
from studybot.settings import load_settings
from studybot.storage.databases.locations import index_database, index_name
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key
from studybot.storage.records.sign_ins import create_link
from tests.api.in_process import serving_here
from tests.gap_cards import with_gap_cards
from tests.indexing.test_live_index import hashed
from tests.releases.installation import run

SITE, DECLINED = "https://school.example", Answer(status="declined", answer="No.")
TEXTS = {
    "tides": "The north gauge logged 1,250 readings during the winter survey.",
    "exams": "The ferry carries 40 cars across the bay.",
}


@pytest.fixture(autouse=True)
def _two_courses(tmp_path, monkeypatch):
    monkeypatch.setattr(LoadedModels, "embed", lambda _, name, texts: hashed(name, texts))
    monkeypatch.setenv("STUDYBOT_INDEX", str(tmp_path / "index"))
    for name, text in TEXTS.items():
        Path(name).mkdir()
        Path(name, f"{name}.md").write_text(text)


def held():
    return Path(Assistant().status().folder).name


def lose_the_index():
    index_database(load_settings()).delete()


def opens(served, key):
    reply = served.browser().post("/v1/course", json={}, headers={"Authorization": f"Bearer {key}"})
    return {200: True, 401: False}[reply.status_code]


@pytest.mark.parametrize(
    "command",
    [("index", "exams"), ("index", "exams", "--rebuild"), ("add", "tides/tides.md", "--to", "exams")],
    ids=" ".join,
)
def test_another_folder_never_takes_an_index_unasked(command):
    run("index", "tides")
    with pytest.raises(
        StudybotError, match=r"is for the course in .*tides.*--index.*--moved-from.*--replace"
    ):
        run(*command)
    assert (held(), [path.name for path in Path("exams").iterdir()]) == ("tides", ["exams.md"])
    assert "1 file added, 0 changed, 1 removed" in run("index", "exams", "--replace")
    assert held() == "exams"


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_new_course_gets_none_of_the_old_ones_keys_links_or_questions(database, is_lost):
    run("index", "tides")
    with serving_here(allow_keyless=True) as served:
        key, name, log = served.new_key(SITE), index_name(load_settings()), served.service.log
        link = create_link(served.service.records, [name])
        log.add(name, name, "Why?", "Why?", DECLINED)
        if is_lost:
            lose_the_index()
        with pytest.raises(StudybotError, match="revoke its keys"):
            run("index", "exams")
        run("index", "tides", "--replace")  # which is no other course
        assert opens(served, key)
        if is_lost:
            lose_the_index()
        run("index", "exams", "--replace")
        assert (opens(served, key), opens(served, ""), log.entries(name)) == (False, False, [])
        assert served.browser().post("/console/sign-in", json={"link": link}).status_code == 403
        assert opens(served, served.new_key(SITE))
        run("index", "tides", "--replace")
        assert [entry.question for entry in log.entries(name)] == ["Why?"]


def test_a_replacement_that_fails_leaves_the_keys():
    run("index", "tides")
    Path("exams/exams.md").write_bytes(bytes(range(256)))
    with serving_here() as served:
        key = served.new_key(SITE)
        with pytest.raises(StudybotError, match="nothing was changed"):
            run("index", "exams", "--replace")
        assert (held(), opens(served, key)) == ("tides", True)


def test_an_index_is_not_replaced_where_its_keys_cannot_be_revoked(monkeypatch):
    run("index", "tides")
    run("keys", "create")
    monkeypatch.setenv("STUDYBOT_DATA", "another user's")
    with pytest.raises(StudybotError, match="STUDYBOT_DATA"):
        run("index", "exams", "--replace")
    assert held() == "tides"


def test_another_courses_index_that_was_copied_in_is_not_served():
    run("index", "tides")
    run("keys", "create")
    run("index", "exams", "--index", "copy")
    shutil.copytree("copy", "index", dirs_exist_ok=True)
    with pytest.raises(StudybotError, match="--replace"), serving_here():
        pass
    with pytest.raises(StudybotError, match="--replace"):
        run("keys", "create")


def test_older_keys_whose_index_is_lost_go_to_a_folder_only_on_the_users_word():
    settings = load_settings()
    _, key = create_key(Records(settings), index_name(settings), "", False, [SITE], 0)
    with pytest.raises(StudybotError, match="may be another"):
        run("index", "tides")
    run("index", "tides", "--moved-from", "tides")
    with serving_here() as served:
        assert opens(served, key)


def test_another_folder_that_is_mounted_in_the_same_place_is_another_course(monkeypatch):
    monkeypatch.setenv("STUDYBOT_MOUNTED_FROM", "/home/ana/tides")
    run("index", "tides")
    key = run("keys", "create").strip()
    monkeypatch.setenv("STUDYBOT_MOUNTED_FROM", "/home/ana/exams")
    with pytest.raises(StudybotError, match="/home/ana/tides"):
        run("index", "tides")
    with pytest.raises(StudybotError, match="/home/ana/tides"), serving_here():
        pass
    run("index", "tides", "--replace")
    with serving_here() as served:
        assert not opens(served, key)


def study(question):
    """Leaves a conversation and a right quiz answer."""
    saved_work, found = SavedWork(load_settings()), PassagesFound(question=question, passages=[])
    with_gap_cards(saved_work)
    saved_work.conversations.save(Conversation(), Exchange(question=question, found=found, answer=DECLINED))
    cited = Citation(n=1, source="a.md", quote="Q", location=Location(), highlighted=False)
    for asked in (question, "Both?"):
        saved_work.progress.note(QuizQuestion(question=asked, answer="Q [1].", citations=[cited]), True)
    return saved_work.deck


def work():
    saved_work = SavedWork(load_settings())
    with_gap_cards(saved_work)
    conversations = sorted(one.first_question for one in saved_work.conversations.listed())
    return saved_work.deck.cards(), conversations, sorted(saved_work.progress.asked())


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_course_on_an_unplugged_drive_keeps_its_work_from_the_next_one(is_lost):
    run("index", "tides")
    deck = study("Why?")
    deck.edit(deck.cards()[0].id, "It logged 1,250.", None)
    before = work()
    Path("tides").rename("unplugged")
    if is_lost:
        lose_the_index()
    Assistant().index("exams", **({} if is_lost else {"replace": True}))
    cards, *others = work()
    assert ([card.answer for card in cards], others) == (["40"], [[], []])
    Path("unplugged").rename("tides")
    run("index", "tides", "--replace")
    assert work() == before


def test_a_moved_course_keeps_its_keys_and_its_work(database):
    run("index", "tides")
    key = run("keys", "create").strip()
    study("Why?")
    before = work()
    Path("tides").rename("moved")
    with pytest.raises(StudybotError, match=r"No course is known.*tidez.*one of these.*tides"):
        run("index", "moved", "--moved-from", "tidez")
    assert "0 removed, 1 unchanged" in run("index", "moved", "--moved-from", "tides")
    with serving_here() as served:
        assert (held(), opens(served, key), work()) == ("moved", True, before)


def test_work_from_before_a_move_is_joined_to_what_was_done_since(database):
    run("index", "tides")
    deck = study("Before?")
    reviewed = deck.review(deck.cards()[0].id, Rating.Easy, datetime.now(UTC))
    Path("tides").rename("moved")
    lose_the_index()
    run("index", "moved")
    saved = study("Since?").save_answer("How?", "So [1].", reviewed.citations)
    run("index", "--moved-from", "tides")
    assert work() == ([reviewed, saved], ["Before?", "Since?"], ["Before?", "Both?", "Since?"])
