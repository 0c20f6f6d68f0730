import random

import pytest

from tests.readers.samples import markdown_cell, notebook, read, texts

SHORT = ["é", "café", "It’s 20 °C", "µ ± ½", "“Größe” – €5", "¿Qué tal?"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", SHORT)
def test_short_files_are_decoded(text, encoding):
    assert texts(read(text.encode(encoding))) == [text]


@pytest.mark.parametrize("text", SHORT)
def test_a_line_saved_on_windows_is_decoded(text):
    line = f"The note on the board in the hall says {text}"
    assert texts(read(line.encode("cp1252"))) == [line]


@pytest.mark.parametrize("text", ["Tides rise.īAfter that,įor hours.Īt ebbs.", "潮汐", "Приливы", "10⁴ m²"])
def test_utf8_is_never_taken_for_a_code_page(text):
    assert texts(read(text)) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("潮汐是由月球的引力引起的。每天有两次涨潮。", "gb18030"),
        ("Приливы вызваны притяжением Луны. Они бывают дважды в сутки.", "cp1251"),
        ("潮の満ち引きは月の引力によって起こります。", "cp932"),
        ("Příliv způsobuje přitažlivost Měsíce, dvakrát denně.", "cp1250"),
        ("El niño está en la montaña y mañana irá a clase.", "cp1252"),
    ],
)
def test_a_code_page_is_detected_and_named(text, encoding):
    document = read(text.encode(encoding))
    assert texts(document) == [text]
    assert f"read as {encoding}" in document.warnings[0]


def test_text_is_cleaned():
    assert texts(read("The \x1b[1mﬁrst\x1b[0m ti\x00de\ufffe\r\n\rEbb")) == ["The first tide", "Ebb"]


def test_json_escapes_are_cleaned():
    document = read(notebook(markdown_cell("# Ti\ud800d\x00es")))
    assert (document.title, texts(document)) == ("Tides", ["Tides"])


def test_plain_paragraphs_and_list_items():
    document = read(
        "The moon pulls on the\nsea all day.\n\nKinds:\n- spring tides, which\n  are high\n- neap"
    )
    assert [(block.text, block.location.line) for block in document.blocks] == [
        ("The moon pulls on the sea all day.", 1),
        ("Kinds:", 4),
        ("- spring tides, which are high", 5),
        ("- neap", 7),
    ]


@pytest.mark.parametrize("text", ["[1] Tides", "{a, b} is a set", 'Send this:\n{"port": 80}\nThen wait.'])
def test_notes_with_brackets_are_not_json(text):
    assert " ".join(texts(read(text))) == text.replace("\n", " ")


def test_word_transcript():
    words = "A So I think the moon does it. C B Why twice a day?".replace(" ", "\n")
    document = read(f"►\nTide talk\nDescription\nA chat about tides.\n{words}")
    assert document.title == "Tide talk"
    assert [(block.text, block.location.speaker, block.location.line) for block in document.blocks] == [
        ("Tide talk", None, 2),
        ("A chat about tides.", None, 4),
        ("So I think the moon does it.", "A", 5),
        ("Why twice a day?", "B", 14),
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.tex"])
def test_placing_sentences_by_line_loses_no_word(name):
    rng = random.Random(3)
    for _ in range(30):
        text = "Tides" + "".join(rng.choices([" ebb", " Flood", " rises.", "\n", "\n\n"], k=60))
        source = f"\\section{{}}\n{text}" if name == "a.tex" else text
        assert " ".join(texts(read(source, name))).split() == text.split()
