"""Press to first kept sample, and the recorder's memory and CPU while it records.

    python -m benchmarks.recorder_cost [--seconds 60] [--presses 20]

Capture goes through libasound. The time that real hardware takes to open is not part of it.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from aime_appliance import config
from aime_appliance.protocol.recorder import Start, Stop
from aime_appliance.recorder.microphone import SoundCards
from tests.recorder import rig
from tests.support import wait_until

SILENCE = bytes(3200)


def press_to_first_read(folder):
    """The device holds a block ready, so the moment it is taken is the latest at which capture began."""
    card, key = rig.SoundCard(folder), rig.Key(folder / "key")
    os.environ.update(HOME=str(folder), AIME_HOME=str(folder / "home"), AIME_BUTTON_DEVICE=str(key.path))
    first = rig.speechlike(0.1)
    with rig.recorder_process():
        card.deliver(first.tobytes())
        pressed = key.send((0, 1))
        while card.waiting_bytes:
            time.sleep(0.001)
        seconds = time.monotonic() - pressed
        with card.playing(lambda _: SILENCE):
            wait_until(lambda: rig.status().seconds)
            rig.ask(Stop())
    key.close()
    assert np.array_equal(rig.samples()[: len(first)], first)
    return seconds


def cost(folder, seconds, rate, channels, form):
    card = rig.SoundCard(folder, rate, channels, form)
    rig.fit_led(folder)
    os.environ.update(HOME=str(folder), AIME_HOME=str(folder / "home"), AIME_SYSROOT=str(folder))
    config.save("language", "de")  # a box always has a settings file
    noise = os.urandom(rate // 10 * card.frame_bytes)
    with rig.recorder_process() as recorder:
        rig.ask(Start())
        with card.playing(lambda _: noise):
            before = rig.cpu_seconds(recorder)
            time.sleep(seconds)
            share = (rig.cpu_seconds(recorder) - before) / seconds
            peak = rig.peak_megabytes(recorder)
            rig.ask(Stop())
    print(f"{rate} Hz, {channels} channels, {form}: {peak:.1f} MB at most, {share:.2%} of a core")


def cost_of_looking():
    """Without the setting `mic`, the recorder also asks udev once a second."""
    cards, began = SoundCards("", on_board=True), time.process_time()
    for _ in range(1000):
        cards.find()
    print(f"looking for USB microphones: {(time.process_time() - began) / 1000:.3%} of a core more")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--presses", type=int, default=20)
    arguments = parser.parse_args()
    os.environ["AIME_MIC"] = "card"
    with tempfile.TemporaryDirectory(dir="/var/tmp") as top:
        times = [
            1000 * press_to_first_read(Path(tempfile.mkdtemp(dir=top))) for _ in range(arguments.presses)
        ]
        print(
            f"press to first kept sample: {np.median(times):.0f} ms at the median, {max(times):.0f} at most"
        )
        for device in [(16_000, 1, "S16_LE"), (48_000, 2, "S24_3LE"), (96_000, 4, "S32_LE")]:
            cost(Path(tempfile.mkdtemp(dir=top)), arguments.seconds, *device)
    cost_of_looking()
