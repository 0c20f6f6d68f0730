import pytest

from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.text.readable_maths import readable
from studybot.text.sentences import split_sentences
from studybot.types import Block, Document


def sentences_of(document):
    return [sentence for passage in chunk(document, "a.md") for sentence in passage.sentences]


@pytest.mark.parametrize(
    "sentences",
    [
        [r"It is $\frac{n!}{k! (n-k)!}$ in all.", "Count them."],
        [r"It is \frac{n!}{k! (n-k)!} in all.", "Count them."],
        [r"So $$\forall x. P(x)$$ holds.", r"So does \(\exists y. Q_y\)."],
        ["It is n!/(k! (n−k)!) in all.", "That makes 5!", "Count them!", "3 are left."],
        ['Call `print("Done. Bye")` last.', "`exit` is next."],
        ["Write x ? 1 : 0 for that.", "Run git add .", "Then commit."],
        ["It costs $5.", "Tea costs $2."],
    ],
)
def test_code_and_formulas_are_not_cut(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("rest", ['Call `print("Done. By', r"So $\forall x. P("])
def test_what_has_only_opened_is_not_cut_while_it_is_being_written(rest):
    assert split_sentences(f"Use `ls`. Go. {rest}", is_unfinished=True) == ["Use `ls`.", "Go.", rest]


def test_code_keeps_its_spaces_and_each_line_has_its_own_number():
    code = 'def pad(x):\n\tif x:\n        return "a   b"\n\n\npad(1)'
    document = read_bytes(f"Intro.\n\n```py\n{code}\n```".encode(), "a.md")
    assert chunk(document, "a.md")[0].text == f"Intro.\n{code}"
    assert [sentence.location.line for sentence in sentences_of(document)] == [1, 4, 5, 6, 9]


def test_an_overlong_sentence_is_broken_outside_its_formula():
    formula = "$" + ", ".join(f"x_{n} = {n}" for n in range(20)) + "$"
    text = f"{'we go on ' * 7}{formula}{' and on' * 10}."
    assert any(formula in sentence.text for sentence in sentences_of(Document(blocks=[Block(text=text)])))


@pytest.mark.parametrize(
    "text",
    [
        r"sed 's/\(a_1\) \(b_2\)/\2 \1/'",
        r"grep '\(a_1\)*'",
        r"Type ``a ` $x^2$`` there",
        "```\ntitle = '$x^2$'\n```",
    ],
)
def test_code_is_not_typeset(text):
    assert readable(text) == text
