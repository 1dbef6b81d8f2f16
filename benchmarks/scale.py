"""Time and memory at the usual size and at ten times that: `python -m benchmarks.scale TRANSCRIPT.txt...`.

The transcripts, with a speaker on each line, are joined and cut to length. The LLM is a stand-in that
costs nothing, so this is the cost of Aime's own code. Each figure is of a fresh process, without imports.
"""

import os
import random
import shutil
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from aime_appliance import config, intake
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.library.listing import listed
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Options, Term
from aime_appliance.speech import language
from aime_appliance.worker.attempts import attempt
from aime_appliance.worker.run import Run
from aime_appliance.worker.upkeep import do_chores
from tests.doubles.llm import copyist

WORDS, TERMS, ITEMS = 10_000, 200, 200  # an hour's talk; a year's meetings


class Local(Run):
    def ask(self, request, /):
        return Completion(copyist(request.prompt), 1, 1, False, "stand-in")


def talk(words):
    lines = (line for name in sys.argv[3:] for line in Path(name).read_text().splitlines())
    with (path := config.home().with_name("talk.txt")).open("w") as file:
        for line in cycle(lines):
            print(line, file=file)
            if (words := words - len(line.split()) + 1) <= 0:
                break
    return path


def processed(path):
    settings = config.load()
    item = intake.add(settings, path, path.name, Options())
    attempt(Local(item, settings, "import"))
    assert item.status.state == "done", item.status
    return item


def transcript(times):
    path = talk(WORDS * times)
    return {"minutes": lambda: processed(path)}


def glossary(times):
    """Half of the terms have sound-alikes, and half are hints."""
    chance, path, library = random.Random(1), talk(WORDS), Library(config.load())
    names = iter(lambda: "".join(chance.choices("abcdefghiklmnoprstu", k=8)), None)
    Glossary(library).add_all(
        Term(next(names), list(islice(names, number % 2 * 3))) for number in range(TERMS * times)
    )
    return {
        "minutes": lambda: processed(path),
        "adding a term": lambda: Glossary(library).add("Aime", ["Amy"]),
    }


def library(times):
    settings, first = config.load(), processed(talk(WORDS // 10))
    for number in range(2, ITEMS * times + 1):
        shutil.copytree(first.folder, first.folder.with_name(f"{number:06}"))
    items = Library(settings)
    return {
        "building the index": lambda: Index(items).languages(),
        "list": lambda: list(map(listed, items)),
        "search": lambda: Index(items).search("the"),
        "a round of upkeep": lambda: do_chores(items, settings),
        "one more import": lambda: processed(talk(WORDS // 10)),
        "delete": lambda: (items.delete(first), Index(items).forget(first.id)),
    }


def measure(name, times):
    os.environ.pop("AIME_LLM_URL", None)  # the stand-in takes one prompt at a time, as a local model does
    language.detect("Loading its model is not part of the job.")
    for job, do in globals()[name](times).items():
        Path("/proc/self/clear_refs").write_text("5")  # the peak starts again
        before, started = megabytes("VmRSS"), time.process_time()
        do()
        seconds, more = time.process_time() - started, megabytes("VmHWM") - before
        print(f"{name} x{times}, {job}: {seconds:.2f} CPU-s, +{more} MB")


def megabytes(field):
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) // 1024


if __name__ == "__main__":
    if sys.argv[1] in ("transcript", "glossary", "library"):
        measure(sys.argv[1], int(sys.argv[2]))
    else:
        for name in ("transcript", "glossary", "library"):
            for times in ("1", "10"):
                with TemporaryDirectory() as folder:
                    command = [sys.executable, "-m", "benchmarks.scale", name, times, *sys.argv[1:]]
                    subprocess.run(command, env=os.environ | {"AIME_HOME": f"{folder}/home"}, check=True)
