"""The recorder's settings. A mistake in the file must not keep a box without a screen from recording."""

import subprocess
import sys
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from aime_appliance import config, files
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, explained

UNREADABLE = "the settings cannot be read, so the last good ones are in use"
# In a process of its own: telling the file's encoding would hold 30 MB of the recorder's memory for good.
LOAD = """
import sys, msgspec
from aime_appliance import config, errors
try:
    sys.stdout.buffer.write(msgspec.json.encode(config.load()))
except Exception as error:
    sys.exit(str(errors.explained(error)))
"""


class SettingsFile:
    def __init__(self) -> None:
        self.fault: str | None = None
        self._settings = Settings(home=str(config.home()))
        self._last_good = files.Document(self._settings.run_folder / "recorder-settings.json", Settings)
        self._version_read: object = "none yet"
        self._unsaved = False
        with suppress(AimeError, OSError):
            self._settings = replace(self._last_good.read() or self._settings, home=self._settings.home)

    def load(self) -> Settings:
        """As the file has them now, or else as it last had them without a mistake."""
        if (version := _version()) != self._version_read:
            self._version_read = version
            try:
                self._settings = _load_apart() if version else config.load()
                self.fault, self._unsaved = None, True
            except Exception as error:  # whatever it is, a meeting may be under way
                self.fault = f"{UNREADABLE}: {explained(error)}"
        if self._unsaved:
            with suppress(OSError):  # the disk is full, or the folder is not made yet
                self._last_good.write(self._settings)
                self._unsaved = False
        return self._settings


def _version() -> tuple[int, int, int] | None:
    with suppress(OSError):
        found = config.path().stat()
        return found.st_ino, found.st_ctime_ns, found.st_size
    return None


def _load_apart() -> Settings:
    done = subprocess.run([sys.executable, "-P", "-c", LOAD], capture_output=True)
    if done.returncode:
        raise BadInput(done.stderr.decode(errors="replace").strip())
    return msgspec.json.decode(done.stdout, type=Settings)
