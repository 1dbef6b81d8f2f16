"""Microphones, real or played from a file, as blocks of 16 kHz mono."""

import itertools
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import av
import numpy as np
import pyudev
from numpy.typing import NDArray

from aime_appliance.config import Settings
from aime_appliance.errors import BadInput
from aime_appliance.library.recording import BLOCK_SAMPLES, uptime
from aime_appliance.recorder import alsa
from aime_appliance.recorder.alsa import MicrophoneFault
from aime_appliance.records import SAMPLE_RATE
from aime_appliance.sources import audio

Block = NDArray[np.int16]
CARD = re.compile(r"(?:CARD=|hw:(?!CARD=))([\w-]+)")
NO_UDEV = "microphones cannot be found without libudev (Debian: libudev1): install it, or set 'mic'"


class Stream(Protocol):
    """Blocks of about a tenth of a second, until a MicrophoneFault."""

    def __iter__(self) -> Iterator[Block]: ...

    def close(self) -> None: ...


class Microphone(Protocol):
    speed: float  # seconds of audio in a second
    missing: str  # what to say while it is not there

    def find(self) -> str | None:
        """Its name, if it is there. It is not opened."""

    def open(self, started: float | None = None) -> Stream:
        """`started` is the uptime at which the meeting began, unless that is now."""


def configured(settings: Settings, on_board: bool) -> Microphone:
    path = Path(os.path.expanduser(settings.mic))  # noqa: PTH111 (an unknown ~user must not raise)
    is_file = os.path.isfile(path) or "/" in settings.mic  # noqa: PTH113
    return PlayedFile(path, settings.mic_speed) if is_file else SoundCards(settings.mic, on_board)


class SoundCards:
    """The configured ALSA device. Without one, the board takes a USB microphone and a PC its default."""

    speed = 1.0
    missing = "no microphone found: plug one in"

    def __init__(self, device: str, on_board: bool) -> None:
        self._device = device
        self._on_board = on_board
        self._udev_lock = threading.Lock()
        self._udev: pyudev.Context | None = None
        try:
            self._udev = pyudev.Context()  # once: looking for its library starts a process
        except ImportError:
            if not device:
                self.missing = NO_UDEV
        alsa.prepare()

    def find(self) -> str | None:
        if card := CARD.search(self._device):
            folder = f"card{card[1]}" if card[1].isdecimal() else card[1]
            return self._device if Path("/proc/asound", folder).exists() else None
        return next(iter(self._candidates().values()), None)

    def open(self, started: float | None = None) -> Stream:
        fault = MicrophoneFault(self.missing)
        for device, name in self._candidates().items():
            try:
                return _CardStream(alsa.Capture(device))
            except MicrophoneFault as error:
                fault = MicrophoneFault(f"{error} ({name})")
        raise fault

    def _candidates(self) -> dict[str, str]:
        if self._device:
            return {self._device: self._device}
        inputs = self._inputs()
        usb = {device: name for device, (name, bus) in inputs.items() if bus == "usb"}
        # The board's own jack and HDMI input are always there, and would record nothing.
        return usb if self._on_board or not inputs else {"default": "default"} | usb

    def _inputs(self) -> dict[str, tuple[str, str | None]]:
        """Name and bus of each ALSA device that can capture."""
        found = {}
        with self._udev_lock, suppress(pyudev.DeviceNotFoundError):  # unplugged this moment
            for device in self._udev.list_devices(subsystem="sound", sys_name="pcmC*c") if self._udev else ():
                if card := device.parent:
                    name = card.properties.get("ID_MODEL", card.sys_name).replace("_", " ")
                    address = device.sys_name.removeprefix("pcmC").removesuffix("c").replace("D", ",")
                    found[f"hw:{address}"] = (name, card.properties.get("ID_BUS"))
        return found


class _CardStream:
    def __init__(self, capture: alsa.Capture) -> None:
        self._capture = capture

    def __iter__(self) -> Iterator[Block]:
        return audio.mono(map(self._frame, self._capture), BLOCK_SAMPLES)

    def _frame(self, pcm: bytes) -> av.AudioFrame:
        layout = f"{self._capture.channels} channels"
        frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, np.int16)[None], format="s16", layout=layout)
        frame.sample_rate = self._capture.rate
        return frame

    def close(self) -> None:
        self._capture.close()


class PlayedFile:
    """A file as the room: it plays from the start of a meeting, heard or not, and silence follows."""

    def __init__(self, path: Path, speed: float) -> None:
        self.path = path
        self.speed = speed
        self.missing = f"the microphone's file, {path}, does not exist"

    def find(self) -> str | None:
        return self.path.name if self.path.is_file() else None

    def open(self, started: float | None = None) -> Stream:
        now = uptime()
        try:
            audio.probe(self.path)
        except (BadInput, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise MicrophoneFault(f"{self.path} cannot serve as the microphone: {cause}") from None
        return _FileStream(self, now if started is None else started, now)


class _FileStream:
    def __init__(self, file: PlayedFile, started: float, opened: float) -> None:
        self._file = file
        self._started = started
        self._rate = SAMPLE_RATE * file.speed
        self._position = round((opened - started) * self._rate)

    def __iter__(self) -> Iterator[Block]:
        for block in itertools.chain(self._content(), itertools.repeat(np.zeros(BLOCK_SAMPLES, np.int16))):
            self._position += len(block)
            self._wait_until(self._started + self._position / self._rate)
            if not self._file.find():
                raise MicrophoneFault("microphone unplugged")
            yield block

    def _content(self) -> Iterator[Block]:
        try:
            for second in audio.read(self._file.path, self._position, notice=lambda _: None):
                yield from np.split(second, range(BLOCK_SAMPLES, len(second), BLOCK_SAMPLES))
        except (BadInput, OSError):
            raise MicrophoneFault("microphone unplugged") from None

    def _wait_until(self, moment: float) -> None:
        if (seconds := moment - uptime()) > 0:
            time.sleep(seconds)

    def close(self) -> None:
        """The file closes with its reader."""
