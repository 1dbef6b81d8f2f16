"""Write NAME.json and NAME.md: python -m benchmarks.minutes.write RESULTS TRANSCRIPT..."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

AIME = Path(sys.executable).with_name("aime")

results = Path(sys.argv[1])
results.mkdir(parents=True, exist_ok=True)
for transcript in map(Path, sys.argv[2:]):
    with tempfile.TemporaryDirectory() as home:
        os.environ["AIME_HOME"] = home
        run = subprocess.run(
            [AIME, "process", transcript, "-o", results / f"{transcript.stem}.json"], check=False
        )
        subprocess.run([AIME, "show", "1", "-o", results / f"{transcript.stem}.md"], check=True)
    print(f"{transcript.stem}: exit status {run.returncode}")
