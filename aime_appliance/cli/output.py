"""Results on stdout, or in the file that `-o` names."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from aime_appliance.errors import BadInput
from aime_appliance.library.item import Item
from aime_appliance.reports import minutes, transcripts

F = TypeVar("F", bound=Callable[..., Any])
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
        if path and not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
            raise BadInput(f"{path} cannot be written: its folder is missing or not yours")
        if not path and self.form in minutes.BINARY_FORMATS and sys.stdout.isatty():
            raise BadInput(f"{self.form} is not for the terminal: name a file with -o")

    def minutes(self, item: Item) -> None:
        if not (found := item.minutes.read()):
            raise BadInput(f"item {item.id} has no minutes")
        self._write(minutes.render(found, self.form))

    def transcript(self, item: Item) -> None:
        if not (found := item.transcript.read()):
            raise BadInput(f"item {item.id} has no transcript yet")
        form = self.form if self.form in transcripts.FORMATS else "txt"
        self._write(transcripts.render(found, form, Path(item.origin.name).stem).encode())

    def _write(self, content: bytes) -> None:
        if self._path:
            self._path.write_bytes(content)
        else:
            click.echo(content, nl=False)
