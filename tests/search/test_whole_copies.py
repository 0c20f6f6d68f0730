import json

import pytest

from studybot import Assistant
from studybot.search.whole_copies import with_whole_copies
from studybot.storage.databases.locations import INDEX_FILE
from studybot.storage.index.store import Store
from tests.readers.pdf.drawing import pdf, row, text
from tests.readers.samples import highlight

WHOLE, OTHER = "The cost of the search grows as 2^n with the depth.", "Nothing in the paper says this at all."
PLAIN = "Bees dance to show the way to the flowers."


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder, index = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("index")
    page = row(72, 700, "The cost of the search grows as 2", ("n", 4), " with the depth.")
    (folder / "paper.pdf").write_bytes(pdf(page + text("It is slow.", 72, 670) + text(PLAIN, 72, 640)))
    for name, texts in {"damaged": [WHOLE.replace("^", ""), OTHER], "sound": [PLAIN]}.items():
        marks = [
            highlight(words, top=100 + 200 * at, bottom=130 + 200 * at) for at, words in enumerate(texts)
        ]
        (folder / f"{name}.json").write_text(json.dumps(marks))
    Assistant(index).index(folder)
    return Store.in_file(index / INDEX_FILE)


def found(store, *names, sources=()):
    with store.reading() as view:
        passages = with_whole_copies(view, [one for name in names for one in view.passages_of(name)], sources)
    return [(one.source, [said.text for said in one.sentences if said.highlighted]) for one in passages]


@pytest.mark.parametrize(
    "names", [["damaged.json"], ["paper.pdf", "damaged.json"], ["damaged.json", "paper.pdf"]]
)
def test_the_pdfs_sentence_stands_in_for_a_damaged_highlight_and_is_highlighted(store, names):
    assert found(store, *names) == [("paper.pdf", [WHOLE]), ("damaged.json", [OTHER])]


def test_a_sound_highlight_stays(store):
    assert found(store, "sound.json") == [("sound.json", [PLAIN])]


def test_a_pdf_that_was_not_asked_for_is_not_brought_in(store):
    assert [source for source, _ in found(store, "damaged.json", sources=["*.json"])] == ["damaged.json"]
