"""Finds the phrases that could name something, by English word order alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from studybot.text.words import FUNCTION_WORDS

_COMMON_VERBS = """
    add affect allow apply ask become begin bring call cause come compare compute consist contain create
    define depend describe differ divide explain find get give go happen help hold improve include introduce
    involve keep know learn let look make matter mean need occur perform predict prevent produce provide put
    reach receive reduce refer represent require say see seem show solve stand start stop take talk tell
    think try turn use want work write
"""
_OTHER_VERB_FORMS = """
    became began brought came chose chosen done felt found gave given gone got held kept knew known made
    meant said saw seen shown spent taken thought told took went written wrote built going using doing
    getting trying adding making taking having following looking
"""
_SMALL_WORDS = """
    not no nor never many much more most less few several each every all any both either neither other
    another same only own one two three four five six seven eight nine ten between after before during over
    under without within through across against along among around above below behind beside toward towards
    upon onto off out up down like unlike per via since until unless although though however instead rather
    than often always sometimes still even again already almost quite well now yet thus together may might
    must shall cannot something anything everything nothing someone anyone everyone somebody anybody
    everybody okay ok yeah yes oh um uh etc vs different various certain particular specific whole entire
    new good better best correct obvious similar
"""
_VERBS = frozenset(
    form for verb in _COMMON_VERBS.split() for form in (verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies")
)
_BREAKS = FUNCTION_WORDS | {*_SMALL_WORDS.split(), *_OTHER_VERB_FORMS.split()}
_PARTICIPLE = re.compile(r"[^\W\d]{2,}[^e]ed")
_ADVERB = re.compile(r"\w{2,}(?:al|ent|ant|ive|ous|ful|te|ed|ing|ct|ar|b|st|ck|re|i)ly")
_NOT_A_NOUN = re.compile(r"(?:ly|[^e]ed|ive|ous|able|ible|ful|less|[^t]est|ical|-term|-based)$")
_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\w+(?:[-'’./]\w+)*%?|[^\w\s]")
_MOST_WORDS = 4


class Run(NamedTuple):
    """Words that stand between small words, verbs and punctuation."""

    words: list[str]
    before: str  # the token on each side, in lower case, or "." at the text's edge
    after: str


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def runs_of(text: str) -> Iterator[Run]:
    words: list[str] = []
    before = "."
    for token in [*_TOKEN.findall(text), "."]:
        lower = token.lower()
        follows_article = not words and before in ("the", "a", "an")
        is_verb = (lower in _VERBS and not follows_article) or (words and _PARTICIPLE.fullmatch(lower))
        is_small = re.sub(r"n?['’]\w+$", "", lower) in _BREAKS or lower.endswith(("n't", "n’t"))
        if is_verb or is_small or _ADVERB.fullmatch(lower) or not token[0].isalpha():
            if words:
                yield Run(words, before, lower)
            words, before = [], lower
        else:
            words.append(token)


def may_be_a_noun(word: str) -> bool:
    return not _NOT_A_NOUN.search(word.lower())


def noun_phrases(text: str) -> Iterator[str]:
    for run in runs_of(text):
        if len(run.words) <= _MOST_WORDS and may_be_a_noun(run.words[-1]):
            yield " ".join(run.words)
