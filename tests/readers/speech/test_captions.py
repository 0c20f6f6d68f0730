from tests.readers.samples import read, texts


def vtt(*cues):
    return "WEBVTT\n\n" + "".join(
        f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{cue}\n\n" for at, cue in enumerate(cues)
    )


def turns(document):
    return [(block.location.speaker, block.text, block.continues) for block in document.blocks]


def test_voices_tags_and_entities():
    document = read(vtt("<v Ana>Ebb &amp;\n<i>flow</i></v>", "<v Ana>at &lt;eos&gt;.</v>\n<v Bo>Yes.</v>"))
    assert turns(document) == [
        ("Ana", "Ebb & flow", False),
        ("Ana", "at <eos>.", True),
        ("Bo", "Yes.", False),
    ]


def test_only_a_recurring_prefix_is_a_speaker():
    document = read(vtt("Ana Li: Look.", "Two things: sun", "and moon.", "Ana Li: Done."))
    assert texts(document) == ["Look.", "Two things: sun", "and moon.", "Done."]
    assert {block.location.speaker for block in document.blocks} == {"Ana Li"}


def test_rolling_lines_appear_once():
    document = read(vtt(" \nthe<00:00:00.500><c> sea</c>", "the sea\n ", "the sea\nrises"))
    assert [(block.text, block.location.seconds) for block in document.blocks] == [
        ("the sea", 0),
        ("rises", 2),
    ]


def test_srt():
    (block,) = read("\ufeff1\r\n01:00:02,500 --> 01:00:04,000\r\n{\\an8}High\r\nwater\r\n").blocks
    assert (block.kind, block.text, block.location.seconds) == ("speech", "High water", 3602.5)


def test_damaged_cues_are_reported():
    assert read(vtt("Ebb.") + "00:05 --> soon\nFlood.\n").warnings
