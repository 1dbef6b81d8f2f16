"""The CPU time of each command, with the services that it starts: python -m benchmarks.commands TRANSCRIPT...

Small is a meeting of 1,000 words in a library of 10. Large is one of 30,000 words, or three hours, among
2,000 small ones. The LLM is a stand-in whose time is not counted.
"""

import os
import resource
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from itertools import accumulate, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from aime_appliance import config
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from tests.doubles.llm import serving
from tests.support import AIME

SIZES = {"Small": (1000, 10), "Large": (30_000, 2000)}
COMMANDS = """
    --help
    process meeting.txt
    transcribe other.txt
    redo {id}
    list
    show {id}
    show {id} -o minutes.docx
    show {id} -o minutes.pdf
    show {id} --reading -o dialogue.pdf
    search think
    todos
    facts
    ask what do people think
    compare {id} other.txt
    crosscheck 'People like the design.' --source {id}
    passages {id}
    speakers list {id}
    speakers rename {id} {speaker} Anna
    fix {id} 5 Yes.
    points list {id}
    points add {id} todo Call
    summary {id} --title Planning
    strike {id} 7 --yes
    glossary add Aime Amy
    config set max_hours 4
    config
    status
    models
    pair --token
    doctor
    backup backup
    restore backup
    delete {id} --yes
""".strip().split("\n    ")


def write(name, lines, words):
    totals = takewhile(lambda total: total < words, accumulate(len(line.split()) for line in lines))
    Path(name).write_text("\n".join(lines[: len(list(totals))]))


def cpu_seconds(command):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run = subprocess.run(
        [AIME, *shlex.split(command)], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert run.returncode in (0, 3), f"{command}: {run.stderr}"
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measured(lines, words, items):
    config.save("reserve_mb", "100")  # so that there is a file of settings to read
    write("first.txt", lines[len(lines) // 3 :], 1000)
    write("meeting.txt", lines, words)
    write("other.txt", lines[len(lines) // 2 :], words)
    cpu_seconds("process first.txt")
    library = Library(config.load())
    for number in range(2, items):
        shutil.copytree(library[1].folder, library.items_folder / f"{number:06}")
    Index(library).languages()
    values = {"id": items, "speaker": shlex.quote(lines[0].partition(":")[0])}
    return [cpu_seconds(command.format(**values)) for command in COMMANDS]


def main(names):
    lines = [line for name in names for line in Path(name).read_text().splitlines()]
    columns = []
    for size in SIZES.values():
        with TemporaryDirectory() as folder, chdir(folder), serving() as llm:
            os.environ |= {"AIME_HOME": f"{folder}/home", "AIME_LLM_URL": llm.url}
            columns.append(measured(lines, *size))
    print(f"{'':50}", *(f"{name:>6}" for name in SIZES))
    for command, *times in zip(COMMANDS, *columns, strict=True):
        print(f"{command:50}", *(f"{seconds:6.2f}" for seconds in times))


if __name__ == "__main__":
    main(sys.argv[1:])
