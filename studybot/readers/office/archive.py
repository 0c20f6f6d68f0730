"""What Word and PowerPoint files share: the archive, and paragraphs with equations in them."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from studybot.errors import UnreadableFileError

MAX_XML_MEGABYTES, MAX_UNPACKED_MEGABYTES = 100, 1000
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# Deleted text, formatting, the second copy of a drawing, and text boxes, which are read apart.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "Fallback", "txbxContent"}
_SCRIPTS = {"sub": "_", "sup": "^"}


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = [(member.filename, member.file_size / 1e6) for member in archive.infolist()]
        markup = sum(size for name, size in sizes if name.lower().endswith((".xml", ".rels")))
        if markup > MAX_XML_MEGABYTES or sum(size for _, size in sizes) > MAX_UNPACKED_MEGABYTES:
            raise UnreadableFileError(
                f"The {kind} unpacks to more than the limit of {MAX_XML_MEGABYTES} MB of markup "
                f"or {MAX_UNPACKED_MEGABYTES:,} MB in all.",
                "Split it into smaller files.",
            )
        yield io.BytesIO(data)
    # lxml's errors are SyntaxErrors.
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise UnreadableFileError(
            f"The {kind} is damaged or truncated.", "Open it and save it again, or export it as a PDF."
        ) from error


def text_of(element: Any) -> str:
    """The libraries' own `text` drops equations, and runs an exponent into its base."""
    name = local_name(element)
    if name in _UNSEEN:
        return ""
    if name == "t":
        return element.text or ""
    if name in ("br", "cr", "tab", "noBreakHyphen"):
        return "-" if name == "noBreakHyphen" else " "
    if name and element.tag.startswith(_MATHS):
        return _maths(element, name)
    text = "".join(map(text_of, element))
    if name == "r" and text.lstrip("-−").isdigit() and _is_raised(element):
        return f"^{text}"
    return text


def _is_raised(run: Any) -> bool:
    style = run.find("{*}rPr")
    if style is None:
        return False
    alignment = style.find("{*}vertAlign")
    in_word = alignment is not None and "superscript" in alignment.values()
    return in_word or style.get("baseline", "0")[:1] not in "0-"


def _maths(element: Any, name: str) -> str:
    def part(child: str) -> str:
        return "".join(map(text_of, element.findall(_MATHS + child)))

    def symbol(setting: str, default: str) -> str:
        found = element.find(f"{_MATHS}{name}Pr/{_MATHS}{setting}")
        return default if found is None else str(found.get(f"{_MATHS}val", default))

    match name:
        case "f":
            bar = " choose " if symbol("type", "") == "noBar" else "/"
            return f"{_grouped(part('num'))}{bar}{_grouped(part('den'))}"
        case "sub" | "sup" | "lim":
            text = "".join(map(text_of, element))
            return _SCRIPTS.get(name, "_") + _grouped(text) if text else ""
        case "sSup" | "sSub" | "sSubSup":  # so that what follows doesn't seem part of the script
            text = "".join(map(text_of, element))
            return f"{text} " if text[-1:].isalnum() and element.getnext() is not None else text
        case "rad":
            return f"{_grouped(part('e'))}^(1/{part('deg')})" if part("deg") else f"√{_grouped(part('e'))}"
        case "d":
            items = symbol("sepChr", "|").join(map(text_of, element.findall(f"{_MATHS}e")))
            return symbol("begChr", "(") + items + symbol("endChr", ")")
        case "nary":
            return f"{symbol('chr', '∫')}{part('sub')}{part('sup')} {part('e')}"
        case "func":
            return f" {part('fName')}{_grouped(part('e')) if len(part('e')) > 1 else ' ' + part('e')}"
        case "mr":
            return ", ".join(map(text_of, element))
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(filter(None, map(text_of, element)))
    return "".join(map(text_of, element))


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdigit() else f"({text})"
