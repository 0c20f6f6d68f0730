"""Where English sentences end, in sources and in answers alike."""

import re

from studybot.text.spans import masked, spans

_STOP = re.compile(r"""[.!?…]["'”’)\]]{0,3}\s+(?=\S)|[。！？]\s*(?=\S)""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|al|vs|cf|figs?|eqs?|sec|seg|ch|vol|pp|approx|ca|dr|mr|mrs|ms|prof|st|jr|inc|mt)"
    r"|\b[a-z]\.[a-z]|^\s*\d{1,2})\.$",
    re.IGNORECASE,
)
_INITIAL = re.compile(r"(?:^|\b[A-Z][a-z]+ |\b[A-Z]\. |\b(?:by|and|of) )[A-Z]\.$")
_TWO_INITIALS = re.compile(r"(?<![\w.])[A-Z]\. [A-Z]\.")
_NUMBER_SIGN = re.compile(r"\b(?:[Nn]o|p|c)\.$")
# A factorial, or a mark that stands alone, as in "git add ." and "a ? b : c".
_SYMBOL = re.compile(r"(?:(?<![^\W\d_]{2})!|\s[.?])$")
_CAPITALISED = re.compile(r"[\"'“‘(]?(?:[A-Z][^\W\d_]|[AI][ '’][a-z])")
_ARGUMENTS = re.compile(
    r"\\[a-zA-Z]+(?:\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\})+"
)  # of LaTeX with no $ round it
_OPENER = re.compile(r"`|\$(?![\s\d])|\\[(\[]")
_LEANS_BACK = re.compile(
    r"(?:This|These|That|Those|It|Its|They|Their|He|She|Such|Thus|Therefore|As a result)\b"
)


def sentence_starts(text: str) -> list[int]:
    """The offset of each sentence, beginning with 0. None lies within code or a formula."""
    starts, text = [0], _ARGUMENTS.sub(lambda found: "_" * len(found[0]), masked(text))
    # Someone who never uses capitals still ends sentences.
    needs_capital = not text[:1].islower() or bool(re.search(r"[.!?] [A-Z]", text))
    for stop in _STOP.finditer(text):
        following = text[stop.end()]
        before = text[max(starts[-1], stop.start() - 24) : stop.start() + 1]
        if (
            (needs_capital and following.islower())
            or following in "=→"  # after an abbreviation, in a note such as "temp. = 20"
            or _ABBREVIATION.search(before)
            or _INITIAL.search(before)
            or _TWO_INITIALS.match(text, max(0, stop.start() - 1))
            or (_SYMBOL.search(before) and not _CAPITALISED.match(text, stop.end()))
            or (following.isdigit() and _NUMBER_SIGN.search(before))
        ):
            continue
        starts.append(stop.end())
    return starts


def split_sentences(text: str, is_unfinished: bool = False) -> list[str]:
    """While a text is still being written, code or a formula that has only opened is not cut either."""
    starts = sentence_starts(text)
    if is_unfinished:
        unclosed = _first_unclosed(text)
        starts = [start for start in starts if start <= unclosed]
    pieces = (text[start:end].strip() for start, end in zip(starts, [*starts[1:], len(text)], strict=True))
    return [piece for piece in pieces if piece]


def _first_unclosed(text: str) -> int:
    closed = [range(span.start, span.end) for span in spans(text)]
    openers = (found.start() for found in _OPENER.finditer(text))
    return next((at for at in openers if not any(at in span for span in closed)), len(text))


def leans_back(sentence: str) -> bool:
    """True if it makes no sense without the sentence before."""
    return bool(_LEANS_BACK.match(sentence))
