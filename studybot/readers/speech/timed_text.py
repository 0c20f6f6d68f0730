"""Transcripts in plain text, with times on lines of their own or at the starts of lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from studybot.readers.speech.cues import Cue, looks_like_name, speech_blocks
from studybot.text.links import video_named_in
from studybot.types import Block, Document, Location

# Teams leaves out leading zeros: 0:1:5.20.
_TIME = r"(?:\d{1,2}:[0-5]?\d:[0-5]?\d\.\d{1,3}|\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,3})?)"
_STAMP = (
    rf"\*{{0,2}}(?P<bracket>[\[(])?(?P<time>{_TIME})(?![\d:]| ?[AaPp]\.?[Mm]\b)"
    rf"(?: ?(?:-->|[-–]) ?{_TIME})?[\])]?(?:\(https?://[^\s)]{{1,300}}\))?\*{{0,2}}"
)
_TIME_FIRST = re.compile(rf"(?:[-*] )?{_STAMP}(?:$|:?\s+(?:[-–—|] +)?(?P<rest>.*))")
_NAME_FIRST = re.compile(
    rf"\*{{0,2}}(?P<name>[^\W\d][^:\[(*]{{0,49}}?)\*{{0,2}}\s{{1,9}}{_STAMP}(?:$|:\s*(?P<rest>.*))"
)
_ZOOM_TURN = re.compile(r"\[(?P<name>[^\[\]]{1,80})\] (?P<time>[012]?\d:[0-5]\d:[0-5]\d)")
_SPELLED_TIME = re.compile(r"(?:\d{1,2} (?:hour|minute|second)s?(?:, )?){1,3}")  # in YouTube's panel
_HEADING = re.compile(r"#{1,6} +(.+)")
_SPEECH_RATES = (0.7, 6.0)  # words a second


@dataclass
class _Stamp:
    line: int
    seconds: float
    speaker: str | None
    rest: str
    is_plain: bool  # written as a time of day or a verse could be


def read_if_timed(text: str) -> Document | None:
    """None for other text, timetables included."""
    lines = [line.strip() for line in text.split("\n")]
    if not (stamps := _zoom_stamps(lines)):
        stamps = [stamp for number, line in enumerate(lines) if (stamp := _stamp(number, line))]
        if not _is_speech(stamps, lines):
            return None
    top = [(number, _HEADING.sub(r"\1", line)) for number, line in enumerate(lines[: stamps[0].line], 1)]
    blocks = [Block(text=line, location=Location(line=number)) for number, line in top if line.strip("-=_*")]
    title = blocks[0].text if blocks and len(blocks[0].text) <= 120 and "://" not in blocks[0].text else None
    if title:
        blocks[0] = blocks[0].model_copy(update={"kind": "heading"})
    _take_names_under_times(stamps, lines)
    sections: list[tuple[str | None, list[Cue]]] = [(None, [])]
    for stamp, end in zip(stamps, [*(stamp.line for stamp in stamps[1:]), len(lines)], strict=True):
        for line in (stamp.rest, *lines[stamp.line + 1 : end]):
            if heading := _HEADING.fullmatch(line):
                sections.append((heading[1], []))
            elif line and not _SPELLED_TIME.fullmatch(line):
                sections[-1][1].append(Cue(stamp.seconds, [line], stamp.speaker))
    for name, cues in sections:
        found = speech_blocks(cues)
        if name:
            found.insert(0, Block(text=name, kind="heading"))
        blocks += [block.under(name) for block in found]
    return Document(blocks=blocks, title=title, url=video_named_in("\n".join(lines[: stamps[0].line + 1])))


def as_transcript(document: Document) -> Document:
    """A transcript that was saved in a format without lines, such as Word. Any other is left as it is."""
    if any(block.kind not in ("prose", "heading") for block in document.blocks):
        return document
    lines = ("# " * (block.kind == "heading") + block.text for block in document.blocks)
    timed = read_if_timed("\n".join(lines))
    if timed is None:
        return document
    marked = [
        line.strip() for block in document.blocks if block.highlighted for line in block.text.split("\n")
    ]
    stamped = (_stamp(0, line) for line in marked)
    spoken = {*marked, *(stamp.rest for stamp in stamped if stamp)}
    spoken |= {line.partition(": ")[2] for line in spoken}
    blocks = [
        block.model_copy(
            update={
                "location": block.location.model_copy(update={"line": None}),
                "highlighted": block.text in spoken,
            }
        )
        for block in timed.blocks
    ]
    found = {"blocks": blocks, "title": document.title or timed.title, "url": timed.url or document.url}
    return document.model_copy(update=found)


def _take_names_under_times(stamps: list[_Stamp], lines: list[str]) -> None:
    """Where each time is followed by a line with only the speaker's name, moves the name into the stamp."""
    ends = [*(stamp.line for stamp in stamps[1:]), len(lines)]
    if any(
        stamp.rest or stamp.speaker or end - stamp.line < 3 for stamp, end in zip(stamps, ends, strict=True)
    ):
        return
    names = Counter(lines[stamp.line + 1] for stamp in stamps)
    are_names = all(name[:1].isalpha() and name[-1] not in ".?!" and looks_like_name(name) for name in names)
    if are_names and len(names) < len(stamps):
        for stamp in stamps:
            stamp.speaker, lines[stamp.line + 1] = lines[stamp.line + 1], ""


def _stamp(number: int, line: str) -> _Stamp | None:
    match = _TIME_FIRST.fullmatch(line) or _NAME_FIRST.fullmatch(line)
    name = match.groupdict().get("name") if match else None
    if match is None or (name and not looks_like_name(name)):
        return None
    is_plain = match["time"].count(":") == 1 and not match["bracket"]
    return _Stamp(number, _seconds(match["time"]), name, match["rest"] or "", is_plain)


def _seconds(time: str) -> float:
    parts = [float(part) for part in time.replace(",", ".").split(":")]
    return sum(part * 60.0**power for power, part in enumerate(reversed(parts)))


def _zoom_stamps(lines: list[str]) -> list[_Stamp]:
    """Zoom's saved captions give the time of day, which is counted here from the first turn."""
    turns = [(number, turn) for number, line in enumerate(lines) if (turn := _ZOOM_TURN.fullmatch(line))]
    if not turns or len(turns) < sum(map(bool, lines)) / 5:
        return []
    start = _seconds(turns[0][1]["time"])
    # Turns that overlap are a little out of order, and a meeting may pass midnight.
    elapsed = ((_seconds(turn["time"]) - start + 600) % 86_400 - 600 for _, turn in turns)
    return [
        _Stamp(number, max(seconds, 0), turn["name"], "", False)
        for (number, turn), seconds in zip(turns, elapsed, strict=True)
    ]


def _is_speech(stamps: list[_Stamp], lines: list[str]) -> bool:
    if len(stamps) < 2 or stamps[-1].seconds <= stamps[0].seconds:
        return False
    if sum(later.seconds < stamp.seconds for stamp, later in pairwise(stamps)) > len(stamps) / 10:
        return False
    before, among, after = (
        sum(len(line.split()) for line in part)
        for part in (
            lines[: stamps[0].line],
            lines[stamps[0].line : stamps[-1].line],
            lines[stamps[-1].line :],
        )
    )
    rate = (among - len(stamps) + 1) / (stamps[-1].seconds - stamps[0].seconds)
    # Notes that list a few moments of a video have most of their text elsewhere.
    if before + after > max(2 * among, 100):
        return False
    starts_like_a_recording = stamps[0].seconds < (60 if stamps[0].is_plain else 3600)
    return starts_like_a_recording or _SPEECH_RATES[0] <= rate <= _SPEECH_RATES[1]
