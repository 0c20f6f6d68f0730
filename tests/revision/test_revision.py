import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from fsrs import Rating

from studybot import Assistant, Citation, Location, QuizQuestion, StudybotError
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.revision.anki import export_anki
from studybot.revision.key_terms import KeyTerms
from studybot.revision.saved_work import SavedWork
from studybot.settings import load_settings
from studybot.text.readable_maths import readable
from tests.gap_cards import with_gap_cards

GAUGE = "The north gauge logged 1,250 readings during the winter survey."
EBB = "The outward flow of water through a harbour mouth is called the ebb."
TRICKY = "A marker like {c2::x} <b>or</b> [sound:a.mp3] stands 40 metres from the pier."


def refreshed(folder, **consent):
    Assistant().index(folder, **consent)
    saved_work = SavedWork(load_settings())
    with_gap_cards(saved_work)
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
    (card,) = refreshed(folder.rename(tmp_path / "moved"), moved_from=folder).deck.cards()
    shutil.rmtree(tmp_path / "index")
    assert refreshed(tmp_path / "moved").deck.cards() == [card]
    assert (card.id, card.reviews, card.citations[0].source) == (reviewed.id, 1, "other.md")
    assert [card.reviews for card in refreshed(course({"new.md": GAUGE}), replace=True).deck.cards()] == [0]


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


def test_an_edited_card_keeps_its_words_and_is_not_made_again(course, database):
    saved_work = refreshed(course({"notes.md": EBB}))
    (card,) = saved_work.deck.cards()
    with pytest.raises(StudybotError, match="not in the card's sentence"):
        saved_work.deck.edit(card.id, None, "flood")
    edited = saved_work.deck.edit(card.id, "Water runs out on the ebb.", "out")
    with_gap_cards(saved_work)
    assert (saved_work.deck.cards(), edited.front, edited.id) == (
        [edited],
        "Water runs […] on the ebb.",
        card.id,
    )


def test_everyday_words_are_never_hidden(course):
    notes = "The next boat waits beside the lock. Numerous efforts have failed to widen the next reach.\n\n"
    notes += "After the next, the next moves along to the estuary wall. The estuary is salty at high water."
    saved_work = refreshed(course({"notes.md": notes, "copy.md": f"{notes} Boats wait."}))
    assert {card.answer for card in saved_work.deck.cards()} <= {"estuary"}


def test_a_label_is_no_term_of_the_course():
    notes = (
        "The Equation 2 and the W O are on the weir sluice. Is the W O of the weir sluice in the Equation 2?"
    )
    passages = chunk(read_bytes(notes.encode(), "a.md"), "a.md")
    assert KeyTerms(passages).most_typical(passages, 5) == ["weir sluice"]


def test_a_missed_question_becomes_a_card_and_a_weak_topic_until_it_is_overruled(course, database):
    saved_work = refreshed(course({"a.md": "# Ebb\n\nIt runs out.\n\n# Silt\n\nIt settles."}))

    def item(question, heading):
        cited = Citation(
            n=1, source="a.md", quote="It", location=Location(heading=heading), highlighted=False
        )
        return QuizQuestion(question=question, answer="Q [1].", citations=[cited])

    def topics():
        return [(one.topic, one.right, one.missed, one.due) for one in saved_work.progress.topics()]

    for question, heading, is_right in (("A?", "Ebb", True), ("B?", "Silt", False), ("C?", "Silt", False)):
        saved_work.progress.note(item(question, heading), is_right)
    assert topics() == [("Silt", 0, 2, 2), ("Ebb", 1, 0, 0)]
    saved_work.progress.note(item("B?", "Silt"), True)
    (card,) = saved_work.deck.cards()
    assert (card.front, sorted(saved_work.progress.asked())) == ("C?", ["A?", "B?", "C?"])
    saved_work.deck.review(card.id, Rating.Easy, datetime.now(UTC))
    assert ("Silt", 2, 0, 0) in topics()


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
