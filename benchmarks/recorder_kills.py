"""Audio lost when the recorder is killed at random moments, and whether each meeting still finishes.

    python -m benchmarks.recorder_kills [--kills 100] [--seed 1]

A file plays in real time. The real worker follows each meeting, with stand-ins for the models. In turn, the
kill comes during a recording or during Stop, and the next recorder belongs to the same run or to a new one.
"""

import argparse
import itertools
import os
import random
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from aime_appliance import config
from aime_appliance.errors import Unavailable
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol.recorder import Start, Stop
from aime_appliance.records import FINAL_STATES
from tests.recorder import rig
from tests.support import running, wait_until

ROOM = rig.words(60)


def stop_quietly():
    with suppress(Unavailable):
        rig.ask(Stop())


def one_kill(chance, run, during_stop, same_run):
    """Seconds lost at the kill, and the length of the gap until the next recorder went on, if it did."""
    recorder = rig.launch("--run", run)
    began = time.monotonic()
    number = rig.ask(Start()).id
    time.sleep(chance.uniform(3, 6))
    heard = time.monotonic() - began
    if during_stop:
        threading.Thread(target=stop_quietly).start()
        time.sleep(chance.uniform(0, 0.15))
    recorder.kill()
    recorder.wait()
    kept = rig.recording(number).seconds
    with rig.recorder_process("--run", run if same_run else f"after {run}"):
        went_on = rig.status().state == "recording"
        assert went_on == same_run or (during_stop and not went_on)
        if went_on:
            rig.recorded(rig.status().seconds + 0.5)
            rig.ask(Stop())
    count = round(kept * rig.RATE)
    assert np.array_equal(rig.samples(number)[:count], ROOM[:count]), f"meeting {number} is altered"
    gaps = rig.recording(number).gaps
    assert gaps or (during_stop and not went_on), f"meeting {number} has no gap marked"
    return max(heard - kept, 0), gaps[0].end - gaps[0].start if went_on else 0


def measure(folder, kills, chance):
    os.environ.update(AIME_HOME=str(folder / "home"), AIME_MIC=str(rig.write_wav(folder / "room.wav", ROOM)))
    kinds = itertools.cycle(itertools.product([False, True], repeat=2))
    with running("arbiter", "tests.doubles.arbiter"), running("worker"):
        results = np.array([one_kill(chance, f"run {n}", *next(kinds)) for n in range(kills)])
        library = Library(config.load())
        wait_until(lambda: all(item.status.state in FINAL_STATES for item in library), 600)
    lost, gaps = results[:, 0], results[:, 1][results[:, 1] > 0]
    done = [item for item in library if item.status.state == "done" and Recording(item).closed]
    print(f"{kills} kills: {np.median(lost):.2f} s lost at the median, {lost.max():.2f} s at most")
    print(f"{len(gaps)} went on, after a marked gap of {np.median(gaps):.2f} s, {gaps.max():.2f} s at most")
    print(f"{len(done)} of {len(library.ids())} meetings are done")
    return lost.max() > 2 or len(done) != kills


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        raise SystemExit(bool(measure(Path(folder), arguments.kills, random.Random(arguments.seed))))
