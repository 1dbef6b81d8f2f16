"""The caps on the A76 and NPU clocks, and their way back."""

import fcntl
import os
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from aime_appliance.board import machine
from aime_appliance.config import Settings

KHZ, HZ = 10**3, 10**6  # to a megahertz
SETTLE_SECONDS = 0.02  # sysfs shows a new limit a moment later, and the old one must not pass for the owner's


@dataclass(frozen=True)
class Clock:
    name: str
    npu: bool
    steps_mhz: tuple[int, ...]  # rising
    limit: Path
    unit: int

    def read(self) -> int:
        return max(machine.numbers(self.limit), default=0) // self.unit

    def write(self, mhz: int) -> None:
        self.limit.write_text(f"{mhz * self.unit}\n")

    def put_back(self, mhz: int) -> bool:
        try:
            self.write(mhz)
        except OSError:
            return self.read() == mhz
        return True

    def step_at_most(self, mhz: float) -> int:
        return max((step for step in self.steps_mhz if step <= mhz), default=self.steps_mhz[0])


def find(settings: Settings) -> list[Clock]:
    """Every A76 cluster, and the NPU if the kernel drives it. None off the board."""
    if not machine.is_board(settings):
        return []
    clocks = [
        Clock(f"A76 {folder.name}", False, _cluster_steps(folder), folder / "scaling_max_freq", KHZ)
        for folder in machine.big_clusters(settings)
    ] + [
        Clock("NPU", True, _steps(folder / "available_frequencies", HZ), folder / "max_freq", HZ)
        for folder in Path(settings.sysroot, "sys/class/devfreq").glob("*npu")
    ]
    return [clock for clock in clocks if clock.steps_mhz]


def _steps(path: Path, unit: int) -> tuple[int, ...]:
    return tuple(sorted({value // unit for value in machine.numbers(path)}))


def _cluster_steps(folder: Path) -> tuple[int, ...]:
    return _steps(folder / "scaling_available_frequencies", KHZ)


class Caps:
    """The limits to go back to lie in a machine-wide file, which all who cap hold a shared lock on.

    So they outlive a kill, and only the last of several arbiters restores them.
    """

    def __init__(self, settings: Settings) -> None:
        self.clocks = find(settings)
        self._settings = settings
        self._record: BinaryIO | None = None
        self._original: dict[str, int] = {}
        self._written: dict[str, int] = {}

    @property
    def in_force(self) -> dict[str, int]:
        return dict(self._written)

    def set(self, caps_mhz: dict[str, int]) -> None:
        """Never above a limit of the owner's. Raises OSError, once all that can be capped is."""
        if self._record is None:
            self._remember()
        refused = None
        for clock in self.clocks:
            mhz = min(caps_mhz[clock.name], self._original.get(clock.name) or clock.steps_mhz[-1])
            try:
                if mhz != self._written.get(clock.name) or mhz < clock.read():
                    clock.write(mhz)
                self._written[clock.name] = mhz
            except OSError as error:
                self._written.pop(clock.name, None)
                refused = error
        if refused:
            raise refused

    def restore(self) -> None:
        """Also undoes what a killed arbiter left behind."""
        record, self._record, self._written = self._record, None, {}
        if not self.clocks:
            return
        with suppress(OSError), record or self._open() as record:
            fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
            original = _limits_in(record)
            restored = [
                clock.put_back(original[clock.name]) for clock in self.clocks if clock.name in original
            ]
            if all(restored):  # otherwise it is left to an arbiter with more rights
                record.truncate(0)
            time.sleep(SETTLE_SECONDS)

    def _open(self) -> BinaryIO:
        try:
            return os.fdopen(machine.open_lock(self._settings, "clocks", os.O_RDWR), "r+b", buffering=0)
        except OSError:  # better caps that would outlive a kill than none
            return tempfile.TemporaryFile(buffering=0)

    def _remember(self) -> None:
        record = self._open()
        with suppress(BlockingIOError):
            fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not _limits_in(record):
                record.truncate(0)
                os.pwrite(record.fileno(), msgspec.json.encode(self._owners_limits()), 0)
        fcntl.flock(record, fcntl.LOCK_SH)
        self._record, self._original = record, _limits_in(record)

    def _owners_limits(self) -> dict[str, int]:
        """While the kernel throttles, sysfs shows its passing limit, which must not be made permanent."""
        throttled = any(
            any(machine.numbers(device / "cur_state")) and "freq" in (device / "type").read_text()
            for device in Path(self._settings.sysroot, "sys/class/thermal").glob("cooling_device*")
        )
        return {
            clock.name: (0 if throttled else clock.read()) or clock.steps_mhz[-1] for clock in self.clocks
        }


def _limits_in(record: BinaryIO) -> dict[str, int]:
    try:
        return msgspec.json.decode(os.pread(record.fileno(), 4096, 0), type=dict[str, int])
    except msgspec.DecodeError:
        return {}
