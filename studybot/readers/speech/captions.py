"""WebVTT, SRT and SBV captions: a block for each cue."""

import html
import re
from collections.abc import Iterator

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from studybot.errors import UnreadableFileError
from studybot.readers.speech.cues import Cue, speech_blocks
from studybot.text.cleaning import one_line
from studybot.text.links import video_named_in
from studybot.types import Document

_SBV_TIMES = r"\d{1,2}:\d\d:\d\d\.\d{3},\d{1,2}:"
_OPENING = re.compile(
    rf"\s*+(?:(?P<vtt>WEBVTT\b)|(?P<srt>\d++\s++\d++:[\d:,.]++ *+-->)|(?P<sbv>{_SBV_TIMES}))"
)
_TIMING_LINE = re.compile(rf"^(?:[\d:,. ]++-->|{_SBV_TIMES})", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?[ \t]([^<>]{1,100})>")
# Only the tags that captions use, so that a spoken "<eos>" or "a < b" survives.
_TAG = re.compile(
    r"</?(?:[cibuv]|font|lang|ruby|rt)(?:\.[^\s<>]{1,80})?>|<(?:font|lang) [^<>]{1,200}>"
    r"|<[\d:.]{5,14}>|\{\\[^{}]{1,80}\}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_MAX_ROLLING_GAP = 0.1  # seconds


def is_captions(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_captions(text: str) -> Document:
    captions = _parse(text)
    # The library passes over malformed cues in silence.
    left_out = len(_TIMING_LINE.findall(text)) - len(captions)
    if left_out > 0 and not captions:
        raise _damaged()
    voices = [
        (cue, caption.end_time.in_milliseconds() / 1000) for caption in captions for cue in _cues(caption)
    ]
    blocks = speech_blocks([*_without_repeats([(cue, end) for cue, end in voices if cue.lines])])
    warnings = [f"Empty or damaged cues were left out: {left_out}."] if left_out > 0 else []
    return Document(blocks=blocks, warnings=warnings, url=video_named_in(text[:5000].partition("-->")[0]))


def _parse(text: str) -> list[webvtt.Caption]:
    lines = [line.rstrip() or line for line in text.strip().split("\n")]
    opening = _OPENING.match(text)
    try:
        return webvtt.from_buffer(lines, format=str(opening and opening.lastgroup)).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise _damaged() from error


def _damaged() -> UnreadableFileError:
    return UnreadableFileError("The captions are damaged or truncated.", "Download or export them again.")


def _cues(caption: webvtt.Caption) -> Iterator[Cue]:
    """One for each voice in the caption."""
    start = caption.start_time.in_milliseconds() / 1000
    parts = [None, *_VOICE.split("\n".join(caption.lines))]
    for speaker, spoken in zip(parts[::2], parts[1::2], strict=True):
        plain = (_unescape(line) for line in _TAG.sub("", spoken or "").split("\n"))
        yield Cue(start, [line for line in plain if line], speaker and _unescape(speaker))


def _unescape(text: str) -> str:
    return one_line(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _without_repeats(cues: list[tuple[Cue, float]]) -> Iterator[Cue]:
    """Rolling captions repeat a cue's last line at the top of the next. Each cue comes with its end."""
    for index, (cue, _) in enumerate(cues):
        previous, end = cues[index - 1]
        rolls = index > 0 and cue.start - end <= _MAX_ROLLING_GAP and cue.speaker == previous.speaker
        repeats = [count for count in (3, 2, 1) if rolls and cue.lines[:count] == previous.lines[-count:]]
        yield Cue(cue.start, cue.lines[max(repeats, default=0) :], cue.speaker)
