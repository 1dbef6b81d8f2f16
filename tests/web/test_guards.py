import os
import re
import socket
import stat
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from aime_appliance import config
from aime_appliance.library.phones import Phones
from aime_appliance.library.recording import uptime
from aime_appliance.web import invitations
from aime_appliance.web.app import create_app
from aime_appliance.web.routes import now
from aime_appliance.web.server import serving
from tests.support import aime
from tests.web import rig

PUBLIC = {"GET /pair", "POST /api/pair", "GET /certificate.crt", "GET /static/<name>", "GET /offline"}


def private_requests(site):
    routes = create_app(site).routes
    assert len(routes) > 50
    return [
        (route.method, re.sub("<.*?>", "1", route.rule))
        for route in routes
        if f"{route.method} {route.rule}" not in PUBLIC
    ]


def pair(client, code, **options):
    return client.post("/api/pair", json={"code": code}, **options)


def test_every_route_refuses_no_token_a_wrong_one_and_a_revoked_one(site, library, stranger):
    rig.add_meeting(library)
    token = site.phones.add("lost")
    bearer, cookie = {"Authorization": f"Bearer {token}"}, {"Cookie": f"aime{site.port}={token}"}
    assert [stranger.get("/items/1", headers=each).status_code for each in (bearer, cookie)] == [200, 200]
    stored_hash = re.search("[0-9a-f]{64}", site.phones.path.read_text())[0]
    assert stranger.get("/items/1", headers={"Authorization": f"Bearer {stored_hash}"}).status_code == 401
    site.phones.revoke(site.phones.all()[0].id)
    for headers in ({}, {"Authorization": "Bearer"}, bearer, cookie):
        for method, path in private_requests(site):
            reply = stranger.request(method, path, headers=headers)
            assert (reply.status_code, "bakery" in reply.text) == (401, False), path


def test_every_route_refuses_other_sites_even_with_a_good_token(site, owner):
    for headers in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        for method, path in [*private_requests(site), ("POST", "/api/pair")]:
            assert owner.request(method, path, headers=headers).status_code == 403, path
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert owner.get("/library", headers=link).status_code == 200
    assert owner.get("/api/items", headers=link).status_code == 403
    assert owner.post("/box/invitation", headers=link).status_code == 403
    assert owner.get("/api/items", headers={"Origin": site.local_address}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/status", "/pair", "/missing"])
def test_foreign_hosts_are_refused(owner, path):
    for host in ("evil.example", "localhost.evil.example", "127.0.0.1@evil.example", "127.0.0.1:80.evil", ""):
        assert owner.get(path, headers={"Host": host, "X-Forwarded-Host": "localhost"}).status_code == 403
    for host in ("LOCALHOST:9000", "localhost.", "127.0.0.1", "[::1]:9000"):
        assert owner.get(path, headers={"Host": host}).status_code != 403


def test_every_kind_of_reply_carries_the_policy_and_private_ones_are_not_cached(owner, stranger, library):
    rig.add_meeting(library)
    paths = ("/", "/api/items", "/missing", "/api/items/1/minutes.md", "/api/items/2")
    for reply in [
        *map(owner.get, paths),
        stranger.get("/"),
        stranger.get("/", headers={"Host": "x.example"}),
    ]:
        assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
        assert (reply.headers["Cache-Control"], reply.headers["X-Content-Type-Options"]) == (
            "no-store",
            "nosniff",
        )


def test_a_code_pairs_once_however_it_is_typed(site, stranger):
    code = site.invite().code
    reply = pair(stranger, f" {code.lower().replace('-', ' ')} ", headers={"Origin": site.local_address})
    assert (reply.status_code, reply.content) == (204, b"")
    assert "HttpOnly; SameSite=Lax" in reply.headers["Set-Cookie"]
    assert stranger.get("/api/items").status_code == 200
    assert "Max-Age=34560000" in stranger.get("/").headers["Set-Cookie"]
    assert pair(stranger, code).status_code == 403


def test_another_programs_odd_cookie_unpairs_nobody(site, stranger):
    cookie = f'odd={{"a": 1}}; aime{site.port}={site.phones.add("browser")}'
    assert stranger.get("/api/items", headers={"Cookie": cookie}).status_code == 200


def test_a_code_expires_by_uptime(site, stranger, monkeypatch):
    early, late = site.invite().code, site.invite().code
    started = uptime()
    monkeypatch.setattr(invitations, "uptime", lambda: started + 540)
    assert pair(stranger, early).json()["token"]
    monkeypatch.setattr(invitations, "uptime", lambda: started + 601)
    assert pair(stranger, late).status_code == 403


def test_guessing_is_limited_for_that_address_and_minute(site, stranger, monkeypatch):
    started, code = uptime(), site.invite().code
    monkeypatch.setattr(invitations, "uptime", lambda: started)
    assert [pair(stranger, "AAAA-AAAA").status_code for _ in range(6)] == [403] * 5 + [429]
    assert pair(stranger, code).status_code == 429
    assert site.invitations.redeem(site.invite().code, "neighbour", "10.42.0.7")
    monkeypatch.setattr(invitations, "uptime", lambda: started + 61)
    assert pair(stranger, code).status_code == 200


def test_a_revoked_phones_invitations_end_with_it(site, owner, stranger):
    first, second = (owner.post("/api/invitations").json()["code"] for _ in range(2))
    assert pair(stranger, first).status_code == 200
    assert stranger.delete(f"/api/phones/{owner.get('/api/phones').json()[0]['id']}").status_code == 204
    assert pair(stranger, second).status_code == 403


def test_the_command_makes_lists_and_revokes_tokens_and_stores_only_their_hashes(site, home):
    token = aime("pair", "--token", "--name", "Home server").stdout.strip()
    assert not any(token.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert not site.phones.path.stat().st_mode & stat.S_IRWXO
    with rig.client(site.local_address, token) as program:
        assert program.get("/api/glossary").json() == []
        listed = aime("pair", "--list").stdout
        assert listed.endswith("  Home server\n")
        assert aime("pair", "--revoke", listed.split()[0]).returncode == 0
        assert program.get("/api/glossary").status_code == 401
    assert aime("pair", "--revoke", listed.split()[0]).returncode == 2


@pytest.mark.parametrize("damage", [b"", b"\0" * 99, b'{"_default": {"1": {}}}'])
def test_a_damaged_list_of_phones_admits_nobody_until_the_next_pairing(settings, damage):
    phones = Phones(settings)
    token = phones.add("old")
    phones.path.write_bytes(damage)
    assert phones.holding(token) is None
    assert phones.holding(phones.add("new")).name == "new"


def test_a_strangers_large_body_is_refused_unread(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=20) as connection:
        connection.sendall(
            b"POST /api/items HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4000000000\r\n\r\n"
        )
        head = connection.recv(2000)
    assert head.startswith(b"HTTP/1.1 401")
    assert b"Connection: close" in head


def test_off_a_box_it_listens_on_loopback_only(site):
    with open("/proc/net/tcp") as table:  # noqa: PTH123
        listening = {row.split()[1] for row in table if row.split()[3] == "0A"}
    assert {each for each in listening if each.endswith(f":{site.port:04X}")} == {f"0100007F:{site.port:04X}"}
    assert (site.https_port, site.invite().links) == (None, [])
    assert urlsplit(site.invite().local_link)[:3] == ("http", f"127.0.0.1:{site.port}", "/pair")


def test_an_error_quotes_no_foreign_message(owner, monkeypatch, caplog, capfd):
    def fail(_):
        raise ValueError("we sell on Friday")

    monkeypatch.setattr(now.Site, "status", fail)
    for reply in (owner.get("/"), owner.get("/api/status")):
        assert (reply.status_code, "ValueError" in reply.text, "Friday" in reply.text) == (500, True, False)
    assert "Friday" not in caplog.text + capfd.readouterr().err


def test_a_taken_port_is_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sys.executable, "-m", "aime_appliance.web"]
        done = subprocess.run(
            command, env=os.environ | {"AIME_PORT": str(port)}, capture_output=True, text=True
        )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, f"port {port} is taken" in line) == (1, True)


def test_it_is_healthy_only_while_it_answers():
    with serving(config.load()) as web:
        assert web.healthy()
    assert not web.healthy()
