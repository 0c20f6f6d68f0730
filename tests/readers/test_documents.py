import io
import zipfile
from email.message import EmailMessage

import docx
import pptx
import pytest
from docx.oxml import parse_xml

from studybot.errors import UnreadableFileError
from tests.readers.samples import kinds, notebook, read, saved, texts

TABLE = [("columns", "Port | Range | Note"), ("row", "Brest | 6.1 | big, fast"), ("row", "Oslo | | small")]
CELLS = [["Port", "Range", "Note"], ["Brest", "6.1", "big, fast"], ["Oslo", "", "small"]]
EQUATION = """<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"><r><t>F=</t></r>
<f><num><r><t>GMm</t></r></num><den><sSup><e><r><t>r</t></r></e><sup><r><t>2</t></r></sup></sSup></den></f></oMath>"""


def fill(table):
    for row, cells in enumerate(CELLS):
        for column, text in enumerate(cells):
            table.cell(row, column).text = text


def test_word():
    made = docx.Document()
    made.add_heading("Tides", 0)
    made.add_heading("Forces", 1)
    made.add_paragraph("The pull is ")._p.append(parse_xml(EQUATION))
    mass = made.add_paragraph("The sea weighs 10")
    mass.add_run("21").font.superscript = True
    mass.add_run(" kg.").font.highlight_color = docx.enum.text.WD_COLOR_INDEX.YELLOW
    fill(made.add_table(3, 3))
    document = read(saved(made))
    assert kinds(document)[2:] == [
        ("prose", "The pull is F=(GMm)/(r^2)"),
        ("prose", "The sea weighs 10^21 kg."),
        *TABLE,
    ]
    assert (document.title, document.blocks[-1].location.heading) == ("Tides", "Forces")
    assert [block.highlighted for block in document.blocks[2:4]] == [False, True]


def test_slides():
    made = pptx.Presentation()
    made.slides.add_slide(made.slide_layouts[6])
    slide = made.slides.add_slide(made.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Ranges", "Spring\vtides\nNeap tides"
    fill(slide.shapes.add_table(3, 3, 0, 6_500_000, 900, 900).table)
    slide.notes_slide.notes_text_frame.text = "Mention the funnel."
    document = read(saved(made))
    assert texts(document) == [
        "Ranges",
        "Spring tides",
        "Neap tides",
        *(t for _, t in TABLE),
        "Mention the funnel.",
    ]
    assert {(block.location.slide, block.location.heading) for block in document.blocks} == {(2, "Ranges")}


def test_an_office_file_that_unpacks_too_large_is_refused_unread():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * 101_000_000)
    with pytest.raises(UnreadableFileError, match="unpacks"):
        read(file.getvalue())


def test_web_page():
    document = read(
        """<!-- saved --><!DOCTYPE html><title>Site</title><link rel=canonical href="https://example.org/t">
        <style>p {}</style><nav>Home</nav><x-article><h1>Tides</h1>Loose <b>te</b>xt<p>10<sup>21</sup> &amp;
        <math alttext="r^2"><mi>r</mi><mn>2</mn></math><script>run()</script> more<p hidden>Unseen</p>
        <table><tr><th>Port<th>Range<tr><td rowspan=2>Brest<td>6.1<tr><td>2.9</table>
        <pre>a\n b</pre></x-article>"""
    )
    assert (document.title, document.url) == ("Tides", "https://example.org/t")
    assert texts(document) == [
        "Tides",
        "Loose text",
        "10^21 & $r^2$ more",
        "Port | Range",
        "Brest | 6.1",
        "Brest | 2.9",
        "a\n b",
    ]


@pytest.mark.parametrize(
    "content",
    [
        'Port,Range,Note\nBrest,6.1,"big, fast"\nOslo,,small\n',
        "sep=;\r\nPort;Range;Note\r\n;;\r\nBrest;6.1;big, fast\r\n\r\nOslo;;small",
        "Port\tRange\tNote\t\nBrest\t6.1\tbig, fast\t\nOslo\t\tsmall\t\n".encode("utf-16"),
        'Tidal ranges,,\n\nPort, Range, Note\nBrest, 6.1, "big, fast"\nOslo,,small\n',
        'Tidal ranges, by port\n\nPort,Range,Note\r\r\nBrest,6.1,"big, fast"\r\r\nOslo,,small\r\r\n',
        "Tidal ranges, by port\nPort;Range;Note\nBrest;6.1;big, fast\nOslo;;small\n",
    ],
)
def test_csv_as_people_save_it(content):
    assert kinds(read(content, "ranges.CSV"))[-3:] == TABLE


@pytest.mark.parametrize("header", ["Sea,Depth,Salt", "Sea,2020,2021", "Sea,Depth", "Sea,Depth,Salt,Ice"])
def test_a_second_table_in_a_csv_has_its_own_header(header):
    second = "".join(f"Sea {number}{',5' * header.count(',')}\n" for number in range(40))
    document = read(f'Port,Range,Note\nBrest,6.1,"big,\nfast"\nOslo,,small\n,,\n{header}\n{second}', "a.csv")
    assert kinds(document)[:3] == TABLE
    assert {text for kind, text in kinds(document)[3:] if kind == "columns"} == {header.replace(",", " | ")}


def test_a_long_field_is_read_and_an_open_quotation_mark_is_placed():
    assert texts(read(f'Port,Note\nBrest,"{"ebb " * 50_000}"\nOslo,small', "a.csv"))[-1] == "Oslo | small"
    with pytest.raises(UnreadableFileError, match="line 2 is never closed"):
        read('Port,Note\nBrest,"big\nOslo,small', "a.csv")


@pytest.mark.parametrize("description", ["Alternative text not available", "r squared", "eq_014.gif", ""])
def test_mathml_is_read_where_its_description_is_no_latex(description):
    page = f'<html><p>Area <math alttext="{description}"><msup><mi>r</mi><mn>2</mn></msup></math>'
    assert texts(read(page)) == ["Area r^2"]


def test_a_filled_form_on_a_web_page():
    page = """<html><input type=checkbox><p><input type=checkbox checked> Goggles <input type=radio> Gloves
    <p>Day: <select><option>Monday<option selected>Friday</select>,
    <input value=23.4> ml <input type=password value=x>"""
    assert texts(read(page)) == ["☒ Goggles ☐ Gloves", "Day: Friday, 23.4 ml"]


@pytest.mark.parametrize(("encoding", "charset"), [("base64", "utf-8"), ("quoted-printable", "cp1252")])
def test_a_page_saved_as_one_file(encoding, charset):
    message = EmailMessage()
    page = f'<h1 class="a">Seas</h1><p>{"Cold " * 20}at 4 °C.<img src=a.png>'
    message.set_content(page, "html", charset, encoding, headers=["Content-Location: https://example.org/s"])
    message.add_related(b"\x89PNG" * 99, "image", "png")
    document = read(message.as_bytes(), "seas.mht")
    assert (texts(document), document.url) == (["Seas", f"{'Cold ' * 20}at 4 °C."], "https://example.org/s")


def test_notes_with_commas_are_not_a_table():
    lines = ["First, the moon pulls, gently.", "Then, the sea rises, slowly.", "Last, it falls, again."]
    assert {block.kind for block in read("\n".join(lines)).blocks} == {"prose"}


def test_latex():
    document = read(
        r"""\documentclass{article}\usepackage{amsmath}\newcommand{\ours}{Ebbnet}\title{Tides}
\begin{document}\maketitle
\section{Forces}\label{s}
% An old draft.

The \emph{moon} pulls~\citep[p.~3]{li}, as \ours{} shows % why?
in 50\% of $r^2$ cases.% end

\begin{itemize}\item Spring \item Neap\end{itemize}
\begin{tabular}{lll}\hline Port & Range & Note\\ Brest & 6.1 & big, fast\\ Oslo & & small\\\hline\end{tabular}
\end{document}
Unused."""
    )
    assert document.title == "Tides"
    assert kinds(document) == [
        ("heading", "Forces"),
        ("prose", "The moon pulls, as Ebbnet shows in 50% of $r^2$ cases."),
        ("prose", "Spring"),
        ("prose", "Neap"),
        *TABLE,
    ]
    assert (document.blocks[1].location.line, document.blocks[1].location.heading) == (6, "Forces")


def test_an_old_notebook_reads_as_a_new_one_does():
    old_cells = [
        {"cell_type": "heading", "level": 1, "source": ["Tides"], "metadata": {}},
        {
            "cell_type": "code",
            "input": ["rise()"],
            "metadata": {},
            "outputs": [{"output_type": "pyout", "text": ["6.1"], "png": "AAAA", "prompt_number": 1}],
        },
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": old_cells}]}
    new = notebook(
        {"cell_type": "markdown", "source": "# Tides"},
        {"cell_type": "code", "source": "rise()", "outputs": [{"data": {"text/plain": "6.1"}}]},
    )
    assert read(old).blocks == read(new).blocks
    assert read(old).warnings == ["Not read: 1 picture."]


SCENE = '{"type":"excalidraw","elements":[{"id":"a","type":"text","x":0,"y":0,"text":"Ebb → flood 🌊"}]}'
COMPRESSED = """N4IgLgngDgpiBcIYA8DGBDANgSwCYCd0B3EAGiUxgFsYA7MAZwQG1Q8ER0zxo5EwUYbsgQAGchDHkByI

YgCiAI0UACQEmEKgGaYA9jtwrAPBuAofZABfALpmgA=="""


@pytest.mark.parametrize("fenced", [f"json\n{SCENE}", f"compressed-json\n{COMPRESSED}"])
def test_an_obsidian_drawing(fenced):
    top = "---\n\nexcalidraw-plugin: parsed\n\n---\n==⚠ Switch view ⚠==\nOn the back.\n# Excalidraw Data\n"
    whole = f"{top}## Text Elements\nEbb ^a\n%%\n## Drawing\n```{fenced}\n```\n%%"
    assert texts(read(whole, "a.md")) == ["Ebb → flood 🌊", "On the back."]
    with pytest.raises(UnreadableFileError, match="damaged"):
        read(whole[:-40], "a.md")
