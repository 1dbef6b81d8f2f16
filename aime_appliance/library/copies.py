"""Where an item's content outlives a strike or a deletion."""

from contextlib import suppress

from aime_appliance.config import Settings
from aime_appliance.errors import Damaged
from aime_appliance.library import backup
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library


def backup_place(settings: Settings) -> str | None:
    """Of the last backup, made by hand or not, or else where the next will go."""
    with suppress(Damaged):
        if (last := backup.history(Library(settings)).read()) and last.destination:
            return last.destination
    return settings.backup_to or None


def twins(library: Library, item: Item) -> list[int]:
    """Other imports of the same file."""
    digest = _digest(item)
    return (
        [other.id for other in library if other.id != item.id and _digest(other) == digest] if digest else []
    )


def remaining(settings: Settings, item: Item) -> list[str]:
    notes = [
        f"item {n} was made from the same file and keeps its copy" for n in twins(Library(settings), item)
    ]
    if place := backup_place(settings):
        notes.append(f"the backup at {place} may still hold a copy")
    return notes


def _digest(item: Item) -> str | None:
    with suppress(Damaged, OSError):
        return item.origin.sha256
    return None
