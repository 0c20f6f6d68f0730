"""Makes a course's map from its passages, with no model."""

import hashlib
import math
import threading
from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from pathlib import PurePosixPath

import numpy as np
from cachetools import LRUCache, cached

from studybot.answering.citing import citation_of
from studybot.revision.key_sentences import every_sentence
from studybot.revision.key_terms import KeyTerms
from studybot.revision.sections import Section, sections_of
from studybot.revision.subject_changes import cut_by_subject
from studybot.revision.topics import CourseMap, MappedFile, Topic, extent_of
from studybot.storage.index.store import Store
from studybot.text.words import content_stems
from studybot.types import Passage

_WORDS_A_MINUTE, _LEAST_MINUTES = 120, 2  # reading to learn is slower than reading
# The words in a topic. Where no heading divides a text, a longer one gets both more topics and longer ones.
_FEWEST_WORDS, _MOST_WORDS, _UNDER_A_HEADING = 110, 800, 1200
_TERMS = 3
_KEPT_COURSES = 16


def map_of(store: Store) -> CourseMap:
    """It is made again only after the index has changed."""
    return _map_of(store, store.state())


@cached(LRUCache(_KEPT_COURSES), key=lambda _, state: state, lock=threading.Lock())
def _map_of(store: Store, _state: tuple[str, int]) -> CourseMap:
    with store.reading() as view:
        ids = [passage_id for passage_id, _, _ in view.places()]
        vectors = {passage_id or 0: vector for passage_id, vector in view.vectors_after(0)}
        passages = dict(zip(ids, view.each_passage(ids), strict=True))
    return course_map(passages, vectors)


def course_map(passages: Mapping[int, Passage], vectors: Mapping[int, bytes]) -> CourseMap:
    """Both are by the passage's id, and the passages in reading order."""
    mapper = _Mapper(passages, vectors)
    files = groupby(passages.values(), lambda passage: passage.source)
    return CourseMap(files=[mapper.file(list(own)) for _, own in files])


class _Mapper:
    def __init__(self, passages: Mapping[int, Passage], vectors: Mapping[int, bytes]) -> None:
        self._ids = {id(passage): passage_id for passage_id, passage in passages.items()}
        self._vectors, self._terms = vectors, KeyTerms([*passages.values()])

    def file(self, passages: list[Passage]) -> MappedFile:
        source, sections = passages[0].source, sections_of(passages)
        stated = _stated_title(passages)
        title = stated or _as_a_title(self._terms.most_typical(passages, _TERMS))
        title = title or PurePosixPath(source).name
        parts = [part for section in sections for part in self._parts(section)]
        if stated and len(sections) > 1 and not parts[0].title and parts[0].passages == sections[0].passages:
            parts[0].title = stated  # what comes before the first heading introduces the whole
        headings, taken = Counter(part.title for part in parts), Counter[str]()
        topics: list[Topic] = []
        named: list[str] = []  # terms that name an earlier topic, and so can't alone tell this one from it
        for part in parts:
            naming: list[str] = []
            if not part.title or headings[part.title] > 1:
                naming = self._terms.most_typical(part.passages, 1, [part.title, *named])
                others = self._terms.most_typical(part.passages, _TERMS, [part.title, *naming])
                naming += [term for term in others if " " in term or "-" in term or not naming][:1]
                named += naming
            own = f"{part.title}: {', '.join(naming)}" if part.title and naming else part.title
            own = own or _as_a_title(naming) or title
            taken[own] += 1
            own += f", part {taken[own]}" * (taken[own] > 1)
            topics.append(self._topic(own, self._terms.most_typical(part.passages, _TERMS, [own]), part))
        return MappedFile(source=source, title=title, topics=topics)

    def _parts(self, section: Section) -> list[Section]:
        passages = section.passages
        words = section.words
        count = round(words / _UNDER_A_HEADING)
        if not section.title:
            count = max(int(math.sqrt(words / _FEWEST_WORDS)), round(words / _MOST_WORDS))
        if count < 2:
            return [section]
        vectors = np.array([np.frombuffer(self._vectors[self._ids[id(one)]], "<f4") for one in passages])
        parts: list[Section] = []
        for run in cut_by_subject(passages, vectors, count, is_even=True):
            parts.append(Section(section.title, [passages[at] for at in run]))
            if len(parts) > 1 and not self._are_told_apart(*parts[-2:]):
                parts[-2:] = [Section(section.title, parts[-2].passages + parts[-1].passages)]
        return parts

    def _are_told_apart(self, before: Section, after: Section) -> bool:
        """What has no terms of its own can't be named, and is mostly a greeting or a farewell."""
        earlier = self._terms.most_typical(before.passages, 2)
        later = self._terms.most_typical(after.passages, 2, earlier[:1])
        return before.words > _MOST_WORDS * 2 or len(earlier) == len(later) == 2

    def _topic(self, title: str, terms: list[str], part: Section) -> Topic:
        quotes = [*every_sentence(part.passages)]
        places = [quote.sentences[0].location for quote in quotes]
        places = [place for place in places if place.seconds is not None] or places
        start, end = places[0], places[-1]
        minutes = part.words / _WORDS_A_MINUTE
        if start.seconds is not None and end.seconds is not None:
            minutes = (end.seconds - start.seconds) / 60
        running = (quote for quote in quotes if quote.sentences[0].kind in ("prose", "speech"))
        opening = next((quote for quote in running if len(content_stems(quote.text)) > 2), quotes[0])
        return Topic(
            id=hashlib.sha256(f"{opening.passage.source}\n{title}".encode()).hexdigest()[:12],
            title=title,
            source=opening.passage.source,
            start=start,
            end=end,
            extent=extent_of(start, end),
            terms=terms,
            minutes=max(_LEAST_MINUTES, math.ceil(minutes)),
            highlighted=any(passage.highlighted for passage in part.passages),
            opening=citation_of(1, opening),
            passage_ids=[self._ids[id(passage)] for passage in part.passages],
            text="\n".join(passage.text for passage in part.passages),
        )


def _stated_title(passages: list[Passage]) -> str:
    """A context opens with the file's title if there is one, and else with a heading, which varies."""
    first, *others = {passage.context.partition(" › ")[0] for passage in passages}
    return "" if others else _as_a_title([first])


def _as_a_title(terms: list[str]) -> str:
    text = ", ".join(terms)
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
