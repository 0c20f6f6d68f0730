import hashlib

from studybot import Assistant
from tests.releases.installation import CONTENTS, printed_json, without_additions
from tests.releases.internals import Settings, Store

CLIPPING = {
    "source": "My Clippings.txt",
    "text": "Brackish water holds up to 30 grams of salt in each litre.",
    "location": {"page": 7, "heading": "Estuaries (Li, Ana)"},
    "highlighted": True,
}
LECTURE = {
    "source": "lecture.vtt",
    "text": "The sluice opens at dawn to flush the channel. "
    "The keeper's logbook records 40 barges in a week.",
    "location": {"seconds": 65.5, "speaker": "Ana"},
    "highlighted": False,
}
TABLE = {
    "source": "notes/tides.md",
    "text": "Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m",
    "location": {"line": 9, "heading": "Ranges"},
    "highlighted": False,
}


def test_status_tells_of_every_file(release_1):
    empty = "The file is empty or holds no text. Add text to it, or take it out of the course folder."
    expected = {
        "folder": str(release_1.course),
        "embedder": "intfloat/e5-small-v2",
        "passages": 4,
        "sources": [
            {"source": "My Clippings.txt", "passages": 1},
            {"source": "lecture.vtt", "passages": 1},
            {"source": "notes/tides.md", "passages": 2},
        ],
        "skipped": [{"source": "empty.txt", "reason": empty}],
        "warnings": [{"source": "lecture.vtt", "reason": "Empty or damaged cues were left out: 1."}],
        "ignored": ["draft.txt"],
    }
    assert without_additions(printed_json("status"), expected) == expected


def test_every_sentence_vector_and_keyword_is_there(release_1):
    with Store.of(Settings()).reading() as view:
        ids, vectors = [place[0] for place in view.places()], dict(view.vectors_after(0))
        passages = [
            passage.model_dump(mode="json") | {"vector_sha256": hashlib.sha256(vectors[number]).hexdigest()}
            for number, passage in zip(ids, view.passages(ids), strict=True)
        ]
        matches = [view.keyword_matches(word, 5, None) for word in ("salt", "barge", "lunar", "harbours")]
    assert without_additions(passages, CONTENTS["passages"]) == CONTENTS["passages"]
    assert matches == [[number] for number in ids]


def test_it_is_searched_as_it_stands(release_1):
    assistant = Assistant()

    def best(query, **filters):
        return assistant.search(query, **filters)[0].model_dump(include={*TABLE})

    assert best("When does the sluice open?") == LECTURE
    assert best("The range at Saint-Malo") == TABLE
    assert best("The range at Saint-Malo", highlights=True) == CLIPPING
    assert best("The range at Saint-Malo", sources=["*.vtt"]) == LECTURE


def test_indexing_again_embeds_only_what_is_new(release_1):
    assistant = Assistant()
    report = assistant.index()
    assert (report.added, report.removed, report.passages, report.embedded) == (0, 0, 4, 0)

    with (release_1.course / "notes/tides.md").open("a") as note:
        note.write("\n## Mills\n\nA tide mill grinds corn on the ebb.\n")
    report = assistant.index()
    assert (report.changed, report.passages, report.embedded) == (1, 5, 1)
    assert assistant.search("What grinds corn?")[0].location.heading == "Mills"


def test_a_new_index_links_its_citations_by_the_links_file(release_1):
    assistant = Assistant("another", strictness=0)
    assistant.index(release_1.course)
    links = {
        "When does the sluice open?": "https://school.example/lecture.mp4#t=65",
        "How long is the lunar day?": "https://school.example/tides",
        "How much salt does brackish water hold?": None,
    }
    assert {question: assistant.ask(question).citations[0].url for question in links} == links
