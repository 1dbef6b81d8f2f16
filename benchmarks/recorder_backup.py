"""Backup, wipe, restore: whether every file comes back identical, and how long it takes beside rsync.

python -m benchmarks.recorder_backup [--items 100] [--megabytes 5]
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from aime_appliance import config
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
from aime_appliance.records import Origin, Status
from tests.support import AIME


def fill(library, items, megabytes):
    for number in range(items):
        item = library.add(Origin(kind="recording", name="Recording", created=time.time()))
        (item.folder / "audio.flac").write_bytes(os.urandom(megabytes * 10**6))
        (item.folder / "transcript.json").write_bytes(os.urandom(50_000))
        item.status_file.write(Status(state="done", title=f"Meeting {number}"))
    Glossary(library).add("Radxa", ["rad car"])
    config.save("language", "de")


def digests(library):
    paths = [*library.items_folder.glob("*/*"), Glossary(library).path, config.path()]
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in paths}


def timed(label, *command):
    began = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    print(f"  {label}: {time.monotonic() - began:.1f} s")


def measure(folder, items, megabytes):
    (ssh := folder / "ssh").write_text('#!/bin/sh\nshift\nexec sh -c "$*"\n')
    ssh.chmod(0o755)
    os.environ.update(AIME_HOME=str(folder / "home"), RSYNC_RSH=str(ssh))
    library = Library(config.load())
    fill(library, items, megabytes)
    before, identical = digests(library), True
    os.sync()
    timed("rsync --fsync, for comparison", "rsync", "-a", "--fsync", folder / "home", folder / "plain")
    for kind, place in [("folder", f"{folder}/disk"), ("host (a pipe for SSH)", f"nas:{folder}/host")]:
        print(kind)
        timed("backup", AIME, "backup", place)
        timed("again", AIME, "backup", place)
        shutil.rmtree(folder / "home")
        timed("restore", AIME, "restore", place)
        after = digests(library)
        print(f"  {sum(after.get(path) == before[path] for path in before)} of {len(before)} files identical")
        identical &= after == before
    return identical


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100)
    parser.add_argument("--megabytes", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        raise SystemExit(not measure(Path(folder), arguments.items, arguments.megabytes))
