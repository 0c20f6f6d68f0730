import pytest

from studybot.api.viewing.files import pdf_of, recording_of
from studybot.storage.index.schema import SourceRow
from studybot.storage.index.store import Store
from studybot.types import Passage, Sentence
from tests.classroom import silence


@pytest.fixture
def store(course, tmp_path):
    """As indexing leaves it: a recording that was transcribed, and one that was refused."""
    folder = course({"talk.wav": silence(1), "seminar.wav": silence(1), "seminar.md": "A.", "fake.pdf": "A."})
    store = Store.in_file(tmp_path / "index.sqlite")
    store.create(str(folder), "embedder")
    with store.writing() as change:
        for source in ("talk.wav", "seminar.md", "fake.pdf", "gone.wav"):
            passage = Passage(source=source, context="", sentences=[Sentence(text="A.")])
            change.put_source(SourceRow(path=source), [passage], [b""])
        change.note_problem("seminar.wav", "No speech was heard in the recording.")
    return store


def test_a_transcribed_recording_plays_but_not_one_that_was_refused_or_has_gone(store):
    assert recording_of(store, "talk.wav").name == "talk.wav"
    assert [recording_of(store, name) for name in ("seminar.wav", "seminar.md", "gone.wav")] == [None] * 3


def test_a_pdf_is_known_by_its_content(store):
    assert pdf_of(store, "fake.pdf") is None


def test_an_archive_that_opens_with_a_pdf_is_none(store, course):
    course({"fake.pdf": b"PK\x03\x04 notes.pdf%PDF-1.4"})
    assert pdf_of(store, "fake.pdf") is None
    course({"fake.pdf": b"%PDF-1.4"})
    assert pdf_of(store, "fake.pdf").name == "fake.pdf"


def test_captions_play_the_recording_that_they_stand_for_whatever_its_name(store):
    with store.writing() as change:
        change.note_problem("seminar.wav", "Its captions, fake.pdf, are read in its place.")
    assert recording_of(store, "fake.pdf").name == "seminar.wav"
