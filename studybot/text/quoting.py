"""Sets a source's words in an answer, so that they can be told from the markers and none is changed."""

import itertools
import re
from collections.abc import Iterator

from studybot.text.spans import CODE_KINDS, code_block, spans
from studybot.types import Sentence, join_sentences

MARKER = re.compile(r" \[\d+\]")
_NO_BREAK_SPACE = "\u00a0"  # cleaning takes it out of every source, so it can always be turned back
_ENDS_IN_CODE = re.compile(r"\n`{3,}$")
# But not the dot of "git add ." or "cd ..".
_FULL_STOP = re.compile(r"""(?<=[\w)\]}%`$"'”’])\.$""")
_LACKS_A_STOP = re.compile(r"[\w)\]%`$]”?$")


def without_markers(text: str) -> str:
    """A source's own " [1]" must not pass for one of ours."""
    return MARKER.sub(lambda found: _NO_BREAK_SPACE + found[0][1:], text)


def words_and_markers(answer: str) -> Iterator[tuple[str, str]]:
    """Each run of text, with its own spaces again so that code can be copied, and the marker after it."""
    parts = (part.replace(_NO_BREAK_SPACE, " ") for part in MARKER.split(answer))
    return itertools.zip_longest(parts, MARKER.findall(answer), fillvalue="")


def ends_in_code(text: str) -> bool:
    return bool(_ENDS_IN_CODE.search(text))


def with_markers(text: str, markers: str, adds_stop: bool) -> str:
    """They stand before a full stop, and after any other mark. A fence must have its line to itself."""
    if ends_in_code(text):
        return f"{text}\n{markers}"
    if _FULL_STOP.search(text):
        return f"{text[:-1]}{markers}."
    return text + markers + "." * (adds_stop and bool(_LACKS_A_STOP.search(text)))


def holds_code(sentences: list[Sentence]) -> bool:
    return any(sentence.kind in CODE_KINDS for sentence in sentences)


def quotation(sentences: list[Sentence], most_words: int | None = None) -> str:
    """Code in a fence, and anything else in quotation marks. The fence counts as two words."""
    text, is_code = join_sentences(sentences).rstrip("\n"), holds_code(sentences)
    if most_words is not None and len(text.split()) + 2 * is_code > most_words:
        kept = first_words(text, most_words - 1 - 2 * is_code)
        whole_lines = text[: len(kept) + 1].rpartition("\n")[0]
        text = f"{whole_lines}\n…" if is_code and whole_lines else f"{kept} …"
    return code_block(text) if is_code else f"“{text}”"


def first_words(text: str, count: int) -> str:
    """With their own spacing. It stops short of code or a formula that it would otherwise cut."""
    end = max((word.end() for word in itertools.islice(re.finditer(r"\S+", text), max(count, 0))), default=0)
    return text[: next((span.start for span in spans(text) if 0 < span.start < end < span.end), end)].rstrip()
