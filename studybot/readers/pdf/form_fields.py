"""What has been typed or ticked in a form. A viewer draws it over the page, whose own text lacks it."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from pypdfium2 import raw

from studybot.readers.pdf.geometry import Box, Matrix
from studybot.text.cleaning import clean_text, one_line

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Field(NamedTuple):
    text: str
    box: Box


def fields_on(page: Any, turn: Matrix) -> Iterator[Field]:
    """Call `init_forms` on the document before its pages are opened."""
    for index in range(raw.FPDFPage_GetAnnotCount(page) if page.formenv else 0):
        widget, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        try:
            if not raw.FPDFAnnot_GetFlags(widget) & _UNSEEN and (text := _shown(page.formenv, widget)):
                raw.FPDFAnnot_GetRect(widget, rect)
                yield Field(text, turn.box(rect.left, rect.bottom, rect.right, rect.top))
        finally:
            raw.FPDFPage_CloseAnnot(widget)


def _shown(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES:
        # A field says only that one of its buttons is on, and each button's own state says which.
        state = _text(partial(raw.FPDFAnnot_GetStringValue, widget, b"AS"))
        return "☒" if (state != "Off" if state else raw.FPDFAnnot_IsChecked(form, widget)) else "☐"
    if kind in _CHOICES:
        chosen = [
            _text(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, option))
            for option in range(raw.FPDFAnnot_GetOptionCount(form, widget))
            if raw.FPDFAnnot_IsOptionSelected(form, widget, option)
        ]
        if chosen:
            return ", ".join(chosen)
    elif (
        kind != raw.FPDF_FORMFIELD_TEXTFIELD
        or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _text(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))


def _text(read: Callable[[Any, int], int]) -> str:
    size = read(None, 0)  # in bytes, with the closing NUL
    buffer = (ctypes.c_ushort * (size // 2))()
    read(buffer, size)
    return one_line(clean_text(bytes(buffer)[:-2].decode("utf-16-le", "ignore")))
