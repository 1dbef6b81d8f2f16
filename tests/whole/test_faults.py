"""What a full disk and kills may not cost. `benchmarks/soak.py` tries the same on the running services."""

import errno
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from aime_appliance import files
from aime_appliance.errors import AimeError
from aime_appliance.library import changes
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Origin, Status
from aime_appliance.worker import upkeep
from aime_appliance.worker.attempts import attempt
from aime_appliance.worker.run import Run
from tests.across.stock import add
from tests.doubles import engines, llm
from tests.recorder import rig


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


class Killed(BaseException):
    pass


@pytest.fixture
def work(settings, library, tmp_path, monkeypatch):
    """Runs the worker's attempt on an item, with the stand-in engines in this process."""
    kinds = {
        "parakeet": "Recogniser",
        "whisper": "Recogniser",
        "segmentation": "Segmentation",
        "voice": "Voice",
    }

    def answer(run, request):
        if request.role == "llm":
            return Completion(llm.copyist(request.prompt), 1, 1, False, "mock")
        return getattr(engines, kinds[request.role])(Path(request.role), settings)(request)

    monkeypatch.setattr(Run, "_ask_once", answer)
    return lambda item: attempt(Run(item, settings, "import"))


@pytest.mark.parametrize("fault", [no_room, None], ids=["a full disk", "a kill"])
def test_a_fault_at_any_write_changes_nothing_in_the_result(fault, work, library, tmp_path, monkeypatch):
    def result(item):
        minutes = item.minutes.read()
        return item.status, item.transcript.read(), minutes.overview, minutes.key_points, minutes.gaps

    def sync(path):
        writes.append(path)
        if len(writes) != fatal:
            return
        if path.suffix == ".jsonl":
            os.truncate(path, path.stat().st_size - chance.choice([0, 1, 20]))
        (fault or kill)()

    def kill():
        raise Killed

    def added():
        return library.add(Origin(kind="audio", name="talk", created=0), talk)

    talk, chance = rig.write_wav(tmp_path / "talk.wav", rig.words(25)), random.Random(1)
    writes, fatal = [], None
    monkeypatch.setattr(files, "sync", sync)
    undisturbed = added()
    writes.clear()
    work(undisturbed)
    assert undisturbed.status.state == "done"
    for moment in range(1, len(writes) + 1):
        fatal = None
        item = added()
        writes, fatal = [], moment
        with pytest.raises(AimeError if fault else Killed):
            work(item)
        assert item.status.state != "failed"
        work(item)
        assert result(item) == result(undisturbed)


def test_deleting_needs_no_room(library, monkeypatch):
    item = add(library, "Anna: Hello.")
    make_folder = os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, *rest: (make_folder if path.exists() else no_room)(path))
    monkeypatch.setattr(files, "write", no_room)
    library.delete(item)
    assert not list(library.folder.rglob("source"))


def test_upkeep_removes_the_drafts_of_killed_writers_only(library, settings):
    item = add(library, "Anna: Hello.")
    cut_off = (
        "import os, sys, pathlib; from aime_appliance import files\n"
        "with files.replacing(pathlib.Path(sys.argv[1])) as draft: draft.touch(); os._exit(0)"
    )
    for path in (item.transcript.path, library.folder / "counter"):
        subprocess.run([sys.executable, "-c", cut_off, path], check=True)
    assert len(list(library.folder.rglob("*.draft"))) == 2
    with files.replacing(item.notes.path) as living:
        living.touch()
        upkeep.do_chores(library, settings)
        assert list(library.folder.rglob("*.draft")) == [living]


def test_a_chore_that_fails_holds_up_no_other(library, settings):
    older, newer = add(library, "Anna: Hello."), add(library, "Ben: Hello.")
    for item in (older, newer):
        with changes.staging(library, item) as change:
            change.staged.status_file.write(Status(state="done", title="Changed"))
    (newer.folder / changes.PENDING / "removals.json").write_text("{")
    upkeep.do_chores(library, settings)
    assert older.status.title == "Changed"
