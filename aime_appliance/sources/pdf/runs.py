"""A page's text layer as runs: stretches of one line with no wide gap in them."""

import ctypes
import math
import unicodedata
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from aime_appliance.sources.pdf.layout import CELL_GAP, Run
from aime_appliance.sources.pdf.objects import ADDRESS, quick
from aime_appliance.sources.pdf.pages import Area

SPACE, LETTER, DIGIT, OTHER, ACCENT = range(5)
WORD_GAP = 0.15  # like all distances here, in heights of the line
SLANTED = 4  # in place of a number of quarter turns
LINE_END_HYPHEN = 0xFFFE
ACCENTS = dict(zip("¨´ˆ˜ˇ˘¸", "\u0308\u0301\u0302\u0303\u030c\u0306\u0327", strict=True))


_box_of = quick(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int, ADDRESS, ctypes.c_int, ADDRESS)
_angle_of = quick(pdfium.FPDFText_GetCharAngle, ctypes.c_float, ADDRESS, ctypes.c_int)
_code_of = quick(pdfium.FPDFText_GetUnicode, ctypes.c_uint, ADDRESS, ctypes.c_int)
_unmapped = quick(pdfium.FPDFText_HasUnicodeMapError, ctypes.c_int, ADDRESS, ctypes.c_int)
_object_of = quick(pdfium.FPDFText_GetTextObject, ADDRESS, ADDRESS, ctypes.c_int)


def _class_of(character: str) -> int:
    if character in ACCENTS:
        return ACCENT
    if character.isalpha():
        return LETTER
    return SPACE if character.isspace() else DIGIT if character.isdigit() else OTHER


_CLASSES = np.array([*(_class_of(chr(code)) for code in range(0x3001)), LETTER], np.int8)


class TextLayer:
    def __init__(self, textpage: Any) -> None:
        self._handle = ctypes.cast(textpage, ADDRESS).value
        count = max(pdfium.FPDFText_CountChars(textpage), 0)
        units = np.zeros(2 * count + 1, np.uint16)
        pointer = units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))
        if pdfium.FPDFText_GetText(textpage, 0, count, pointer) == count + 1:
            codes = units[:count].astype(np.uint32)
        else:  # it left characters out, so its positions are not those of the boxes
            codes = np.fromiter(map(_code_of, repeat(self._handle), range(count)), np.uint32, count)
            codes[codes == 2] = LINE_END_HYPHEN
            codes[codes > 0x10FFFF] = 0xFFFD
        codes[codes == LINE_END_HYPHEN] = ord("-")
        self._codes = codes
        self._classes = _CLASSES.take(codes, mode="clip")
        for index in (self._classes == ACCENT).nonzero()[0].tolist():
            self._put_on_its_letter(index)
        self.text = codes.tobytes().decode("utf-32-le", "surrogatepass")

    def unmapped_share(self) -> float:
        """Of a sample of the characters, those for which the font names no letter."""
        sample = range(0, len(self.text), len(self.text) // 24 + 1)
        return sum(map(_unmapped, repeat(self._handle), sample)) / max(len(sample), 1)

    def boxes(self, indices: list[int]) -> NDArray[np.float32]:
        """Left, top, right and bottom of each of these characters, on the PDF's page."""
        found = np.zeros((len(indices), 4), np.float32)
        first = found.ctypes.data
        sum(map(_box_of, repeat(self._handle), indices, range(first, first + found.nbytes, 16)))
        return found

    def runs(self, page: Area) -> list[tuple[list[Run], float]]:
        """For each direction of writing, the main one first: its runs, upright, and the page's height."""
        classes = self._classes
        # Only the ends of a word are looked up. Each digit and mark counts as a word.
        joined = np.zeros(len(classes) + 1, bool)
        joined[1:-1] = (classes[1:] == LETTER) & (classes[:-1] == LETTER)
        inked = classes != SPACE
        firsts, lasts = (inked & ~joined[:-1]).nonzero()[0], (inked & ~joined[1:]).nonzero()[0]
        if not len(firsts):
            return []
        heads = self.boxes(firsts.tolist())
        tails, longer = heads.copy(), lasts > firsts
        tails[longer] = self.boxes(lasts[longer].tolist())
        low, high = np.minimum(heads, tails), np.maximum(heads, tails)
        boxes = np.stack([low[:, 0], low[:, 3], high[:, 2], high[:, 1]])
        left, bottom, right, top = page
        visible = (boxes[2] > left) & (boxes[0] < right) & (boxes[3] > bottom) & (boxes[1] < top)
        turns = self._turns(firsts)
        counts = np.bincount(turns[visible], minlength=SLANTED + 1)
        found = []
        for turn in sorted(counts.nonzero()[0].tolist(), key=lambda turn: -counts[turn]):
            chosen = visible & (turns == turn)
            frame = _upright(np.array(page), turn)
            upright = _upright(boxes[:, chosen], turn) - frame[[0, 1, 0, 1], None]
            runs = self._joined(firsts[chosen], lasts[chosen], upright, turn == SLANTED)
            found.append((runs, float(frame[3] - frame[1])))
        return found

    def _put_on_its_letter(self, accent: int) -> None:
        """TeX prints "ä" as two characters, which PDFium may put words apart."""
        near = list(range(max(accent - 90, 0), min(accent + 2, len(self._codes))))
        left, top, right, bottom = self.boxes(near).T
        own = near.index(accent)
        x, y = (left[own] + right[own]) / 2, (top[own] + bottom[own]) / 2
        for under in ((left < x) & (x < right) & (bottom < y) & (y < top)).nonzero()[0].tolist():
            letter = chr(self._codes[near[under]]).replace("ı", "i")
            if len(both := unicodedata.normalize("NFC", letter + ACCENTS[chr(self._codes[accent])])) == 1:
                self._codes[near[under]], self._codes[accent] = ord(both), 0x200B
                self._classes[accent] = SPACE
                return

    def _turns(self, firsts: NDArray[np.intp]) -> NDArray[np.intp]:
        """How each word is turned, going by the first on its line."""
        lines = np.searchsorted((self._codes == ord("\n")).nonzero()[0], firsts)
        opens = np.concatenate([[True], lines[1:] != lines[:-1]])
        quarters = np.array(list(map(_angle_of, repeat(self._handle), firsts[opens].tolist()))) * (
            2 / math.pi
        )
        nearest = quarters.round()
        turns = np.where(abs(quarters - nearest) < 0.28, nearest.astype(np.intp) % 4, SLANTED)
        return np.asarray(turns[opens.cumsum() - 1], np.intp)

    def _joined(
        self,
        firsts: NDArray[np.intp],
        lasts: NDArray[np.intp],
        boxes: NDArray[Any],
        slanted: bool,
    ) -> list[Run]:
        classes, (left, top, right, bottom) = self._classes, boxes
        height = bottom - top
        lower, higher = np.minimum(height[1:], height[:-1]), np.maximum(height[1:], height[:-1])
        gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])  # either way, for Hebrew and Arabic
        shared = np.minimum(bottom[1:], bottom[:-1]) - np.maximum(top[1:], top[:-1])
        touching = firsts[1:] == lasts[:-1] + 1
        inked = (classes != SPACE).cumsum()
        cut = inked[firsts[1:]] - inked[lasts[:-1]] > 1  # something was left out between them
        if not slanted:
            digit = classes[firsts] == DIGIT
            after_number = digit[:-1] | (touching & (classes[firsts[1:] - 2] == DIGIT))
            # A footnote's mark or an exponent must not become part of a number, or of the next word.
            raised = digit[1:] & after_number & (bottom[:-1] - bottom[1:] > 0.2 * higher)
            raised |= digit[:-1] & (bottom[1:] - bottom[:-1] > 0.2 * higher)
            cut |= (shared < 0.4 * lower) | (gap > CELL_GAP * lower)
            cut |= touching & raised
            for at in (touching & (gap > WORD_GAP * higher) & ~cut).nonzero()[0].tolist():
                # Within one piece of text, such a gap is letter spacing.
                before = int(lasts[at])
                cut[at] = _object_of(self._handle, before) != _object_of(self._handle, before + 1)
        starts = np.concatenate([[0], cut.nonzero()[0] + 1])
        sizes = np.diff(starts, append=len(firsts))
        # Means, so that one tall symbol does not stretch its line.
        tops, bottoms = np.add.reduceat(top, starts) / sizes, np.add.reduceat(bottom, starts) / sizes
        begins, ends = firsts[starts].tolist(), (lasts[starts + sizes - 1] + 1).tolist()
        texts = map(self.text.__getitem__, map(slice, begins, ends))
        lefts, rights = np.minimum.reduceat(left, starts), np.maximum.reduceat(right, starts)
        return list(map(Run, texts, lefts.tolist(), tops.tolist(), rights.tolist(), bottoms.tolist(), begins))


def _upright(boxes: NDArray[Any], turns: int) -> NDArray[Any]:
    """Left, top, right and bottom as a reader sees them, with y growing downwards."""
    left, bottom, right, top = boxes
    match turns:
        case 1:
            return np.array([-top, -right, -bottom, -left])
        case 2:
            return np.array([-right, bottom, -left, top])
        case 3:
            return np.array([bottom, left, top, right])
    return np.array([left, -top, right, -bottom])
