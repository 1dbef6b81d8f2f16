import json
import os
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from aime_appliance import config
from aime_appliance.protocol import wire
from aime_appliance.protocol.recorder import RecorderStatus
from aime_appliance.protocol.status import BoxStatus
from aime_appliance.protocol.web import GetAddress
from aime_appliance.protocol.worker import Job
from aime_appliance.web import app
from aime_appliance.web.server import serving
from tests.support import running

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def any_port(home, monkeypatch):
    monkeypatch.setenv("AIME_PORT", "0")


@pytest.fixture
def web():
    with serving(config.load()) as web:
        yield web


def get(address, path, **headers):
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode(), reply.headers


def test_the_service_says_which_others_are_down():
    with running("web"):
        address = wire.call(config.load(), "web", GetAddress())
        assert address.startswith("http://127.0.0.1:")
        assert list(json.loads(get(address, "/api/status")[1])["down"]) == ["arbiter", "recorder", "worker"]
        assert "the recorder is not running" in get(address, "/")[1]


def test_it_listens_on_loopback_only(web):
    port = f"{int(web.address.rpartition(':')[2]):04X}"
    with open("/proc/net/tcp") as table:  # noqa: PTH123
        assert {row.split()[1] for row in table if row.split()[1].endswith(port)} == {f"0100007F:{port}"}


def test_the_page_shows_a_recording_and_keeps_text_as_text(web, monkeypatch):
    recorder = RecorderStatus(state="recording", seconds=3725.5, microphone=MARKUP, stop_reason=MARKUP)
    jobs = [Job(7, "transcribing", 0.25)]
    status = BoxStatus(
        state="recording", recorder=recorder, jobs=jobs, arbiter=None, down={}, warnings=[MARKUP]
    )
    monkeypatch.setattr(app, "gather", lambda _: status)
    _, page, headers = get(web.address, "/")
    assert "recording 1:02:05" in page
    assert "transcribing, 25%" in page
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 3
    assert "default-src 'none'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/", "/api/status", "/missing"])
def test_foreign_hosts_are_refused(web, path):
    for host in ("evil.example", "localhost.evil.example", "127.0.0.1@evil.example", "127.0.0.1:80.evil", ""):
        assert get(web.address, path, Host=host, **{"X-Forwarded-Host": "localhost"})[0] == 403
    for host in ("LOCALHOST:9000", "127.0.0.1", "[::1]:9000"):
        assert get(web.address, path, Host=host)[0] != 403


def test_errors_are_plain_text_and_quote_no_foreign_message(web, monkeypatch, caplog, capfd):
    def fail(_):
        raise ValueError("we sell on Friday")

    monkeypatch.setattr(app, "gather", fail)
    status, text, _ = get(web.address, "/")
    assert (status, "ValueError" in text) == (500, True)
    assert "Friday" not in text + caplog.text + capfd.readouterr().err
    status, _, headers = get(web.address, f"/{MARKUP}")
    assert (status, headers.get_content_type(), headers["X-Content-Type-Options"]) == (
        404,
        "text/plain",
        "nosniff",
    )


def test_a_taken_port_is_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sys.executable, "-m", "aime_appliance.web"]
        done = subprocess.run(
            command, env=os.environ | {"AIME_PORT": str(port)}, capture_output=True, text=True
        )
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert f"port {port} is taken" in line


def test_it_is_healthy_only_while_it_answers():
    with serving(config.load()) as web:
        assert web.healthy()
    assert not web.healthy()
