"""For "What did the lecturer say about X?": finds whose words are wanted, and keeps others' out."""

import re
from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from studybot.search.contents import Speech
from studybot.storage.index.store import Transaction
from studybot.text.words import FUNCTION_WORDS, words
from studybot.types import Passage

_ASKS = re.compile(
    r"(?:wh\w+|how) (?:did|does) (?P<who>(?:[\w.'-]+ ){1,3}?)(?:say|think|mention|argue|tell us)\b"
    r"(?: (?:about|of|on) (?P<topic>.+))?",
    re.IGNORECASE,
)
_ROLES = frozenset(["lecturer", "professor", "prof", "instructor", "teacher", "speaker", "presenter"])
_TITLES = frozenset(["the", "our", "my", "dr", "mr", "mrs", "ms"])
_UNNAMED = re.compile(r"(?:speaker[ _]?)?(?:[a-z]|\d*)", re.IGNORECASE)
_OPENING_PASSAGES = 2

Voices = dict[str, set[str | None]]  # the wanted speakers of each source


class Heard(NamedTuple):
    who: str
    topic: str | None


def speaker_asked(question: str) -> Heard | None:
    found = _ASKS.match(question.rstrip(" ?."))
    return Heard(found["who"].strip(), found["topic"]) if found else None


def voices_of(who: str, speech: dict[int, Speech]) -> Voices:
    """Empty if no transcript has that speaker. Where none is called the lecturer, it is who speaks most."""
    shares: dict[str, Counter[str | None]] = defaultdict(Counter)
    for source, speakers in speech.values():
        shares[source].update(speakers)
    asked = set(words(who)) - _TITLES
    voices: Voices = {}
    for source, speakers in shares.items():
        if name := asked - _ROLES:
            wanted = {one for one in speakers if name <= set(words(one or ""))}
        else:
            wanted = {one for one in speakers if _ROLES - {"speaker"} & set(words(one or ""))}
            wanted = wanted or {speakers.most_common(1)[0][0]}
        if asked and wanted:
            voices[source] = wanted
    return voices


def voices_naming(who: str, speech: dict[int, Speech], view: Transaction) -> Voices:
    """Every speaker of a transcript whose title or description has that name, if none of them has a name."""
    name, voices = set(words(who)) - _TITLES - _ROLES - FUNCTION_WORDS, defaultdict[str, set[str | None]](set)
    for source, speakers in speech.values():
        voices[source].update(speakers)

    def tells_of_them(source: str) -> bool:
        opening = view.passages_of(source)[:_OPENING_PASSAGES]
        described = [one.text for passage in opening for one in passage.sentences if one.kind != "speech"]
        return name <= set(words(" ".join([source, *(one.context for one in opening), *described])))

    return {
        source: speakers
        for source, speakers in voices.items()
        if name and all(_UNNAMED.fullmatch(one or "") for one in speakers) and tells_of_them(source)
    }


def turns_of(passage: Passage, voices: Voices) -> list[Passage]:
    """Each run of the wanted speakers' sentences apart, since a quote may not leap over another's."""
    wanted = voices.get(passage.source, set())
    runs = groupby(passage.sentences, lambda one: one.kind == "speech" and one.location.speaker in wanted)
    return [passage.model_copy(update={"sentences": list(run)}) for is_wanted, run in runs if is_wanted]


def may_report(passage: Passage, who: str) -> bool:
    """For someone who is no transcript's speaker: others' speech counts only if it names them."""
    asked = words(who)
    if not asked or asked[0] in FUNCTION_WORDS or not any(one.location.speaker for one in passage.sentences):
        return True
    return bool((set(asked) - _TITLES) & set(words(f"{passage.source} {passage.context} {passage.text}")))
