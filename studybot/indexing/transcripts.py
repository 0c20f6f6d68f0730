"""Finds the recordings that need no transcribing, since their words are in a file beside them."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from studybot import readers
from studybot.errors import StudybotError

RECORDING_SUFFIX = re.compile(r"\.(?:mp[34]|m4[av]|mov|mkv|webm|avi|wav|flac|ogg|opus|aac)", re.IGNORECASE)
_CAPTION_SUFFIXES, _TEXT_SUFFIXES = (".vtt", ".srt", ".sbv"), (".txt", ".json", ".docx")
_TAG = re.compile(r"\.(?:[a-z]{2}(?:-\w+)?|transcript|captions)$", re.IGNORECASE)  # such as a language
_ZOOM_VIEW = re.compile(r"(?:_(?:as|avo|gvo|gallery|separate\d+))?_\d{3,4}x\d{3,4}$")
_SLOWEST_SPEECH = 0.2  # words a second: a list of chapters has far fewer


def transcribed_recordings(files: Mapping[str, Path]) -> dict[str, str]:
    """Each with the name of its captions or transcript."""
    beside: dict[str, list[str]] = {}
    for suffixes in (_CAPTION_SUFFIXES, _TEXT_SUFFIXES):
        for source in files:
            stem, suffix = posixpath.splitext(source)
            for key in {stem, _TAG.sub("", stem)} if suffix.lower() in suffixes else ():
                beside.setdefault(key, []).append(source)
    found = {}
    for source in files:
        stem, suffix = posixpath.splitext(source)
        if RECORDING_SUFFIX.fullmatch(suffix):
            others = beside.get(stem) or beside.get(_ZOOM_VIEW.sub("", stem), [])
            if transcript := next((other for other in others if _is_transcript(files[other])), None):
                found[source] = posixpath.basename(transcript)
    return found


def _is_transcript(path: Path) -> bool:
    if path.suffix.lower() in _CAPTION_SUFFIXES:
        return True
    try:
        loaded = readers.load_file(path)
        blocks = [] if loaded.data is None else loaded.read().blocks
    except StudybotError:  # it is reported when the file itself is indexed
        return False
    timed = [(block.location.seconds, block.text) for block in blocks if block.location.seconds is not None]
    words = sum(len(text.split()) for _, text in timed)
    return bool(timed) and words >= _SLOWEST_SPEECH * (timed[-1][0] - timed[0][0])
