"""What every timed transcript comes to: cues, each of which becomes a block with its speaker."""

import re
from collections import Counter
from dataclasses import dataclass

from studybot.types import Block, Location

_NAME_PREFIX = re.compile(r"([^\W\d][^:,?!]{0,49}): ")
_TURN_MARK = re.compile(r"^(?:-|>>) ")
_LABELS = ("note", "example", "question", "answer", "remember", "warning", "so")


@dataclass
class Cue:
    start: float
    lines: list[str]
    speaker: str | None = None


def speech_blocks(cues: list[Cue]) -> list[Block]:
    cues = [cue for cue in cues if cue.lines]
    names = _speaker_names(cues)
    blocks: list[Block] = []
    named = None
    for cue in cues:
        opens_turn = _TURN_MARK.match(cue.lines[0]) is not None
        spoken = " ".join(_TURN_MARK.sub("", line) for line in cue.lines)
        prefix = _NAME_PREFIX.match(spoken)
        if prefix and prefix[1] in names:
            named, spoken = prefix[1], spoken[prefix.end() :]
        elif opens_turn or (prefix and looks_like_name(prefix[1])):
            named = None
        # A name prefix is often given only where the speaker changes; a voice tag holds for its cue alone.
        speaker = cue.speaker or named
        continues = (
            bool(blocks) and blocks[-1].location.speaker == speaker and not (opens_turn and not speaker)
        )
        location = Location(seconds=cue.start, speaker=speaker)
        blocks.append(Block(text=spoken, location=location, kind="speech", continues=continues))
    return blocks


def _speaker_names(cues: list[Cue]) -> set[str]:
    prefixes = (_NAME_PREFIX.match(_TURN_MARK.sub("", cue.lines[0])) for cue in cues if cue.speaker is None)
    counts = Counter(prefix[1] for prefix in prefixes if prefix)
    # Where nearly every cue has a prefix, even one that occurs once is a name.
    if len(cues) > 2 and counts.total() >= 0.8 * len(cues):
        return set(counts)
    return {name for name, count in counts.items() if count > 1 and looks_like_name(name)}


def looks_like_name(prefix: str) -> bool:
    words = prefix.split()
    return len(words) <= 4 and prefix.lower() not in _LABELS and not any(word[0].islower() for word in words)
