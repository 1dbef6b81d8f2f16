"""A recorder in its own process, with a sound card, a key and a light for tests to work."""

import fcntl
import os
import struct
import subprocess
import sys
import termios
import threading
import time
import wave
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from aime_appliance import config
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol import recorder, wire
from aime_appliance.recorder.button import INPUT_EVENT, KEY_RECORD
from aime_appliance.sources.recording import follow
from tests.support import ROOT, answers, wait_until

RATE = 16_000


def speechlike(seconds, seed=0):
    """Bursts of noise. No stretch equals another, so any loss or shift shows."""
    count = int(seconds * RATE)
    swell = 0.55 + 0.45 * np.sin(np.arange(count) * 2 * np.pi * 1.7 / RATE)
    return (np.random.default_rng(seed).integers(-8000, 8000, count) * swell).astype(np.int16)


def words(seconds):
    """What the stand-in recogniser takes for sentences: it picks a word by each burst's length."""
    sentence = np.concatenate([[1] * tenths + [0] for tenths in (2, 4, 5, 7, 9)] + [[0] * 5])
    loud = np.resize(sentence.repeat(RATE // 10), seconds * RATE)
    hum = 8000 * np.sin(np.arange(len(loud)) * 2 * np.pi * 150 / RATE)
    return (loud * hum + speechlike(seconds) / 100).astype(np.int16)


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1] if samples.ndim > 1 else 1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return path


def ask(request):
    return wire.call(config.load(), "recorder", request, timeout=120)


def status():
    return ask(recorder.GetStatus())


def recorded(seconds):
    return wait_until(lambda: (now := status()).seconds >= seconds and now)


def recording(number=1):
    return Recording(Library(config.load())[number])


def samples(number=1):
    """All of a recording, once it is closed."""
    return np.concatenate([np.empty(0, np.int16), *follow(recording(number).item, 0)])


def launch(*arguments, prefix=()):
    command = [*prefix, sys.executable, "-m", "aime_appliance.recorder", *arguments]
    process = subprocess.Popen(command, cwd=ROOT)
    wait_until(lambda: process.poll() is not None or answers("recorder"))
    assert process.poll() is None, "the recorder did not start"
    return process


@contextmanager
def recorder_process(*arguments):
    process = launch(*arguments)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def peak_megabytes(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def cpu_seconds(process):
    """With those of its children."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


class Key:
    """An input device, as a pipe that carries the kernel's event records."""

    def __init__(self, path):
        os.mkfifo(path)
        self.path = path
        self._pipe = os.open(path, os.O_RDWR)

    def send(self, *edges, code=KEY_RECORD):
        """Edges are (seconds ago, value). They arrive together, as after a moment without CPU."""
        now = time.monotonic()
        stamps = [(divmod(int((now - ago) * 1e6), 10**6), value) for ago, value in edges]
        os.write(self._pipe, b"".join(INPUT_EVENT.pack(*stamp, 1, code, value) for stamp, value in stamps))
        return now

    def close(self):
        os.close(self._pipe)


def fit_led(sysroot):
    brightness = Path(sysroot, "sys/class/leds/aime-led/brightness")
    brightness.parent.mkdir(parents=True)
    brightness.write_text("0\n")
    return brightness


class SoundCard:
    """An ALSA device named `card`, for a process whose HOME is `folder`. It offers one format only.

    Like hardware, it delivers on its own clock, and drops what its buffer has no room for.
    """

    def __init__(self, folder, rate=RATE, channels=1, form="S16_LE", buffer_seconds=0.5):
        self.rate, self.dropped, self.fullest_seconds = rate, 0, 0.0
        self.frame_bytes = channels * {"S16_LE": 2, "S24_3LE": 3, "S32_LE": 4}[form]
        self._buffer_bytes = int(buffer_seconds * rate) * self.frame_bytes
        os.mkfifo(pipe := folder / "card.pipe")
        self._pipe = os.open(pipe, os.O_RDWR)
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 2**20)
        self._ending = threading.Event()
        (folder / ".asoundrc").write_text(
            f'pcm.wire {{ type file; slave.pcm null; file "/dev/null"; infile "{pipe}"; format raw }}\n'
            "pcm.card { type plug\n"
            f"  slave {{ pcm wire; format {form}; rate {rate}; channels {channels} }} }}\n"
        )

    @contextmanager
    def playing(self, period):
        """`period(index)` gives the bytes of each tenth of a second."""
        thread = threading.Thread(target=self._play, args=(period,))
        thread.start()
        try:
            yield
        finally:
            self._ending.set()
            thread.join()
            os.close(self._pipe)

    def _play(self, period):
        began, index = time.monotonic(), 0
        while not self._ending.wait(began + (index + 1) / 10 - time.monotonic()):
            self.deliver(period(index))
            index += 1

    def deliver(self, data):
        waiting = self.waiting_bytes + len(data)
        self.fullest_seconds = max(self.fullest_seconds, waiting / self.frame_bytes / self.rate)
        if waiting > self._buffer_bytes:
            self.dropped += len(data) // self.frame_bytes
        else:
            os.write(self._pipe, data)

    @property
    def waiting_bytes(self):
        return struct.unpack("i", fcntl.ioctl(self._pipe, termios.FIONREAD, bytes(4)))[0]
