"""The program that runs PDFium, apart: it is not thread-safe, and a bad file can crash or hang it."""

import gc
import io
import os
import resource
import signal
import socket
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from aime_appliance.errors import BadInput, Damaged, explained
from aime_appliance.protocol import wire
from aime_appliance.sources import kinds
from aime_appliance.sources.pdf import damage, triage, window
from aime_appliance.sources.pdf.pages import Page
from aime_appliance.sources.pdf.requests import (
    DrawForOcr,
    DrawForVision,
    DrawMarked,
    FindDamage,
    Open,
    Opened,
    ReadPages,
    SaveUnlocked,
)

MEMORY_BYTES = 2 << 30
CPU_SECONDS = 60  # for one page
PAGES_AN_OPENING = 80  # PDFium keeps all that it has parsed until the file is closed
PICTURE_PIXELS = 100_000_000
Draw = DrawForOcr | DrawForVision | DrawMarked


class Reader:
    def __init__(self, request: Open) -> None:
        self._path, self._password = Path(os.fsdecode(request.path)), request.password
        self._source: Path | bytes = self._path
        self._span = range(1, PAGES_AN_OPENING + 1)
        self._last: pypdfium2.PdfPage | None = None
        with self._path.open("rb") as file:
            if kinds.is_picture(file.read(kinds.HEAD_BYTES)):
                self._source = _as_pdf(self._path)
        try:
            self._document = self._open()
            self.opened = Opened(len(self._document))
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                raise BadInput("the PDF is locked with a certificate or DRM, not with a password") from None
            self.opened = Opened(locked=True) if error.err_code == pdfium.FPDF_ERR_PASSWORD else self._mend()

    def __call__(self, request: SaveUnlocked | FindDamage | ReadPages | Draw) -> object:
        if isinstance(request, ReadPages):
            return [self._read(number) for number in range(request.first, request.last + 1)]
        if isinstance(request, FindDamage):
            return self._skeleton.hurt(len(self._document))
        if isinstance(request, SaveUnlocked):
            return self._document.save(os.fsdecode(request.path), flags=pdfium.FPDF_REMOVE_SECURITY)
        from aime_appliance.sources.pdf import drawing

        page = self._page(request.page)
        if isinstance(request, DrawForOcr):
            return drawing.for_ocr(page)
        if isinstance(request, DrawForVision):
            return drawing.for_vision(page, request.area, request.turns)
        return drawing.marked(page, request.quote, request.seen, request.pixels)

    def _open(self) -> pypdfium2.PdfDocument:
        return pypdfium2.PdfDocument(self._source, self._password)

    def _mend(self) -> Opened:
        self._source, pieced_together = damage.mended(self._path)
        try:
            self._document = self._open()
        except pypdfium2.PdfiumError:
            raise BadInput("the PDF has no pages, or is so damaged that none can be read") from None
        return Opened(len(self._document), mended=True, pieced_together=pieced_together)

    @cached_property
    def _skeleton(self) -> damage.Skeleton:
        return damage.Skeleton(self._path)

    def _reopen(self, first: int, narrowed: bool) -> None:
        count = len(self._document)
        self._span = range(first, first + max(PAGES_AN_OPENING, count // 60))
        sound = (
            narrowed
            and self._source is self._path
            and pdfium.FPDF_DocumentHasValidCrossReferenceTable(self._document.raw)
        )
        self._document.close()
        if sound and (part := window.onto(self._path, self._skeleton, count, self._span)):
            with suppress(pypdfium2.PdfiumError):
                self._document = pypdfium2.PdfDocument(part, autoclose=True)
                return
        self._document = self._open()

    def _page(self, number: int, reading_on: bool = False) -> pypdfium2.PdfPage:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        if number not in self._span:
            self._reopen(number, narrowed=reading_on)
        page = self._document[number - 1]
        if self._last:  # only now, so that the fonts that they share stay loaded
            self._last.close()
        self._last = page
        return page

    def _read(self, number: int) -> Page:
        try:
            page = self._page(number, reading_on=True)
            if pdfium.FPDFPage_GetAnnotCount(page.raw) and self._document.get_formtype():
                pdfium.FPDFPage_Flatten(page.raw, pdfium.FLAT_NORMALDISPLAY)  # a form's entries become text
                page = self._page(number)
            return triage.read(page, number, self._document.get_page_label(number - 1).strip())
        except pypdfium2.PdfiumError:
            return Page(number, "damaged")


def _as_pdf(path: Path) -> bytes:
    """A picture as a PDF with pages of A4's height, so that there is one way to read both."""
    from PIL import Image, ImageOps, ImageSequence

    content = io.BytesIO()
    try:
        with Image.open(path) as picture:
            if picture.width * picture.height > PICTURE_PIXELS:
                raise Image.DecompressionBombError
            for number, frame in enumerate(
                ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]
            ):
                upright = ImageOps.exif_transpose(frame)
                upright.thumbnail((3508, 3508))
                paper = Image.alpha_composite(
                    Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")
                )
                dots = max(max(paper.size) / 11.69, 100)
                paper.convert("RGB").save(content, "PDF", resolution=dots, quality=95, append=number > 0)
    except Image.DecompressionBombError:
        raise BadInput(f"the picture is over the limit of {PICTURE_PIXELS // 10**6} megapixels") from None
    except (OSError, SyntaxError, ValueError):
        raise BadInput("the picture is damaged") from None
    return content.getvalue()


def main(connection: socket.socket) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("900")
    gc.freeze()  # what was imported need not be gone through again and again
    while True:
        request = wire.receive(connection, Open | SaveUnlocked | FindDamage | ReadPages | Draw)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            if isinstance(request, Open):
                reader = Reader(request)
            wire.send_value(connection, reader.opened if isinstance(request, Open) else reader(request))
        except BadInput as error:
            wire.send_failure(connection, error)
        except Exception as error:
            wire.send_failure(connection, Damaged(str(explained(error))))


if __name__ == "__main__":
    with suppress(ConnectionError):
        main(socket.socket(fileno=int(sys.argv[1])))
