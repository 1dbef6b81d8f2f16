"""Requests to the worker. New items need none: it finds them in the library."""

from msgspec import Struct

from aime_appliance.protocol.wire import Request
from aime_appliance.records import Options, State


class Job(Struct, frozen=True):
    id: int
    state: State
    fraction: float | None = None  # of the present stage
    seconds_left: float | None = None
    pages_a_minute: float | None = None
    held_up_by: str | None = None  # why nothing moves, such as a full disk or a more urgent item


class Jobs(Request[list[Job]], frozen=True):
    """The unfinished items, most urgent first."""

    waiting_for: int | None = None  # a person waits for this one, so it goes before other imports


class Redo(Request[None], frozen=True):
    """Go on with an item that did not finish, or analyse a finished one afresh."""

    id: int
    options: Options


class Cancel(Request[None], frozen=True):
    id: int


class Delete(Request[None], frozen=True):
    id: int
