"""Which words and phrases are a course's own terms: those that recur in it, and are rare outside it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from studybot.revision.key_sentences import Repeats, every_sentence
from studybot.revision.phrases import Run, may_be_a_noun, noun_phrases, runs_of, word_set
from studybot.text.english import uses_in_a_million
from studybot.text.spans import masked
from studybot.text.words import content_stems
from studybot.types import Passage

_DETERMINERS = word_set("the a an each every its their our your his my another")
_BEFORE_A_NOUN = _DETERMINERS | word_set("of in on with by for from about as into between")
_BEFORE_A_VERB = word_set("to i we you he she it they can could will would should may might must who")
_AFTER_A_NOUN = word_set(". , ; : ? ) of is are was were has have can which")
_AFTER_A_VERB = _DETERMINERS | word_set("them us me him this these")
_NAMING = re.compile(
    r"\b(?:called|known as|termed|call (?:it|that|this)|referred to as) (?:the |an? )?[\"“]?(.{3,60})"
    r"|^([\w -]{3,40}?)(?: \([A-Z]+\))?(?::| (?:is an?|is the|refers to)\b)"
)
# Any course has these, whatever it is on.
_OF_ANY_COURSE = word_set("""
    figure table section equation chapter page slide lecture lesson course class video link topic example
    question answer thing stuff kind sort type way part lot bit number detail approach case idea point
    reason segment appendix overview discussion demonstration description exercise task note result issue
    concept term tool time day week year people half third quarter hundred thousand million billion
""")
_ORDINALS = word_set("first second third last next previous earlier later")
_SYMBOL = re.compile(r"_|^\w\b|\b\w$|^\w\w?$|\w\.[a-z]")
_MOST_WORDS = 3
# Uses in a million words of everyday English, of a term's rarest word.
_COMMONEST_ALONE, _COMMONEST_IN_A_PHRASE, _COMMONEST_IF_NAMED = 1.5, 40, 300
_DWELT_ON = 6  # uses, from which even an everyday word is a subject of the course


class KeyTerms:
    def __init__(self, passages: list[Passage]) -> None:
        self._uses, self._spellings = Counter[str](), dict[str, Counter[str]]()
        self._as_noun, self._as_verb = Counter[str](), Counter[str]()
        self._opens: set[str] = set()  # phrases that were seen to begin where a noun phrase does
        self._closes: set[str] = set()
        self._named: set[str] = set()  # in a heading or a definition
        self._files: dict[str, set[str]] = {}
        self._weights: dict[str, float] = {}
        repeats = Repeats()  # a highlight and its source are one use
        for quote in every_sentence(passages):
            kind = quote.sentences[0].kind
            if kind != "code" and (kind == "heading" or not repeats.met(quote.text)):
                for key in self._read(masked(quote.text), is_heading=kind == "heading"):
                    self._uses[key] += 1
                    self._files.setdefault(key, set()).add(quote.passage.source)
        self._kinds = Counter(_singular(word) for key in self._opens if " " in key for word in key.split())

    def weight(self, term: str) -> float:
        """From about 1 to 2 for a term of the course, and 0 for any other phrase."""
        key = term_key(term)
        if key not in self._weights:
            self._weights[key] = self._weight(key)
        return self._weights[key]

    def most_typical(self, passages: list[Passage], count: int, besides: Sequence[str] = ()) -> list[str]:
        """Those that these passages use often, and the rest of the course seldom.

        None is part of another, or of a phrase in `besides`.
        """
        here = Counter(
            key
            for quote in every_sentence(passages)
            if quote.sentences[0].kind != "code"
            for key in {term_key(phrase) for run in runs_of(masked(quote.text)) for phrase, *_ in _spans(run)}
        )

        def typicality(key: str) -> float:
            share = min(1, here[key] / max(1, self._uses[key]))
            if _is_phrase(key):
                return self.weight(key) ** 2 * math.sqrt(here[key] * math.sqrt(share))
            # A word such as "layer", of which the course has many kinds, says little by itself.
            breadth = 1 if _has_capitals(self._spelt(key)) else 1 + self._kinds[key] / 4
            return self.weight(key) ** 2 * math.sqrt((here[key] - 1) * share / breadth)

        chosen: list[str] = []
        taken = [set(content_stems(phrase)) for phrase in besides]
        for key in sorted(sorted(filter(typicality, here)), key=typicality, reverse=True):
            stems = set(content_stems(key))
            holds_one = any({*content_stems(one)} <= stems for one in chosen)
            if len(chosen) < count and not holds_one and not any(stems <= one for one in taken):
                taken.append(stems)
                chosen.append(self._spelt(key))
        return chosen

    def _spelt(self, key: str) -> str:
        return self._spellings[key].most_common(1)[0][0] if key in self._spellings else key

    def _read(self, text: str, is_heading: bool) -> set[str]:
        """Returns the keys of its phrases."""
        used = set()
        for run in runs_of(text):
            first, last = _singular(run.words[0]), _singular(run.words[-1])
            self._as_verb[first] += run.before in _BEFORE_A_VERB
            self._as_verb[last] += run.after in _AFTER_A_VERB
            self._as_noun[last] += (run.before in _BEFORE_A_NOUN) * (run.after in _AFTER_A_NOUN) + is_heading
            self._as_noun[last] += run.after in ("is", "are") or (
                len(run.words) == 1 and run.before in _DETERMINERS
            )
            for phrase, opens, closes in _spans(run):
                used.add(key := term_key(phrase))
                opens_sentence = text.startswith(phrase) and phrase[1:].islower()
                # A capital that a sentence or a heading explains counts for less.
                spelling = phrase.lower() if opens_sentence else phrase
                self._spellings.setdefault(key, Counter())[spelling] += (
                    1 if opens_sentence or is_heading else 3
                )
                if opens and run.before not in _BEFORE_A_VERB:
                    self._opens.add(key)
                if closes:
                    self._closes.add(key)
                if opens and closes and is_heading:
                    self._named.add(key)
        for found in _NAMING.finditer(text):
            self._named.update(map(term_key, [*noun_phrases(found[1] or found[2])][:1]))
        return used

    def _weight(self, key: str) -> float:
        uses, words, is_named = self._uses[key], key.split(), key in self._named
        if not (key in self._opens and key in self._closes) or any(map(_SYMBOL.search, words[-1:])):
            return 0
        first, last, is_phrase = words[0], words[-1], _is_phrase(key)
        is_name = _has_capitals(self._spelt(key))
        is_noun = may_be_a_noun(last) and self._as_noun[last] >= max(not is_name, self._as_verb[last])
        opens_with_a_verb = len(words) > 1 and self._as_verb[first] > 1 + self._as_noun[first]
        is_anywhere = last in _OF_ANY_COURSE and not (len(words) > 1 and uses >= _DWELT_ON / 2)
        everyday = min(map(uses_in_a_million, re.findall(r"[^\W_]+", key)))
        commonest = _COMMONEST_IN_A_PHRASE if is_phrase else _COMMONEST_ALONE
        if is_named or uses >= _DWELT_ON:
            commonest = _COMMONEST_IF_NAMED if is_phrase else _COMMONEST_IN_A_PHRASE
        least_uses = 2 - (is_named and is_phrase)
        is_anywhere |= first in _ORDINALS
        if not is_noun or opens_with_a_verb or is_anywhere or everyday > commonest or uses < least_uses:
            return 0
        rarity = 1 - math.log1p(everyday) / math.log1p(_COMMONEST_IF_NAMED)
        is_shared = len(self._files[key]) > 1
        return 0.5 + 0.4 * is_phrase + 0.3 * (is_named + rarity + min(uses, 6) / 6) + 0.2 * is_shared


def term_key(term: str) -> str:
    """The same for its singular and its plural, in any letter case."""
    *leading, last = term.lower().split() or [""]
    return " ".join([*leading, _singular(last)])


def _singular(word: str) -> str:
    word = re.sub(r"['’]s$", "", word.lower())
    return re.sub(r"(?<=\w\w)ies$", "y", re.sub(r"(?<=ss|sh|ch)es$|(?<=\w\w[^siu])(?<!ie)s$", "", word))


def _spans(run: Run) -> Iterator[tuple[str, bool, bool]]:
    """Each phrase within it, and whether that opens it and closes it. A plain word counts only by itself."""
    for start in range(len(run.words)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(run.words)) + 1):
            if end - start > 1 or len(run.words) == 1 or _has_capitals(run.words[start]):
                yield " ".join(run.words[start:end]), start == 0, end == len(run.words)


def _is_phrase(key: str) -> bool:
    return " " in key or "-" in key


def _has_capitals(term: str) -> bool:
    return term[1:] != term[1:].lower()
