import pytest

from studybot.answering import focus
from studybot.answering.abbreviations import abbreviation_asked, spells_out
from studybot.answering.answerer import Answerer, Trace
from studybot.answering.confidence import Calibration
from studybot.answering.parts import question_parts
from studybot.devices import choose_device
from studybot.search.picker import Picker
from studybot.types import Hit, Passage, Sentence

SLUICE, GAUGE = "The sluice opens at dawn.", "The gauge logged 12 readings."


def hit(*texts, highlighted=False):
    sentences = [Sentence(text=text, highlighted=highlighted) for text in texts]
    return Hit(passage=Passage(source="a", context="Harbour", sentences=sentences), score=5)


class Scripted:
    """Replies by the sentences that it is shown, as (log odds of declining, sentences)."""

    calibration = Calibration()

    def __init__(self, replies):
        self.replies = replies

    def read(self, question, excerpts):
        decline, sentences = self.replies[excerpts[0].text]
        return decline, iter(sentences)


def answer_with(replies, scores):
    trace = Trace()
    answerer = Answerer(Scripted(replies), lambda *_: [scores])
    *pieces, answer = answerer.stream("What happens?", [hit(SLUICE, GAUGE)], 0.5, trace)
    assert "".join(piece.text for piece in pieces) == answer.answer
    return answer.answer, trace.fell_back


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (["At dawn the sluice opens."], ("At dawn the sluice opens [1].", False)),
        (["At dawn the sluice opens.", SLUICE], ("At dawn the sluice opens [1].", False)),
        (["At dawn the sluice opens.", "Herons nest nearby."], ("At dawn the sluice opens [1].", False)),
        (["The sluice opens at 5."], ("“The sluice opens at dawn” [1].", True)),
        (["Herons nest nearby."], ("“The sluice opens at dawn” [1].", True)),
    ],
)
def test_what_fails_the_check_is_never_streamed(written, shown):
    assert answer_with({SLUICE: (0, written)}, [5, -5]) == shown


@pytest.mark.parametrize(("objection", "added"), [(-1, " The gauge logged 12 readings [2]."), (5, "")])
def test_a_needed_sentence_that_was_left_out_gets_a_second_look(objection, added):
    replies = {SLUICE: (-2, [SLUICE]), GAUGE: (objection, [GAUGE])}
    replies[f"{SLUICE} {GAUGE}"] = 0, [SLUICE]
    assert answer_with(replies, [5, 4.5]) == (f"The sluice opens at dawn [1].{added}", False)


@pytest.mark.parametrize(
    ("second", "is_added"),
    [("The gauge logged 7 readings.", False), ("The gauge logged 7 readings on Sunday.", True)],
)
def test_a_second_figure_needs_a_word_that_tells_it_from_the_first(second, is_added):
    other = "The gauge logged 7 readings on Sunday."
    replies = {GAUGE: (-2, [GAUGE]), other: (0, [second]), f"{GAUGE} {other}": (0, [GAUGE])}
    answerer = Answerer(Scripted(replies), lambda *_: [[5, 4.5]])
    *_, answer = answerer.stream("How many readings?", [hit(GAUGE, other)], 0.5, Trace())
    assert answer.answer.startswith("The gauge logged 12 readings [1].")
    assert ("7" in answer.answer) == is_added


def test_an_explanation_runs_on_into_the_next_sentence():
    reason = "Silt would otherwise block the channel."
    replies = {SLUICE: (-2, [SLUICE]), reason: (0, [reason])}
    answerer = Answerer(Scripted(replies), lambda *_: [[5, -5]])
    answers = [
        [*answerer.stream(f"{word} does it open?", [hit(SLUICE, reason)], 0.5, Trace())][-1].answer
        for word in ("Why", "When")
    ]
    assert ["Silt" in answer for answer in answers] == [True, False]


def test_the_decoder_can_overrule_the_picker():
    replies = {SLUICE: (5, [SLUICE]), GAUGE: (-5, [GAUGE]), f"{SLUICE} {GAUGE}": (0, [SLUICE])}
    assert answer_with(replies, [5, 4.5]) == ("The gauge logged 12 readings [1].", False)


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Who built the dam, and how high is it?", ["Who built the dam?", "how high is it?"]),
        ("who built the dam and whats its height", ["who built the dam?", "whats its height?"]),
        ("Who built the dam? And why there at all?", ["Who built the dam?", "why there at all?"]),
        ("When and where was the dam built?", []),
        ("Who built the dam and the sluice?", []),
    ],
)
def test_a_question_is_split_only_if_it_asks_two_things(question, parts):
    assert question_parts(question) == parts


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
    return [
        pick.quote.text
        for pick in focus.narrow(question, focus.ranker(hits, picker.scores, **narrowing), lambda _: 0).shown
    ]


def test_the_picker_finds_the_sentence_for_each_part(picker):
    built, paid = "The dam was built by Ingrid Maar.", "Pilots are paid 90 crowns for each crossing."
    hits = [hit("Herons nest nearby.", built, GAUGE), hit(SLUICE, paid)]
    assert shown(picker, "Who built the dam?", hits)[0] == built
    assert {built, paid} <= {*shown(picker, "Who built the dam, and how much are pilots paid?", hits)}


def test_a_sentence_that_only_announces_the_answer_brings_the_next(picker):
    texts = "A tide has two phases.", "The flood comes in, and the ebb goes out."
    assert shown(picker, "What are the two phases of a tide?", [hit(*texts, GAUGE)])[:2] in (
        [*texts],
        [*reversed(texts)],
    )


def test_a_highlight_and_its_source_are_read_once_and_highlights_can_be_asked_alone(picker):
    hits = [hit(GAUGE, SLUICE), hit(SLUICE, highlighted=True)]
    assert shown(picker, "When does the sluice open?", hits).count(SLUICE) == 1
    assert shown(picker, "What did the gauge log?", hits, highlights=True) == [SLUICE]


def test_a_title_that_the_question_names_is_not_its_answer():
    hits = [hit("Tides of the North Sea", "Okafor wrote it.")]
    picks = focus.rank_sentences("Who wrote Tides of the North Sea?", hits, lambda *_: [[1, -1]])
    assert picks[0].quote.text == "Okafor wrote it."
