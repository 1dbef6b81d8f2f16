"""How much more the library's disk can record."""

import shutil

from aime_appliance.config import Settings
from aime_appliance.library.recording import BLOCK_SAMPLES, STORED_BYTES
from aime_appliance.records import SAMPLE_RATE

BYTES_AN_HOUR = 3600 * SAMPLE_RATE // BLOCK_SAMPLES * STORED_BYTES
WARN_HOURS = 3
REMEDY = "back up and delete old meetings"


def hours_left(settings: Settings) -> float:
    return bytes_left(settings) / BYTES_AN_HOUR


def bytes_left(settings: Settings) -> int:
    """Until only the reserve is left, which lets the last meeting be finished and the system run."""
    folder = settings.library_folder
    usage = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists()))
    reserve = min(settings.reserve_mb * 10**6, usage.total // 10)
    return usage.free - reserve
