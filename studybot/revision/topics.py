"""A course's map: its files, and the topics in each."""

from collections.abc import Iterator
from functools import cached_property

from pydantic import Field

from studybot.text.words import content_stems, squash
from studybot.types import Citation, Location, Value

BETWEEN_TITLES = "; "  # where a quiz is on several topics


class Topic(Value):
    id: str = Field(description="Stays the same while its file and title do.")
    title: str = Field(description="The course's own heading, or else the terms that set this part apart.")
    source: str
    start: Location
    end: Location
    extent: str = Field(description="Such as “pages 3–4” or “12:30–18:05”. Empty if the file has no places.")
    terms: list[str] = Field(default=[], description="Its key terms, apart from those in the title.")
    minutes: int = Field(description="To read or to watch it.")
    highlighted: bool = False
    opening: Citation = Field(description="Its first sentence, with a link to that place if there is one.")
    # These stay in the process that read the index.
    passage_ids: list[int] = Field(default=[], exclude=True, repr=False)
    text: str = Field(default="", exclude=True, repr=False)

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.source, self.extent]))

    @property
    def is_recording(self) -> bool:
        return self.start.seconds is not None

    @cached_property
    def letters(self) -> str:
        return squash(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return set(content_stems(" ".join([self.title, *self.terms, self.text])))


class MappedFile(Value):
    source: str
    title: str
    topics: list[Topic]


class CourseMap(Value):
    files: list[MappedFile] = []

    def topics(self) -> Iterator[Topic]:
        return (topic for file in self.files for topic in file.topics)

    def titled(self, titles: str) -> list[Topic]:
        """The topics that have exactly this title, or one of these."""
        wanted = {squash(titles), *map(squash, titles.split(BETWEEN_TITLES))} - {""}
        return [topic for topic in self.topics() if squash(topic.title) in wanted]

    def about(self, subject: str) -> "CourseMap":
        """The files that go by that name, or else the topics on that subject."""
        wanted = _name_parts(subject)
        if files := [file for file in self.files if wanted <= _name_parts(f"{file.source} {file.title}")]:
            return CourseMap(files=files)
        on_it = {
            topic.id
            for topic in self.topics()
            if wanted <= _name_parts(" ".join([topic.title, *topic.terms]))
        }
        narrowed = (
            file.model_copy(update={"topics": [topic for topic in file.topics if topic.id in on_it]})
            for file in self.files
        )
        return CourseMap(files=[file for file in narrowed if file.topics])

    def topic_of(self, cited: Citation, question: str = "") -> Topic | None:
        """By its words before its place, since an edit moves lines. None if its file has gone.

        What stands in no topic, such as a glossary's entry, goes to the one that shares the most words.
        """
        topics = next((file.topics for file in self.files if file.source == cited.source), [])
        quote, heading = squash(cited.quote), cited.location.heading
        for fits in (
            lambda topic: quote and quote in topic.letters,
            lambda topic: heading and heading in (topic.start.heading, topic.end.heading),
            lambda topic: _stands_within(cited.location, topic),
        ):
            topics = [*filter(fits, topics)] or topics
        stems = set(content_stems(f"{question} {cited.quote}"))
        return max(
            topics,
            key=lambda topic: (len(stems & topic.stems), len(stems & set(content_stems(topic.title)))),
            default=None,
        )


def extent_of(start: Location, end: Location) -> str:
    if start.seconds is not None:
        times = (str(Location(seconds=at.seconds)) for at in (start, end))
        return "–".join(filter(None, dict.fromkeys(times)))
    for unit in ("page", "slide", "cell", "line"):
        first, last = getattr(start, unit), getattr(end, unit)
        if first is not None:
            return f"{unit}s {first}–{last}" if last and last > first else f"{unit} {first}"
    return ""


def _name_parts(text: str) -> set[str]:
    return {stem.lstrip("0") for stem in content_stems(text)}


def _stands_within(location: Location, topic: Topic) -> bool:
    for unit in ("seconds", "page", "slide", "cell", "line"):
        first, at, last = (getattr(one, unit) for one in (topic.start, location, topic.end))
        if None not in (first, at, last):
            return bool(first <= at <= last)
    return False
