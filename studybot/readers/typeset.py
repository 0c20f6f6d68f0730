"""What PDFs and highlights taken from them share: text that was broken into lines for print."""

import re
from collections.abc import Iterable
from itertools import pairwise

BULLETS = frozenset("•◦▪▫‣●○■□◻◆◇▶►▸▷➢➤✓✔❖★☐☑☒\uf0b7")
_DASH = re.compile(r"[-–*] (?=[A-Z])")
_NUMBERED_TITLE = re.compile(r"(?:[1-9]\d?(?:\.\d\d?){0,3}|[A-H](?:\.\d\d?){1,3})\.? +(\w[^=<>|]{2,70})")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
_LAST_WORD = re.compile(r"(\w+)-$")
_FIRST_WORD = re.compile(r"\w+")
_LONGEST_WORD = 40
_CONJUNCTIONS = ("and", "or")


def starts_with_bullet(line: str) -> bool:
    return line[:1] in BULLETS or _DASH.match(line) is not None


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)] ").endswith((".", "!", "?", "。", "！", "？"))


def runs_on(text: str, following: str) -> bool:
    return not ends_sentence(text) and following[:1].islower()


def is_numbered_title(line: str) -> bool:
    match = _NUMBERED_TITLE.fullmatch(line)
    if match is None or line.endswith((".", ",", ";", ":", "-")):
        return False
    words = match[1].split()
    # Table rows and formulas open with a number too, but are not made of words.
    return match[1][0].isupper() and len(words) <= 9 and sum(map(str.isalpha, match[1])) > 0.7 * len(match[1])


class LineJoiner:
    """Joins lines, judging each line-end hyphen by how the rest of the document spells the word."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        follows_hyphen = False
        for line in lines:
            compounds = _COMPOUND.findall(line.lower())
            # The halves of a broken word are no evidence that either is a word.
            for compound in compounds[int(follows_hyphen) : -1 if line.endswith("-") else None]:
                parts = compound.split("-")
                self._words.update(parts)
                self._pairs.update(pairwise(parts))
            follows_hyphen = line.endswith("-")
        self._compound_heads = {head for head, _ in self._pairs}
        self._compound_tails = {tail for _, tail in self._pairs}

    def join(self, lines: list[str]) -> str:
        pieces = []
        for line, following in pairwise([*lines, ""]):
            head = _LAST_WORD.search(line[-_LONGEST_WORD:])
            tail = _FIRST_WORD.match(following)
            if head is None or tail is None or tail[0] in _CONJUNCTIONS:
                pieces.append(f"{line} ")
            else:
                pieces.append(line if self._is_real_hyphen(head[1], tail[0]) else line[:-1])
        return "".join(pieces).strip()

    def _is_real_hyphen(self, head: str, tail: str) -> bool:
        if (head.lower(), tail.lower()) in self._pairs:
            return True
        if (head + tail).lower() in self._words:
            return False
        if not (head[-1].islower() and tail[0].islower()):
            return True
        head = head.lower()
        if head in self._words and tail in self._words:
            return min(len(head), len(tail)) > 2
        return (len(head) > 3 and head in self._compound_heads) or (
            len(tail) > 3 and tail in self._compound_tails
        )
