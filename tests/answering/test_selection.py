import pytest

from studybot.answering.abbreviations import abbreviation_asked, spells_out
from studybot.answering.declining import nearest
from studybot.answering.selection import excerpts_of, picked_sentences, whole_passages
from studybot.runtime.torch_device import choose_device
from studybot.search.picker import Picker
from tests.answering.hits import GAUGE, QUESTION, SLUICE, hit


def test_a_decline_gives_the_best_line_of_each_passage_and_no_line_twice():
    hits = [hit(GAUGE, SLUICE), hit(SLUICE, highlighted=True), hit("Pilots are paid.")]

    def scores(question, passages):
        return [[5 * (one.text == SLUICE) for one in passage.sentences] for passage in passages]

    related = nearest(QUESTION, hits, scores, highlights=False)
    assert [(one.excerpt, one.text) for one in related] == [
        (SLUICE, f"{GAUGE} {SLUICE}"),
        ("Pilots are paid.", "Pilots are paid."),
    ]


@pytest.mark.parametrize(
    ("question", "text", "is_it"),
    [
        ("What does MHW stand for?", "MHW = mean high water.", True),
        ("whats dop short for", "The depth of penetration (DoP) is small.", True),
        ('What does "RNLI" mean?', "The Royal National Lifeboat Institution, or RNLI, is a charity.", True),
        ("Full form of IALA?", "IALA, the International Association of Lighthouse Authorities", True),
        ("What does MHW stand for?", "MHW was higher in March.", False),
        ("What does it mean?", "In tides it is the range.", False),
    ],
)
def test_an_abbreviation_is_found_where_it_is_spelled_out(question, text, is_it):
    assert spells_out(abbreviation_asked(question), text) == is_it


@pytest.fixture(scope="module")
def picker():
    return Picker.load(choose_device("cpu"))


def shown(picker, question, hits, **narrowing):
    return [quote.text for quote in picked_sentences(question, hits, picker.scores, **narrowing).shown]


def test_the_picker_finds_the_sentence(picker):
    built = "The dam was built by Ingrid Maar."
    hits = [hit("Herons nest nearby.", built, GAUGE), hit(SLUICE)]
    assert shown(picker, "Who built the dam?", hits)[0] == built


def test_a_highlight_and_its_source_are_read_once_and_highlights_can_be_asked_alone(picker):
    hits = [hit(GAUGE, SLUICE), hit(SLUICE, highlighted=True)]
    assert shown(picker, "When does the sluice open?", hits).count(SLUICE) == 1
    assert shown(picker, "What did the gauge log?", hits, highlights=True) == [SLUICE]
    read = excerpts_of(whole_passages(hits, highlights=True))
    assert [excerpt.text for excerpt in read] == [SLUICE]
