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


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    run("git", "clone", "--quiet", CHECKOUT, folder / "clone")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "clone")
    for name, source in {"wheel": next(folder.glob("*.whl")), "git": f"git+{CHECKOUT.as_uri()}"}.items():
        run(sys.executable, "-m", "venv", folder / name)
        run(folder / name / "bin/pip", "install", "--quiet", "--no-compile", source)
        command = [
            folder / name / "bin/aime",
            "process",
            CHECKOUT / "samples/meeting.ogg",
            "--format",
            "json",
        ]
        minutes = json.loads(
            run(*command, cwd=folder, env=os.environ | {"AIME_HOME": f"{folder}/{name}-home"})
        )
        print(f"{name}: {minutes['title']!r}, {len(minutes['todos'])} to-dos")
