"""Runs in the guest. Each line from the host names a file to read or a command to run."""

import json
import os
import subprocess
from pathlib import Path


def answer(request):
    if path := request.get("read"):
        try:
            return 0, Path(path).read_text()
        except OSError as error:
            return 1, str(error)
    done = subprocess.run(
        ["bash", "-ec", request["run"]],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    return done.returncode, done.stdout.decode(errors="replace")


port = os.open(next(Path("/dev").glob("vport*")), os.O_RDWR)
with os.fdopen(port) as requests, os.fdopen(port, "w", buffering=1) as answers:
    print("ready", file=answers)
    for line in requests:
        print(json.dumps(answer(json.loads(line))), file=answers)
