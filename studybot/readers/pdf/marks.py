"""A reader's highlights, strikes and comments inside a PDF."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from studybot.readers.pdf.geometry import Box, Matrix


@dataclass(frozen=True)
class Mark:
    boxes: list[Box]  # one for each marked line, or the one of a note
    highlights: bool
    strikes: bool
    comment: str


def marks_on(page: Any, turn: Matrix) -> Iterator[Mark]:
    from pypdfium2 import raw

    highlighting = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY)
    not_by_a_reader = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            comment = "" if kind in not_by_a_reader else _comment(annotation)
            strikes = kind == raw.FPDF_ANNOT_STRIKEOUT
            if kind in highlighting or strikes or comment.strip():
                boxes = [turn.box(*box) for box in _boxes(annotation)]
                yield Mark(boxes, kind in highlighting, strikes, comment)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _comment(annotation: Any) -> str:
    from pypdfium2 import raw

    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)  # in bytes, with the closing NUL
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "ignore")


def _boxes(annotation: Any) -> list[Box]:
    from pypdfium2 import raw

    boxes, quad, rect = [], raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(Box(min(xs), min(ys), max(xs), max(ys)))
    raw.FPDFAnnot_GetRect(annotation, rect)
    return boxes or [Box(rect.left, min(rect.bottom, rect.top), rect.right, max(rect.bottom, rect.top))]
