"""One item's screen, and the sheets that change it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from aime_appliance import exports
from aime_appliance.errors import Damaged, NotFound
from aime_appliance.library import copies, results, studies
from aime_appliance.library.item import Item
from aime_appliance.library.listing import listed
from aime_appliance.library.recording import Recording
from aime_appliance.library.voices import Voices
from aime_appliance.protocol.corrections import EVERY_SECTION, finding_key, passage_key
from aime_appliance.records import FINAL_STATES, Gap, Passage
from aime_appliance.reports import pages
from aime_appliance.reports.words import words_in
from aime_appliance.sources import playback
from aime_appliance.sources.recording import audio_file
from aime_appliance.web.routes.items import presets
from aime_appliance.web.routing import Page, page, parameters, route
from aime_appliance.web.site import Site

NEIGHBOURS = 5  # offered for striking with a passage, on each side
PARAGRAPH_PASSAGES = 8


class Turn(NamedTuple):
    passages: list[Passage]
    gaps: list[Gap]  # that come before it


@route("GET /items/<number:int>")
def screen(site: Site, number: int) -> Page:
    item = site.library[number]
    entry = listed(item)
    values: dict[str, Any] = {
        "entry": entry,
        "status": item.status,
        "job": site.jobs().get(number) if entry.state not in FINAL_STATES else None,
    }
    try:
        if entry.kind in studies.KINDS:
            result = results.result(item) if entry.state == "done" else None
            return page("study", **values, result=result)
        minutes = item.minutes.read()
        notes = None if minutes else item.notes.read()
        transcript = None if entry.kind == "document" else item.transcript.read()
    except Damaged as error:  # the screen still offers Redo and Delete
        minutes = notes = transcript = None
        values["entry"] = entry._replace(error=str(error))
    passages = transcript.passages if transcript else []
    gaps = minutes.gaps if minutes else Recording(item).gaps
    return page(
        "meeting",
        **values,
        minutes=minutes,
        notes=notes,
        gaps=[] if minutes and minutes.pages else gaps,  # the basis of a report names its gaps
        basis=list(pages.lines(minutes, words_in(minutes.language))) if minutes else [],
        basis_heading=minutes and pages.word("heading", minutes.language),
        turns=list(_turns(passages, gaps)),
        spoken=transcript and transcript.language,
        speakers=_speakers(passages),
        audio=bool(entry.kind and audio_file(item)),
    )


@route("GET /items/<number:int>/menu")
def menu(site: Site, number: int) -> Page:
    item, text = site.library[number], None
    entry = listed(item)
    study = entry.kind in studies.KINDS
    with suppress(Damaged):
        if item.minutes.path.exists() or (study and entry.state == "done"):
            text = exports.minutes(item, "md").decode()
    return page(
        "sheets/menu", entry=entry, text=text, study=study, has_transcript=item.transcript.path.exists()
    )


@route("GET /items/<number:int>/summary")
def summary(site: Site, number: int) -> Page:
    item = site.library[number]
    return page("sheets/summary", entry=listed(item), minutes=item.minutes.read())


@route("GET /items/<number:int>/redo")
def redo(site: Site, number: int) -> Page:
    item = site.library[number]
    return page("sheets/redo", entry=listed(item), options=item.origin.options, presets=presets(site))


@route("GET /items/<number:int>/delete")
def delete(site: Site, number: int) -> Page:
    item = site.library[number]
    return page("sheets/delete", entry=listed(item), copies=copies.remaining(site.settings_now(), item))


@route("GET /items/<number:int>/speaker")
def speaker(site: Site, number: int) -> Page:
    item, name = site.library[number], parameters().get("name")
    transcript = item.transcript.read()
    if not transcript or name not in (speakers := _speakers(transcript.passages)):
        raise NotFound("there is no such speaker")
    return page(
        "sheets/speaker",
        number=number,
        name=name,
        known=[other for other in dict.fromkeys([*speakers, *Voices(site.library).names()]) if other != name],
        said=max((passage.text for passage in transcript.passages if passage.speaker == name), key=len),
        sample=playback.sample_of(transcript, name) if audio_file(item) else None,
    )


@route("GET /items/<number:int>/passages/<key>")
def passage(site: Site, number: int, key: str) -> Page:
    passages = _passages(site.library[number])
    found = passages[_position(passages, key)]
    return page("sheets/passage", number=number, passage=found, speakers=_speakers(passages))


@route("GET /items/<number:int>/strike/<key>")
def strike(site: Site, number: int, key: str) -> Page:
    item = site.library[number]
    passages = _passages(item)
    position = _position(passages, key)
    near = passages[max(position - NEIGHBOURS, 0) : position + NEIGHBOURS + 1]
    return page(
        "sheets/strike", number=number, key=key, near=near, copies=copies.remaining(site.settings_now(), item)
    )


@route("GET /items/<number:int>/findings/<key>")
def finding(site: Site, number: int, key: str) -> Page:
    """The key "new" adds one, with a passage as its evidence if one is named."""
    item, given = site.library[number], parameters()
    minutes = item.minutes.read()
    values = {"number": number, "key": key, "speakers": minutes.participants if minutes else []}
    if key == "new":
        passages = _passages(item)
        source = passages[_position(passages, given["passage"])] if "passage" in given else None
        return page("sheets/finding", **values, finding=None, section="todos", source=source)
    for section in EVERY_SECTION:
        for found in getattr(minutes, section, []):
            if finding_key(section, found) == key:
                return page("sheets/finding", **values, finding=found, section=section, source=None)
    raise NotFound("this has been changed in the meantime")


def _passages(item: Item) -> list[Passage]:
    transcript = item.transcript.read()
    return transcript.passages if transcript else []


def _speakers(passages: list[Passage]) -> list[str]:
    return list(dict.fromkeys(passage.speaker for passage in passages if passage.speaker))


def _position(passages: list[Passage], key: str) -> int:
    for position, passage in enumerate(passages):
        if passage_key(passage) == key:
            return position
    raise NotFound("this has been changed in the meantime")


def _turns(passages: list[Passage], gaps: list[Gap]) -> Iterator[Turn]:
    """Paragraphs of one speaker each, parted where a gap lies."""
    ahead = sorted(gaps, key=_place, reverse=True)
    turn = Turn([], [])
    for passage in passages:
        due = []
        while ahead and _place(ahead[-1]) <= _place(passage):
            due.append(ahead.pop())
        if due or (turn.passages and turn.passages[0].speaker != passage.speaker):
            yield turn
            turn = Turn([], due)
        elif len(turn.passages) == PARAGRAPH_PASSAGES:
            yield turn
            turn = Turn([], [])
        turn.passages.append(passage)
    if turn.passages:
        yield turn
        yield Turn([], ahead[::-1])


def _place(placed: Gap | Passage) -> float:
    return placed.start or placed.line or 0
