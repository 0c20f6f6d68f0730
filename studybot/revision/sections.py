"""Divides a file by its own headings into the parts that are worth revising."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from studybot.text.english import uses_in_a_million
from studybot.text.references import lists_references
from studybot.text.sizes import size_in_words
from studybot.text.spans import masked
from studybot.types import Passage

_LEAST_WORDS, _LONGEST_ABBREVIATION = 15, 5
_WORD = re.compile(r"[^\W\d_]+")
_FEW, _WORDS_A_SECTION = 20, 150  # a file has at most 20 sections, or one for each 150 words
# What surrounds the teaching in a book or a handout.
_APPARATUS = re.compile(
    r"(?:[\w-]+ ){0,2}(?:exercises|questions)|(?:practice )?problems|homework|(?:chapter )?summary|glossary"
    r"|(?:further|suggested|additional) (?:reading|resource)s?|resources|see also|(?:table of )?contents"
    r"|acknowledge?ments?|(?:learning )?objectives|agenda|outline|index|footnotes|thank you|thanks",
    re.IGNORECASE,
)
# These say what a part does, and not what it is about.
_NAMES_NO_SUBJECT = re.compile(
    r"(?:\w+ )?(?:introduction|overview|discussion)|abstract|background|basics|conclusions?|methods?|results"
    r"|demo(?:nstration)?|examples?|applications?|misc(?:ellaneous)?|notes?|transcript|recap|appendix"
    r"|critical thinking|code|concluding remarks|[\W\d]*|[\da-f-]{16,}",
    re.IGNORECASE,
)
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d+)+\.?|\d{1,2}[.)]|\d(?= [A-Z])|[IVX]+\.|[A-Z](?:\.\d+)+) +(?=\S)"
    r"|^[A-Za-z]+ \d{1,2} ?[—–:.-] +(?=\S)"
)
_ASIDE = re.compile(r" \((?:[^()]*[§/][\d –-]+|cont(?:inued|'?d)?\.?|\d+)\)$|:$", re.IGNORECASE)


@dataclass
class Section:
    title: str  # empty where the file has no heading that names a subject
    passages: list[Passage]

    @property
    def words(self) -> float:
        return sum(size_in_words(passage.text) for passage in self.passages)


def sections_of(passages: list[Passage]) -> list[Section]:
    """Of one file. Exercises, glossaries and the like are left out, unless it has nothing else."""
    running = (one for passage in passages for one in passage.sentences if one.kind in ("prose", "speech"))
    spellings = Counter(word for sentence in running for word in _WORD.findall(masked(sentence.text)))
    taught: list[Section] = []
    seen, was_apparatus = set[str](), False
    for heading, run in groupby(passages, lambda passage: passage.sentences[-1].location.heading):
        own = list(run)
        title = _tidied(heading or "", spellings)
        above = [_tidied(one.text, spellings) for one in own[0].sentences if one.kind == "heading"]
        is_repeat = bool(title) and (title.casefold() in seen or not above)
        seen.update(one.casefold() for one in (title, *above))
        # Exercises are often set under the lesson's own headings over again, or under none.
        was_apparatus = _is_apparatus([title, *above], own) or (was_apparatus and is_repeat)
        if was_apparatus:
            continue
        is_vague = bool(title and _NAMES_NO_SUBJECT.fullmatch(title))
        section = Section("" if is_vague else title, own)
        if title and " " not in title and len(above) > 1 and not _NAMES_NO_SUBJECT.fullmatch(above[-2]):
            section.title = above[-2] if is_vague else f"{above[-2]}: {title}"
        is_tail = is_vague and not section.title and section.words < 2 * _WORDS_A_SECTION
        if taught and (is_tail or section.title == taught[-1].title):
            taught[-1].passages += own
        else:
            taught.append(section)
    return _without_scraps(taught) or [Section("", passages)]


def without_numbering(heading: str) -> str:
    return _ASIDE.sub("", _NUMBERING.sub("", " ".join(heading.split())))


def _tidied(heading: str, spellings: Counter[str]) -> str:
    """Without its number. In one that is all capitals, only abbreviations keep theirs."""
    text = without_numbering(heading)
    text = text[1:-1] if re.fullmatch(r"\[[^\[\]]+\]", text) else text
    if not text.isupper():
        return text

    def as_in_running_text(word: re.Match[str]) -> str:
        forms = word[0].lower(), word[0].capitalize(), word[0]
        if any(spellings[form] for form in forms):
            return max(forms, key=spellings.__getitem__)
        return forms[0] if uses_in_a_million(word[0]) or len(word[0]) > _LONGEST_ABBREVIATION else word[0]

    text = _WORD.sub(as_in_running_text, text)
    return text[0].upper() + text[1:]


def _is_apparatus(titles: list[str], passages: list[Passage]) -> bool:
    return any(_APPARATUS.fullmatch(title.rstrip("?!.")) for title in titles) or lists_references(passages[0])


def _without_scraps(sections: list[Section]) -> list[Section]:
    """The smallest join the one before, so that a deck doesn't have a topic for each slide."""
    sizes = [section.words for section in sections]
    most = max(_FEW, sum(sizes) / _WORDS_A_SECTION)
    is_terse = sum(sizes) < _LEAST_WORDS * len(sections)  # then its headings are all that there is to go by
    while len(sections) > most or (len(sections) > 1 and min(sizes) < _LEAST_WORDS and not is_terse):
        at = max(1, sizes.index(min(sizes)))
        before, after = sections[at - 1 : at + 1]
        title = before.title if sizes[at - 1] >= _LEAST_WORDS else after.title or before.title
        sections[at - 1 : at + 1] = [Section(title, before.passages + after.passages)]
        sizes[at - 1 : at + 1] = [sizes[at - 1] + sizes[at]]
    return sections
