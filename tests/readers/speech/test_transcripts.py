import pytest

from studybot.text.links import link_to
from studybot.types import Location
from tests.readers.samples import read, texts

FIRST, SECOND, THIRD = "the tide comes in", "it fills the basin", "and then it ebbs"
SPOKEN = [(0, FIRST), (4, SECOND), (69, THIRD)]
VIDEO = "https://www.youtube.com/watch?v=aB3dE5gH7jk"


def timed(document):
    return [(block.location.seconds, block.text) for block in document.blocks if block.kind == "speech"]


def written(layout):
    return "".join(layout.format(m=at // 60, s=at % 60, text=text) for at, text in SPOKEN)


@pytest.mark.parametrize(
    "layout",
    [
        "0:{m:02}:{s:02}.000,0:{m:02}:{s:02}.900\n{text}\n\n",
        "{m}:{s:02}\n{text}\n",
        "{m}:{s:02}\n{s} seconds\n{text}\n",
        "00:{m:02}:{s:02}\r\n{text}\r\n\r\n",
        "{m}:{s:02} {text}\n",
        "[00:{m:02}:{s:02}] {text}\n",
        "({m}:{s:02}) - {text}\n",
        "**[{m:02}:{s:02}]** {text}\n\n",
        "[{m:02}:{s:02}.000 --> {m:02}:{s:02}.900]  {text}\n",
    ],
)
def test_layouts_of_times(layout):
    assert timed(read(written(layout))) == SPOKEN


@pytest.mark.parametrize(
    "layout",
    ["Ana Li  {m}:{s:02}\n{text}\n\n", "Ana Li ({m}:{s:02}): {text}\n", "[{m}:{s:02}] Ana Li: {text}\n"],
)
def test_speakers_beside_times(layout):
    document = read(written(layout))
    assert timed(document) == SPOKEN
    assert {block.location.speaker for block in document.blocks} == {"Ana Li"}


@pytest.mark.parametrize(
    "text", ["9:00 Lecture\n10:30 Lab in room 4\n12:00 Lunch\n", "Ratios\n3:10 is weak\n1:20 is weaker\n"]
)
def test_times_of_day_and_ratios_stay_in_the_text(text):
    assert " ".join(texts(read(text))) == " ".join(text.split())


@pytest.mark.parametrize(
    "value",
    [
        [{"text": text, "start": at, "duration": 1} for at, text in SPOKEN],
        [[{"text": text, "start": at, "duration": 1} for at, text in SPOKEN]],
        {
            "text": "All of it.",
            "segments": [{"text": f" {t}", "start": at, "tokens": [5]} for at, t in SPOKEN],
        },
        {"transcription": [{"text": text, "offsets": {"from": at * 1000}} for at, text in SPOKEN]},
        {"chunks": [{"text": text, "timestamp": [at, None]} for at, text in SPOKEN]},
    ],
)
def test_json_transcripts(value):
    document = read(value)
    assert (timed(document), len(document.blocks)) == (SPOKEN, 3)


@pytest.mark.parametrize(
    ("content", "name", "url"),
    [
        ({"video_id": "aB3dE5gH7jk", "segments": [{"text": "Ebb.", "start": 1}]}, "a.json", VIDEO),
        ("Tides\nhttps://youtu.be/aB3dE5gH7jk?si=x\n" + written("{m}:{s:02}\n{text}\n"), "a.txt", VIDEO),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nEbb.\n", "Tides [aB3dE5gH7jk].en.vtt", VIDEO),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\nEbb.\n", "Tides [Assignments].vtt", None),
        ({"url": "javascript:alert(1)", "segments": [{"text": "Ebb.", "start": 1}]}, "a.json", None),
    ],
)
def test_the_video_is_found(content, name, url):
    assert read(content, name).url == url


def test_links_reach_the_moment_or_page():
    assert link_to(VIDEO, Location(seconds=69.8)) == f"{VIDEO}&t=69s"
    assert link_to("https://example.org/a.mp4#old", Location(seconds=5)) == "https://example.org/a.mp4#t=5"
    assert link_to("https://example.org/a.pdf", Location(page=4)) == "https://example.org/a.pdf#page=4"


def test_json_in_a_code_block_is_a_transcript_only_if_it_looks_like_one():
    assert texts(read('```json\n[{"start": 1, "text": "Tides rise."}]\n```\n')) == ["Tides rise."]
    assert texts(read('```json\n{"depth": 4}\n```\n', "a.md")) == ['{"depth": 4}']


def test_zooms_saved_captions_count_from_the_first_turn():
    document = read("[Ana Ruiz] 23:59:50\nThe moon pulls.\n\n[ben (he/him)] 00:00:15\nWhy twice?\n")
    assert [(block.location.seconds, block.location.speaker, block.text) for block in document.blocks] == [
        (0, "Ana Ruiz", "The moon pulls."),
        (25, "ben (he/him)", "Why twice?"),
    ]
