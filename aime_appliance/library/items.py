"""The set of items: numbering, adding, finding and deleting them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from aime_appliance import files
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, NotFound
from aime_appliance.library.item import Item
from aime_appliance.records import Origin

FORMAT = 1


class Library:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.library_folder
        self.items_folder = self.folder / "items"
        self._scratch = self.folder / "scratch"
        self._format = self.folder / "format"
        self._counter = self.folder / "counter"
        self._lock = self.folder / "lock"
        if (stored := _number_in(self._format)) > FORMAT:
            raise AimeError(f"this library has format {stored}, which needs a newer Aime")

    def ids(self) -> list[int]:
        """Newest first."""
        names = os.listdir(self.items_folder) if self.items_folder.is_dir() else []  # noqa: PTH208 (faster)
        return sorted((int(name) for name in names if name.isdecimal()), reverse=True)

    def __iter__(self) -> Iterator[Item]:
        return (Item(self._folder_of(number)) for number in self.ids())

    def __getitem__(self, number: int) -> Item:
        if not os.path.isdir(self._folder_of(number)):  # noqa: PTH112 (false for an absurdly long number too)
            raise NotFound(f"there is no item {number}")
        return Item(self._folder_of(number))

    def add(self, origin: Origin, source: Path | None = None, *, move: bool = False) -> Item:
        """The item appears whole or not at all."""
        with self.scratch() as draft:
            if source:
                (shutil.move if move else shutil.copyfile)(source, draft / "source")
                files.sync(draft / "source")
            files.Document(draft / "origin.json", Origin).write(origin)
            return self.adopt(draft)

    def adopt(self, folder: Path, number: int | None = None) -> Item:
        """Move a finished folder in, under a free number or else a new one. Ids are never reused."""
        with files.locked(self._lock):
            last = max([_number_in(self._counter), *self.ids()[:1]])
            number = number or last + 1
            files.write(self._counter, b"%d\n" % max(last, number))
            folder.rename(self._folder_of(number))
        files.sync(self.items_folder)
        return self[number]

    def delete(self, item: Item) -> None:
        """It makes no file or folder, since this is how a full disk gets room."""
        self.create()
        doomed = item.folder.rename(self._scratch / os.urandom(8).hex())
        files.sync(self.items_folder)
        shutil.rmtree(doomed, ignore_errors=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder inside the library, so that no content leaves an encrypted volume."""
        self.create()
        holder = self._scratch / os.urandom(8).hex()
        with ExitStack() as claim:
            with files.locked(self._lock):  # `sweep` must not see it unclaimed
                (holder / "content").mkdir(parents=True)
                claim.enter_context(files.locked(holder / "lock"))
            claim.callback(shutil.rmtree, holder, ignore_errors=True)
            yield holder / "content"

    def sweep(self) -> None:
        """Remove the scratch folders and drafts of processes that were killed."""
        self.create()
        files.remove_dead_drafts(self.folder)
        with files.locked(self._lock):
            holders = list(self._scratch.iterdir())
        for holder in holders:
            try:
                with files.locked(holder / "lock", wait=False):
                    shutil.rmtree(holder, ignore_errors=True)
            except (BlockingIOError, FileNotFoundError):
                continue

    def create(self) -> None:
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.items_folder, self._scratch):
            folder.mkdir(parents=True, exist_ok=True)
        if not _number_in(self._format):
            files.write(self._format, b"%d\n" % FORMAT)

    def _folder_of(self, number: int) -> Path:
        return self.items_folder / f"{number:06}"


def _number_in(path: Path) -> int:
    """Zero if the file is missing or damaged."""
    try:
        return int(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return 0
