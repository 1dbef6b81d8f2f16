"""Ten phones watch a recording over HTTPS while an eleventh uploads 1 GB. Stop comes at nine tenths of it.

    python -m benchmarks.page_load

The recorder reads through libasound from a paced device with a buffer of half a second.
"""

import os
import struct
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from benchmarks.page_rig import phone, use_home
from tests.recorder import rig as recorder
from tests.web import rig

PHONES, PIECE, PIECES = 10, 10**6, 1000
BYTES_A_SECOND = 40 * 10**6  # good Wi-Fi
SOUND = recorder.words(600)


def resident_megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def watch(client, waits, over):
    while not over.wait(0.5):
        began = time.monotonic()
        client.get("/").raise_for_status()
        waits.append(time.monotonic() - began)


def wav(tenth_reached):
    size, piece, began = PIECE * PIECES, os.urandom(PIECE), time.monotonic()
    yield struct.pack(
        "<4sI8sIHHIIHH4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 2, 48_000, 192_000, 4, 16, b"data", size
    )
    for number in range(PIECES):
        if number % (PIECES // 10) == 0:
            tenth_reached(number * 10 // PIECES)
        time.sleep(max(began + number * PIECE / BYTES_A_SECOND - time.monotonic(), 0))
        yield piece


def measure(folder):
    use_home(folder / "home")
    os.environ.update(HOME=str(folder), AIME_MIC="card")
    card, over, waits, memory, stops = recorder.SoundCard(folder), threading.Event(), [], [], []
    with rig.services("recorder", "arbiter", "worker", "web") as processes, phone() as owner:
        owner.post("/api/items", content=b"\0")  # loads the decoders, which is no growth with the size
        watchers = [threading.Thread(target=watch, args=(phone(), waits, over)) for _ in range(PHONES)]

        def stop():
            stops.extend([card.dropped, card.fullest_seconds, time.monotonic()])
            owner.post("/api/record/stop").raise_for_status()
            stops.append(time.monotonic())

        def tenth_reached(tenth):
            memory.append(resident_megabytes(processes["web"]))
            if tenth == 9:
                stopper.start()

        stopper = threading.Thread(target=stop)
        owner.post("/api/record/start").raise_for_status()
        with card.playing(lambda index: SOUND[1600 * index :][:1600].tobytes()):
            began = time.monotonic()
            for watcher in watchers:
                watcher.start()
            time.sleep(3)
            length = {"Content-Length": str(PIECE * PIECES + 44)}
            added = phone().post("/api/items?name=large.wav", content=wav(tenth_reached), headers=length)
            memory.append(resident_megabytes(processes["web"]))
            stopper.join()
            over.set()
        owner.delete(f"/api/items/{added.raise_for_status().json()['id']}")
        kept = recorder.samples()
    dropped, fullest, asked, answered = stops
    wrong = np.count_nonzero(kept != SOUND[: len(kept)])
    print(f"load {os.getloadavg()[0]:.1f}; {len(kept) / recorder.RATE:.1f} s kept of {asked - began:.1f} s")
    print(f"dropped {dropped} frames, {wrong} differ; the device's buffer held {fullest:.1f} s at most")
    print(f"Stop answered in {answered - asked:.2f} s")
    print(f"{len(waits)} screens: median {np.median(waits):.3f} s, p95 {np.percentile(waits, 95):.3f} s")
    print(f"the web service's MB at each tenth: {' '.join(f'{each:.0f}' for each in memory)}")
    return dropped or wrong or answered - asked > 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        raise SystemExit(bool(measure(Path(folder))))
