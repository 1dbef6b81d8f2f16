"""A long PDF as if it had only some of its pages. To reach a page, PDFium parses and keeps all before it."""

import io
import os
import re
from pathlib import Path
from typing import Any

from aime_appliance.sources.pdf.damage import Skeleton

_KIDS = re.compile(rb"/Kids\s*\[[^\]]*\]")


class Window(io.FileIO):
    """The file, followed by an update that is never written: its list of pages, with gaps."""

    def __init__(self, path: Path, update: bytes) -> None:
        super().__init__(path)
        self._size, self._update = os.fstat(self.fileno()).st_size, update

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        return super().seek(offset + len(self._update) * (whence == os.SEEK_END), whence)

    def readinto(self, buffer: Any, /) -> int:
        target, start = memoryview(buffer).cast("B"), self.tell()
        done = super().readinto(target) or 0
        rest = self._update[max(start - self._size, 0) :][: len(target) - done]
        target[done : done + len(rest)] = rest
        return done + len(rest)


def onto(path: Path, skeleton: Skeleton, count: int, span: range) -> Window | None:
    """The pages keep their positions. None unless the file's structure is beyond doubt."""
    pages = skeleton.pages()
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 64, 0))
        index = re.search(rb"startxref\s+(\d+)\s+%%EOF\s*$", file.read())
        file.seek(0)
        plain = file.read(4) == b"%PDF" and not skeleton.encrypted and not skeleton.revised
    if not (plain and index and skeleton.root and skeleton.tree and len(pages) == count):
        return None
    number, entries = skeleton.tree
    kids = b"0 " * (span.start - 1) + b" ".join(
        b"%d 0 R" % page for page in pages[span.start - 1 : span.stop - 1]
    )
    tree = b"\n%d 0 obj\n%b\nendobj\n" % (number, _KIDS.sub(b"/Kids[%b]" % kids, entries))
    table = b"xref\n0 1\n0000000000 65535 f \n%d 1\n%010d 00000 n \n" % (number, size + 1)
    trailer = b"trailer\n<</Root %d 0 R/Size %d/Prev %b>>\n" % (skeleton.root, skeleton.highest + 1, index[1])
    return Window(path, tree + table + trailer + b"startxref\n%d\n%%%%EOF\n" % (size + len(tree)))
