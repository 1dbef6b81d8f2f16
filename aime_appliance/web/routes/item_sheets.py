"""The sheets that change one item."""

from contextlib import suppress

from aime_appliance import exports
from aime_appliance.errors import Damaged, NotFound
from aime_appliance.library import copies
from aime_appliance.library.item import Item
from aime_appliance.library.listing import listed
from aime_appliance.library.voices import Voices
from aime_appliance.protocol.corrections import finding_with, passage_key
from aime_appliance.records import STUDIES, Passage, speakers_of
from aime_appliance.sources import playback
from aime_appliance.sources.recording import audio_file
from aime_appliance.web.routes.items import presets
from aime_appliance.web.routing import Page, Routes, page, parameters
from aime_appliance.web.site import Site

routes = Routes()

NEIGHBOURS = 5  # offered for striking with a passage, on each side


@routes.add("GET /items/<number:int>/menu")
def menu(site: Site, number: int) -> Page:
    item, text = site.library[number], None
    entry = listed(item)
    study = entry.kind in STUDIES
    with suppress(Damaged):
        if item.minutes.path.exists() or (study and entry.state == "done"):
            text = exports.minutes(item, "md").decode()
    return page(
        "sheets/menu", entry=entry, text=text, study=study, has_transcript=item.transcript.path.exists()
    )


@routes.add("GET /items/<number:int>/summary")
def summary(site: Site, number: int) -> Page:
    item = site.library[number]
    return page("sheets/summary", entry=listed(item), minutes=item.minutes.read())


@routes.add("GET /items/<number:int>/redo")
def redo(site: Site, number: int) -> Page:
    item = site.library[number]
    return page("sheets/redo", entry=listed(item), options=item.origin.options, presets=presets(site))


@routes.add("GET /items/<number:int>/delete")
def delete(site: Site, number: int) -> Page:
    item = site.library[number]
    return page("sheets/delete", entry=listed(item), copies=copies.remaining(site.settings_now(), item))


@routes.add("GET /items/<number:int>/speaker")
def speaker(site: Site, number: int) -> Page:
    item, name = site.library[number], parameters().get("name")
    transcript = item.transcript.read()
    if not transcript or name not in (speakers := speakers_of(transcript.passages)):
        raise NotFound("there is no such speaker")
    return page(
        "sheets/speaker",
        number=number,
        name=name,
        known=[other for other in dict.fromkeys([*speakers, *Voices(site.library).names()]) if other != name],
        said=max((passage.text for passage in transcript.passages if passage.speaker == name), key=len),
        sample=playback.sample_of(transcript, name) if audio_file(item) else None,
    )


@routes.add("GET /items/<number:int>/passages/<key>")
def passage(site: Site, number: int, key: str) -> Page:
    passages = _passages(site.library[number])
    found = passages[_position(passages, key)]
    return page("sheets/passage", number=number, passage=found, speakers=speakers_of(passages))


@routes.add("GET /items/<number:int>/strike/<key>")
def strike(site: Site, number: int, key: str) -> Page:
    item = site.library[number]
    passages = _passages(item)
    position = _position(passages, key)
    near = passages[max(position - NEIGHBOURS, 0) : position + NEIGHBOURS + 1]
    return page(
        "sheets/strike", number=number, key=key, near=near, copies=copies.remaining(site.settings_now(), item)
    )


@routes.add("GET /items/<number:int>/findings/<key>")
def finding(site: Site, number: int, key: str) -> Page:
    """The key "new" adds one, with a passage as its evidence if one is named."""
    item, given = site.library[number], parameters()
    minutes = item.minutes.read()
    values = {"number": number, "key": key, "speakers": minutes.participants if minutes else []}
    if key == "new":
        passages = _passages(item)
        source = passages[_position(passages, given["passage"])] if "passage" in given else None
        return page("sheets/finding", **values, finding=None, section="todos", source=source)
    if not (found := finding_with(minutes, key)):
        raise NotFound("this has been changed in the meantime")
    return page("sheets/finding", **values, section=found[0], finding=found[1], source=None)


def _passages(item: Item) -> list[Passage]:
    transcript = item.transcript.read()
    return transcript.passages if transcript else []


def _position(passages: list[Passage], key: str) -> int:
    for position, passage in enumerate(passages):
        if passage_key(passage) == key:
            return position
    raise NotFound("this has been changed in the meantime")
