"""Any sentence, code or formula in a note reaches the student as it was written."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studybot_tui.exchange import Source, with_markers

from studybot import Assistant
from studybot.answering.alignment import Quote
from studybot.answering.citing import CitedAnswer
from studybot.cli.output import print_citations, print_cited
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.revision.anki import _text as anki_field
from studybot.revision.open_conversation import Conversation, Exchange
from studybot.revision.saved_work import SavedWork
from studybot.settings import load_settings
from studybot.text.quoting import MARKER, words_and_markers
from studybot.types import PassagesFound
from tests.api.in_process import serving_here
from tests.gap_cards import with_gap_cards

SIGNS = ["[0, 1]", "sizes = [64, 32, 10]", "[0-9]+", "[7]", "x ? 1 : 0", "k! (n-k)!", "items[0]"]
INLINE_CODE = [
    r"`sed 's/\(a_1\) \(b_2\)/x/'`",
    '`print("a.  B")`',
    "`echo $x_1$`",
    "`y = [1]`",
    "`git add .`",
]
FORMULAS = [r"$\frac{n!}{k! (n-k)!}$", r"$\forall x. P(x)$", r"\(a_1 = [2]\)"]
ENDINGS = [".", "?", ":", " with ;", " with git add .", " in range(3):", ""]
LINES = ["for i in range(3):", 'x = "a   b";', "t = [1]", "title('$x^2$')", r"s/\(a_1\)/x/", "git add .", "}"]
WORDS = ["tide", "gauge", "harbour", "barge", "keeper", "sluice", "anchor", "ferry", "pilot", "quay", "rope"]


def sentence(rng, ending):
    words = [*rng.sample(WORDS, 5), rng.choice(SIGNS), rng.choice(INLINE_CODE + FORMULAS)]
    rng.shuffle(words)
    return f"The {rng.randrange(30, 99)} {' and '.join(words)} too{ending}"


def code(rng):
    lines = [rng.choice(["", "  ", "    ", "\t", "\n"]) + line for line in rng.sample(LINES, 4)]
    return "\n".join(["def f():", *lines])


def note(rng):
    """Its parts, and its Markdown."""
    first, listing, last = sentence(rng, "."), code(rng), sentence(rng, rng.choice(ENDINGS))
    return [first, listing, last], f"{first}\n\n```{rng.choice(['', 'py'])}\n{listing}\n```\n\n{last}\n"


def unmarked(answer):
    return "".join(words for words, _ in words_and_markers(answer))


def quoted(markdown):
    answer = CitedAnswer(250, 9)
    for passage in chunk(read_bytes(markdown.encode(), "a.md"), "a.md"):
        for start, one in enumerate(passage.sentences):
            if one.text.startswith("def f():"):
                end = sum(other.kind == one.kind for other in passage.sentences) + start
                answer.add_verbatim(Quote(passage, start, end))
            elif one.kind == "prose":
                answer.add(one.text, [Quote(passage, start, start + 1)])
    return answer.finish()


@given(st.randoms(use_true_random=False))
def test_an_answer_and_its_quotes_hold_each_part_whole(rng):
    parts, markdown = note(rng)
    answer = quoted(markdown)
    assert MARKER.findall(answer.answer) == [" [1]", " [2]", " [3]"]
    assert [part for part in parts if part not in unmarked(answer.answer)] == []
    assert [(cited.quote, cited.has_code) for cited in answer.citations] == [
        *zip(parts, (False, True, False), strict=True)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_terminal_and_the_exports_show_code_as_written(seed, capsys):
    (first, listing, _), markdown = note(random.Random(seed))
    answer, inline = quoted(markdown), [one for one in INLINE_CODE if one in first]
    print_cited(answer.answer)
    print_citations(answer.citations)
    printed = capsys.readouterr().out
    found = PassagesFound(question="Why?", passages=[])
    exported = Conversation(exchanges=[Exchange(question="Why?", found=found, answer=answer)]).as_markdown()
    for shown in (printed, str(with_markers(answer.answer)), exported):
        assert [part for part in (listing, *inline) if part not in shown] == []
    assert all(printed.count(line) >= 2 <= exported.count(line) for line in listing.split("\n"))
    assert "\n".join(listing.split("\n")[:4]) in str(Source(answer.citations[1]).content)


def test_anki_keeps_indentation():
    assert '<br><span style="white-space:pre">    </span>$x^2$' in anki_field("```\nf\n    $x^2$\n```\n [1]")


def test_ask_the_source_view_and_cards_give_each_part_whole(course):
    rng = random.Random(22)
    notes = {f"What is a {word}?": note(rng) for word in WORDS[:3]}
    # The teacher's notes are given whole, so that nothing hangs on what a decoder picks.
    files = {
        f"Teacher's answers/{asked[:-1]}.md": f"# {asked}\n\n{text}" for asked, (_, text) in notes.items()
    }
    Assistant().index(course(files))
    with serving_here() as running, running.teacher() as http:
        for question, (parts, _) in notes.items():
            answer = http.post("/v1/ask", json={"question": question, "detail": "full"}).json()
            viewed = [
                sentence["text"]
                for cited in answer["citations"]
                for sentence in http.post("/v1/view", json=cited).json()["sentences"]
                if sentence["quoted"]
            ]
            quotes = "\n".join(cited["quote"] for cited in answer["citations"])
            for shown in (unmarked(answer["answer"]), quotes, "\n".join(viewed)):
                assert [part for part in parts if part not in shown] == []
            (typeset,) = http.post("/v1/formulas", json={"texts": [unmarked(answer["answer"])]}).json()[
                "texts"
            ]
            assert {part["text"] for part in typeset if "math" in part} <= {*FORMULAS}
    work = SavedWork(load_settings())
    with_gap_cards(work)
    written = {part for parts, _ in notes.values() for part in parts}
    assert set() < {card.text for card in work.deck.cards()} <= written


def test_a_gap_keeps_its_sentences_brackets_and_hides_no_reference(course):
    text = "The gauge [12] scales all 48 readings to [0, 1] before dawn."
    Assistant().index(course({"gauge.md": text}))
    work = SavedWork(load_settings())
    with_gap_cards(work)
    assert [card.front for card in work.deck.cards()] == [text.replace("48", "[…]")]
