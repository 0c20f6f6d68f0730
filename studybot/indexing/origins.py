"""The address that each added file came from. It is kept in the course folder, so a rebuild keeps it too."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from studybot.errors import InputError
from studybot.text.links import web_url

ORIGINS_FILE = ".studybot-links.json"
_ORIGINS = TypeAdapter(dict[str, str])


def read_origins(folder: Path) -> dict[str, str]:
    """By each file's path within the course."""
    file = folder / ORIGINS_FILE
    try:
        stated = _ORIGINS.validate_json(file.read_bytes()) if file.is_file() else {}
    except (OSError, ValidationError) as error:
        raise InputError(
            f"Can't read {file}.",
            'It should look like {"paper.pdf": "https://..."}. Correct it or remove it.',
        ) from error
    return {source: url for source, text in stated.items() if (url := web_url(text))}


def note_origin(folder: Path, source: str, url: str) -> None:
    unfinished = folder / f"{ORIGINS_FILE}.part"
    unfinished.write_bytes(_ORIGINS.dump_json(read_origins(folder) | {source: url}, indent=2))
    unfinished.replace(folder / ORIGINS_FILE)
