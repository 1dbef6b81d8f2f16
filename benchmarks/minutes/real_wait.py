"""The real wait for 20 minutes of the sample, repeated: python -m benchmarks.minutes.real_wait live|imported

`AIME_MIC_SPEED` plays the live meeting faster, which leaves the models less time.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from aime_appliance.sources import audio
from aime_appliance.sources.recording import encode

SECONDS = 1200
AIME = Path(sys.executable).with_name("aime")
SAMPLE = Path(__file__).parents[2] / "samples/meeting.ogg"


def aime(*arguments):
    return subprocess.run([AIME, *arguments], stdout=subprocess.PIPE, check=True).stdout


def live(path):
    os.environ["AIME_MIC"] = path
    with subprocess.Popen([AIME, "serve", "--port", "8489"], stdout=subprocess.PIPE) as serve:
        try:
            serve.stdout.readline()
            aime("record", "start")
            time.sleep(SECONDS / float(os.environ.get("AIME_MIC_SPEED", "1")))
            stopped = time.monotonic()
            aime("record", "stop")
            while json.loads(aime("list", "--json"))[0]["state"] not in ("done", "failed"):
                time.sleep(1)
            return time.monotonic() - stopped
        finally:
            serve.terminate()


def imported(path):
    started = time.monotonic()
    aime("process", path)
    return time.monotonic() - started


with tempfile.TemporaryDirectory() as home:
    os.environ["AIME_HOME"] = home
    long = f"{home}/meeting.flac"
    encode(islice(cycle(audio.read(SAMPLE, 0, print)), SECONDS), Path(long))  # a block is a second
    seconds = {"live": live, "imported": imported}[sys.argv[1]](long)
    print(f"{sys.argv[1]}: {seconds:.0f} s", json.loads(aime("show", "1", "--format", "json"))["stats"])
