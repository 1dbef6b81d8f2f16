"""What `process` and its kin do for a document before it is queued."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from aime_appliance.cli import services
from aime_appliance.cli.output import tell
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput
from aime_appliance.records import Options

if TYPE_CHECKING:
    from aime_appliance.sources.pdf.file import PdfFile

PASSWORD_TRIES = 3


def prepare(file: Path, options: Options, settings: Settings, password: str | None = None) -> str | None:
    """Ask for its password if it needs one, and fetch a vision model if it has a use. Gives the password."""
    from aime_appliance.engines import fetch
    from aime_appliance.sources.pdf.admission import has_pictures

    try:
        with _opened(file, password) as document:
            password = document.password
            describes = options.analyse and settings.pictures_per_chunk
            if not services.answers(settings, "arbiter") and (
                options.deep_scan or (describes and has_pictures(document))
            ):
                fetch.ensure(["vision"], settings)
    except BadInput as error:
        raise type(error)(f"{click.format_filename(file)}: {error}") from None
    return password


def _opened(file: Path, password: str | None) -> "PdfFile":
    from aime_appliance.sources.pdf.file import Locked, PdfFile

    for _ in range(PASSWORD_TRIES):
        try:
            return PdfFile(file, password)
        except Locked as error:
            if not sys.stdin.isatty():
                raise Locked(f"{error}: give it with --password, or in AIME_PDF_PASSWORD") from None
            tell(error)
            password = click.prompt("Password", hide_input=True, err=True)
    return PdfFile(file, password)
