"""OCR in German, English and Russian: Debian's libtesseract, inside this process."""

import ctypes
import ctypes.util
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, ModelMissing
from aime_appliance.protocol.sight import ReadPicture, SeenText, SeenWord

if TYPE_CHECKING:
    from PIL.Image import Image

PACKAGES = ["tesseract-ocr", "tesseract-ocr-deu", "tesseract-ocr-rus"]
# All three at once would be slower, and would mix up the letters that the scripts share.
LATIN, CYRILLIC, ORIENTATION = "eng+deu", "rus+eng", "osd"
DOTS_AN_INCH = 300
FIND_BLOCKS = 3  # the page segmentation mode
GOOD_ENOUGH = 70
WORD_LEVEL = "5"


def missing() -> list[str]:
    """The Debian packages to install."""
    try:
        for languages in "deu", "eng", "rus", ORIENTATION:
            _Session(languages).close()
    except ModelMissing:
        return PACKAGES
    return []


class Tesseract:
    def __init__(self, location: Path, settings: Settings) -> None:
        os.environ["OMP_THREAD_LIMIT"] = "1"  # its threads only spin
        if missing():
            raise _not_installed()
        self._sessions = {languages: _Session(languages) for languages in (LATIN, CYRILLIC, ORIENTATION)}

    def __call__(self, request: ReadPicture) -> SeenText:
        from PIL import Image

        try:
            picture = Image.open(io.BytesIO(request.picture)).convert("L")
        except OSError:
            raise BadInput("the picture is damaged") from None
        tried: list[SeenText] = []
        for turns, languages in self._guesses(picture):
            tried.append(self._sessions[languages].read(picture.rotate(-90 * turns, expand=True), turns))
            if tried[-1].confidence >= GOOD_ENOUGH or not any(seen.words for seen in tried):
                break
        return max(tried, key=lambda seen: seen.confidence)

    def _guesses(self, picture: "Image") -> Iterator[tuple[int, str]]:
        """The likeliest first. With few words to go by, the detector is often wrong."""
        turns, script = self._sessions[ORIENTATION].orientation(picture)
        likely, other = (CYRILLIC, LATIN) if script == b"Cyrillic" else (LATIN, CYRILLIC)
        yield from [(turns, likely), (turns, other)]
        yield from ((turn, likely) for turn in (0, 2, 1, 3) if turn != turns)


class _Session:
    def __init__(self, languages: str) -> None:
        if not (name := ctypes.util.find_library("tesseract")):
            raise _not_installed()
        self._library = ctypes.CDLL(name)
        self._library.TessBaseAPICreate.restype = self._library.TessBaseAPIGetTsvText.restype = (
            ctypes.c_void_p
        )
        self._handle = ctypes.c_void_p(self._library.TessBaseAPICreate())
        self._call("SetVariable", b"debug_file", os.devnull.encode())
        if self._call("Init3", None, languages.encode()):
            raise _not_installed()

    def close(self) -> None:
        self._call("Delete")

    def orientation(self, picture: "Image") -> tuple[int, bytes | None]:
        """The clockwise quarter turns that put it upright, and its script."""
        self._show(picture)
        degrees, script = ctypes.c_int(), ctypes.c_char_p()
        self._call("DetectOrientationScript", ctypes.byref(degrees), None, ctypes.byref(script), None)
        return -degrees.value // 90 % 4, script.value

    def read(self, picture: "Image", turns: int) -> SeenText:
        self._call("SetPageSegMode", FIND_BLOCKS)
        self._show(picture)
        words, line, certainty = [], 0, 0.0
        for level, *_, place, left, top, width, height, confidence, text in self._table():
            line += level == WORD_LEVEL and place == "1"
            if level == WORD_LEVEL and (text := "".join(text.split())):
                x, y = int(left), int(top)
                words.append(SeenWord(text, line, x, y, x + int(width), y + int(height)))
                # Tesseract reads lines that run downwards too, but then the page is not upright.
                sideways = len(text) > 3 and int(height) > int(width)
                certainty += 0 if sideways else float(confidence) * len(text)
        return SeenText(
            words=words,
            turns=turns,
            width=picture.width,
            height=picture.height,
            confidence=round(certainty / max(sum(len(word.text) for word in words), 1)),
            model="tesseract",
        )

    def _table(self) -> list[list[str]]:
        if not (address := self._call("GetTsvText", 0)):
            return []
        table = ctypes.string_at(address).decode(errors="replace")
        self._library.TessDeleteText(ctypes.c_void_p(address))
        self._call("Clear")
        return [row.split("\t", 11) for row in table.split("\n") if row]

    def _show(self, picture: "Image") -> None:
        self._call("SetImage", picture.tobytes(), picture.width, picture.height, 1, picture.width)
        self._call("SetSourceResolution", DOTS_AN_INCH)

    def _call(self, name: str, *arguments: object) -> Any:
        return getattr(self._library, f"TessBaseAPI{name}")(self._handle, *arguments)


def _not_installed() -> ModelMissing:
    return ModelMissing(f"OCR is not installed: run 'apt install {' '.join(PACKAGES)}'")
