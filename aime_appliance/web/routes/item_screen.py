"""One item's screen."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from aime_appliance.errors import Damaged
from aime_appliance.library import results
from aime_appliance.library.listing import listed
from aime_appliance.library.recording import Recording
from aime_appliance.records import STUDIES, Gap, Passage, speakers_of
from aime_appliance.reports import basis
from aime_appliance.reports.words import words_in
from aime_appliance.sources.recording import audio_file
from aime_appliance.web.routing import Page, Routes, page
from aime_appliance.web.site import Site

routes = Routes()

PARAGRAPH_PASSAGES = 8


class Turn(NamedTuple):
    passages: list[Passage]
    gaps: list[Gap]  # that come before it


@routes.add("GET /items/<number:int>")
def screen(site: Site, number: int) -> Page:
    item = site.library[number]
    entry = listed(item)
    values: dict[str, Any] = {
        "entry": entry,
        "status": item.status,
        "job": site.jobs(entry).get(number),
    }
    try:
        if entry.kind in STUDIES:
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
        task=entry.kind and item.origin.options.task,
        notes=notes,
        gaps=[] if minutes and minutes.pages else gaps,  # the basis of a report names its gaps
        basis=list(basis.lines(minutes)) if minutes else [],
        basis_heading=minutes and words_in(minutes.language)["basis"],
        turns=list(_turns(passages, gaps)),
        spoken=transcript and transcript.language,
        speakers=speakers_of(passages),
        audio=bool(entry.kind and audio_file(item)),
    )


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
