"""Install Aime outside the checkout, from a wheel and from a git URL, and process the sample with each.

python -m benchmarks.installed
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    run("git", "clone", "--quiet", CHECKOUT, folder / "clone")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "clone")
    for name, source in {"wheel": next(folder.glob("*.whl")), "git": f"git+{CHECKOUT.as_uri()}"}.items():
        run(sys.executable, "-m", "venv", folder / name)
        run(folder / name / "bin/pip", "install", "--quiet", "--no-compile", source)
        sample, home = CHECKOUT / "samples/meeting.ogg", {"AIME_HOME": f"{folder}/{name}-home"}
        command = [folder / name / "bin/aime", "process", sample, "--format", "json"]
        done = subprocess.run(command, stdout=subprocess.PIPE, cwd=folder, env=os.environ | home, check=False)
        if done.returncode not in (0, 3):
            sys.exit(f"{name}: exit status {done.returncode}")
        minutes = json.loads(done.stdout)
        counts = ", ".join(f"{len(minutes[part])} {part}" for part in ("participants", "decisions", "todos"))
        print(f"{name}: exit status {done.returncode}, {minutes['title']!r}, {counts}", flush=True)
