"""Holds a sentence of an answer against its quotes: its numbers, names, negation, wording and grouping."""

import re
from collections.abc import Iterator
from typing import Literal

from studybot.answering.alignment import Quote
from studybot.answering.causes import invents_a_cause
from studybot.answering.splices import is_spliced
from studybot.words import content_stems, names, stem, words

Fault = Literal["number", "name", "negation", "splice", "cause", "wording", "borrowed", "echo", "thin"]

_LEAST_QUOTED = 0.4  # of the claim's content words, in the quotes themselves
_LEAST_KNOWN = 0.85  # in the quotes, their passages or the question
_LEAST_KEPT = 0.3  # of what the quote adds to a question that asks why
_MOST_BORROWED = 2  # of the question's words that the passage lacks: a few are rewording, more a premise

_NUMBER = re.compile(r"(?:(?<![\w)\]])[-−](?=\d))?\d+(?:\.\d+)?")
_UNIT = re.compile(
    r"\d ((?:milli|kilo|centi)?(?:second|minute|hour|day|week|month|year|met(?:re|er)|gram)s?)\b"
)
_COUNTS = "two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_COUNTS.split(), start=2)}
_AMOUNTS = "twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion"
_NUMBER_WORDS = frozenset(map(stem, [*_DIGITS, *_AMOUNTS.split(), "half", "twice"]))
_NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no|never|none|nothing|nobody|neither|nor|cannot|without|\w+n['’]t"
    r"|(?:do|does|did|is|are|was|ca|wo|could|would|should)nt)\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(r"\b(?:instead of|rather than)\b", re.IGNORECASE)
_ASKS_WHETHER = re.compile(
    r"^\W*(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have)\b|\bor\b", re.IGNORECASE
)
ASKS_WHY = re.compile(r"\b(?:why|explain|how come)\b", re.IGNORECASE)
_REASON = re.compile(r"(?:^To|\b(?:[Bb]ecause|[Ss]ince|so that|[Ii]n order|[Dd]ue to)) ([^,.;]+)")
_YES_OR_NO = re.compile(r"^(?:yes|no)[,:;] ", re.IGNORECASE)


def numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("−", "-")))


def find_fault(claim: str, quotes: list[Quote], question: str, rivals: str = "") -> Fault | None:
    """`rivals` is the text of the other sentences that might have answered the question."""
    claim = _YES_OR_NO.sub("", claim)
    quoted = "\n".join(quote.text for quote in quotes)
    around = "\n".join(f"{quote.passage.context}\n{quote.passage.spoken_text}" for quote in quotes)
    claimed, in_quotes, nearby = (set(content_stems(text)) for text in (claim, quoted, around))
    # A number in the question may be a false premise, so it counts only where the passage has it too.
    if numbers(claim) - numbers(quoted) - (numbers(question) & numbers(around)):
        return "number"
    spelled = {word for word in words(claim) if stem(word) in _NUMBER_WORDS - nearby}
    if any(_DIGITS.get(word) not in numbers(quoted) for word in spelled):
        return "number"
    if any(stem(name) not in nearby for name in names(claim)) or _renames_a_figures_owner(claim, quotes):
        return "name"
    if _negation_differs(claim, quoted):
        return "negation"
    asked = set(content_stems(question))
    known = nearby | asked
    if any(not _has_unit(unit, known) for unit in _UNIT.findall(claim.lower())):
        return "number"
    if (
        not claimed
        or ("›" in claim and "›" not in quoted)  # the prompt's line of headings, copied
        or len(claimed & in_quotes) < _LEAST_QUOTED * len(claimed)
        or len(claimed & known) < _LEAST_KNOWN * len(claimed)
    ):
        return "wording"
    if any(is_spliced(claim, text) for text in (quoted, *_rows_with_headers(quotes))):
        return "splice"
    if invents_a_cause(claim, quoted):
        return "cause"
    borrowed = claimed & asked - nearby
    # A word that a rival has is no rewording: the figure for it is likely to stand there too.
    if len(borrowed) > _MOST_BORROWED or (numbers(claim) and borrowed & set(content_stems(rivals))):
        return "borrowed"
    # A question turned into a statement says nothing, or confirms a premise that may be false.
    if claimed <= asked and not _ASKS_WHETHER.search(question):
        return "echo"
    if ASKS_WHY.search(question) and _drops_the_reason(claimed - asked, quoted, asked):
        return "thin"
    return None


def _renames_a_figures_owner(claim: str, quotes: list[Quote]) -> bool:
    """The decoder may put the question's name before a figure that the source gives for another name.

    A quote is widened until it holds the claim's words, so only the figure's own sentence shows this.
    """
    sentences = (sentence.text for quote in quotes for sentence in quote.sentences)
    renamed = [
        _names_before(figures, claim) - set(content_stems(source))
        and _names_before(figures, source) - set(content_stems(claim))
        for source in sentences
        if (figures := numbers(claim) & numbers(source))
    ]
    return bool(renamed) and all(renamed)


def _names_before(figures: set[str], text: str) -> set[str]:
    written = re.finditer(r"[-−]?\d+(?:[.,]\d+)*", text)
    start = next((figure.start() for figure in written if numbers(figure[0]) & figures), 0)
    return set(map(stem, names(text[:start])))


def _drops_the_reason(news: set[str], quoted: str, asked: set[str]) -> bool:
    """Asked why, the decoder may keep a sentence's conclusion alone."""
    reasons = [set(content_stems(reason)) - asked for reason in _REASON.findall(quoted)]
    if any(reasons) and not any(news & reason for reason in reasons):
        return True
    return len(news) < _LEAST_KEPT * len(set(content_stems(quoted)) - asked)


def _has_unit(unit: str, known: set[str]) -> bool:
    """A source may abbreviate it, as in 18 h or 5 min."""
    return any(unit.startswith(word) for word in known) or stem(unit) in known


def _rows_with_headers(quotes: list[Quote]) -> Iterator[str]:
    """Each quoted table row, with every cell after the name of its column."""
    for quote in quotes:
        stated = (sentence.text for sentence in quote.passage.sentences if sentence.kind == "columns")
        columns = next(stated, quote.passage.context.rpartition(" › ")[2]).split("|")
        for row in quote.sentences:
            if row.kind == "row" and len(cells := row.text.split("|")) == len(columns):
                yield " | ".join(f"{name} {cell}" for name, cell in zip(columns[1:], cells[1:], strict=True))


def _negation_differs(claim: str, quoted: str) -> bool:
    if _NEGATION.search(claim) and not _NEGATION.search(quoted):
        return True
    (claim_asserts, claim_denies), (quote_asserts, quote_denies) = _polarity(claim), _polarity(quoted)
    dropped = any(denied <= claim_asserts and not denied <= quote_asserts for denied in quote_denies)
    if dropped and not _NEGATION.search(claim) and not _CONTRAST.search(claim):
        return True
    # Both hold a negation, but the claim's has moved to something that the quote asserts.
    denied_in_quote = set().union(*quote_denies)
    return any(denied <= quote_asserts and not denied & denied_in_quote for denied in claim_denies)


def _polarity(text: str) -> tuple[set[str], list[set[str]]]:
    """The words that are asserted, and for each negation the two words that follow it in its clause."""
    asserted: set[str] = set()
    denied = []
    for clause in re.split(r"[,;:.!?|]\s|\n", text):
        plain, *negated = _NEGATION.split(clause)
        asserted.update(content_stems(plain))
        for stems in map(content_stems, negated):
            asserted.update(stems[2:])
            if stems:
                denied.append(set(stems[:2]))
    return asserted, denied
