"""WebVTT and SRT captions: a block for each cue."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from studybot.readers.text import one_line
from studybot.types import Block, Document, Location

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?(?:[.,]\d{1,3})?)"
_TIMING = re.compile(rf"[ \t]*+{_TIME} *+--> *+{_TIME}")
_OPENING = re.compile(rf"\s*+(?:WEBVTT\b|(?:\d++\s++)?{_TIMING.pattern})")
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
    cues = [cue for cue in _cues(text) if cue.lines]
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
    return Document(blocks=blocks)


def _cues(text: str) -> Iterator[_Cue]:
    lines = text.split("\n")
    timings = [(index, timing) for index, line in enumerate(lines) if (timing := _TIMING.match(line))]
    ends = [index for index, _ in timings[1:]] + [len(lines)]
    for (index, timing), end in zip(timings, ends, strict=False):
        body = lines[index + 1 : end]
        if end < len(lines) and body and body[-1].strip().isdecimal():
            body.pop()  # the next cue's number
        # An empty line ends the cue, and a line of spaces doesn't: YouTube opens cues with one.
        payload = "\n".join(body).partition("\n\n")[0]
        if payload.startswith("\n") and payload.strip() == body[-1].strip() and end < len(lines):
            continue  # an empty cue, then the next one's identifier
        start, stop = _seconds(*timing.groups()[:3]), _seconds(*timing.groups()[3:])
        parts = [None, *_VOICE.split(payload)]
        for speaker, spoken in zip(parts[::2], parts[1::2], strict=True):
            plain = (_unescape(line) for line in _TAG.sub("", spoken or "").split("\n"))
            yield _Cue(start, stop, speaker and _unescape(speaker), [line for line in plain if line])


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return round(int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".")), 3)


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
