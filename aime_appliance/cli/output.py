"""Results on stdout, or in the file that `-o` names."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from aime_appliance import exports
from aime_appliance.errors import BadInput
from aime_appliance.library.item import Item
from aime_appliance.reports import minutes

F = TypeVar("F", bound=Callable[..., Any])
# Other programs open a file by these endings, so it must hold what they promise.
STRICT_ENDINGS = {"docx", "pdf", "json", "srt", "vtt", "rttm", "doc", "odt", "rtf", "html", "xlsx", "csv"}

id_argument = click.argument("number", metavar="ID", type=click.IntRange(max=2**63 - 1, min=0))
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of stdout.",
)


def format_option(formats: tuple[str, ...]) -> Callable[[F], F]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format", "form", type=choice, help=f"By default the ending of -o, or else {formats[0]}."
    )


class Output:
    """Made before the work begins, so that a bad path costs no waiting."""

    def __init__(self, path: Path | None, form: str | None, formats: tuple[str, ...]) -> None:
        ending = path.suffix[1:].lower() if path else ""
        self.form = form or (ending if ending in formats else formats[0])
        self._path = path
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

    def check_source(self, file: Path) -> None:
        """Refuse a format with times for a text without any. Other faults are for the import to name."""
        from aime_appliance.sources.kinds import kind_of
        from aime_appliance.sources.transcripts import read

        if self.form not in ("srt", "vtt", "rttm"):
            return
        try:
            kind = kind_of(file)
        except BadInput:
            return
        if kind == "document" or (kind == "transcript" and read(file)[0].start is None):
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
