"""An item as one line of the library's list."""

from typing import NamedTuple

from aime_appliance.errors import Damaged
from aime_appliance.library.item import Item
from aime_appliance.library.recording import Recording
from aime_appliance.records import Kind, State


class Entry(NamedTuple):
    id: int
    title: str
    seconds: float | None
    state: State
    created: float | None
    error: str | None
    kind: Kind | None = None


def listed(item: Item) -> Entry:
    status = item.status
    error = status.failure.message if status.failure else None
    try:
        origin = item.origin
    except (Damaged, OSError):
        return Entry(item.id, f"Item {item.id}", None, status.state, None, error)
    seconds, state = status.seconds, status.state
    if origin.kind == "recording" and seconds is None:
        recording = Recording(item)
        seconds = recording.seconds
        state = "queued" if state == "recording" and recording.closed else state
    return Entry(item.id, status.title or origin.name, seconds, state, origin.created, error, origin.kind)
