import pytest

from studybot.errors import UnreadableFileError
from studybot.indexing.chunking import chunk
from studybot.readers import load_file
from tests.readers.samples import read, texts


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            r"\newcommand{\at}[2][noon]{#2 at #1}\at{Ebb}, \at[six]{\at{flood}}",
            ["Ebb at noon, flood at noon at six"],
        ),
        (r"\def\R{\mathbb{R}}\def\two#1{#1#1}In $\R^\two n$", [r"In $\mathbb{R}^nn$"]),
        (r"\let\old\emph\renewcommand{\emph}[1]{\old{#1}}\emph{Ebb}", ["Ebb"]),
        (r"\newenvironment{tip}[1]{Tip #1: }{}\begin{tip}{A}Wait.\end{tip}", ["Tip A: Wait."]),
        (r"\SI{9.8}{\metre\per\second\squared}, \qty{5}{\micro\gram}", ["9.8 m/s^2, 5 μg"]),
        (
            r"\SIrange{1}{2e-3}{\kilo\ohm}, \si{kg.m^{-1}}, \qty{4}{\percent}",
            ["1 to 2 × 10^(-3) kΩ, kg m^(-1), 4 %"],
        ),
        (r"\iffalse a \ifx b\else c\fi \else Ebb \fi \iftrue tide\else d\fi", ["Ebb tide"]),
        (r"\iffalse \ifours a\fi $\iff$ b \fi \def\it{Ebb\xspace}\it is low", ["Ebb is low"]),
        (r"\newif\ifkey\keytrue\ifkey Six\else Blank\fi", ["Six"]),
        (r"It is \sout{ten} six\index{six}. \begin{comment}Old 5%\end{comment}", ["It is six."]),
        (r"Use \verb+a%b{+ or \lstinline{c_d}, \url{e.org/%20}", ["Use `a%b{` or `c_d`, e.org/%20"]),
        ("\\begin{lstlisting}[language=C]\nn % 2 \\x\n\\end{lstlisting}", [r"n % 2 \x"]),
        (
            r"3\textsuperscript{k}, CO\textsubscript{2}, 2\nicefrac{1}{2}, p = .05",
            ["3^k, CO_2, 2 1/2, p = .05"],
        ),
        (
            r"\begin{enumerate}\setcounter{enumi}{2}\item Moor \begin{enumerate}\item Bow\end{enumerate}"
            r"\item Sail\end{enumerate}\begin{enumerate}[label=Q\Roman*:]\item Dock\end{enumerate}",
            ["3. Moor", "(a) Bow", "4. Sail", "QI: Dock"],
        ),
        (
            r"\begin{questions}\question[5] Why? \begin{parts}\part How?\end{parts}\end{questions}",
            ["1. Why?", "(a) How?"],
        ),
        (
            r"\newtheorem{ex}{Task}\begin{ex}Moor.\end{ex}\begin{ex}Sail.\end{ex}",
            ["Task 1: Moor.", "Task 2: Sail."],
        ),
        (
            r"\begin{frame}<2>[t]{Tides}\begin{itemize}[<+->]\item<2-> Ebb \textbf<3>{now}\pause\end{itemize}"
            r"\begin{alertblock}{Rule}Wait.\end{alertblock}\end{frame}",
            ["Tides", "Ebb now", "Rule: Wait."],
        ),
        (
            r"\resizebox{\linewidth}{!}{\begin{tabular}{lll}\toprule & \multicolumn{2}{c}{Range}"
            r"\\\cmidrule(lr){2-3}"
            r"Sea & high & low\\\multirow{2}{*}{Baltic} & 1 & 2\\ & & 3\\\bottomrule\end{tabular}}",
            ["Sea | Range high | Range low", "Baltic | 1 | 2", "Baltic | | 3"],
        ),
    ],
)
def test_the_text_is_what_latex_would_print(source, expected):
    assert texts(read(source, "a.tex")) == expected


def test_what_is_unknown_stays_and_is_counted():
    document = read(r"\ours{} wins.\includegraphics{a}\input{lost}", "a.tex")
    assert texts(document) == [r"\ours wins."]
    assert document.warnings == ["Not read: 1 included file, 1 unknown command, 1 picture."]


def test_macros_that_never_end():
    assert read(r"\def\a{\a\a}\a Ebb", "a.tex").blocks[0].text.endswith(r"\a Ebb")
    with pytest.raises(UnreadableFileError, match="macros"):
        read(r"\newcommand{\dd}[1]{\dd{#1#1}}\begin{document}\dd{x}\end{document}", "a.tex")


def test_input_is_followed_only_within_the_course(tmp_path):
    (week := tmp_path / "course" / "week").mkdir(parents=True)
    main, names, shared = week / "main.tex", week / "names.tex", week.parent / "shared.tex"
    main.write_text("\\input{names}\\input{../shared}\\input{../../private}\\input{link}\n\n\\ours{} wins.")
    names.write_text(r"\def\ours{Ebbnet}\input{names}")
    shared.write_text("Shared.")
    (tmp_path / "private.tex").write_text("Private.")
    (week / "link.tex").symlink_to(tmp_path / "private.tex")
    assert texts(load_file(main).read()) == ["Ebbnet wins."]
    before = load_file(main, {main, names, shared, week / "link.tex"})
    assert [(block.text, block.location.line) for block in before.read().blocks] == [
        ("Shared.", 1),
        ("Ebbnet wins.", 3),
    ]
    names.write_text(r"\def\ours{Floodnet}")
    assert load_file(main, {main, names, shared}).digest != before.digest


def test_frames_that_build_up_are_indexed_once():
    frames = "".join(
        rf"\begin{{frame}}{{Causes}}{body}\end{{frame}}" for body in ("Moon.", r"Moon.\par Sun.")
    )
    assert [passage.text for passage in chunk(read(frames, "a.tex"), "a.tex")] == ["Causes\nMoon. Sun."]
