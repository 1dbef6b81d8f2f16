"""The one configured key of the one configured input device."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from aime_appliance.config import Settings

INPUT_EVENT = struct.Struct("llHHi")  # seconds, microseconds, type, code, value
EV_KEY, RELEASED, PRESSED = 1, 0, 1
EVIOCSCLOCKID = 0x400445A0
KEY_RECORD = 167
# In a process of its own: evdev brings asyncio, which would hold a tenth of the recorder's memory for good.
LOOK_UP = "import sys, evdev; print(evdev.ecodes.ecodes.get(sys.argv[1], 0))"


class Button:
    """It may come and go. Times are the kernel's, so a busy machine cannot turn a press into a hold."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._descriptor: int | None = None
        self._code, self.fault = _key_code(settings.button_key)

    @property
    def connected(self) -> bool:
        return self._descriptor is not None

    def has_edges(self, wait_seconds: float = 0) -> bool:
        return bool(select.select([self._descriptor] if self._descriptor else [], [], [], wait_seconds)[0])

    def connect(self) -> None:
        if self.connected or self._code is None:
            return
        self.fault = None
        try:
            if node := self._node():
                self._descriptor = os.open(node, os.O_RDONLY | os.O_NONBLOCK)
                fcntl.ioctl(self._descriptor, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
        except PermissionError:
            self.fault = "no permission to read the button: join the group 'input'"
        except OSError:
            pass  # not plugged in

    def edges(self, wait_seconds: float) -> Iterator[tuple[float, bool]]:
        """The monotonic time of each change, and whether the key went down."""
        if not self.has_edges(wait_seconds) or self._descriptor is None:
            return
        data = b""
        with suppress(OSError):
            data = os.read(self._descriptor, 64 * INPUT_EVENT.size)
        if not data or len(data) % INPUT_EVENT.size:
            os.close(self._descriptor)
            self._descriptor = None
            return
        for seconds, microseconds, kind, code, value in INPUT_EVENT.iter_unpack(data):
            if kind == EV_KEY and code == self._code and value in (RELEASED, PRESSED):
                yield seconds + microseconds / 1e6, value == PRESSED

    def _node(self) -> Path | None:
        wanted = self._settings.button_device.strip()
        if wanted.startswith("/"):
            return Path(wanted)
        for name in Path(self._settings.sysroot, "sys/class/input").glob("event*/device/name"):
            if name.read_bytes().strip().lower() == wanted.encode().lower():
                return Path("/dev/input", name.parent.parent.name)
        return None


def _key_code(key: str) -> tuple[int | None, str | None]:
    """The key's number, or else why there is none."""
    name = key.strip().upper()
    if name.isdecimal() or name == "KEY_RECORD":
        return (int(name) if name.isdecimal() else KEY_RECORD), None
    name = name if name.startswith(("KEY_", "BTN_")) else f"KEY_{name}"
    found = subprocess.run([sys.executable, "-P", "-c", LOOK_UP, name], capture_output=True, text=True)
    if found.returncode:
        return None, f"button_key '{key}' needs the evdev package: install it, or give the key's number"
    code = int(found.stdout)
    return (code, None) if code else (None, f"button_key '{key}' is no key: 'evtest' shows each key's name")
