import random
import unicodedata
from collections import Counter
from types import SimpleNamespace

import pytest

from studybot.indexing.chunking import chunk
from studybot.revision import anki
from studybot.text.readable_maths import readable
from tests.readers.samples import read, saved, word_file


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"$\sqrt[4]{16} = 2$", "(16)^(1/4) = 2"),
        (
            r"$\overline{P \cap Q} = \overline{P} \cup \overline{Q}$",
            "overline(P ∩ Q) = overline(P) ∪ overline(Q)",
        ),
        (r"$3\frac{1}{4}$, 3$\frac14$", "3 1/4, 3 1/4"),
        (r"$\frac{1}{2}gt^2$, $\frac{b}{2a}$, $\frac{1}{2}^n$", "(1/2)gt², b/(2a), (1/2)ⁿ"),
        (r"${x^2}^3$, $e^{i\pi}$, $x^{y^z}$, $90^\circ$", "(x²)³, e^(iπ), x^(y^z), 90°"),
        (r"$a\sin x$, $\hat{a}$, $\left| x \right|$, $\|v\|$", "a sin x, â, | x |, ‖v‖"),
        (r"$\binom{n}{2}$, $x \in \mathbb{R}$, H$_2$O", "(n choose 2), x ∈ ℝ, H₂O"),
    ],
)
def test_formulas_are_shown_for_what_they_say(written, shown):
    assert readable(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "=MAX($C3:$D9) and =$A$1+$B$2",
        "$PWD/$name, ${a}${b} and $x-$y",
        "echo $$ and then $$",
        r"sed 's/\(ab*\)/\1/' and `$a$`",
        "rows[2] costs 5$-10$",
        r"$a \not= b$, $\cancel{2}x$, ${n \choose 2}$, $x_1_2$, $\frac{1}$, $x = ____$",
        r"$\begin{matrix}1 & 2\\3 & 4\end{matrix}$",
    ],
)
def test_what_is_not_sure_stays_as_written(text):
    assert readable(text) == text


def test_anki_neither_halves_a_formula_nor_typesets_code():
    card = SimpleNamespace(text=r"The share is $\frac{37}{50}$ by \(ab*\).", answer="37")
    assert anki._cloze(card) == r"The share is {{c1::37}}/50 by <span>\</span>(ab*<span>\</span>)."


def office(name, **parts):
    return f"<m:{name}>" + "".join(f"<m:{key}>{xml}</m:{key}>" for key, xml in parts.items()) + f"</m:{name}>"


# Each in LaTeX, MathML and OMML, with the signs that it adds to those of its parts.
SHAPES = [
    (r"\frac{A}{B}", "<mfrac>AB</mfrac>", office("f", num="A", den="B"), "/"),
    (r"\sqrt[{A}]{B}", "<mroot>BA</mroot>", office("rad", deg="A", e="B"), "/"),
    (r"{A}^{B}", "<msup>AB</msup>", office("sSup", e="A", sup="B"), ""),
    (r"{A}_{B}", "<msub>AB</msub>", office("sSub", e="A", sub="B"), ""),
    (r"\sqrt{A}+B", "<msqrt>A</msqrt><mo>+</mo>B", office("rad", e="A") + "<m:r><m:t>+</m:t></m:r>B", "√+"),
    (
        r"\overline{A}=B",
        "<mover>A<mo>¯</mo></mover><mo>=</mo>B",
        '<m:bar><m:barPr><m:pos m:val="top"/></m:barPr><m:e>A</m:e></m:bar><m:r><m:t>=</m:t></m:r>B',
        ["overline", "="],
    ),
    (
        r"|A|×B",
        "<mo>|</mo>A<mo>|</mo><mo>×</mo>B",
        "<m:r><m:t>|</m:t></m:r>A<m:r><m:t>|×</m:t></m:r>B",
        "||×",
    ),
]


def random_formula(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        number = str(rng.randrange(100))
        return [number, f"<mn>{number}</mn>", f"<m:r><m:t>{number}</m:t></m:r>"], Counter(number)
    *forms, signs = rng.choice(SHAPES)
    (first, in_first), (second, in_second) = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    latex, mathml, omml = (
        form.replace("A", a).replace("B", b) for form, a, b in zip(forms, first, second, strict=True)
    )
    return [latex, f"<mrow>{mathml}</mrow>", omml], in_first + in_second + Counter(signs)


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.html", "a.docx"])
def test_no_digit_operator_or_bar_is_lost_between_a_file_and_its_quote(name):
    rng = random.Random(7)
    formulas = [random_formula(rng, 3) for _ in range(100)]
    if name == "a.docx":
        content = saved(word_file(*(f"<m:oMath>{forms[2]}</m:oMath>" for forms, _ in formulas)))
    elif name == "a.html":
        content = "".join(f"<p><math>{forms[1]}</math>" for forms, _ in formulas)
    else:
        content = "\n\n".join(f"${forms[0]}$" for forms, _ in formulas)
    quotes = [sentence.text for passage in chunk(read(content, name), name) for sentence in passage.sentences]
    for quote, (_, signs) in zip(quotes, formulas, strict=True):
        shown = unicodedata.normalize("NFKC", readable(quote))
        assert [sign for sign, count in signs.items() if shown.count(sign) < count] == [], (quote, shown)
