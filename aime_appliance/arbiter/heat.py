"""The temperature watchdog. Off the board it does nothing."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aime_appliance.arbiter.governor import TICK_SECONDS, Governor
from aime_appliance.board import machine, thermal
from aime_appliance.board.clocks import Caps
from aime_appliance.board.sensors import Sensors
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, explained

log = logging.getLogger(__name__)

REST_SECONDS = 2  # without work, before the clocks are restored


@dataclass(eq=False)
class Extremes:
    """What one request went through."""

    peak_celsius: float | None = None
    lowest_cap_mhz: int | None = None


class Heat:
    def __init__(self, settings: Settings, set_halted: Callable[[bool], None]) -> None:
        self.board = machine.is_board(settings)
        self.celsius: float | None = None
        self.caps = Caps(settings)
        self._set_halted = set_halted
        self._sensors = Sensors(settings)
        self._warnings: dict[str, str] = {}
        self._governor = Governor(self._profile(settings), self.caps.clocks) if self.board else None
        self._lock = threading.Lock()
        self._requests: list[Extremes] = []
        self._capped = False
        self._worked = self._ticked = time.monotonic()

    @property
    def halted(self) -> bool:
        return self._governor is not None and self._governor.halted

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings.values())

    def healthy(self) -> bool:
        return not self.board or time.monotonic() - self._ticked < 10

    @contextmanager
    def watching(self) -> Iterator[None]:
        if not self._governor:
            yield
            return
        if all(clock.npu for clock in self.caps.clocks):
            self._warn("clusters", "The kernel shows no A76 clocks to cap, so work pauses to cool instead.")
        self.caps.restore()
        self._tick(self._governor)
        stopping = threading.Event()
        thread = threading.Thread(target=self._watch, args=(self._governor, stopping), daemon=True)
        # The shell outlives a killed arbiter, sees its input close, and has the clocks restored.
        guard = ["sh", "-c", 'read _; exec "$0" -P -m aime_appliance.board.restore', sys.executable]
        with subprocess.Popen(guard, stdin=subprocess.PIPE, start_new_session=True) as process:
            thread.start()
            try:
                yield
            finally:
                stopping.set()
                thread.join()
                with self._lock:
                    self._governor = None
                    self.caps.restore()
                process.kill()

    @contextmanager
    def working(self, trial_mhz: int | None = None) -> Iterator[Extremes]:
        """The clocks are capped by the time the block starts."""
        extremes = Extremes()
        with self._lock:
            self._requests.append(extremes)
            if governor := self._governor:
                if trial_mhz or not self._capped:
                    governor.trial_mhz = trial_mhz
                    governor.start()
                    self._cap(governor)
                self._note(governor)
        try:
            yield extremes
        finally:
            with self._lock:
                self._requests.remove(extremes)
                self._worked = time.monotonic()
                if governor and trial_mhz:
                    governor.trial_mhz = None

    def _watch(self, governor: Governor, stopping: threading.Event) -> None:
        while not stopping.wait(TICK_SECONDS):
            self._tick(governor)

    def _tick(self, governor: Governor) -> None:
        celsius = self._sensors.hottest()
        with self._lock:
            self.celsius, self._ticked = celsius, time.monotonic()
            governor.update(celsius, TICK_SECONDS)
            self._set_halted(governor.halted)
            if self._requests or (self._capped and self._ticked - self._worked < REST_SECONDS):
                self._cap(governor)
            elif self._capped:
                self._capped = False
                self.caps.restore()
            self._note(governor)
            cause = "the temperature cannot be read" if celsius is None else "the board is too hot"
            paused = f"Model work is paused because {cause}. It resumes by itself, and recording goes on."
            self._warn("halt", paused if governor.halted else None)

    def _cap(self, governor: Governor) -> None:
        self._capped = True
        try:
            self.caps.set(governor.caps_mhz())
        except OSError as error:
            cause = explained(error)
            self._warn("caps", f"The clocks cannot be capped ({cause}), so work pauses to cool instead.")
        else:
            self._warn("caps", None)

    def _note(self, governor: Governor) -> None:
        caps = self.caps.in_force
        big = [caps[clock.name] for clock in self.caps.clocks if not clock.npu and clock.name in caps]
        cap = 0 if governor.halted else max(big, default=None)
        for seen in self._requests:
            if self.celsius is not None:
                seen.peak_celsius = max(self.celsius, seen.peak_celsius or self.celsius)
            if cap is not None and (seen.lowest_cap_mhz is None or cap < seen.lowest_cap_mhz):
                seen.lowest_cap_mhz = cap

    def _profile(self, settings: Settings) -> thermal.Profile:
        try:
            return thermal.load(settings)
        except BadInput as error:  # a box without a screen must still start
            self._warn("profile", f"The cooling profile for a bare board is used: {error}")
            return thermal.read(thermal.FOLDER / "bare.toml")

    def _warn(self, subject: str, warning: str | None) -> None:
        """Log a fault once when it begins, and once when it clears."""
        before = self._warnings.get(subject)
        if warning and warning != before:
            self._warnings[subject] = warning
            log.warning("%s", warning)
        elif before and not warning:
            log.info("No longer so: %s", self._warnings.pop(subject))
