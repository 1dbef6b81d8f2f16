"""The API of the library's items: list, read, download, play, redo, cancel and delete."""

import re
from itertools import islice
from typing import Annotated, Any

import msgspec
from bottle import HTTPError, HTTPResponse, parse_range_header, request
from msgspec import Meta, Struct

from aime_appliance import exports, intake
from aime_appliance.analysis import preset
from aime_appliance.library import copies
from aime_appliance.library.listing import Entry, listed
from aime_appliance.protocol.corrections import EVERY_SECTION, finding_key, passage_key
from aime_appliance.protocol.worker import Cancel, Delete, Redo
from aime_appliance.records import Minutes, Options
from aime_appliance.sources import playback
from aime_appliance.sources.recording import audio_file
from aime_appliance.web.routing import Routes, checked, download, fields, query
from aime_appliance.web.site import Site

routes = Routes()

Positive = Annotated[int, Meta(ge=1, le=10**9)]


class Slice(Struct):
    before: Positive | None = None
    limit: Positive | None = None


def entries(site: Site, part: Slice) -> list[Entry]:
    older = (item for item in site.library if not part.before or item.id < part.before)
    return list(map(listed, islice(older, part.limit)))


@routes.add("GET /api/items")
def list_items(site: Site) -> list[dict[str, Any]]:
    return [entry._asdict() for entry in entries(site, query(Slice))]


@routes.add("GET /api/items/<number:int>")
def read(site: Site, number: int) -> dict[str, Any]:
    item = site.library[number]
    entry, status = listed(item), item.status
    return entry._asdict() | {
        "options": item.origin.options if entry.kind else None,
        "notices": status.notices,
        "incomplete": status.incomplete,
        "audio": bool(entry.kind and audio_file(item)),
        "job": site.jobs(entry).get(number),
        "minutes": _with_keys(item.minutes.read()),
        "notes": item.notes.read(),
    }


@routes.add("GET /api/items/<number:int>/passages")
def passages(site: Site, number: int) -> list[dict[str, Any]]:
    transcript = site.library[number].transcript.read()
    return [
        {"key": passage_key(p), **msgspec.to_builtins(p)} for p in (transcript.passages if transcript else [])
    ]


@routes.add("GET /api/items/<number:int>/minutes.<form>")
def minutes(site: Site, number: int, form: str) -> HTTPResponse:
    item = site.library[number]
    return download(exports.minutes(item, form), exports.MEDIA_TYPES[form], listed(item).title, form)


@routes.add("GET /api/items/<number:int>/transcript.<form>")
def transcript(site: Site, number: int, form: str) -> HTTPResponse:
    item = site.library[number]
    name = f"{listed(item).title} (transcript)"
    return download(exports.transcript(item, form), exports.MEDIA_TYPES[form], name, form)


@routes.add("GET /api/items/<number:int>/audio")
def audio(site: Site, number: int) -> HTTPResponse:
    wav = playback.Wav(site.library[number])
    reply = HTTPResponse(Content_Type=playback.MEDIA_TYPE, Accept_Ranges="bytes")
    first, stop = 0, wav.size
    if re.fullmatch(r"bytes=([0-9]+-[0-9]*|-[0-9]+)", wanted := request.environ.get("HTTP_RANGE", "")):
        if not (found := next(parse_range_header(wanted, wav.size), None)):
            raise HTTPError(416, "the audio has no such range", Content_Range=f"bytes */{wav.size}")
        first, stop = found
        reply.status = 206
        reply["Content-Range"] = f"bytes {first}-{stop - 1}/{wav.size}"
    reply["Content-Length"] = stop - first
    reply.body = wav.chunks(first, stop)
    return reply


@routes.add("GET /api/items/<number:int>/copies")
def remaining_copies(site: Site, number: int) -> list[str]:
    return copies.remaining(site.settings_now(), site.library[number])


@routes.add("GET /api/presets")
def presets(site: Site) -> list[str]:
    return list(preset.names(site.settings.presets_folder))


@routes.add("POST /api/items/<number:int>/redo")
def redo(site: Site, number: int) -> None:
    before = msgspec.to_builtins(site.library[number].origin.options)
    options = intake.check(site.settings, checked(before | {"analyse": True} | fields(), Options))
    site.call("worker", Redo(number, options))


@routes.add("POST /api/items/<number:int>/cancel")
def cancel(site: Site, number: int) -> None:
    site.call("worker", Cancel(site.library[number].id))


@routes.add("DELETE /api/items/<number:int>")
def delete(site: Site, number: int) -> None:
    site.call("worker", Delete(site.library[number].id))


def _with_keys(found: Minutes | None) -> dict[str, Any] | None:
    if not found:
        return None
    plain: dict[str, Any] = msgspec.to_builtins(found)
    for section in EVERY_SECTION:
        for finding, shown in zip(getattr(found, section), plain.get(section, []), strict=True):
            shown["key"] = finding_key(section, finding)
    return plain
