"""What the user changed in an item, kept apart so that it can be applied again after a redo."""

from msgspec import Struct

from aime_appliance.protocol.corrections import Section
from aime_appliance.records import Gap, Placed, Todo


class Naming(Struct, frozen=True):
    """A name for one voice. Grouping the voices again changes their labels, so it also holds their times."""

    name: str
    label: str
    spans: list[tuple[float, float]]
    until: float  # how far the transcript went


class Fix(Placed, frozen=True, kw_only=True):
    was: str
    text: str | None = None
    speaker: str | None = None


class Filed(Struct, frozen=True):
    """A finding of any list. It is kept as a to-do, which has all fields."""

    section: Section
    finding: Todo


class Revision(Struct, frozen=True):
    was: Filed | None  # as the model wrote it; None if the user added it
    now: Filed | None  # None if the user deleted it
    language: str  # of the minutes at the time


class Edits(Struct):
    namings: list[Naming] = []
    fixes: list[Fix] = []
    revisions: list[Revision] = []
    struck: list[Gap] = []
    title: str | None = None
    overview: str | None = None
