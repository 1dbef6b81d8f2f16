"""Chores that nobody waits for: compressing finished recordings, retention, and leftovers."""

import logging
import threading

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, explained
from aime_appliance.library.items import Library
from aime_appliance.library.recording import BLOCKS
from aime_appliance.library.retention import Retention
from aime_appliance.records import FINAL_STATES
from aime_appliance.sources.recording import compress

log = logging.getLogger(__name__)

ROUND_SECONDS = 60


def keep_up(settings: Settings, wake: threading.Event) -> None:
    """A round each minute, and whenever `wake` is set."""
    library = Library(settings)
    retention = Retention(library, settings)
    while True:
        wake.clear()
        try:
            library.sweep()
            for item in library:
                if (item.folder / BLOCKS).exists() and item.status.state in FINAL_STATES:
                    compress(item)
            retention.tick()
        except (OSError, AimeError) as error:
            log.warning("upkeep: %s", explained(error))
        wake.wait(ROUND_SECONDS)
