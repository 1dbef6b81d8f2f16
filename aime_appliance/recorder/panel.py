"""Connects the deck to the button, the light and the socket."""

import argparse
import itertools
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from aime_appliance.board import machine
from aime_appliance.board.led import Led
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, Unavailable
from aime_appliance.protocol import recorder, wire, worker
from aime_appliance.protocol.recorder import Light, RecorderStatus
from aime_appliance.recorder import microphone
from aime_appliance.recorder.button import Button
from aime_appliance.recorder.deck import HUNG_SECONDS, Deck
from aime_appliance.recorder.gestures import Gesture, Gestures
from aime_appliance.recorder.settings import SettingsFile
from aime_appliance.service import Abandoned, Handlers

log = logging.getLogger(__name__)

Command = Callable[[], threading.Event | None]

# A character for each tenth of a second.
PATTERNS: dict[Light, str] = {
    "ready": "#" + "." * 29,
    "recording": "#",
    "paused": "#" * 10 + "." * 10,
    "working": "#..#..#" + "." * 13,
    "fault": "#.",
}


class Panel:
    def __init__(self, settings: Settings, file: SettingsFile, run: str) -> None:
        self._file = file
        self._settings = settings
        self._deck = Deck(settings, microphone.configured(settings, machine.is_board(settings)), run)
        self._button = Button(settings)
        self._gestures = Gestures()
        self._led = Led(settings)
        self._led_lock = threading.Lock()
        self._ticks = itertools.count()
        self._working = False
        self._logged: list[str] = []
        self._leaving = threading.Event()
        self._beats: dict[Callable[[], None], float] = {}

    def begin(self) -> None:
        self._with_light_on(self._deck.recover)
        self._button.connect()
        self._repeat(self._read_button, 0)
        self._repeat(self._show, 0.1)
        self._repeat(self._look_around, 1)
        self._repeat(self._ask_worker, 2)
        self._repeat(lambda: self._deck.adopt(self._file.load()), 1)

    def end(self) -> None:
        with self._led_lock:
            self._leaving.set()
            self._deck.leave()
            self._led.switch(False)

    def healthy(self) -> bool:
        oldest = min(self._beats[task] for task in (self._read_button, self._show, self._look_around))
        return time.monotonic() - oldest < HUNG_SECONDS and not self._deck.hung

    @property
    def handlers(self) -> Handlers:
        return {
            recorder.GetStatus: lambda *_: self._status(),
            recorder.Listen: lambda *_: self._deck.listen(),
            recorder.Start: self._command(self._deck.start),
            recorder.Stop: self._command(self._deck.stop),
            recorder.Pause: self._command(self._deck.pause),
            recorder.Resume: self._command(self._deck.resume),
            recorder.Mark: self._command(self._deck.mark),
        }

    def _command(self, command: Command) -> Callable[[object, Abandoned], RecorderStatus]:
        def handle(_: object, abandoned: Abandoned) -> RecorderStatus:
            safe, tape = self._with_light_on(command), self._deck.tape
            while safe and not safe.wait(1) and not abandoned():
                pass
            if safe and tape and tape.fault:
                raise AimeError(f"the recording could not be written: {tape.fault}")
            return self._status()

        return handle

    def _status(self) -> RecorderStatus:
        return replace(
            self._deck.status(),
            button=self._button.connected,
            button_fault=self._button.fault,
            light=self._light(),
            light_fault=self._led.fault,
            warnings=self._warnings(),
        )

    def _warnings(self) -> list[str]:
        faults = (self._button.fault, self._led.fault, self._file.fault)
        return self._deck.warnings() + [fault for fault in faults if fault]

    def _repeat(self, task: Callable[[], None], pause_seconds: float) -> None:
        def loop() -> None:
            while not self._leaving.is_set():
                task()
                self._beats[task] = time.monotonic()
                time.sleep(pause_seconds)

        self._beats[task] = time.monotonic()
        threading.Thread(target=loop, daemon=True).start()

    def _read_button(self) -> None:
        for moment, down in self._button.edges(wait_seconds=0.1):
            self._act(self._gestures.wait(moment))
            if down:
                self._act(self._gestures.press(moment, recording=bool(self._deck.live)))
            else:
                self._gestures.release(moment)
        if not self._button.has_edges():
            self._act(self._gestures.wait(time.monotonic()))
            self._deck.close_if_due()

    def _act(self, gesture: Gesture | None) -> None:
        if not gesture:
            return
        deck = self._deck
        hold = deck.resume if self._light() == "paused" else deck.pause
        commands: dict[Gesture, Command] = {"start": deck.start, "stop": deck.stop, "mark": deck.mark}
        with suppress(AimeError):  # a start that failed shows in the light and the warnings
            self._with_light_on(commands.get(gesture, hold))

    def _with_light_on(self, command: Command) -> threading.Event | None:
        """The light is on before the microphone opens, and until it is closed."""
        with self._led_lock:
            if self._leaving.is_set():
                raise Unavailable("the recorder is shutting down")
            self._led.switch(True)
            return command()

    def _light(self) -> Light:
        if meeting := self._deck.live:
            return "paused" if meeting.state == "paused" else "fault" if self._deck.deaf else "recording"
        if self._deck.unready or self._file.fault:
            return "fault"
        return "working" if self._working else "ready"

    def _show(self) -> None:
        with self._led_lock:
            pattern = "." if self._leaving.is_set() else PATTERNS[self._light()]
            self._led.switch(pattern[next(self._ticks) % len(pattern)] == "#")

    def _look_around(self) -> None:
        self._deck.look_around()
        self._button.connect()
        warnings = self._warnings()
        for warning in warnings:
            if warning not in self._logged:
                log.warning("%s", warning)
        for warning in self._logged:
            if warning not in warnings:
                log.info("over: %s", warning)
        self._logged = warnings

    def _ask_worker(self) -> None:
        """In a thread of its own, so that a slow worker delays nothing but this answer."""
        if self._deck.live:
            self._working = True  # it will be, from the moment of the stop
            return
        try:
            self._working = bool(wire.call(self._settings, "worker", worker.Jobs(), timeout=5))
        except (AimeError, OSError):
            self._working = False


@contextmanager
def operating(file: SettingsFile, settings: Settings) -> Iterator[Panel]:
    panel = Panel(settings, file, _run_id())
    panel.begin()
    try:
        yield panel
    finally:
        panel.end()


def _run_id() -> str:
    """Recorders with the same id, in the same boot, go on with each other's meeting."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--systemd", action="store_true")
    parser.add_argument("--run")
    arguments, _ = parser.parse_known_args()
    return str(arguments.run or ("systemd" if arguments.systemd else os.urandom(8).hex()))
