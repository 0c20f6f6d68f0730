"""What formats that are XML in a ZIP archive share: the limits on its size, and parsing."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from studybot.errors import UnreadableFileError

MAX_XML_MEGABYTES, MAX_UNPACKED_MEGABYTES = 100, 1000


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = [(member.filename, member.file_size / 1e6) for member in archive.infolist()]
        markup = sum(
            size for name, size in sizes if name.lower().endswith((".xml", ".rels", "html", ".htm", ".opf"))
        )
        if markup > MAX_XML_MEGABYTES or sum(size for _, size in sizes) > MAX_UNPACKED_MEGABYTES:
            raise UnreadableFileError(
                f"The {kind} unpacks to more than the limit of {MAX_XML_MEGABYTES} MB of markup "
                f"or {MAX_UNPACKED_MEGABYTES:,} MB in all.",
                "Split it into smaller files.",
            )
        yield io.BytesIO(data)
    # lxml's errors are SyntaxErrors.
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise UnreadableFileError(
            f"The {kind} is damaged or truncated.", "Open it and save it again, or export it as a PDF."
        ) from error


def parsed(xml: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def attribute(element: Any, name: str) -> str | None:
    """In whichever namespace."""
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == name), None)


def setting(element: Any, path: str) -> str | None:
    """The `val` of a descendant such as "pPr/pStyle": empty if it has none, and None if there is no such."""
    found = None if element is None else element.find("/".join("{*}" + step for step in path.split("/")))
    return None if found is None else attribute(found, "val") or ""


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")
