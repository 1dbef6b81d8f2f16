"""One item's folder. docs/architecture.md describes its files."""

from pathlib import Path

from aime_appliance.errors import Damaged
from aime_appliance.files import Document
from aime_appliance.library.edits import Edits
from aime_appliance.records import Failure, Minutes, Origin, Status, Transcript


class Item:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = int(folder.name)
        self.source = folder / "source"  # an imported file, unchanged until a passage is struck
        self.transcribed = Document(folder / "speech-done.json", list[str])  # holds its notices
        self.speech = folder / "speech.jsonl"
        self.answers = folder / "answers.jsonl"
        self.origin_file = Document(folder / "origin.json", Origin)
        self.status_file = Document(folder / "status.json", Status)
        self.transcript = Document(folder / "transcript.json", Transcript)
        self.minutes = Document(folder / "minutes.json", Minutes)
        self.notes = Document(folder / "notes.json", Minutes)  # so far, until there are minutes
        self.edits = Document(folder / "edits.json", Edits)
        self.lock = folder / ".lock"  # held while its audio or several files at once are replaced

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
        except Damaged as error:
            return Status(state="failed", failure=Failure("Damaged", str(error)))
