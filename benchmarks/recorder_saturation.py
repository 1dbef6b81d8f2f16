"""Samples dropped while every core and the disk are saturated.

    python -m benchmarks.recorder_saturation [--minutes 30] [--freeze SECONDS]

The recorder reads 48 kHz stereo through libasound from a paced device with a buffer of half a second.
The cores are kept busy at idle priority, so start other work beside it for a contest over them.
`--freeze` stops the recorder once for that long, to show that the check can fail.
"""

import argparse
import itertools
import mmap
import multiprocessing
import os
import signal
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from aime_appliance.protocol.recorder import Start, Stop
from aime_appliance.sources import audio
from tests.recorder import rig

RATE, FILE_BYTES, WRITE_BYTES = 48_000, 64 * 2**20, 2**18
NOISE = np.random.default_rng(0).integers(-8000, 8000, 2 * RATE * 20).astype(np.int16)


def period(index):
    start = 2 * (index * 7919 % (19 * RATE))
    return NOISE[start : start + RATE // 5]


def burn():
    """Take only the CPU time that nothing else wants, also where the kernel groups processes."""
    os.setsid()
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    while (group := Path("/proc/self/autogroup")).exists() and "nice 19" not in group.read_text():
        with suppress(BlockingIOError):
            group.write_text("19")
    while True:
        pass


def thrash(path):
    """Synchronous writes to a file that keeps being allocated anew, so the journal is busy too."""
    block = mmap.mmap(-1, WRITE_BYTES)
    block.write(os.urandom(WRITE_BYTES))
    while True:
        file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_DIRECT | os.O_SYNC)
        for _ in range(FILE_BYTES // WRITE_BYTES):
            os.write(file, block)
        os.close(file)


def flood(path):
    """Large reads past the cache keep the disk's queue full, at little cost in CPU and none in wear."""
    buffer = mmap.mmap(-1, FILE_BYTES, mmap.MAP_PRIVATE)
    buffer.madvise(mmap.MADV_HUGEPAGE)
    path.write_bytes(os.urandom(FILE_BYTES))
    file = os.open(path, os.O_RDONLY | os.O_DIRECT)
    while True:
        os.preadv(file, [buffer], 0)


def counters(folder):
    """Idle and all CPU ticks, the disk's busy seconds, and the time."""
    ticks = [int(number) for number in Path("/proc/stat").read_text().split()[1:9]]
    device = folder.stat().st_dev
    disk = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/stat").read_text().split()
    return np.array([ticks[3] + ticks[4], sum(ticks), int(disk[9]) / 1000, time.monotonic()])


def sampled_load(minutes):
    """The load average, every six seconds for that long."""
    loads = []
    for _ in range(round(10 * minutes)):
        time.sleep(6)
        loads.append(os.getloadavg()[0])
    return loads


def expected(count):
    def frame(index):
        made = av.AudioFrame.from_ndarray(period(index)[None], format="s16", layout="2 channels")
        made.sample_rate = RATE
        return made

    blocks = audio.mono(map(frame, itertools.count()), 1600)
    return np.concatenate(list(itertools.islice(blocks, count // 1600)))


def measure(folder, minutes, freeze):
    os.environ.update(HOME=str(folder), AIME_HOME=str(folder / "home"), AIME_MIC="card")
    card = rig.SoundCard(folder, RATE, channels=2)
    burners = [multiprocessing.Process(target=burn, daemon=True) for _ in range(os.cpu_count())]
    load = burners + [
        multiprocessing.Process(target=work, args=(folder / f"{n}",), daemon=True)
        for n, work in enumerate([thrash, flood, flood, flood])
    ]
    for process in load:
        process.start()
    with rig.recorder_process() as recorder:
        rig.ask(Start())
        before = counters(folder)
        with card.playing(lambda index: period(index).tobytes()):
            if freeze:
                recorder.send_signal(signal.SIGSTOP)
                time.sleep(freeze)
                recorder.send_signal(signal.SIGCONT)
            loads = sampled_load(minutes)
            idle, ticks, busy, seconds = counters(folder) - before
            peak = rig.peak_megabytes(recorder)
            rig.ask(Stop())
    used = [rig.cpu_seconds(process) for process in load]
    burnt, disk = sum(used[: len(burners)]), sum(used[len(burners) :])
    for process in load:
        process.kill()
    kept = rig.samples()
    wrong = np.count_nonzero(kept != expected(len(kept)))
    print(f"{len(kept) / rig.RATE:.1f} s kept of {seconds:.1f} s; CPU idle {idle / ticks:.2%}")
    print(f"load on {os.cpu_count()} cores: {np.mean(loads):.1f} on average, {max(loads):.1f} at most")
    print(f"share of a core: burners {burnt / seconds:.1%}, disk load {disk / seconds:.1%}")
    print(f"disk busy {busy / seconds:.1%}; recorder's peak memory {peak:.1f} MB")
    print(
        f"dropped by the device: {card.dropped} frames; its buffer held {card.fullest_seconds:.1f} s at most"
    )
    print(f"samples that differ from the source: {wrong}; gaps: {len(rig.recording().gaps)}")
    return card.dropped or wrong or len(kept) / rig.RATE < seconds - 0.5


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--freeze", type=float, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        raise SystemExit(bool(measure(Path(folder), arguments.minutes, arguments.freeze)))
