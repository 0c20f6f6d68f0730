"""WebVTT and SRT captions: a block for each cue."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from studybot.errors import UnreadableFileError
from studybot.readers.text import one_line
from studybot.types import Block, Document, Location

_OPENING = re.compile(r"\s*+(?:WEBVTT\b|\d++\s++\d++:[\d:,.]++ *+-->)")
_TIMING_LINE = re.compile(r"^[\d:,. ]++-->", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?[ \t]([^<>]{1,100})>")
# Only the tags that captions use, so that a spoken "<eos>" or "a < b" survives.
_TAG = re.compile(
    r"</?(?:[cibuv]|font|lang|ruby|rt)(?:\.[^\s<>]{1,80})?>|<(?:font|lang) [^<>]{1,200}>"
    r"|<[\d:.]{5,14}>|\{\\[^{}]{1,80}\}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_NAME_PREFIX = re.compile(r"([^\W\d][^:,?!]{0,49}): ")
_TURN_MARK = re.compile(r"^(?:-|>>) ")
_MAX_ROLLING_GAP = 0.1  # seconds


@dataclass
class _Cue:
    start: float
    end: float
    speaker: str | None
    lines: list[str]


def is_captions(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_captions(text: str) -> Document:
    captions = _parse(text)
    # The library passes over malformed cues in silence.
    left_out = len(_TIMING_LINE.findall(text)) - len(captions)
    if left_out > 0 and not captions:
        raise _damaged()
    cues = [cue for caption in captions for cue in _cues(caption) if cue.lines]
    names = _speaker_names(cues)
    blocks: list[Block] = []
    named = None
    for cue, lines in zip(cues, _new_lines(cues), strict=True):
        if not lines:
            continue
        opens_turn = _TURN_MARK.match(lines[0]) is not None
        spoken = " ".join(_TURN_MARK.sub("", line) for line in lines)
        prefix = _NAME_PREFIX.match(spoken)
        if prefix and prefix[1] in names:
            named, spoken = prefix[1], spoken[prefix.end() :]
        elif opens_turn or (prefix and _looks_like_name(prefix[1])):
            named = None
        # A name prefix is often given only where the speaker changes; a voice tag holds for its cue alone.
        speaker = cue.speaker or named
        continues = (
            bool(blocks) and blocks[-1].location.speaker == speaker and not (opens_turn and not speaker)
        )
        location = Location(seconds=cue.start, speaker=speaker)
        blocks.append(Block(text=spoken, location=location, kind="speech", continues=continues))
    warnings = [f"Empty or damaged cues were left out: {left_out}."] if left_out > 0 else []
    return Document(blocks=blocks, warnings=warnings)


def _parse(text: str) -> list[webvtt.Caption]:
    lines = [line.rstrip() or line for line in text.strip().split("\n")]
    try:
        return webvtt.from_buffer(lines, format="vtt" if lines[0].startswith("WEBVTT") else "srt").captions
    except (MalformedFileError, MalformedCaptionError) as error:
        raise _damaged() from error


def _damaged() -> UnreadableFileError:
    return UnreadableFileError("The captions are damaged or truncated.", "Download or export them again.")


def _cues(caption: webvtt.Caption) -> Iterator[_Cue]:
    """One for each voice in the caption."""
    start, end = caption.start_time.in_milliseconds() / 1000, caption.end_time.in_milliseconds() / 1000
    parts = [None, *_VOICE.split("\n".join(caption.lines))]
    for speaker, spoken in zip(parts[::2], parts[1::2], strict=True):
        plain = (_unescape(line) for line in _TAG.sub("", spoken or "").split("\n"))
        yield _Cue(start, end, speaker and _unescape(speaker), [line for line in plain if line])


def _unescape(text: str) -> str:
    return one_line(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def _new_lines(cues: list[_Cue]) -> Iterator[list[str]]:
    """Rolling captions show the last line of a cue again at the top of the next."""
    for index, cue in enumerate(cues):
        previous = cues[index - 1]
        rolls = index > 0 and cue.start - previous.end <= _MAX_ROLLING_GAP and cue.speaker == previous.speaker
        repeats = [count for count in (3, 2, 1) if rolls and cue.lines[:count] == previous.lines[-count:]]
        yield cue.lines[max(repeats, default=0) :]


def _speaker_names(cues: list[_Cue]) -> set[str]:
    prefixes = (_NAME_PREFIX.match(_TURN_MARK.sub("", cue.lines[0])) for cue in cues if cue.speaker is None)
    counts = Counter(prefix[1] for prefix in prefixes if prefix)
    # Where nearly every cue has a prefix, even one that occurs once is a name.
    if len(cues) > 2 and counts.total() >= 0.8 * len(cues):
        return set(counts)
    return {name for name, count in counts.items() if count > 1 and _looks_like_name(name)}


def _looks_like_name(prefix: str) -> bool:
    words = prefix.split()
    is_label = prefix.lower() in ("note", "example", "question", "answer", "remember", "warning", "so")
    return len(words) <= 4 and not is_label and not any(word[0].islower() for word in words)
