"""What the box is doing, and the button."""

from contextlib import suppress
from itertools import groupby, islice
from operator import attrgetter

from aime_appliance.errors import Damaged, NotFound
from aime_appliance.library.listing import listed
from aime_appliance.protocol import recorder, wire
from aime_appliance.protocol.recorder import RecorderStatus
from aime_appliance.protocol.status import BoxStatus
from aime_appliance.web import guards
from aime_appliance.web.routing import Page, Routes, page
from aime_appliance.web.site import Site

routes = Routes()

LIVE_PASSAGES = 4
LATEST_ITEMS = 2
COMMANDS: dict[str, wire.Request[RecorderStatus]] = {
    "start": recorder.Start(),
    "stop": recorder.Stop(),
    "pause": recorder.Pause(),
    "resume": recorder.Resume(),
    "mark": recorder.Mark(),
}


@routes.add("GET /")
def now(site: Site) -> Page:
    if token := guards.cookie():
        guards.keep_paired(token)
    box = site.status()
    heard, notes, queue, latest = [], None, [], []
    live = box.recorder.id if box.recorder and box.recorder.state != "ready" else None
    with suppress(NotFound, Damaged):  # the button must be there whatever became of an item
        if live:
            item = site.library[live]
            notes, transcript = item.notes.read(), item.transcript.read()
            turns = groupby(transcript.passages[-LIVE_PASSAGES:] if transcript else [], attrgetter("speaker"))
            heard = [(speaker, " ".join(passage.text for passage in turn)) for speaker, turn in turns]
        else:
            busy = {job.id for job in box.jobs or []}
            latest = [
                listed(item) for item in islice((i for i in site.library if i.id not in busy), LATEST_ITEMS)
            ]
        queue = [(listed(site.library[job.id]), job) for job in box.jobs or [] if job.id != live]
    held_up_by = next((job.held_up_by for job in box.jobs or [] if job.id == live), None)
    return page(
        "now", box=box, held_up_by=held_up_by, live=live, heard=heard, notes=notes, queue=queue, latest=latest
    )


@routes.add("GET /api/status")
def status(site: Site) -> BoxStatus:
    return site.status()


@routes.add("POST /api/record/<command>")
def record(site: Site, command: str) -> RecorderStatus:
    if command not in COMMANDS:
        raise NotFound(f"the recorder takes {', '.join(COMMANDS)}")
    return site.call("recorder", COMMANDS[command])
