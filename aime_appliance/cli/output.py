"""Results go to stdout, or to the file that `-o` names. All else goes to stderr."""

import os
import sys
from pathlib import Path

import click

from aime_appliance import exports
from aime_appliance.errors import BadInput
from aime_appliance.library.item import Item
from aime_appliance.records import Kind
from aime_appliance.reports import minutes
from aime_appliance.reports.formats import as_json

TIMED_FORMATS = ("srt", "vtt", "rttm")
# Other programs open a file by these endings, so it must hold what they promise.
STRICT_ENDINGS = {"docx", "pdf", "json", "srt", "vtt", "rttm", "doc", "odt", "rtf", "html", "xlsx", "csv"}


def tell(message: object) -> None:
    click.echo(f"aime: {message}", err=True)


def print_json(value: object) -> None:
    click.echo(as_json(value), nl=False)


def plain(text: str) -> str:
    """What was said never steers the terminal."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


class Output:
    """Made before the work begins, so that a bad path costs no waiting."""

    def __init__(self, path: Path | None, form: str | None, formats: tuple[str, ...]) -> None:
        ending = path.suffix[1:].lower() if path else ""
        self.form = form or (ending if ending in formats else formats[0])
        self._path, self.is_a_file = path, bool(path)
        if (
            ending in STRICT_ENDINGS
            and ending != self.form
            and (not form or ending in minutes.BINARY_FORMATS)
        ):
            raise BadInput(
                f"{path} would hold {self.form}, not {ending}: the formats are {', '.join(formats)}"
            )
        if path and not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
            raise BadInput(f"{path} cannot be written: its folder is missing or not yours")
        if not path and self.form in minutes.BINARY_FORMATS and sys.stdout.isatty():
            raise BadInput(f"{self.form} is not for the terminal: name a file with -o")

    def check_source(self, file: Path, kind: Kind) -> None:
        if self._path and self._path.exists() and self._path.samefile(file):
            raise BadInput("-o names the input file, which would be overwritten")
        if self.form in TIMED_FORMATS and not _has_times(file, kind):
            raise BadInput(f"{click.format_filename(file)} has no times, which {self.form} needs")

    def minutes(self, item: Item) -> None:
        self._write(exports.minutes(item, self.form))

    def transcript(self, item: Item, reading: bool = False) -> None:
        self._write(exports.transcript(item, "txt" if self.form == "md" and not reading else self.form))

    def _write(self, content: bytes) -> None:
        if self._path:
            self._path.write_bytes(content)
        else:
            click.echo(content, nl=False)


def _has_times(file: Path, kind: Kind) -> bool:
    from aime_appliance.sources.transcripts import read

    return read(file)[0].start is not None if kind == "transcript" else kind == "audio"
