"""TinyDB for the small records, on storage that a power cut cannot tear."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tinydb import TinyDB
from tinydb.storages import Storage

from aime_appliance import files

Tables = dict[str, dict[str, Any]]


class _AtomicStorage(Storage):
    def __init__(self, path: Path) -> None:
        self._document = files.Document(path, Tables)

    def read(self) -> Tables | None:
        return self._document.read()

    def write(self, data: Tables) -> None:
        self._document.write(data)


def reading(path: Path) -> TinyDB:
    return TinyDB(path, storage=_AtomicStorage)


@contextmanager
def writing(path: Path) -> Iterator[TinyDB]:
    """One writer at a time."""
    with files.locked(path.with_suffix(".lock")):
        yield reading(path)
