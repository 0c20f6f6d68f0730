"""The pdfium functions that are called for every glyph or point, without ctypes' checks of their arguments.

The checks take two thirds of such a call. So pass only ints, handles, and `byref` of what is to be filled.
"""

import ctypes
from typing import Any

from pypdfium2 import raw


def _unchecked(function: Any) -> Any:
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.restype = function.restype
    return bare


code_of = _unchecked(raw.FPDFText_GetUnicode)
is_unmapped = _unchecked(raw.FPDFText_HasUnicodeMapError)
run_of = _unchecked(raw.FPDFText_GetTextObject)
read_ink = _unchecked(raw.FPDFText_GetCharBox)
read_room = _unchecked(raw.FPDFText_GetLooseCharBox)
read_bounds = _unchecked(raw.FPDFPageObj_GetBounds)
segment_of = _unchecked(raw.FPDFPath_GetPathSegment)
kind_of_segment = _unchecked(raw.FPDFPathSegment_GetType)
read_point = _unchecked(raw.FPDFPathSegment_GetPoint)
