"""`aime serve` as a user runs it, with stand-ins for the models."""

import json
import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from aime_appliance.library.recording import Recording
from tests.recorder import rig
from tests.support import AIME, aime, answers, running, wait_until


@pytest.fixture(autouse=True)
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("AIME_MIC", str(rig.write_wav(tmp_path / "room.wav", rig.words(60))))
    monkeypatch.setenv("AIME_MIC_SPEED", "10")
    monkeypatch.setenv("AIME_PORT", "0")


@contextmanager
def serving():
    with (
        running("arbiter", "tests.doubles.arbiter"),
        subprocess.Popen([AIME, "serve"], stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            yield process, process.stdout.readline() + process.stdout.readline()
        finally:
            process.terminate()


def test_a_meeting_from_start_to_minutes(llm, library):
    with serving() as (_, greeting):
        address, link = re.findall(r"http://\S+", greeting)
        assert link.startswith(f"{address}/pair#")
        assert httpx.get(f"{address}/pair", trust_env=False).status_code == 200

        second = aime("serve")
        assert (second.returncode, "already running" in second.stderr) == (1, True)

        item = library[int(aime("record", "start").stdout)]
        wait_until(lambda: (so_far := item.transcript.read()) and so_far.passages)
        assert item.status.state == "recording"
        assert aime("record", "stop").returncode == 0
        minutes = json.loads(aime("show", "last", "--wait", "--format", "json").stdout)
    assert (minutes["id"], minutes["participants"]) == (item.id, ["Speaker 1"])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "a closed terminal"])
def test_ending_it_closes_the_recording_and_leaves_no_service(library, ending):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with serving() as (process, _):
        signal.signal(signal.SIGHUP, inherited)
        item = library[int(aime("record", "start").stdout)]
        rig.recorded(2)
        process.send_signal(ending)
        assert process.wait() == 0
        assert not any(map(answers, ["recorder", "worker", "web"]))
    assert Recording(item).seconds >= 2
    assert (Recording(item).closed, Recording(item).gaps) == (True, [])


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        run = aime("serve", "--port", port)
    assert (run.returncode, run.stderr) == (
        1,
        f"aime: port {port} is taken: choose another with --port or the setting 'port'\n",
    )


def test_a_service_that_does_not_come_back_ends_no_meeting(library, home, capfd):
    with serving() as (process, _):
        item = library[int(aime("record", "start").stdout)]
        lock = home / "run/worker.lock"
        lock.unlink()
        lock.mkdir()  # no worker can start now
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        (worker,) = [
            pid for pid in children if "appliance.worker" in Path(f"/proc/{pid}/cmdline").read_text()
        ]
        os.kill(int(worker), signal.SIGKILL)
        wait_until(lambda: "worker does not start" in capfd.readouterr().err, 200)
        assert (rig.status().id, rig.status().state) == (item.id, "recording")
        lock.rmdir()
        wait_until(lambda: answers("worker"), 200)
