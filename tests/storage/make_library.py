"""`python -m tests.storage.make_library`: keep a small library in today's storage format, for ever.

Run it once for each new format, and leave the older ones as they are. The models are stand-ins.
"""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from aime_appliance import config
from aime_appliance.library.items import FORMAT, Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol.recorder import Mark, Start, Stop
from tests import support
from tests.documents.press import HARBOUR, ORCHARD, Press
from tests.doubles import llm
from tests.recorder import rig
from tests.speech.sounds import silence, tone

TALK = """\
Speaker 1: Good morning. We decided to rent the new warehouse in March.
Speaker 2: I will send the contract to the landlord by Friday.
Speaker 1: This remark is off the record.
Speaker 1: The Amy recorder needs a larger hat sink.
Speaker 2: The work on the northern channel costs 3.9 million euros.
"""


def aime(*arguments):
    run = support.aime(*arguments)
    assert run.returncode == 0, run.stderr


def answer(prompt):
    return "FALSE" if "Claim: " in prompt else "YES" if "YES" in prompt else llm.copyist(prompt)


def room(path):
    """Quiet tones without noise, which FLAC packs well."""
    words = [part for tenths in (2, 4, 5, 7, 9) for part in (tone(tenths / 10, 250, 1000), silence(0.1))]
    return rig.write_wav(path, np.concatenate([*words, silence(0.5)] * 5))


@contextmanager
def serving():
    command = [sys.executable, "-m", "tests.doubles.serve", "serve"]
    with llm.serving(answer) as server:
        os.environ.update(AIME_LLM_URL=server.url, AIME_LLM_MODEL="stand-in")
        with subprocess.Popen(command, stdout=subprocess.PIPE) as serve:
            try:
                yield serve.stdout.readline()
            finally:
                serve.terminate()


def fill(library, folder):
    aime("glossary", "add", "Aime", "Amy")
    aime("glossary", "add", "Kubernetes")
    rig.ask(Start())
    rig.recorded(5)
    rig.ask(Mark())
    rig.recorded(19)
    rig.ask(Stop())
    support.wait_until(lambda: Recording(library[1]).flac.exists() and library[1].status.state == "done", 300)
    aime("speakers", "rename", 1, 1, "Anna", "--remember")

    (folder / "Jour fixe.txt").write_text(TALK)
    aime("process", folder / "Jour fixe.txt")
    aime("speakers", "rename", 2, 2, "Ben")
    aime("fix", 2, 4, "The Aime recorder needs a larger heat sink.")
    aime("points", "add", 2, "todo", "Order the heat sink", "--owner", "Ben", "--quote", 4)
    aime("summary", 2, "--title", "The new warehouse")
    aime("strike", 2, 3, "--yes")

    Press().sheet(HARBOUR).sheet(ORCHARD).output(folder / "News.pdf")
    aime("process", folder / "News.pdf")
    aime("compare", 2, 3)


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        mic = {"AIME_MIC": str(room(folder / "room.wav")), "AIME_MIC_SPEED": "4"}
        os.environ.update(mic, AIME_HOME=str(folder / "home"), AIME_PORT="0")
        library = Library(config.load())
        with serving():
            fill(library, folder)
        rebuilt = shutil.ignore_patterns("index", "scratch", "*lock", "ages.json")
        shutil.copytree(library.folder, Path(__file__).with_name(f"format-{FORMAT}"), ignore=rebuilt)


if __name__ == "__main__":
    main()
