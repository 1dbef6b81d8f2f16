"""Drops audio, or whole items, after a set time. The date plays no part: only time that the machine ran."""

import logging
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from aime_appliance import files
from aime_appliance.config import Settings
from aime_appliance.errors import Damaged, NotFound, explained
from aime_appliance.library import recording
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.records import FINAL_STATES

log = logging.getLogger(__name__)

DAY = 86_400
SAVE_SECONDS = 600


class Ages(Struct, frozen=True):
    """Seconds since each item was first seen finished, as of one moment of one boot."""

    boot: str
    uptime: float
    seconds: dict[int, float]


class Retention:
    def __init__(self, library: Library, settings: Settings) -> None:
        self._library = library
        self._settings = settings
        self._file = files.Document(library.folder / "ages.json", Ages)
        self._saved: Ages | None = None
        with suppress(Damaged):  # counting starts again, which deletes nothing early
            self._saved = self._file.read()

    def tick(self) -> None:
        try:
            for number, seconds in self._ages().items():
                self._expire(number, seconds / DAY)
        except OSError as error:
            log.warning("retention: %s", explained(error))

    def _ages(self) -> dict[int, float]:
        boot, now = recording.boot_id(), recording.uptime()
        saved = self._saved or Ages(boot, now, {})
        passed = max(now - saved.uptime, 0) if saved.boot == boot else now
        ages = {
            item.id: saved.seconds[item.id] + passed if item.id in saved.seconds else 0.0
            for item in self._library
            if item.id in saved.seconds or item.status.state in FINAL_STATES
        }
        if ages.keys() != saved.seconds.keys() or (ages and passed >= SAVE_SECONDS):
            self._saved = Ages(boot, now, ages)
            with suppress(OSError):  # on a full disk, expiry is what makes room
                self._file.write(self._saved)
        return ages

    def _expire(self, number: int, days: float) -> None:
        whole, audio = self._settings.keep_items_days, self._settings.keep_audio_days
        if not (0 < whole <= days or 0 < audio <= days):
            return
        with suppress(NotFound):
            item = self._library[number]
            state = item.status.state
            if 0 < whole <= days and state in FINAL_STATES and recording.Recording(item).closed:
                self._library.delete(item)
                log.info("item %d is deleted after %d days", number, whole)
            elif 0 < audio <= days and state == "done":  # any other still needs its audio for a transcript
                _drop_audio(item)


def _drop_audio(item: Item) -> None:
    stored = recording.Recording(item)
    paths = [item.source] if item.origin.kind == "audio" else [stored.blocks, stored.flac]
    for path in filter(Path.exists, paths):
        path.unlink()
        log.info("the audio of item %d is deleted", item.id)
