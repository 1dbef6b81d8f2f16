"""The share of quotes that stand unchanged at their place: python -m benchmarks.quotes DATA [PATTERN]

Runs `aime process` on the files in DATA/meetings that match PATTERN. It looks each quote up in the input
file itself, and keeps the minutes in the current folder for reading.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

AIME = Path(sys.executable).with_name("aime")
SECTIONS = ("key_points", "decisions", "todos", "open_questions")


def main(data, pattern="*"):
    found = total = 0
    for number, path in enumerate(sorted(Path(data, "meetings").glob(f"{pattern}.txt")), 1):
        run = subprocess.run([AIME, "process", path, "--format", "json"], stdout=subprocess.PIPE, check=False)
        subprocess.run([AIME, "show", str(number), "-o", f"{path.stem}.md"], check=True)
        minutes, lines = json.loads(run.stdout), path.read_text().split("\n")
        evidence = [piece for section in SECTIONS for item in minutes[section] for piece in item["evidence"]]
        good = sum(" ".join(e["quote"].split()) in " ".join(lines[e["line"] - 1].split()) for e in evidence)
        found, total = found + good, total + len(evidence)
        print(f"{path.stem}: {good} of {len(evidence)}, exit status {run.returncode}, {minutes['stats']}")
    print(f"quotes found unchanged: {found} of {total}")


with tempfile.TemporaryDirectory() as home:
    os.environ["AIME_HOME"] = home
    main(*sys.argv[1:])
