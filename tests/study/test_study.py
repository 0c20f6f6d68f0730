import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from fsrs import Rating

from studybot import Assistant
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.settings import load_settings
from studybot.study.anki import export_anki
from studybot.study.maths import readable
from studybot.study.saved_work import SavedWork
from studybot.study.suggestions import suggest

GAUGE = "The north gauge logged 1,250 readings during the winter survey."
EBB = "The outward flow of water through a harbour mouth is called the ebb."
TRICKY = "A marker like {c2::x} <b>or</b> [sound:a.mp3] stands 40 metres from the pier."


def refreshed(folder):
    Assistant().index(folder)
    saved_work = SavedWork(load_settings())
    saved_work.refresh_cards()
    return saved_work


def test_progress_survives_edits_a_deletion_a_move_and_a_rebuild(course, tmp_path):
    saved_work = refreshed(folder := course({"notes.md": f"{GAUGE}\n\n{EBB}"}))
    cards = {card.answer: card for card in saved_work.deck.cards()}
    assert {answer: card.front for answer, card in cards.items()} == {
        "1,250": GAUGE.replace("1,250", "[…]"),
        "ebb": EBB.replace("ebb", "[…]"),
    }
    now = datetime.now(UTC)
    reviewed = saved_work.deck.review(cards["1,250"].id, Rating.Easy, now)
    assert reviewed.due > now + timedelta(days=1)
    saved_work.deck.drop(cards["ebb"].id)

    corrected = GAUGE.replace("1,250", "1,520")
    (card,) = refreshed(course({"notes.md": f"{EBB}\n\n{corrected}"})).deck.cards()
    assert (card.id, card.due, card.answer, card.citations[0].location.line) == (
        reviewed.id,
        reviewed.due,
        "1,520",
        3,
    )
    assert refreshed(course({"notes.md": EBB})).deck.cards() == []
    course({"other.md": corrected})
    (card,) = refreshed(folder.rename(tmp_path / "moved")).deck.cards()
    shutil.rmtree(tmp_path / "index")
    assert refreshed(tmp_path / "moved").deck.cards() == [card]
    assert (card.id, card.reviews, card.citations[0].source) == (reviewed.id, 1, "other.md")
    assert [card.reviews for card in refreshed(course({"new.md": GAUGE})).deck.cards()] == [0]


def test_anki_imports_the_package_and_a_second_import_updates_it(course, tmp_path, monkeypatch):
    from anki.collection import Collection, ImportAnkiPackageRequest

    collection, package = Collection(str(tmp_path / "anki.anki2")), tmp_path / "cards.apkg"

    def imported(notes, at):
        monkeypatch.setattr("genanki.package.time", type("Clock", (), {"time": lambda: at}))
        export_anki(refreshed(course({"notes.txt": notes})).deck.cards(), "Harbours", package)
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(package)))
        return " ".join(collection.get_card(card).answer() for card in collection.find_cards(""))

    first = imported(f"{GAUGE}\n\n{TRICKY}", 1.7e9)
    assert re.search(r'class="cloze"[^>]*>1,250<', first)
    assert ("<b>" in first, "anki:play" in first, "&lt;b&gt;" in first) == (False, False, True)
    second = imported(f"{GAUGE.replace('1,250', '1,520')}\n\n{TRICKY}", 1.8e9)
    assert (collection.card_count(), "1,520" in second, "1,250" in second) == (2, True, False)
    collection.close()


@pytest.mark.parametrize(
    ("question", "sources"),
    [
        ("Summarise lecture 3", {"lecture-03.vtt"}),
        ("can you give me a summary of lecture three?", {"lecture-03.vtt"}),
        ("summarize my BERT notes", {"bert-notes.md"}),
        ("What did I highlight?", {"highlights.json"}),
        ("Summarise lecture 4", set()),
        ("What did I highlight in lecture 3?", set()),
    ],
)
def test_an_outline_quotes_the_place_that_was_named(assistant, question, sources):
    _, *pieces, answer = assistant.stream(question)
    assert "".join(piece.text for piece in pieces) == answer.answer
    assert {citation.source for citation in answer.citations} == sources
    assert len(answer.citations) >= 5 if sources else answer.status == "declined"
    for point, citation in zip(pieces, answer.citations, strict=False):
        assert point.text.strip() == f"- “{citation.quote.rstrip('.,;:')}” [{citation.n}]."


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"Scale by $\frac{1}{\sqrt{d_k}}$.", "Scale by 1/√(dₖ)."),
        (r"$QK^T$ and \(\alpha_1^2 \leq \beta\)", "QKᵀ and α₁² ≤ β"),
        (r"$\frac{a+b}{2}$, $d_{\text{model}}$", "(a+b)/2, d_model"),
        ("It costs $5 or $10, in a_b.", "It costs $5 or $10, in a_b."),
        (r"$\mystery x$", r"$\mystery x$"),
    ],
)
def test_latex_is_shown_as_unicode(written, shown):
    assert readable(written) == shown


def test_a_suggested_question_keeps_only_the_capitals_of_names():
    notes = (
        "Spring tides are higher than usual because the sun and the moon pull in one line.\n\n"
        "Okafor is a surveyor who measured the harbour's depth through the spring.\n"
    )
    suggested = suggest(chunk(read_bytes(notes.encode(), "tides.md"), "tides.md"))
    assert set(suggested) == {"Why are spring tides higher than usual?", "What is Okafor?", "Summarise tides"}
