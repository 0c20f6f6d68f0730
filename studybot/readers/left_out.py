"""Counts what a reader could not turn into text, or left out on purpose, for the file's warning."""

from collections import Counter

from studybot.text.counts import counted

PICTURE = "picture"
EMBEDDED = "embedded object"
STRUCK_OUT = "struck-out passage"
HIDDEN = "hidden passage"
HIDDEN_SLIDE = "hidden slide"
HIDDEN_SHEET = "hidden sheet"
UNKNOWN_SYMBOL = "unknown symbol"


class LeftOut(Counter[str]):
    """By a noun in the singular."""

    def warnings(self) -> list[str]:
        counts = [counted(count, noun) for noun, count in self.items() if count]
        return [f"Not read: {', '.join(counts)}."] if counts else []
