"""Files come in: as the body of a request, or from a folder that the owner has allowed."""

import os
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bottle import HTTPError, request, response

from aime_appliance import intake
from aime_appliance.errors import BadInput
from aime_appliance.library import space
from aime_appliance.library.item import Item
from aime_appliance.library.listing import listed
from aime_appliance.records import Options
from aime_appliance.web.routing import Routes, checked, fields, parameters, stated_length
from aime_appliance.web.site import Site

routes = Routes()

MAX_BYTES = 8 * 2**30
PIECE_BYTES = 2**18
FLUSH_BYTES = 2**23
MAX_NAME_LENGTH = 255


def room(site: Site) -> int:
    """An upload leaves the disk enough to record a long meeting."""
    return int((space.hours_left(site.settings) - space.WARN_HOURS) * space.BYTES_AN_HOUR)


@routes.add("POST /api/items")
def upload(site: Site) -> dict[str, Any]:
    given = parameters()
    name = _tidy(given.pop("name", ""))
    options = intake.check(site.settings, checked(given, Options))
    password = unquote(request.environ.get("HTTP_AIME_PASSWORD", "")) or None
    if request.content_type.startswith("multipart/"):
        raise HTTPError(415, "send the file itself as the body, not a form")
    length = stated_length(MAX_BYTES)
    with site.library.scratch() as folder:
        _receive(site, length, folder / "upload")
        return added(
            intake.add(site.settings, folder / "upload", name, options, password=password, move=True)
        )


@routes.add("POST /api/imports")
def import_path(site: Site) -> dict[str, Any]:
    given = fields()
    path, password = Path(str(given.pop("path", ""))), given.pop("password", None)
    options = intake.check(site.settings, checked(given, Options))
    with site.library.scratch() as folder:
        _copy_allowed(site, path, folder / "copy")
        name, password = _tidy(path.name), str(password) if password else None
        return added(intake.add(site.settings, folder / "copy", name, options, password=password, move=True))


def _receive(site: Site, length: int, path: Path) -> None:
    """Synced in small steps: a gigabyte at once would hold up the recorder's next sync."""
    left, unflushed = length, FLUSH_BYTES
    with path.open("wb") as file:
        while left:
            if unflushed >= FLUSH_BYTES:
                os.fdatasync(file)
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                _need_room(site, left)
                unflushed = 0
            try:
                piece = request.environ["wsgi.input"].read(min(PIECE_BYTES, left))
            except OSError:
                piece = b""
            if not piece:
                raise BadInput("the upload broke off")
            left, unflushed = left - len(piece), unflushed + file.write(piece)


def _copy_allowed(site: Site, path: Path, copy: Path) -> None:
    """Its place is checked once it is held, so that no link can be swapped in between."""
    folders = [
        Path(each).expanduser().resolve() for each in site.settings_now().import_folders.split(":") if each
    ]
    refusal = HTTPError(403, "this is not a file in a folder that the setting 'import_folders' allows")
    try:
        held = os.open(path, os.O_PATH)
    except (OSError, ValueError):
        raise refusal from None
    try:
        handle = Path(f"/proc/self/fd/{held}")
        real = handle.readlink()
        private = real.is_relative_to(Path(site.settings.home).resolve())
        if private or not handle.is_file() or not any(map(real.is_relative_to, folders)):
            raise refusal
        _need_room(site, handle.stat().st_size)
        shutil.copyfile(handle, copy)
    finally:
        os.close(held)


def _need_room(site: Site, size: int) -> None:
    if size > room(site):
        raise HTTPError(507, f"the disk has no room for this file: {space.REMEDY}")


def _tidy(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name.rpartition("/")[2])
    return " ".join(printable.split())[:MAX_NAME_LENGTH] or "upload"


def added(item: Item) -> dict[str, Any]:
    response.status = 201
    response.headers["Location"] = f"/api/items/{item.id}"
    return listed(item)._asdict()
