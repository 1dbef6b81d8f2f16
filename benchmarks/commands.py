"""How long the light commands take: python -m benchmarks.commands"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from aime_appliance import config
from aime_appliance.library.items import Library
from aime_appliance.records import Origin, Status

AIME = Path(sys.executable).with_name("aime")
RUNS = 15


def median_seconds(*arguments):
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        subprocess.run([AIME, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


with tempfile.TemporaryDirectory() as home:
    os.environ["AIME_HOME"] = home
    config.save("threads", "2")
    library = Library(config.load())
    print(f"aime --help: {median_seconds('--help'):.2f} s")
    for size in (10, 2000):
        while len(library.ids()) < size:
            item = library.add(Origin(kind="audio", name="meeting.ogg", created=time.time()))
            item.status_file.write(Status(state="done", title="Weekly planning", seconds=3600))
        print(f"aime list, {size} items: {median_seconds('list'):.2f} s")
