import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybot.api.viewing.formulas import typeset


def shape(node):
    return node.text or f"{node.tag}({' '.join(map(shape, node.children))})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"So $\frac{a+b}{c}$.", "math(mfrac(mrow(a + b) c))"),
        (r"\(\sqrt[3]{x_i}\)", "math(mroot(msub(x i) 3))"),
        (r"$$\begin{matrix}1&2\\3&4\end{matrix}$$", "math(mtable(mtr(mtd(1) mtd(2)) mtr(mtd(3) mtd(4))))"),
        (r"$\text{<b>} < 5\%$", "math(<b> < 5 %)"),
    ],
)
def test_a_formula_keeps_its_structure(text, expected):
    assert [shape(part.math) for part in typeset(text) if part.math] == [expected]


def test_a_function_and_a_displayed_formula():
    (part,) = typeset(r"\[\sin x\]")
    assert (part.math.attributes["display"], "sin" in shape(part.math)) == ("block", True)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 or $10.",
        "Run `echo $HOME$x_1$` or $PATH:$HOME",
        r"$\alpha = 5% + 2$",
        r"$\alpha \\ \beta$",
        r"$\cancel{x} y$",
        r"$\phantom{-}\alpha$",
        r"$\color{white}{-}\alpha$",
        r"$\alpha\hspace{-1em}\beta$",
        r"$\unknown{x}$",
        r"$\frac{1}$",
        r"$\eqref{a}$",
        r"$\href{https://school.example}{x}$",
        r"$\def\a{\a\a}\a$",
        r"$$\begin{equation}x\end{equation}$$",
        "$" + r"\sqrt" * 50 + " x$",
    ],
)
def test_what_might_be_shown_as_something_else_stays_as_written(text):
    assert [(part.text, part.math) for part in typeset(text)] == [(text, None)]


@given(st.lists(st.sampled_from([*"$${}^_ x&<😀\x00", r"\frac", r"\(", r"\)", r"\alpha"])).map("".join))
def test_the_parts_add_up_to_the_text(text):
    assert "".join(part.text for part in typeset(text)) == text
