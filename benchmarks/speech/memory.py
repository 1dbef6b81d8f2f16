"""Peak memory of all Aime's processes together, on 10 minutes and on 3 hours of five voices.

With `--sparse` after the data folder, the 3 hours hold only 15 minutes of speech, between silences.
"""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.speech import material


def peak_megabytes(path: Path) -> tuple[float, dict[int, float], int]:
    """The highest sum of resident memory, each process's part in it, and the speakers found."""
    peak: dict[int, float] = {}
    with material.transcribing(path) as (process, result):
        while process.poll() is None:
            with suppress(psutil.Error):
                command = psutil.Process(process.pid)
                family = [command, *command.children(recursive=True)]
                now = {member.pid: member.memory_info().rss / 1e6 for member in family}
                peak = max(peak, now, key=lambda parts: sum(parts.values()))
            time.sleep(0.2)
        text = result.read_text()
    return sum(peak.values()), peak, len({part["speaker"] for part in json.loads(text)["segments"]})


def recording(data: Path, minutes: int, spoken: int):
    for block in material.joined(material.taking_turns(data, 5), spoken):
        yield np.pad(block, (0, len(block) * (minutes - spoken) // spoken))


if __name__ == "__main__":
    data, peaks = material.data_folder(), []
    for minutes, spoken in ((10, 10), (180, 15 if "--sparse" in sys.argv else 180)):
        with material.saved(recording(data, minutes, spoken)) as path:
            total, parts, speakers = peak_megabytes(path)
        peaks.append(total)
        each = " + ".join(f"{part:.0f}" for part in parts.values())
        print(f"{minutes} minutes: {total:.0f} MB ({each}), {speakers} speakers", flush=True)
    print(f"growth: {peaks[1] / peaks[0] - 1:+.1%}")
