"""`python -m tests.doubles.serve serve`: `aime serve`, with stand-in engines, also after a restart."""

import os
import subprocess

from aime_appliance.cli.main import main
from aime_appliance.engines import fetch
from tests.support import ROOT

STAND_INS = {
    "aime_appliance.arbiter": "tests.doubles.arbiter",
    "aime_appliance.recorder": "tests.doubles.hasty_recorder",
}


class Popen(subprocess.Popen):
    def __init__(self, command, **options):
        super().__init__([STAND_INS.get(word, word) for word in command], **options)


if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(ROOT)
    subprocess.Popen = Popen
    fetch.ensure = lambda *_: None
    main()
