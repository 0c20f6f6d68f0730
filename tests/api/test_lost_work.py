"""What teachers and students send survives another teacher, a kill and a full disk."""

import shutil
import sqlite3
from pathlib import Path

import lxml.html
import pytest
from sqlalchemy import Engine, event

from studybot import Answer, Assistant, StudybotError
from studybot.indexing.teacher_notes import read_notes, save_note
from studybot.loaded_models import LoadedModels
from studybot.settings import load_settings
from studybot.storage.index.store import Store
from tests.api.in_process import serving_here
from tests.indexing.test_live_index import hashed

QUESTION, NOTE = "When is the trip?", "Teacher's answers/When is the trip.md"


@pytest.fixture
def served(course, monkeypatch):
    monkeypatch.setattr(LoadedModels, "embed", lambda _, name, texts: hashed(name, texts))
    monkeypatch.setattr(Assistant, "load", lambda _: None)
    Assistant().index(course({"bees.txt": "Bees dance.", "wasps.txt": "Wasps sting."}))
    with serving_here() as running:
        running.http = running.teacher()
        save(running, {"question": QUESTION, "answer": "On Monday."}).raise_for_status()
        yield running


def save(served, form, **typed):
    return served.http.post("/console/answers", json=form | typed)


def edit_form(served):
    page = lxml.html.fromstring(served.http.get("/console/answers").text)
    (form,) = (dict(one.form_values()) for one in page.forms if one.fields.get("replaces"))
    return form


def answers():
    return [note.answer for note in read_notes(Path("course"))]


def indexed_text():
    with Store.of(load_settings()).reading() as view:
        return " ".join(passage.text for passage in view.passages(sorted(view.passage_ids())))


@pytest.mark.parametrize("reworded", [{}, {"question": "When do we leave?"}], ids=["same", "reworded"])
def test_the_second_of_two_teachers_is_told_and_the_first_edit_stays(served, reworded):
    first, second = edit_form(served), edit_form(served)
    save(served, first, answer="On Tuesday.", **reworded).raise_for_status()
    refused = save(served, second, answer="On Friday.")
    assert (refused.status_code, "Someone else" in refused.text, answers()) == (409, True, ["On Tuesday."])
    save(served, edit_form(served), answer="On Friday.").raise_for_status()
    assert answers() == ["On Friday."]


def killed_before_indexing(request):
    """Leaves the course folder as it stood at that moment."""

    def killed(*_, **__):
        shutil.copytree("course", "at the kill")
        raise StudybotError("Killed.", "")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Assistant, "index", killed)
        assert request().status_code == 503
    shutil.rmtree("course")
    Path("at the kill").rename("course")


@pytest.mark.parametrize("kind", ["new", "edited", "reworded"])
def test_an_answer_whose_saving_was_cut_short_can_be_saved_again(served, kind):
    form = edit_form(served) if kind != "new" else {}
    typed = {"question": QUESTION if kind == "edited" else "When do we leave?", "answer": "At  noon."}
    old = Path("course", NOTE).read_bytes()
    killed_before_indexing(lambda: save(served, form, **typed))
    if kind == "reworded":  # killed a moment sooner, with both notes there
        Path("course", NOTE).write_bytes(old)
    save(served, form, **typed).raise_for_status()
    assert ("noon" in indexed_text(), "Monday" in indexed_text()) == (True, kind == "new")
    assert len(answers()) == 1 + (kind == "new")


@pytest.mark.parametrize(
    ("change", "word", "is_there"),
    [
        (lambda served: save(served, edit_form(served), answer="At noon."), "noon", True),
        (lambda served: served.http.put("/v1/sources/ants.txt", content="Ants march."), "Ants", True),
        (lambda served: served.http.delete("/v1/sources/wasps.txt"), "Wasps", False),
    ],
    ids=["answer", "upload", "removal"],
)
def test_a_change_that_a_kill_cut_short_is_finished_at_the_next_start(served, change, word, is_there):
    killed_before_indexing(lambda: change(served))
    assert (word in indexed_text()) is not is_there
    served.service.load()
    assert (word in indexed_text(), list(Path("course").glob(".adding-*"))) == (is_there, [])


def test_a_start_reads_the_folder_only_for_an_answer_that_is_listed_but_not_used(served):
    Path("course/draft.txt").write_text("Hornets nest.")
    served.service.load()
    assert "Hornets" not in indexed_text()
    save_note(Path("course").resolve(), Path("index"), "When do we leave?", "At noon.")
    served.service.load()
    assert "noon" in indexed_text()


def test_on_a_full_disk_a_rating_is_told_the_cause_and_is_kept_once_there_is_room(served):
    log, name = served.service.log, served.service.courses["studybot"].index_name
    long, rating = Answer(status="declined", answer="No. " * 5000), {"answer_id": "0" * 32, "helpful": False}

    def without_room(connection: sqlite3.Connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # which SQLite takes as the file's present size

    event.listen(Engine, "connect", without_room)
    try:
        with pytest.raises(StudybotError):
            log.add(rating["answer_id"], name, "Why?", "Why?", long)
        refused = served.http.post("/v1/feedback", json=rating)
    finally:
        event.remove(Engine, "connect", without_room)
    assert (refused.status_code, "disk is full" in refused.text) == (503, True)
    assert served.http.post("/v1/feedback", json=rating).status_code == 204
    assert [(entry.question, entry.helpful) for entry in log.entries(name)] == [("Why?", False)]
    assert served.http.post("/v1/feedback", json=rating | {"answer_id": "1" * 32}).status_code == 404
