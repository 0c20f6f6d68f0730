"""EPUB books: the chapters in reading order, each read as a web page."""

import posixpath
import re
import zipfile
from urllib.parse import unquote

from studybot.errors import UnreadableFileError
from studybot.readers.blocks import under_headings
from studybot.readers.left_out import PICTURE, LeftOut
from studybot.readers.markup.web_page import html_blocks
from studybot.readers.office.archive import opened, parsed
from studybot.text.cleaning import clean_text
from studybot.text.decoding import decode
from studybot.types import Block, Document

# To an HTML parser, XHTML's <script/> opens a script that never ends.
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|link|meta|col)\b)([\w:]++)([^<>]*+)(?<=/)>")
_LOCKS = "META-INF/encryption.xml"


def read_epub(data: bytes) -> Document:
    blocks: list[Block] = []
    left_out = LeftOut()
    with opened(data, "EPUB book") as file, zipfile.ZipFile(file) as archive:
        names = set(archive.namelist())
        root = parsed(archive.read("META-INF/container.xml")).find(".//{*}rootfile")
        path = "" if root is None else root.get("full-path", "")
        package = parsed(archive.read(path))
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        # Fonts are often scrambled in a book that is otherwise open.
        locks = parsed(archive.read(_LOCKS)).iter("{*}CipherReference") if _LOCKS in names else ()
        locked = {unquote(lock.get("URI", "")) for lock in locks}
        for key in dict.fromkeys(entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref")):
            link = unquote(items[key].get("href", "")) if key in items else ""
            name = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
            if name in locked:
                raise UnreadableFileError(
                    "The book is copy-protected (DRM).", "Use a copy without protection."
                )
            if name not in names:
                left_out["missing chapter"] += 1
            elif items[key].get("media-type", "").startswith("image/"):
                left_out[PICTURE] += 1
            else:
                page = _SELF_CLOSED.sub(_opened_and_closed, clean_text(decode(archive.read(name))))
                blocks += html_blocks(page, left_out)
    title = package.findtext("{*}metadata//{*}title")
    return Document(blocks=under_headings(blocks), title=title, warnings=left_out.warnings())


def _opened_and_closed(tag: re.Match[str]) -> str:
    return f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>"
