"""One item's folder. docs/architecture.md describes its files."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from aime_appliance.errors import Damaged, explained
from aime_appliance.files import Document
from aime_appliance.library.edits import Edits
from aime_appliance.records import Failure, Minutes, Origin, Status, Transcript

T = TypeVar("T")


class _File(Generic[T]):
    """Its path is made only when it is needed: a list of the library reads two files of each item."""

    def __init__(self, name: str, kind: Callable[[Path], T]) -> None:
        self._name, self._kind = name, kind

    def __get__(self, item: "Item", _: type) -> T:
        return self._kind(item.folder / self._name)


def _path(name: str) -> _File[Path]:
    return _File(name, lambda path: path)


def _document(name: str, record: type[T]) -> _File[Document[T]]:
    return _File(name, lambda path: Document(path, record))


class Item:
    source = _path("source")  # an imported file, unchanged until a passage is struck
    transcribed = _document("speech-done.json", list[str])  # holds its notices
    speech = _path("speech.jsonl")
    answers = _path("answers.jsonl")
    origin_file = _document("origin.json", Origin)
    status_file = _document("status.json", Status)
    transcript = _document("transcript.json", Transcript)
    minutes = _document("minutes.json", Minutes)
    notes = _document("notes.json", Minutes)  # so far, until there are minutes
    edits = _document("edits.json", Edits)
    lock = _path(".lock")  # held while its audio or several files at once are replaced

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = int(folder.name)

    @property
    def origin(self) -> Origin:
        if origin := self.origin_file.read():
            return origin
        raise Damaged(f"{self.origin_file.path} is missing")

    @property
    def status(self) -> Status:
        """A damaged item reads as failed, so that it never keeps the others from being listed."""
        try:
            origin = self.origin
            return self.status_file.read() or Status(
                state="recording" if origin.kind == "recording" else "queued"
            )
        except (Damaged, OSError) as error:
            return Status(state="failed", failure=Failure("Damaged", str(explained(error))))
