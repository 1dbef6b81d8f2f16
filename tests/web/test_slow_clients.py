"""Clients that are silent, dribble or stop reading never keep the page from others."""

import socket
import ssl
from contextlib import ExitStack

import numpy as np
import pytest

from aime_appliance.web import listener, visits
from tests.support import wait_until
from tests.web import rig

THREADS = 3


@pytest.fixture(autouse=True)
def few_threads_and_endless_patience(monkeypatch):
    monkeypatch.setattr(listener, "THREADS", THREADS)
    monkeypatch.setattr(listener, "PATIENCE_SECONDS", 3600)
    monkeypatch.setattr(listener, "LOOK_SECONDS", 0.05)


def crowd(stack, port, said, count=2 * THREADS):
    connections = [stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in range(count)]
    for connection in connections:
        connection.sendall(said)
    return connections


def test_silent_connections_take_no_thread(lan, site, monkeypatch):
    monkeypatch.setattr(visits, "GRACE_SECONDS", 3600)
    trust = ssl.create_default_context(cadata=site.certificates.authority("127.0.0.1").decode())
    with ExitStack() as stack, rig.client(f"https://127.0.0.1:{site.https_port}", verify=trust) as phone:
        crowd(stack, site.https_port, b"")
        assert phone.get("/pair").status_code == 200


def test_handshakes_that_never_end_give_way(lan, site):
    trust = ssl.create_default_context(cadata=site.certificates.authority("127.0.0.1").decode())
    with ExitStack() as stack, rig.client(f"https://127.0.0.1:{site.https_port}", verify=trust) as phone:
        crowd(stack, site.https_port, b"\x16\x03")
        assert phone.get("/pair").status_code == 200


@pytest.mark.parametrize(
    "said",
    [
        b"GET /pair HTTP/1.1\r\nHo",
        b"POST /api/pair HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ],
)
def test_requests_that_never_end_give_way_but_a_slow_upload_does_not(site, owner, library, said):
    text, token = b"Anna: We rent the warehouse.", site.phones.add("slow")
    head = f"POST /api/items HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    with ExitStack() as stack:
        (upload,) = crowd(stack, site.port, f"{head}Content-Length: {len(text)}\r\n\r\n".encode(), 1)
        wait_until(lambda: list(library.folder.glob("scratch/*/content/upload")))
        crowd(stack, site.port, said)
        assert owner.get("/api/items").json() == []
        upload.sendall(text)
        assert upload.recv(100).startswith(b"HTTP/1.1 201")


def test_paused_players_give_way(site, owner, library):
    rig.add_meeting(library, samples=np.zeros(16_000 * 900, np.int16))
    asking = (
        f"GET /api/items/1/audio HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {site.phones.add('x')}"
    )
    with ExitStack() as stack:
        for player in crowd(stack, site.port, f"{asking}\r\n\r\n".encode(), THREADS):
            assert player.recv(12) == b"HTTP/1.1 200"
        assert owner.get("/api/items").status_code == 200
