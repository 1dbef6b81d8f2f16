"""The real arbiter's cost and reflexes on a mock board: `python -m benchmarks.arbiter.reactions`."""

import json
import os
import random
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.arbiter.rig import Rig, arbiter, llm, parakeet, state_of
from tests.doubles.rock5 import Rock5
from tests.support import wait_until

ROUNDS = 20


def cpu_seconds(rig: Rig) -> float:
    processes = [
        Path(f"/proc/{pid}/stat").read_text().split() for pid in (rig.process.pid, rig.newest_child())
    ]
    ticks = sum(int(fields[13]) + int(fields[14]) for fields in processes)
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


def round_trips_ms(rig: Rig, request: object) -> str:
    """Client, arbiter and child together, with an engine that does next to nothing."""
    rig.ask(request)
    times, before = [], cpu_seconds(rig)
    for _ in range(1000):
        started = time.perf_counter()
        rig.ask(request)
        times.append((time.perf_counter() - started) * 1000)
    cpu_ms = (cpu_seconds(rig) - before) / len(times) * 1000
    return f"CPU {cpu_ms:.2f} ms; median {statistics.median(times):.2f} ms, 95% {sorted(times)[950]:.2f} ms"


def capped_from_rest(rig: Rig, board: Rock5, uncapped: list[int]) -> bool:
    """The engine itself reads the caps, as the first thing that it does."""
    wait_until(lambda: board.caps() == uncapped)
    seen = json.loads(rig.ask(llm("caps")).text)
    return all(cap < top for cap, top in zip(seen[1:], uncapped[1:], strict=True))


def seconds_to_halt(rig: Rig, board: Rock5, chance: random.Random) -> float:
    child, zone = rig.newest_child(), chance.randrange(7)
    time.sleep(chance.random())  # so that the jump comes at any moment between two readings
    board.heat(91, zone)
    started = time.monotonic()
    wait_until(lambda: state_of(child) == "T")
    seconds = time.monotonic() - started
    board.heat(45, zone)
    wait_until(lambda: state_of(child) != "T")
    return seconds


def main(folder: Path) -> None:
    board, chance = Rock5(folder / "board"), random.Random(1)
    uncapped = board.caps()
    with arbiter(folder / "home", board) as rig:
        capped = sum(capped_from_rest(rig, board, uncapped) for _ in range(ROUNDS))
        print(f"capped before the first request after a rest: {capped} of {ROUNDS}")
        rig.occupy()
        slowest = max(seconds_to_halt(rig, board, chance) for _ in range(ROUNDS))
        print(f"halted after a jump to 91 °C, slowest of {ROUNDS}: {slowest:.2f} s")
        rig.release()
        print("a prompt of 4,000 characters:", round_trips_ms(rig, llm("pid " + "x" * 4000)))
        for seconds in (10, 30):
            print(f"{seconds} s of audio:", round_trips_ms(rig, parakeet("pid", size=seconds * 32_000)))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
