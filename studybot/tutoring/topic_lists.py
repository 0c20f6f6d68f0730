"""The course's topics as a reply, for whoever has no records here to plan from."""

from collections.abc import Iterator

from studybot.answering.declining import DECLINE_TEXT
from studybot.revision.mapping import map_of
from studybot.revision.topics import Topic
from studybot.text.counts import counted
from studybot.tutoring.cited_lines import Line, cited_lines
from studybot.tutoring.material import Material
from studybot.tutoring.named_sources import passages_named
from studybot.types import AnswerEvent

_MOST_LINES, _MOST_TITLES = 30, 20


def topic_list(message: str, name: str, material: Material) -> Iterator[AnswerEvent]:
    """Where they are many, each file's share a line. Words that name no file are passed over."""
    ids = set(passages_named(name, material) or passages_named("", material))
    files = [
        (file, own)
        for file in map_of(material.store).files
        if (own := [topic for topic in file.topics if not ids.isdisjoint(topic.passage_ids)])
    ]
    if sum(len(own) for _, own in files) <= _MOST_LINES:
        lines = [Line(f"- {topic.title} ({topic.place})", topic.opening) for _, own in files for topic in own]
    else:
        lines = [
            Line(f"- {file.title} ({file.source}): {_titles(own, file.title)}", own[0].opening)
            for file, own in files[:_MOST_LINES]
        ]
    if len(files) > _MOST_LINES:
        lines.append(
            Line(f"- And {counted(len(files) - _MOST_LINES, 'more file')}. Name one for its topics.")
        )
    return cited_lines(message, lines or [Line(DECLINE_TEXT)])


def _titles(topics: list[Topic], besides: str) -> str:
    titles = [topic.title for topic in topics if topic.title != besides] or [besides]
    more = [f"{len(titles) - _MOST_TITLES} more"] * (len(titles) > _MOST_TITLES)
    return "; ".join([*titles[:_MOST_TITLES], *more])
