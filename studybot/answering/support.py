"""The checks that no opinion of the decoder can overrule, since it answers from memory when it can."""

import re
from difflib import SequenceMatcher
from typing import Literal

from studybot.answering.alignment import Quote, shown_alone
from studybot.text.numbers import numbers
from studybot.text.words import FUNCTION_WORDS, content_stems, names, stem, words
from studybot.types import Passage

Fault = Literal["unquoted", "number", "name", "meaning"]

_COUNTED_LIST = re.compile(
    r"\b(?P<count>two|three|four|five|six|seven)\b[^,:]*?(?: are| were|:) (?P<items>.+ and .+)", re.IGNORECASE
)
_COUNTED = re.compile(r"(\d[\d,.]*)[ -]?(%|[^\W\d_]+)")
_ASKED = re.compile(r"^(?:\d+[.)] )?(?:Wh|How)\w* .*\w\?$")
_RETOLD_WITHIN = 0.3  # the share of a claim's words that the sentence may lack
_QUALIFIERS = frozenset(["not", "no", "never", "cannot", "without", "only", "if", "unless", "than"])
_LINKS = "after although before both despite during like neither only since though under unlike until whereas"
_BEFORE_A_NAME = FUNCTION_WORDS | {*_LINKS.split(), "each", "every", "no", "without"}


def find_fault(claim: str, quotes: list[Quote], question: str, read: list[Passage]) -> Fault | None:
    # A figure's labels show where it stands but not what it shows, and a question doesn't give its answer.
    stated = (one for quote in quotes for one in quote.sentences if not one.text.startswith("[figure]"))
    if all(one.kind != "speech" and _ASKED.search(one.text) for one in stated):
        return "unquoted"
    quoted = "\n".join(one.text for quote in quotes for one in quote.with_header())
    around = _text_of([quote.passage for quote in quotes])
    # The question may rest on a false premise. It only picks out which of the passage's numbers is meant.
    given = numbers(quoted) | (numbers(question) & numbers(around))
    given |= {"half"} if given & {"0.5", "50"} else set()
    if numbers(_without_own_count(claim), is_claim=True) - given or _swaps_a_figure(claim, quotes):
        return "number"
    is_unmet = _has_unmet([*names(claim), *_first_name(claim)], quotes, read)
    return "name" if is_unmet or _credits_another_speaker(claim, quotes, read) else None


def is_of_another_thing(question: str, quotes: list[Quote], read: list[Passage]) -> bool:
    return _has_unmet(names(question), quotes, read)


def _has_unmet(named: list[str], quotes: list[Quote], read: list[Passage]) -> bool:
    """A name from another file would give one thing the facts of another."""
    files = {quote.passage.source for quote in quotes}
    own = _text_of([passage for passage in read if passage.source in files])
    return not {*map(stem, named)} <= set(content_stems(own))


def _swaps_a_figure(claim: str, quotes: list[Quote]) -> bool:
    """It retells one sentence, but counts that sentence's thing with the number of another."""
    said = set(content_stems(claim))
    sentences = [one.text for quote in quotes for one in quote.sentences]
    retold = max(sentences, key=lambda text: len(said.intersection(content_stems(text))))
    if len(said - set(content_stems(retold))) > _RETOLD_WITHIN * len(said):
        return False
    left_out = {unit for number, unit in _COUNTED.findall(retold) if not numbers(number) <= numbers(claim)}
    return any(
        unit in left_out and not numbers(number) <= numbers(retold)
        for number, unit in _COUNTED.findall(claim)
    )


def _without_own_count(claim: str) -> str:
    """In "the three tides are ebb, slack and flood", the claim's own list vouches for its count."""
    if not (found := _COUNTED_LIST.search(claim)):
        return claim
    items = re.split(r",? and |, ", found["items"])
    is_right = numbers(found["count"]) == {str(len(items))}
    return claim[: found.start("count")] + claim[found.end("count") :] if is_right else claim


def unquoted_words(claim: str, quotes: list[Quote]) -> set[str]:
    return set(content_stems(claim)) - set(content_stems(shown_alone(quotes)))


def _first_name(claim: str) -> list[str]:
    """`names` passes over a sentence's first word. Before a surname, the decoder may have made it up."""
    found = re.match(r"([A-Z][a-z]+)(?<!ing) [A-Z][a-z]", claim)
    return [word for word in words(found[1] if found else "") if word not in _BEFORE_A_NAME]


def _credits_another_speaker(claim: str, quotes: list[Quote], read: list[Passage]) -> bool:
    quoted = {sentence.location.speaker for quote in quotes for sentence in quote.sentences}
    others = {sentence.location.speaker for passage in read for sentence in passage.sentences} - quoted
    for speaker in filter(None, others):
        # A lone letter may also be a word or a variable.
        name = re.escape(speaker) if len(speaker) > 1 else f"[Ss]peaker {re.escape(speaker)}"
        mention = re.compile(rf"(?<!\w){name}(?!\w)")
        if mention.search(claim) and not any(mention.search(quote.text) for quote in quotes):
            return True
    return False


def is_copied(claim: str, quotes: list[Quote]) -> bool:
    """Only a whole sentence counts: a part of one may have lost its "not" or its "if"."""

    def bare(text: str) -> list[str]:
        return text.casefold().rstrip(" .").split()

    return any(bare(claim) == bare(sentence.text) for quote in quotes for sentence in quote.sentences)


def only_shortens(claim: str, quotes: list[Quote], question: str) -> bool:
    """For a decoder that can't judge meaning: the claim must follow its quote, word after word.

    It may add single words of the question, and leave out single words or the quote's ends.
    A gap that loses two words could join one thing to another's figure.
    """
    quoted = " ".join(quote.text for quote in quotes)
    source, said, asked = map(content_stems, (quoted, claim, question))
    for change, start, end, first, last in SequenceMatcher(None, source, said, autojunk=False).get_opcodes():
        lost = [term for term in source[start:end] if term not in said]
        skips_far = change == "delete" and 0 < first < len(said) and len(lost) > 1
        adds_much = change == "insert" and (last - first > 1 or said[first] not in asked)
        if change == "replace" or skips_far or adds_much:
            return False
    kept, had = ([word for word in words(text) if word in _QUALIFIERS] for text in (claim, quoted))
    return kept == had


def _text_of(passages: list[Passage]) -> str:
    return "\n".join(f"{passage.source}\n{passage.context}\n{passage.spoken_text}" for passage in passages)
