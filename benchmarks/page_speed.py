"""Each screen at 2,000 meetings, over HTTPS with the services running.

    python -m benchmarks.page_speed DATA

The meetings are those of DATA/meetings in turn, built once in .cache/page. The newest has 3 hours.
"""

import os
import random
import statistics
import sys
import time
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.records import Transcript
from aime_appliance.sources import transcripts
from benchmarks.across import index
from benchmarks.page_rig import phone, use_home
from tests.support import ROOT
from tests.web import rig

ROUNDS = 60
LONG_PASSAGES = 3 * 3600 // 3


def stock(library, meetings):
    for number in set(range(1, index.ITEMS + 1)) - set(library.ids()):
        spoken = meetings[number % len(meetings)]
        if number == index.ITEMS:
            lines = islice(cycle(p for meeting in meetings for p in meeting.passages), LONG_PASSAGES)
            timed = [replace(p, start=3.0 * n, end=3.0 * n + 3, line=None) for n, p in enumerate(lines)]
            spoken = Transcript("en", timed)
        index.fill(library, number, spoken, "meetings")
    Index(library).languages()


def cpu_seconds(process):
    """Of all its threads, to the nanosecond."""
    return time.clock_gettime((~process.pid << 3) | 2)


def main(data):
    use_home(ROOT / ".cache/page")
    paths = sorted(Path(data, "meetings").glob("*.txt"))
    meetings = [
        Transcript({"de": "de", "ru": "ru"}.get(p.name[:2], "en"), transcripts.read(p)) for p in paths
    ]
    stock(Library(config.load()), meetings)
    typed, chance = list(index.queries(meetings, prefixes=False)), random.Random(1)
    screens = {
        "Now": lambda: "/",
        "Library": lambda: "/library",
        "Search": lambda: f"/library?q={typed.pop()}",
        "To-dos": lambda: "/todos",
        "Facts": lambda: "/facts",
        "Box": lambda: "/box",
        "A meeting": lambda: f"/items/{chance.randrange(1, index.ITEMS)}",
        "A 3-hour meeting": lambda: f"/items/{index.ITEMS}",
        "/api/items, all": lambda: "/api/items",
    }
    with rig.services("recorder", "arbiter", "worker", "web") as processes, phone() as client:
        print(f"load {os.getloadavg()[0]:.1f}; milliseconds as median and p95")
        for name, path in screens.items():
            client.get(path())
            walls, cpus = [], []
            for _ in range(ROUNDS):
                wall, cpu = time.perf_counter(), cpu_seconds(processes["web"])
                reply = client.get(path()).raise_for_status()
                walls.append(1000 * (time.perf_counter() - wall))
                cpus.append(1000 * (cpu_seconds(processes["web"]) - cpu))
            wall, cpu = (
                f"{statistics.median(t):6.1f} {sorted(t)[int(0.95 * ROUNDS)]:6.1f}" for t in (walls, cpus)
            )
            print(f"{name:18} wall {wall}   server's CPU {cpu}   {reply.num_bytes_downloaded / 1000:6.1f} kB")


if __name__ == "__main__":
    main(sys.argv[1])
