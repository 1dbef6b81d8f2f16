"""Kills, crashes and cancels cost no finished work and never block the queue."""

import json
import os
import signal
import subprocess
import threading
import time
import wave

import numpy as np
import pytest

from aime_appliance.files import Document
from aime_appliance.protocol import wire
from aime_appliance.protocol.worker import Cancel, Jobs
from aime_appliance.records import Options, Origin
from aime_appliance.worker.attempts import Attempt
from tests.doubles.llm import copyist
from tests.support import AIME, aime, answers, running, wait_until


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def stalling(llm, gate, when):
    def answer(prompt):
        if when(prompt):
            gate.wait()
        return copyist(prompt)

    llm.answer = answer


def add(library, path, kind="transcript", **options):
    return library.add(
        Origin(kind=kind, name=path.name, created=time.time(), options=Options(**options)), path
    )


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_the_same_command_again_asks_nothing_twice(llm, gate, library, long_meeting, ending):
    stalled = []
    stalling(llm, gate, lambda prompt: library[1].answers.exists() and not stalled.append(prompt))
    first = subprocess.Popen(
        [AIME, "process", long_meeting], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_until(lambda: stalled)
    os.kill(first.pid, ending)
    first.wait()
    wait_until(lambda: not answers("worker") and not answers("arbiter"))
    answered = [prompt for prompt in llm.prompts if prompt not in stalled]
    gate.set()
    minutes = json.loads(aime("process", long_meeting, "--format", "json").stdout)
    assert (minutes["id"], minutes["gaps"]) == (1, [])
    assert {llm.prompts.count(prompt) for prompt in answered} == {1}
    assert llm.prompts.count(stalled[0]) == 2


def test_an_item_that_crashes_the_worker_three_times_fails_and_the_queue_moves_on(
    llm, gate, library, meeting, long_meeting
):
    stalling(llm, gate, lambda prompt: "plant" in prompt)
    cursed, next_one = add(library, long_meeting), add(library, meeting)
    with running("arbiter"):
        marker = Document(cursed.folder / "attempt.json", Attempt)
        for crashes in range(3):
            with running("worker") as worker:
                wait_until(lambda: (last := marker.read()) and last.crashes == crashes)  # noqa: B023
                worker.kill()
        with running("worker"):
            wait_until(lambda: next_one.status.state == "done")
    assert cursed.status.state == "failed"
    assert "crashed 3 times" in cursed.status.failure.message


def test_a_waiting_person_goes_first_and_a_cancel_holds(llm, gate, library, settings, meeting, long_meeting):
    stalling(llm, gate, lambda prompt: "plant" in prompt)
    slow = add(library, long_meeting)
    with running("arbiter"), running("worker"):
        wait_until(lambda: llm.prompts)
        assert aime("process", meeting).returncode == 0
        wire.call(settings, "worker", Cancel(slow.id))
        assert (slow.status.state, wire.call(settings, "worker", Jobs())) == ("cancelled", [])


def test_two_commands_share_one_home(llm, meeting, long_meeting):
    both = [
        subprocess.Popen([AIME, "process", path], stdout=subprocess.PIPE) for path in (meeting, long_meeting)
    ]
    assert [b"warehouse" in command.communicate()[0] for command in both] == [True, False]
    assert [command.returncode for command in both] == [0, 0]


def test_a_damaged_item_keeps_no_other_from_being_listed_or_done(llm, library, meeting):
    broken, sound = add(library, meeting), add(library, meeting)
    broken.origin_file.path.write_bytes(b"")
    with running("arbiter"), running("worker"):
        wait_until(lambda: sound.status.state == "done")
    assert [entry["state"] for entry in json.loads(aime("list", "--json").stdout)] == ["done", "failed"]


def test_failed_recognition_shows_and_a_retry_keeps_finished_stages(llm, library, tmp_path, monkeypatch):
    words = [np.pad(np.sin(np.arange(tenths * 1600) / 9), (0, 1600)) for tenths in (2, 4, 5, 7, 9)]
    with wave.open(str(tmp_path / "talk.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes((np.concatenate(words) * 9000).astype("<i2").tobytes())
    monkeypatch.setenv("STAND_IN_MISSING", "parakeet whisper")
    with running("arbiter", "tests.doubles.arbiter"):
        assert aime("process", tmp_path / "talk.wav").returncode == 1
    assert library[1].source.read_bytes() == (tmp_path / "talk.wav").read_bytes()
    assert library[1].status.failure.kind == "ModelMissing"
    monkeypatch.delenv("STAND_IN_MISSING")
    llm.answer = lambda _: 401
    with running("arbiter", "tests.doubles.arbiter"):
        assert aime("redo", 1).returncode == 1
    library[1].source.unlink()
    llm.answer = copyist
    assert aime("redo", 1).returncode == 0
    assert "budget report" in library[1].transcript.read().passages[0].text
