import pytest

from studybot.readers import NOTES_FOLDER, load_file
from tests.readers.samples import kinds, read, texts

PROGRAM = '# Area\ndef area(w, h, d):\n    return w*h*d  #  __all__\n\n\n    {\n\t"a": 1\n'


@pytest.mark.parametrize(
    "name", ["lab.py", "LAB.PY", "fit.R", "Main.java", "Makefile", "query.sql", "ci.yml"]
)
def test_a_program_is_read_as_written_and_placed_by_line(name):
    assert [(block.kind, block.location.line, block.text) for block in read(PROGRAM, name).blocks] == [
        ("code", 1, "# Area\ndef area(w, h, d):\n    return w*h*d  #  __all__"),
        ("code", 6, '    {\n\t"a": 1'),
    ]


def test_a_script_with_no_suffix_is_known_by_its_first_line():
    assert kinds(read("#!/bin/sh\n# Tidy\nrm *.o *.a", "tidy")) == [("code", "#!/bin/sh\n# Tidy\nrm *.o *.a")]


@pytest.mark.parametrize(
    "name", ["notes.txt", "notes.md", "Week 3.1", "Makefile.md", "README", "a.Rmd", "a.qmd"]
)
def test_notes_are_no_program(name):
    assert kinds(read("The tide turns.", name)) == [("prose", "The tide turns.")]


def test_a_saved_terminal_session_reads_as_it_was_shown():
    prompt = "\x1b]0;ana: ~\x07\x1b[01;32mana\x1b(B\x1b[m$ "
    session = f"{prompt}lé\x08\x1b[Ks *_a*\r\n\x1b[34m# src\x1b[0m\r\r\n{prompt}exit"
    assert kinds(read(session, "typescript")) == [("lines", "ana$ ls *_a*\n# src\nana$ exit")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Type `x  < *y*` here."),
        ("a.md", "Type <code>x  &lt; *y*</code> here."),
        ("a.html", "<p>Type<code> x  &lt; <span>*y*</span></code> here."),
        ("a.html", "<p>Type <tt>x  &lt; *y*</tt> <tt>here."),
        ("a.tex", r"\begin{document}Type \verb|x  < *y*| here.\end{document}"),
    ],
)
def test_inline_code_is_marked_and_keeps_its_spaces(name, text):
    assert texts(read(text, name)) == ["Type `x  < *y*` here."]


def test_code_under_blank_lines_has_its_own_line():
    assert read("```py\n\n\nx = 1\n```", "a.md").blocks[0].location.line == 4


def test_a_teachers_answer_is_never_taken_for_a_transcript(tmp_path):
    (note := tmp_path / NOTES_FOLDER / "a.md").parent.mkdir()
    note.write_text("# Where?\n\n0:00 Intro\n\n0:40 Tides")
    assert texts(load_file(note).read()) == ["Where?", "0:00 Intro", "0:40 Tides"]
