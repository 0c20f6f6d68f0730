"""Which words and phrases are a course's own terms: those that recur in it, and are rare outside it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from studybot.revision.key_sentences import Repeats, every_sentence
from studybot.text.english import uses_in_a_million
from studybot.text.words import FUNCTION_WORDS, content_stems
from studybot.types import Passage

_COMMON_VERBS = """
    add affect apply ask become begin bring build call cause change come compare compute consist contain cost
    create define depend describe differ divide end explain find fix get give go happen help hold improve
    include introduce keep last learn look make matter mean measure need occur perform predict prevent produce
    provide put reach receive reduce refer represent require return run say see show solve stand start stop
    store take tell train turn use want work write
"""
_LINKS = "not many much between after before during over under without through each"
_VERBS, _BREAKS = frozenset(_COMMON_VERBS.split()), FUNCTION_WORDS | set(_LINKS.split())
_PARTICIPLE = re.compile(
    r"\w{2,}[^e]ed|(?:know|give|chose|take|show|writte)n|made|built|found|done|kept|meant"
)
_NOT_A_NOUN = re.compile(r"(?:ly|[^e]ed|ive|ous|able|ible|ful|less|est)$")
_AFTER_ARTICLE = re.compile(r"\b(?:the|an?|each|of) ([\w-]+)", re.IGNORECASE)
_QUANTITIES = "each every all any both most other same only new one two three several"
_LEADING = frozenset(_QUANTITIES.split())
_LABEL = re.compile(r"(?:figure|table|section|equation|chapter) \d.*|\S(?: \S)+", re.IGNORECASE)
_MOST_TERM_WORDS = 4
# Uses in a million words of everyday English, of a term's rarest word.
_COMMONEST_ALONE, _COMMONEST_IN_A_PHRASE = 1.5, 40


class KeyTerms:
    def __init__(self, passages: list[Passage]) -> None:
        repeats = Repeats()  # a highlight and its source are one use
        quotes = (quote for quote in every_sentence(passages) if quote.sentences[0].kind != "code")
        texts = [quote.text for quote in quotes if not repeats.met(quote.text)]
        self._uses = Counter(key for text in texts for key in {*map(term_key, noun_phrases(text))})
        self._openers = {
            word.lower().removesuffix("s") for text in texts for word in _AFTER_ARTICLE.findall(text)
        }

    def weight(self, term: str) -> float:
        """From about 1 to 2 for a term of the course, and 0 for any other phrase."""
        uses, own = self._uses[term_key(term)], re.findall(r"[^\W_]+", term)
        is_phrase = len(own) > 1
        is_rare = min(map(uses_in_a_million, own)) <= (
            _COMMONEST_IN_A_PHRASE if is_phrase else _COMMONEST_ALONE
        )
        # What can follow "the" is no verb.
        is_noun = term.split()[0].lower().removesuffix("s") in self._openers or term[1:] != term[1:].lower()
        is_term = is_rare and is_noun and uses > 1 and len(term) > 2 and not _LABEL.fullmatch(term)
        return (0.6 + 0.6 * is_phrase + min(uses, 6) / 6) * is_term

    def most_typical(self, passages: list[Passage], count: int, besides: Sequence[str] = ()) -> list[str]:
        """Those that these passages use often, and the rest of the course seldom."""
        found = [
            term
            for quote in every_sentence(passages)
            if quote.sentences[0].kind in ("prose", "speech")
            for term in dict.fromkeys(noun_phrases(quote.text))
            if self.weight(term)
        ]
        here, spelt = Counter(map(term_key, found)), {term_key(term): term for term in sorted(found)}
        ranked = sorted(
            here, key=lambda key: -self.weight(spelt[key]) * here[key] / math.sqrt(self._uses[key])
        )
        return [spelt[key] for key in ranked[:count]]


def term_key(term: str) -> str:
    return " ".join(content_stems(term))


def noun_phrases(text: str) -> Iterator[str]:
    """The runs of words between small words and verbs, by English word order alone."""
    for part in re.split(r"[(){}\[\]“”\"`=|→,;:?!]|\.(?:\s|$)", text):
        run: list[str] = []
        before = ""
        for word in [*part.split(), "."]:
            lower = word.lower()
            is_verb = before not in ("the", "a", "an") and (
                lower in _VERBS or (run and _PARTICIPLE.fullmatch(lower))
            )
            if is_verb or word == "." or re.sub(r"['’]\w+$", "", lower) in _BREAKS:
                if (
                    0 < len(run) <= _MOST_TERM_WORDS
                    and run[0][0].isalpha()
                    and not _NOT_A_NOUN.search(run[-1])
                ):
                    yield " ".join(run)
                run = []
            elif run or lower not in _LEADING:
                run.append(word)
            before = lower
