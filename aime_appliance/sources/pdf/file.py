"""An open PDF or picture. Each has a child process of its own."""

import copy
import os
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import Self, TypeVar

from msgspec.structs import replace

from aime_appliance.errors import BadInput, Cancelled, Damaged
from aime_appliance.protocol import wire
from aime_appliance.sources.pdf.pages import Page
from aime_appliance.sources.pdf.requests import FindDamage, Open, ReadPages, SaveUnlocked

R = TypeVar("R")
BATCH_PAGES = 32
MOST_PAGES = 100_000
MOST_BYTES = 2 << 30


class Locked(BadInput):
    """The PDF needs a password, or another one."""


class PdfFile:
    """Raises Locked, or BadInput for a file that cannot be read at all or is over a limit."""

    def __init__(
        self, path: Path, password: str | None = None, abandoned: Callable[[], bool] = lambda: False
    ) -> None:
        if path.stat().st_size > MOST_BYTES:
            raise BadInput(f"the document is over the limit of {MOST_BYTES >> 30} GB")
        self.password = password
        self._open, self._abandoned = Open(os.fsencode(path), password), abandoned
        self._child: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        try:
            opened = self.ask(self._open)
            self.pages, self.mended, self.pieced_together = (
                opened.pages,
                opened.mended,
                opened.pieced_together,
            )
            if opened.locked:
                raise Locked("the password does not open the PDF" if password else "the PDF needs a password")
            if self.pages > MOST_PAGES:
                raise BadInput(f"its {self.pages:,} pages are over the limit of {MOST_PAGES:,}")
        except BaseException as error:
            self.close()
            if isinstance(error, Damaged):
                raise BadInput("the PDF is so damaged that it cannot be opened") from None
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            (process, connection), self._child = self._child, None
            process.kill()
            process.wait()
            connection.close()

    def twin(self) -> Self:
        """The same document, for another thread. Its process starts when it is first asked."""
        twin = copy.copy(self)
        twin._child = None
        return twin

    def read(self, first: int, last: int) -> list[Page]:
        """A page that crashes PDFium, or takes all its time or memory, costs only itself."""
        try:
            return self.ask(ReadPages(first, last))
        except Damaged:
            if first == last:
                return [Page(first, "damaged")]
            return [page for number in range(first, last + 1) for page in self.read(number, number)]

    def hurt_pages(self) -> set[int]:
        """Those that can be read only in part, if at all."""
        try:
            return set(self.ask(FindDamage()))
        except Damaged:
            return set()

    def save_unlocked(self, target: Path) -> None:
        self.ask(SaveUnlocked(os.fsencode(target)))

    def ask(self, request: wire.Request[R]) -> R:
        """Raises Damaged if the child died of it. The next request starts another."""
        if not self._child:
            self._child = _start()
            if request is not self._open:
                self.ask(self._open)
        _, connection = self._child
        try:
            wire.send(connection, request)
            while not wire.readable(connection, 0.2):
                if self._abandoned():
                    self.close()
                    raise Cancelled("cancelled")
            return wire.receive_reply(connection, request)
        except ConnectionError:
            self.close()
            raise Damaged("the page is damaged, or too complex to read") from None


def read_on(document: PdfFile, first: int) -> Iterator[list[Page]]:
    """The pages from this one on, in batches. On a long document, two processes take turns."""
    starts = range(first, document.pages + 1, BATCH_PAGES)
    with document.twin() as twin, ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        readers = cycle([(one, document), (other, twin)] if len(starts) > 1 else [(one, document)])
        hurt = other.submit(twin.hurt_pages) if len(starts) > 1 else one.submit(document.hurt_pages)
        batches = (
            thread.submit(reader.read, start, min(start + BATCH_PAGES - 1, document.pages))
            for start, (thread, reader) in zip(starts, readers, strict=False)
        )
        ahead = deque(islice(batches, 4))
        while ahead:
            pages = ahead.popleft().result()
            ahead.extend(islice(batches, 1))
            yield [replace(page, hurt=page.number in hurt.result()) for page in pages]


def _start() -> tuple[subprocess.Popen[bytes], socket.socket]:
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child", str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C is for its parent
        )
    return process, ours
