"""Transcripts as JSON, from Whisper, whisper.cpp and youtube-transcript-api."""

from typing import Annotated

from pydantic import AliasChoices, AliasPath, BaseModel, Field, TypeAdapter

from studybot.readers.speech.cues import Cue, speech_blocks
from studybot.text.cleaning import one_line
from studybot.text.links import video_named_in, web_url, youtube_url
from studybot.types import Document

_LISTS = ("segments", "snippets", "transcript", "transcription", "chunks")
_Time = Annotated[float, Field(ge=0, lt=1e9)]


class _Segment(BaseModel):
    text: str
    start: _Time | None = Field(None, validation_alias=AliasChoices("start", AliasPath("timestamp", 0)))
    milliseconds: _Time = Field(0, validation_alias=AliasPath("offsets", "from"))
    speaker: str | None = Field(None, coerce_numbers_to_str=True)


def is_transcript(value: object) -> bool:
    return bool(_rows(value))


def read_transcript(value: object) -> Document:
    cues = [
        Cue(row.milliseconds / 1000 if row.start is None else row.start, [one_line(row.text)], row.speaker)
        for row in TypeAdapter(list[_Segment]).validate_python(_rows(value))
        if row.text.strip()
    ]
    about = {k: v for k, v in value.items() if isinstance(v, str)} if isinstance(value, dict) else {}
    stated = about.get("url") or about.get("webpage_url") or about.get("video_url") or ""
    url = video_named_in(stated) or web_url(stated) or youtube_url(about.get("video_id", ""))
    return Document(blocks=speech_blocks(cues), title=about.get("title"), url=url)


def _rows(value: object) -> list[object]:
    if isinstance(value, dict):
        return next(filter(None, (_rows(value[key]) for key in _LISTS if key in value)), [])
    if not isinstance(value, list) or not value:
        return []
    first = value[0]
    if isinstance(first, list) and len(value) == 1:  # the command line's list of videos
        return _rows(first)
    is_timed = (
        isinstance(first, dict)
        and "text" in first
        and ("start" in first or "offsets" in first or isinstance(first.get("timestamp"), list))
    )
    return value if is_timed else []
