"""When two questions are the same one, typed differently."""

import re
import unicodedata

from studybot.text.english import uses_in_a_million
from studybot.text.spans import spans
from studybot.text.words import stem, words

# A mark is the sentence's own only where it closes a word: not in $?, git add . or n!.
_END_MARKS = re.compile(
    r"""(?<=[^\W\d_]{2})[?!.:,]+$ | (?<=[\w)\]"'”’`+#])[?.]+$ | (?<![$\\\s])\?$ | \ \?$""", re.VERBOSE
)
_PUNCTUATION = re.compile(
    r"""(?<=[^\W\d_]{2})-(?=[^\W\d_]{2})  # but a-b is a difference
    | (?<=[\w)"”`+#]),(?=\s) | (?<=[^\W\d_]{2})[;:.?](?=\s) | [`¿¡]""",
    re.VERBOSE,
)
_QUOTED_WORDS = re.compile(r'["“”]([\w\s\'-]+)[?.,]?["“”]')  # but "$@" is not $@
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])'(?=[^\W\d_])")  # but f'(x) is a derivative
# A flag, a variable, an escape or a path, in which case and spacing count.
_LITERAL = r"(?<![\w)-])--?[A-Za-z]\w*|[$%\\][A-Za-z]\w*|(?<!\S)[./~]+[A-Za-z]\w*"
_TERM = re.compile(rf"({_LITERAL})|(\d+|[^\W\d_]+|\S)")
_CODE = re.compile(rf"{_LITERAL}|(?<=[A-Za-z])[+#]+(?!\w)|\$[?!#@*$]")  # which no rewording leaves out
_SIGNS = re.compile(r"[+#<>=$@&|*^~\\!?;%]+|(?<!\S)\.+(?!\S)")
_SHARED_ENDING, _MOST_USES_OF_A_TERM = 5, 1.0  # letters, and uses in a million words


def without_end_marks(text: str) -> str:
    return _END_MARKS.sub("", text.strip())


def wording_of(question: str) -> str:
    """Without its case, spacing and sentence punctuation. Symbols stay, since C++ is not C#."""
    text = _bare(question)
    as_written = {word for span in spans(question) for word in re.findall(r"[^\W\d_]+", span.content)}
    return " ".join(
        literal or (term if term in as_written else term.casefold()) for literal, term in _TERM.findall(text)
    )


def differ_in_a_detail(question: str, other: str) -> bool:
    """To the models, quiz 2 is much the same as quiz 3, -d as -D, and exocytosis as endocytosis."""
    figures, others = ({*re.findall(r"\d+", text)} for text in (question, other))
    signs, other_signs = ({*_SIGNS.findall(_bare(text))} for text in (question, other))
    own, theirs = _terms_apart(question, other), _terms_apart(other, question)
    return (
        bool(others and figures - others)
        or {*_CODE.findall(_bare(question))} != {*_CODE.findall(_bare(other))}
        or bool(signs and other_signs and signs != other_signs)
        or any(one[-_SHARED_ENDING:] == another[-_SHARED_ENDING:] for one in own for another in theirs)
    )


def _bare(question: str) -> str:
    text = _QUOTED_WORDS.sub(r"\1", unicodedata.normalize("NFC", question).replace("’", "'"))
    return _APOSTROPHE.sub("", _PUNCTUATION.sub(" ", without_end_marks(text)))


def _terms_apart(text: str, other: str) -> list[str]:
    shared = {*map(stem, words(other))}
    apart = (word for word in words(text) if stem(word) not in shared)
    return [word for word in apart if uses_in_a_million(word) < _MOST_USES_OF_A_TERM]
