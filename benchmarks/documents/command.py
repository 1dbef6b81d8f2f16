"""`aime transcribe` on a document: the peak memory of all its processes, and what a kill halfway costs.

Usage: python benchmarks/documents/command.py [--kill] FILE...
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from aime_appliance.sources.pdf.file import PdfFile
from aime_appliance.sources.pdf.stored import StoredPages


def family(pid: int) -> list[int]:
    children = []
    with suppress(OSError):
        children = [
            int(n)
            for task in Path(f"/proc/{pid}/task").iterdir()
            for n in (task / "children").read_text().split()
        ]
    return [pid, *(member for child in children for member in family(child))]


def resident_mb(pid: int) -> float:
    with suppress(OSError):
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
    return 0


def start(file: Path, home: str) -> subprocess.Popen:
    command = [Path(sys.executable).with_name("aime"), "transcribe", file, "-o", f"{home}/out.txt"]
    return subprocess.Popen(command, env=os.environ | {"AIME_HOME": home}, stderr=subprocess.DEVNULL)


def measure(file: Path, home: str) -> None:
    started, process, peak = time.monotonic(), start(file, home), []
    while process.poll() is None:
        peak = max(peak, [round(resident_mb(pid)) for pid in family(process.pid)], key=sum)
        time.sleep(0.05)
    print(
        f"{file.name}: status {process.returncode}, {time.monotonic() - started:.1f} s, {sum(peak)} MB {peak}"
    )


def kill_halfway(file: Path, home: str) -> None:
    with PdfFile(file) as document:
        count = document.pages
    process, stored = start(file, home), StoredPages(Path(home, "library/items/000001"))
    while (before := sum(1 for _ in stored)) < count / 2:
        time.sleep(1)
    for pid in family(process.pid):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    process.wait()
    status = start(file, home).wait()
    read = sum(len(pages) for pages in stored.journal)
    print(
        f"{file.name}: killed after {before} of {count} pages; status {status}; {read - count} stored twice"
    )


if __name__ == "__main__":
    for name in [name for name in sys.argv[1:] if name != "--kill"]:
        with tempfile.TemporaryDirectory() as folder:
            (kill_halfway if "--kill" in sys.argv else measure)(Path(name), folder)
