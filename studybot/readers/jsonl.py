"""Files with one JSON record a line."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from studybot import readers
from studybot.errors import InputError, UnreadableFileError
from studybot.text.decoding import decode

Record = TypeVar("Record", bound=BaseModel)


def read_records(path: Path, kind: type[Record], remedy: str) -> list[Record]:
    try:
        data = readers.load_file(path).data or b""
        lines = decode(data).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    except UnreadableFileError as error:
        raise InputError(f"Can't read {path}. {error.problem}", remedy) from error
    records = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                records.append(kind.model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            field = ".".join(map(str, fault["loc"]))
            raise InputError(
                f"{path}, line {number}: {field}{': ' * bool(field)}{fault['msg']}.", remedy
            ) from error
    if not records:
        raise InputError(f"{path} is empty.", remedy)
    return records


def write_records(path: Path, records: Iterable[BaseModel]) -> None:
    path.write_text(
        "".join(f"{record.model_dump_json(exclude_defaults=True)}\n" for record in records), "utf-8"
    )
