import pytest
import torch

from studybot.answering import prompt
from studybot.answering.abbreviations import abbreviation_asked, spells_out
from studybot.answering.answerer import Answerer
from studybot.answering.confidence import Calibration
from studybot.answering.declining import DECLINE_TEXT, nearest
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.drafts import split_verdict
from studybot.answering.selection import picked_sentences, whole_passages
from studybot.answering.writer import Reading
from studybot.decoder.heads import Head, Opinion
from studybot.runtime.torch_device import choose_device
from studybot.search.picker import Picker
from studybot.types import Hit, Passage, Sentence

SLUICE, GAUGE = "The sluice opens at dawn.", "The gauge logged 12 readings."
QUESTION = "What happens?"


def hit(*texts, highlighted=False, score=5):
    sentences = [Sentence(text=text, highlighted=highlighted) for text in texts]
    return Hit(passage=Passage(source="a", context="Harbour", sentences=sentences), score=score)


class Scripted(Reading):
    """A writer and its reading in one. Only the sluice answers, and any claim with "dusk" is unsupported."""

    choice, heads = DecoderChoice("scripted", None, None), {}

    def __init__(self, draft, verdict=0, is_large=True):
        self.draft, self.verdict, self.readings = draft, verdict, []
        self.is_large = self.reads_whole_passages = is_large

    def read(self, excerpts, any_order=False):
        self.readings.append(" ".join(excerpt.text for excerpt in excerpts))
        return self

    def opinion(self, request):
        if request == prompt.whether_answerable(QUESTION):
            return Opinion(3 if SLUICE in self.readings[-1] else -3, None)
        return Opinion((-3 if "dusk" in request else 3) if "Claim:" in request else self.verdict, None)

    def objection(self, request):
        raise AssertionError("only a tuned decoder knows the decline word")

    def drafts(self, request, most_tokens, is_free=False):
        self.request = request
        yield self.draft, False


def alike(question, passages):
    return [[0] * len(passage.sentences) for passage in passages]


def answer_with(writer, first=(SLUICE, GAUGE), picker_scores=(5, -5)):
    def closeness(claim, texts):
        return [5 if text == SLUICE and ("sluice" in claim or "gate" in claim) else -5 for text in texts]

    answerer = Answerer(writer, lambda *_: [picker_scores], closeness)
    *pieces, answer = answerer.stream(QUESTION, [hit(*first)], 0.5)
    assert "".join(piece.text for piece in pieces) == answer.answer
    return answer.answer


@pytest.mark.parametrize(
    ("draft", "shown"),
    [
        ("At dawn the sluice opens.", "At dawn the sluice opens [1]."),
        (f"At dawn the sluice opens. {SLUICE}", "At dawn the sluice opens [1]."),
        (f"{SLUICE} {GAUGE}", "The sluice opens at dawn [1]. The gauge logged 12 readings [2]."),
        (f"At dawn the sluice opens. Herons nest nearby. {GAUGE}", "At dawn the sluice opens [1]."),
        ("According to the provided document, the sluice opens at dawn.", "The sluice opens at dawn [1]."),
        ("The main point is that the sluice opens at dawn.", "The sluice opens at dawn [1]."),
        ("The documents also explain that the sluice opens at dawn.", "The sluice opens at dawn [1]."),
        ("The sluice opens at dawn, as stated in the documents.", "The sluice opens at dawn [1]."),
        ("The gate is raised each morning.", "The gate is raised each morning [1]."),
        ("The sluice opens at 5.", "“The sluice opens at dawn.” [1]"),
        (f"The sluice opens at dusk. {GAUGE}", "“The sluice opens at dawn.” [1]"),
        ("The gauge logged 13 readings.", DECLINE_TEXT),
        ("Herons nest nearby.", DECLINE_TEXT),
    ],
)
def test_what_fails_the_check_is_never_streamed(draft, shown):
    writer = Scripted(draft)
    assert answer_with(writer) == shown
    assert writer.readings.count(f"{SLUICE} {GAUGE}") == 1


def test_a_yes_or_no_question_gets_the_source_when_the_draft_agrees_with_the_asker():
    writer = Scripted("Yes, the sluice opens at dusk.", verdict=-3)
    writer.heads = {"yes_or_no": Head(torch.empty(0), torch.empty(0), torch.tensor([0.0, 9.0]))}
    assert answer_with(writer) == "No. “The sluice opens at dawn.” [1]"
    writer.verdict = 0.5
    assert answer_with(writer) == "“The sluice opens at dawn.” [1]"
    writer.draft = "Yes, herons nest at dusk."
    assert answer_with(writer) == DECLINE_TEXT


@pytest.mark.parametrize(
    ("draft", "shown"),
    [
        (SLUICE, "The sluice opens at dawn [1]."),
        ("Yes, at dawn the sluice opens.", "“The sluice opens at dawn.” [1]"),
        ("Herons nest nearby.", "“The sluice opens at dawn.” [1]"),
    ],
)
def test_a_decoder_that_cannot_judge_must_keep_to_the_source(draft, shown):
    assert answer_with(Scripted(draft, verdict=5, is_large=False)) == shown


@pytest.mark.parametrize(
    ("opening", "judged", "shown"),
    [
        ("Yes, ", 3, "Yes. "),
        ("No. ", -3, "No. "),
        ("Yes, ", -3, "No. "),
        ("Yes, ", -1.5, ""),
        ("Yes, ", -0.2, ""),
        ("", 3, ""),
    ],
)
def test_a_verdict_is_given_only_when_the_quote_settles_it(opening, judged, shown):
    assert answer_with(Scripted(opening + SLUICE, judged)) == f"{shown}The sluice opens at dawn [1]."


def test_a_true_sentence_that_is_beside_the_point_gets_no_verdict():
    assert answer_with(Scripted(f"Yes. {GAUGE}", verdict=3)) == "The gauge logged 12 readings [1]."


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("Yes, the tide turns.", (True, "The tide turns.")),
        ("**No** - pH stays level.", (False, "pH stays level.")),
        ("No.", (False, "")),
        ("No gauge was read.", (None, "No gauge was read.")),
        ("No-load speed is 90.", (None, "No-load speed is 90.")),
        ("Yesterday, it rained.", (None, "Yesterday, it rained.")),
    ],
)
def test_a_verdict_is_told_from_a_sentence_that_opens_alike(sentence, parts):
    assert split_verdict(sentence) == parts


def test_nothing_is_written_from_passages_that_lack_the_answer():
    assert answer_with(Scripted(GAUGE), first=[GAUGE]) == DECLINE_TEXT


def test_a_decline_gives_the_best_line_of_each_passage_and_no_line_twice():
    hits = [hit(GAUGE, SLUICE), hit(SLUICE, highlighted=True), hit("Pilots are paid.")]

    def scores(question, passages):
        return [[5 * (one.text == SLUICE) for one in passage.sentences] for passage in passages]

    related = nearest(QUESTION, hits, scores, highlights=False)
    assert [(one.excerpt, one.text) for one in related] == [
        (SLUICE, f"{GAUGE} {SLUICE}"),
        ("Pilots are paid.", "Pilots are paid."),
    ]


def test_passages_far_behind_the_best_are_not_read():
    hits = [hit(SLUICE, GAUGE, score=6), hit("Pilots are paid.", score=2), hit("Herons nest.", score=-8)]
    read = whole_passages(QUESTION, hits, alike).excerpts
    assert [excerpt.text for excerpt in read] == [f"{SLUICE} {GAUGE}", "Pilots are paid."]
    assert whole_passages(QUESTION, [], alike) is None


@pytest.mark.parametrize(("gauge_score", "is_close"), [(4, True), (2, False)])
def test_close_picks_are_shown_to_a_large_decoder_and_quoted_after_a_small_one(gauge_score, is_close):
    large, small = Scripted(SLUICE), Scripted(SLUICE, is_large=False)
    assert answer_with(large, picker_scores=(5, gauge_score)) == "The sluice opens at dawn [1]."
    assert SLUICE in large.request
    assert (GAUGE in large.request) == is_close
    added = " “The gauge logged 12 readings.” [2]" if is_close else ""
    assert answer_with(small, picker_scores=(5, gauge_score)) == f"The sluice opens at dawn [1].{added}"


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
    read = whole_passages(QUESTION, hits, alike, highlights=True).excerpts
    assert [excerpt.text for excerpt in read] == [SLUICE]


@pytest.mark.parametrize(
    ("draft", "strictness", "status"),
    [
        ("The sluice opens at 5.", 0.5, "declined"),
        ("The sluice of Okafor opens at dawn.", 0.5, "declined"),
        ("The sluice opens at 5.", 0.3, "answered"),
        ("The sluice is opened at dusk.", 0.5, "answered"),
    ],
)
def test_a_tuned_decoder_that_invents_needs_twice_the_confidence_to_quote(draft, strictness, status):
    writer = Scripted(draft, is_large=False)
    writer.choice = DecoderChoice("scripted", None, Calibration(relevance=0, bias=1))  # a chance of 0.73
    writer.objection = lambda _: 0
    answerer = Answerer(writer, alike, lambda _, texts: [-5] * len(texts))
    *_, answer = answerer.stream(QUESTION, [hit(SLUICE)], strictness)
    assert answer.status == status
