from datetime import UTC, datetime

import numpy as np
import pytest

from studybot import Citation, Location
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.revision.mapping import course_map, map_of
from studybot.revision.standing import Result, progress_by_topic
from studybot.storage.index.store import Store

FILLER = "It matters to every boat that comes or goes, by day and by night, in fair weather and in foul."
BOOK = f"""# Harbours

## 2.1 SILT AND GPS

Silt settles in the basin, where GPS can't see it. {FILLER}

### Applications

Dredgers lift it out. {FILLER}

## Part 3 — Locks (note §4)

A lock lifts a boat between two reaches. {FILLER}

## References

A reference is a mark on the quay from which depths are taken. {FILLER}

## Exercises

Try these. {FILLER}

### Locks

Draw one. {FILLER}

## Glossary

reach: the water between one lock and the next
"""
NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)


def mapped(files, vector_of=lambda passage: [1, 0]):
    read = [one for name, text in files.items() for one in chunk(read_bytes(text.encode(), name), name)]
    vectors = {at: np.array(vector_of(one), "<f4").tobytes() for at, one in enumerate(read)}
    return course_map(dict(enumerate(read)), vectors)


def cited(source, quote="", **place):
    return Citation(n=1, source=source, quote=quote, location=Location(**place), highlighted=False)


def test_topics_are_headings_without_their_numbers_or_the_books_apparatus():
    (file,) = mapped({"book.md": BOOK}).files
    assert file.title == "Harbours"
    assert [(topic.title, topic.extent) for topic in file.topics] == [
        ("Silt and GPS", "lines 1–9"),
        ("Locks", "lines 11–13"),
        ("References", "lines 15–17"),
    ]


def test_a_transcript_is_cut_where_its_subject_changes_and_named_by_its_terms():
    def talk(term, start):
        for at in range(start, start + 24):
            said = f"So we have the {term}, okay, and I see {at} of {at + 1} here by {at + 2}."
            yield f"{at // 6:02}:{at % 6}0.000 --> {at // 6:02}:{at % 6}9.000\n{said}"

    captions = "\n\n".join(
        ["WEBVTT", *talk("tidal bore of the estuary", 0), *talk("salt wedge of the fjord", 60)]
    )
    course = mapped({"talk.vtt": captions}, lambda one: [one.text.count("bore"), one.text.count("wedge")])
    first, second = course.topics()
    assert [topic.title.split(",")[0] for topic in (first, second)] == ["Tidal bore", "Salt wedge"]
    assert (first.extent[:5], second.extent[-5:], first.is_recording) == ("0:00–", "13:50", True)
    assert course.topic_of(cited("talk.vtt", seconds=700)) == second


def test_a_deck_has_fewer_topics_than_slides():
    slides = "\n\n".join(f"# Knot {'abcdefgh'[at % 8]}{at}\n\n{FILLER}" for at in range(60))
    topics = [*mapped({"deck.md": slides}).topics()]
    assert 10 <= len(topics) <= 20
    assert sorted(at for topic in topics for at in topic.passage_ids) == [*range(60)]


def test_the_sample_courses_topics(sample_index):
    course = map_of(Store.in_file(sample_index / "index.sqlite3"))
    titles = [topic.title for topic in course.topics()]
    assert {"Multi-head attention", "Positional encoding", "Pre-training"} <= set(titles)
    assert next(course.about("lecture 3").topics()).title.startswith("Bottleneck problem")
    assert [topic.title for topic in course.titled("masking; Sizes")] == ["Masking", "Sizes"]
    terms = {term for topic in course.topics() for term in topic.terms}
    assert {"causal mask", "teacher forcing"} <= terms
    assert not {term for term in terms if "_" in term or "third" in term}


@pytest.mark.parametrize(
    ("citation", "title"),
    [
        (cited("book.md", "A lock lifts a boat between two reaches.", line=3), "Locks"),  # it has moved
        (cited("book.md", "Reworded since.", line=16), "References"),
        (cited("book.md", heading="Applications"), "Silt and GPS"),
        (cited("book.md", "reach: the water between one lock and the next", line=29), "Locks"),
        (cited("gone.md", "Q", heading="Weirs"), "Weirs"),
    ],
)
def test_a_miss_makes_its_topic_the_weakest(citation, title):
    result = Result(question="Why?", is_right=False, citation=citation, answered_at=NOW)
    weakest, *others = progress_by_topic(mapped({"book.md": BOOK}), [result], [], NOW)
    assert (weakest.topic, weakest.standing, weakest.misses[0].citation) == (title, "missed", citation)
    assert {one.standing for one in others} == {"unseen"}


def test_many_topics_are_listed_a_file_to_a_line(assistant, monkeypatch):
    one_each = assistant.ask("What does the course cover?")
    assert "- Masking (attention-explained.md, lines 38–42) [" in one_each.answer
    monkeypatch.setattr("studybot.tutoring.topic_lists._MOST_LINES", 3)
    *_, notes, _, rest = assistant.ask("What does the course cover?").answer.split("\n")
    assert notes.startswith("- My notes on BERT (bert-notes.md): Sizes; Input; Pre-training")
    assert rest.startswith("- And 1 more file.")
