"""A service as systemd starts it, with a stand-in for systemd-python. tests/guest has the real one."""

import os
import socket
import subprocess
import sys

import pytest

from aime_appliance.protocol import wire
from aime_appliance.protocol.web import GetAddress

DAEMON = """
def listen_fds(): return [0]
def notify(state): print(state, flush=True)
"""
JOURNAL = """
import logging
def JournalHandler(**_): return logging.StreamHandler()
"""
HANGS_ON_REQUEST = """
from contextlib import nullcontext
from aime_appliance import service
from aime_appliance.protocol.web import GetAddress

class Service:
    hung = False
    handlers = {GetAddress: lambda *_: setattr(Service, "hung", True) or ""}

    def healthy(self):
        if hung := self.hung:
            print("hung", flush=True)
        return not hung

service.run("web", lambda _: nullcontext(Service()))
"""


@pytest.fixture
def start(tmp_path, settings):
    (tmp_path / "systemd").mkdir()
    for name, text in {"__init__": "", "daemon": DAEMON, "journal": JOURNAL}.items():
        (tmp_path / f"systemd/{name}.py").write_text(text)
    settings.run_folder.mkdir(parents=True)
    started = []

    def start(*program):
        with socket.socket(socket.AF_UNIX) as listener, wire.address(settings, "web") as path:
            listener.bind(path)
            listener.listen()
            process = subprocess.Popen(
                [sys.executable, *program, "--systemd"],
                env=os.environ | {"PYTHONPATH": str(tmp_path), "LISTEN_PID": "1", "AIME_PORT": "0"},
                stdin=listener,
                stdout=subprocess.PIPE,
                text=True,
            )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_it_answers_on_the_socket_that_it_is_handed_and_feeds_the_watchdog(start, settings):
    process = start("-m", "aime_appliance.web")
    assert wire.call(settings, "web", GetAddress()).startswith("http://127.0.0.1:")
    assert [process.stdout.readline() for _ in range(2)] == ["READY=1\n", "WATCHDOG=1\n"]
    process.terminate()
    assert process.stdout.read().endswith("STOPPING=1\n")
    assert process.wait() == 0


def test_the_watchdog_goes_unfed_once_the_work_hangs(start, settings):
    process = start("-c", HANGS_ON_REQUEST)
    wire.call(settings, "web", GetAddress())
    assert "hung\n" in process.stdout
    assert process.stdout.readline() == "hung\n"
