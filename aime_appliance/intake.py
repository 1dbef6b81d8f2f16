"""A file becomes an item. Commands and uploads both come this way."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from aime_appliance.analysis import preset
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, Damaged
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.protocol.worker import Redo
from aime_appliance.records import Kind, Options, Origin
from aime_appliance.sources.kinds import kind_of
from aime_appliance.sources.pdf.admission import admitted


def check(settings: Settings, options: Options) -> None:
    if options.preset:
        preset.load(options.preset)


def examine(file: Path, name: str) -> Kind:
    try:
        return kind_of(file)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def add(
    settings: Settings,
    file: Path,
    name: str,
    options: Options,
    *,
    kind: Kind | None = None,
    password: str | None = None,
    move: bool = False,
) -> Item:
    """Queue a file. The same file with the same options again goes on where it was stopped.

    `move` takes over a file that lies in `Library.scratch()`, instead of copying it.
    """
    check(settings, options)
    library, kind = Library(settings), kind or examine(file, name)
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    origin = Origin(kind=kind, name=name, created=time.time(), options=options, sha256=digest)
    if not (item := _unfinished(library, origin)):
        with library.scratch() as folder:
            kept = admitted(file, password, folder) if kind == "document" else file
            return library.add(origin, kept, move=move or kept != file)
    if item.status.state in ("failed", "cancelled"):
        wire.call(settings, "worker", Redo(item.id, options))
    return item


def _unfinished(library: Library, origin: Origin) -> Item | None:
    for item in library:
        with suppress(Damaged):
            other = item.origin
            if (other.sha256, other.options) == (
                origin.sha256,
                origin.options,
            ) and item.status.state != "done":
                return item
    return None
