"""Change several of an item's files as one. After a crash, either nothing has happened or all of it will."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from aime_appliance import files
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library

PENDING = "pending"
_REMOVALS = "removals.json"


class Change(NamedTuple):
    staged: Item  # what is written here replaces the item's file of the same name
    removals: list[str]


@contextmanager
def staging(library: Library, item: Item) -> Iterator[Change]:
    """Leaving the block commits the change. `settle` then carries it out."""
    with library.scratch() as scratch:
        change = Change(Item(scratch / item.folder.name), [])
        folder = change.staged.folder
        folder.mkdir()
        yield change
        files.Document(folder / _REMOVALS, list[str]).write(change.removals)
        for path in (*folder.iterdir(), folder):
            files.sync(path)
        folder.rename(item.folder / PENDING)
        files.sync(item.folder)


def settle(item: Item, afterwards: Callable[[Item], None]) -> None:
    """Carry out a committed change, if there is one. It stays pending until `afterwards` has run too."""
    pending = item.folder / PENDING
    if not pending.exists():
        return
    removals = files.Document(pending / _REMOVALS, list[str])
    for path in sorted(pending.iterdir()):
        if path != removals.path:
            path.replace(item.folder / path.name)
    doomed = removals.read() or []
    for path in item.folder.iterdir():
        if path.name in doomed:
            path.unlink()
    files.sync(item.folder)
    removals.path.unlink(missing_ok=True)
    afterwards(item)
    pending.rmdir()
