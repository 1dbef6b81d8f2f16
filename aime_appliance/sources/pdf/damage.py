"""What PDFium does not do for a damaged file: open one that is cut off, and say which pages are hurt."""

import mmap
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

_START = re.compile(rb"(\d{1,9})\s+\d{1,5}\s+obj\b")
_END = re.compile(rb"stream\r?\n|endobj")
_REFERENCE = re.compile(rb"(\d+)\s+\d+\s+R")
_TYPE = re.compile(rb"/Type\s*/(Pages?|Catalog)\b")
_CHILDREN = re.compile(rb"/(?:Kids|Contents|Pages)\s*(\[[^\]]*\]|\d+\s+\d+\s+R)")
_FLATE = re.compile(rb"/Filter\s*\[?\s*/FlateDecode\s*[\]/>]")
_NO_PAGE_CONTENT = re.compile(rb"/Subtype|/Length1|/Type\s*/(?!ObjStm)")
LARGEST_STREAM = 64 << 20
MAPPED_BYTES = 1 << 20  # of the file, at a time


class Skeleton:
    """The file's tree of pages, found by going through its objects, whatever its index says."""

    def __init__(self, path: Path, *, keep_packed: bool = False) -> None:
        self._kinds: dict[int, bytes] = {}
        self._children: dict[int, tuple[int, ...]] = {}
        self._whole: set[int] = set()  # the streams that may be a page's content, and have no fault
        self._keep_packed = keep_packed
        self.unpacked: list[bytes] = []  # the objects from inside streams, as plain ones
        self.tree: tuple[int, bytes] | None = None  # the top of the tree of pages: its number and its text
        self.revised = False  # a part of the tree stands in the file more than once
        self.highest = 0  # of the objects' numbers
        self.end = 0  # of the last complete object
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
            trailers = (
                content[:4096] + content[-4096:]
            )  # a file that is made for the web has one at its start
            self.encrypted = b"/Encrypt" in trailers
            self._named_roots = list(map(int, re.findall(rb"/Root\s+(\d{1,9})\s", trailers)))
            self._go_through(content)

    @property
    def root(self) -> int | None:
        catalogues = [number for number, kind in self._kinds.items() if kind == b"Catalog"]
        catalogues += [number for number in self._named_roots if number in catalogues]
        return next((n for n in reversed(catalogues) if set(self._children[n]) & self._kinds.keys()), None)

    def pages(self) -> list[int]:
        """Their objects: by the tree, or else as they lie in the file."""
        if self.root is None:
            return [number for number, kind in self._kinds.items() if kind == b"Page"]
        found, waiting, seen = [], [self.root], set()
        while waiting:
            number = waiting.pop()
            if self._kinds.get(number, b"Page") == b"Page":
                found.append(number)
            elif number not in seen:
                seen.add(number)
                waiting += reversed(self._children[number])
        return found

    def hurt(self, count: int) -> list[int]:
        """The positions of the pages with content that is missing or faulty."""
        if self.encrypted or len(pages := self.pages()) != count:
            return []
        return [
            position
            for position, page in enumerate(pages, 1)
            if not all(
                stream in self._whole
                for content in self._children.get(page, (0,))
                for stream in self._children.get(content, (content,))
            )
        ]

    def _go_through(self, content: mmap.mmap) -> None:
        at = released = 0
        while (start := _START.search(content, at)) and (end := _END.search(content, start.end())):
            number, head, at = int(start[1]), content[start.end() : end.start()], end.end()
            self.highest = max(self.highest, number)
            if end[0] == b"endobj":
                self._note(number, head)
            elif (stop := content.find(b"endstream", at)) < 0:
                return
            elif _NO_PAGE_CONTENT.search(head):
                at = stop + len(b"endstream")
            else:
                self._note_stream(number, head, content[at:stop])
                # Zeros may have wiped out this stream's end, and the next object's start need not be lost.
                at = stop + len(b"endstream") if number in self._whole else at
            self.end = at
            if at - released > MAPPED_BYTES:
                content.madvise(mmap.MADV_DONTNEED)
                released = at

    def _note(self, number: int, head: bytes) -> None:
        self.highest = max(self.highest, number)
        if kind := _TYPE.search(head):
            self.revised |= number in self._kinds
            if kind[1] == b"Pages" and b"/Parent" not in head:
                self.revised |= self.tree is not None
                self.tree = number, head
            self._kinds[number] = kind[1]
            head = b" ".join(_CHILDREN.findall(head))
        if kind or (len(head) < 4096 and head.lstrip().startswith(b"[") and b"R" in head):
            self._children[number] = tuple(map(int, _REFERENCE.findall(head)))

    def _note_stream(self, number: int, head: bytes, data: bytes) -> None:
        whole = b"/Filter" in head or bytes(32) not in data
        if _FLATE.search(head) and data.strip():
            inflater, flushed = zlib.decompressobj(), b"\0\0\xff\xff" in data[-8:]
            try:
                data = inflater.decompress(data, LARGEST_STREAM)
                whole = inflater.eof or flushed or len(data) == LARGEST_STREAM
            except zlib.error:
                whole = False
        if not whole:
            return
        self._whole.add(number)
        if b"/ObjStm" in head and (first := re.search(rb"/First\s+(\d+)", head)):
            for inner, text in _unpacked(data, int(first[1])):
                self._note(inner, text)
                if self._keep_packed:
                    self.unpacked.append(b"%d 0 obj\n%b\nendobj\n" % (inner, text))


def mended(path: Path) -> tuple[bytes, bool]:
    """The file with a new ending, and whether its list of pages had to be made up."""
    skeleton = Skeleton(path, keep_packed=True)
    with path.open("rb") as file:
        parts = [b"%PDF-1.7\n", file.read(skeleton.end), b"\nendobj\n", *skeleton.unpacked]
    if (root := skeleton.root) is None:
        root, pages = 1_000_000, skeleton.pages()
        kids = b" ".join(b"%d 0 R" % page for page in pages)
        parts.append(b"%d 0 obj <</Type/Catalog/Pages %d 0 R>> endobj\n" % (root, root + 1))
        parts.append(b"%d 0 obj <</Type/Pages/Count %d/Kids[%b]>> endobj\n" % (root + 1, len(pages), kids))
    return b"".join([*parts, b"trailer <</Root %d 0 R>>\n%%%%EOF\n" % root]), skeleton.root is None


def _unpacked(data: bytes, first: int) -> Iterator[tuple[int, bytes]]:
    index = list(map(int, re.findall(rb"\d{1,10}", data[:first])))
    starts = [first + offset for offset in index[1::2]]
    for number, start, end in zip(index[::2], starts, [*starts[1:], len(data)], strict=False):
        yield number, data[start:end]
