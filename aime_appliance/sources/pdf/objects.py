"""What is drawn on a page: how much, its pictures, and the spaces that PDFium would lose."""

import ctypes
from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from aime_appliance.sources.pdf.pages import Area

ADDRESS = ctypes.c_void_p


def quick(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """With plain numbers for pointers, `map` can call it with no Python in between."""
    return ctypes.PYFUNCTYPE(result, *arguments)(ctypes.cast(function, ADDRESS).value or 0)


_object_at = quick(pdfium.FPDFPage_GetObject, ADDRESS, ADDRESS, ctypes.c_int)
_inner_object_at = quick(pdfium.FPDFFormObj_GetObject, ADDRESS, ADDRESS, ctypes.c_ulong)
_inner_count = quick(pdfium.FPDFFormObj_CountObjects, ctypes.c_int, ADDRESS)
_kind_of = quick(pdfium.FPDFPageObj_GetType, ctypes.c_int, ADDRESS)
_bounds_of = quick(pdfium.FPDFPageObj_GetBounds, ctypes.c_int, *[ADDRESS] * 5)
_set_mode = quick(pdfium.FPDFTextObj_SetTextRenderMode, ctypes.c_int, ADDRESS, ctypes.c_int)
_transform = quick(pdfium.FPDFPageObj_Transform, None, ADDRESS, *[ctypes.c_double] * 6)


class Objects:
    """To be made before the page's text is loaded."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.shapes = 0
        self.pictures: list[Area] = []
        handle = ctypes.cast(page.raw, ADDRESS).value
        self._add(list(map(_object_at, repeat(handle), range(pdfium.FPDFPage_CountObjects(page.raw)))), None)

    def _add(self, objects: list[int], matrix: pypdfium2.PdfMatrix | None) -> None:
        kinds = np.fromiter(map(_kind_of, objects), np.int8, len(objects))
        addresses = np.array(objects, np.uintp)
        self.shapes += int((kinds == pdfium.FPDF_PAGEOBJ_PATH).sum())
        texts = addresses[kinds == pdfium.FPDF_PAGEOBJ_TEXT]
        bounds = _bounds(texts.tolist())
        # PDFium passes over text with no ink, so the lone spaces that Word writes would join two words.
        # An outline gives them a width.
        for space in texts[bounds[:, 2] - bounds[:, 0] < 0.01].tolist():
            _set_mode(space, pdfium.FPDF_TEXTRENDERMODE_STROKE)
            _transform(space, 1, 0, 0, 1, 0, 0)
        if pictures := addresses[kinds == pdfium.FPDF_PAGEOBJ_IMAGE].tolist():
            areas = _bounds(pictures).tolist()
            self.pictures += [matrix.on_rect(*area) if matrix else tuple(area) for area in areas]
        for form in addresses[kinds == pdfium.FPDF_PAGEOBJ_FORM].tolist():
            raw = pdfium.FS_MATRIX()
            pdfium.FPDFPageObj_GetMatrix(ctypes.cast(form, pdfium.FPDF_PAGEOBJECT), raw)
            own = pypdfium2.PdfMatrix.from_raw(raw)
            inner = list(map(_inner_object_at, repeat(form), range(_inner_count(form))))
            self._add(inner, own.multiply(matrix) if matrix else own)


def _bounds(objects: list[int]) -> np.ndarray[Any, np.dtype[np.float32]]:
    found = np.zeros((len(objects), 4), np.float32)
    first = found.ctypes.data
    sum(map(_bounds_of, objects, *(range(first + edge, first + found.nbytes, 16) for edge in (0, 4, 8, 12))))
    return found
