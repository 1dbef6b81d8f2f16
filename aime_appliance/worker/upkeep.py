"""Chores that nobody waits for: compressing finished recordings, retention, the index, and leftovers."""

import ctypes
import gc
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from aime_appliance import files
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, explained
from aime_appliance.library import changes
from aime_appliance.library.index import Index
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.recording import BLOCKS
from aime_appliance.library.retention import Retention
from aime_appliance.records import FINAL_STATES
from aime_appliance.service import current
from aime_appliance.sources.recording import compress
from aime_appliance.speech import language

log = logging.getLogger(__name__)

ROUND_SECONDS = 60


def keep_up(settings: Settings, wake: threading.Event, idle: Callable[[], bool]) -> None:
    """A round each minute, and whenever `wake` is set."""
    library = Library(settings)
    while True:
        wake.clear()
        settings = current(settings)
        do_chores(library, settings)
        if idle():
            give_memory_back()
        wake.wait(ROUND_SECONDS)


def do_chores(library: Library, settings: Settings) -> None:
    with _on_its_own():
        library.sweep()
    for item in library:
        with _on_its_own():
            _tend(library, item)
    with _on_its_own():
        Retention(library, settings).tick()
    with _on_its_own():
        Index(library).languages()  # reading catches up with the folders, and so forgets what expired


def give_memory_back() -> None:
    """The models have more use for it. Unasked, glibc keeps most of what a thread has freed."""
    language.unload()
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def _on_its_own() -> Iterator[None]:
    """A chore that fails must not hold up the others: on a full disk, they are what makes room."""
    try:
        yield
    except (OSError, AimeError) as error:
        log.warning("upkeep: %s", explained(error))


def settled(library: Library, item: Item) -> Item:
    """With a correction finished that a crash cut off."""
    if (item.folder / changes.PENDING).exists():
        with files.locked(item.lock):
            changes.settle(item, Index(library).update)
    return item


def _tend(library: Library, item: Item) -> None:
    with suppress(FileNotFoundError):  # deleted this moment
        settled(library, item)
        files.remove_dead_drafts(item.folder)
        if (item.folder / BLOCKS).exists() and item.status.state in FINAL_STATES:
            with files.locked(item.lock):
                compress(item)
