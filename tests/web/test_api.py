import io
import re
import socket
import wave
from urllib.parse import unquote

import numpy as np
import pytest

from aime_appliance import config
from aime_appliance.sources import recording
from aime_appliance.web.app import create_app
from aime_appliance.web.routes import box, uploads
from tests.speech.sounds import noise
from tests.support import ROOT, wait_until
from tests.web import rig

TRANSCRIPT = (ROOT / "samples/meeting.txt").read_bytes()


def test_the_manual_lists_exactly_the_apis_routes(site):
    routes = {
        f"{route.method} {re.sub('<.*?>', 'X', route.rule)}"
        for route in create_app(site).routes
        if route.rule.startswith("/api/")
    }
    listed = re.findall(r"^\| `([A-Z]+) (/api/[^`?]*)", (ROOT / "docs/api.md").read_text(), re.MULTILINE)
    assert {f"{method} {re.sub('[A-Z]+', 'X', path)}" for method, path in listed} == routes


@pytest.mark.parametrize("compressed", [False, True])
def test_ranges_of_30_mb_of_audio_are_exactly_those_bytes(owner, library, compressed):
    samples = np.tile(noise(9.4, level=3000), 100)
    item = rig.add_meeting(library, samples=samples)
    if compressed:
        recording.compress(item)
        assert not (item.folder / "audio.blocks").exists()
    whole = owner.get("/api/items/1/audio").content
    size, middle = len(whole), 15_000_001
    with wave.open(io.BytesIO(whole)) as sound:
        assert sound.readframes(sound.getnframes()) == samples.tobytes()
    for asked, first, stop in [("0-1", 0, 2), (f"{middle}-", middle, size), ("-5", size - 5, size)]:
        reply = owner.get("/api/items/1/audio", headers={"Range": f"bytes={asked}"})
        assert (reply.status_code, reply.headers["Content-Range"]) == (
            206,
            f"bytes {first}-{stop - 1}/{size}",
        )
        assert reply.content == whole[first:stop]
    beyond = owner.get("/api/items/1/audio", headers={"Range": f"bytes={size}-"})
    assert (beyond.status_code, beyond.headers["Content-Range"]) == (416, f"bytes */{size}")
    assert owner.head("/api/items/1/audio").headers["Content-Length"] == str(size)


def test_an_upload_becomes_an_item_under_its_own_name(owner, library):
    reply = owner.post(
        "/api/items", params={"name": "../Jour\nfixe ü.txt", "language": "German"}, content=TRANSCRIPT
    )
    assert (reply.status_code, reply.json()["title"]) == (201, "Jour fixe ü.txt")
    assert owner.get(reply.headers["Location"]).json()["options"] == {"language": "de"}
    assert library[1].source.read_bytes() == TRANSCRIPT


@pytest.mark.parametrize(
    ("asked", "status", "cause"),
    [
        ({"content": b""}, 400, "the file is empty"),
        ({"content": bytes(range(256)) * 9}, 400, "not audio or video"),
        ({"content": TRANSCRIPT, "params": {"preset": "../x"}}, 400, "no preset"),
        ({"content": TRANSCRIPT, "params": {"speakers": "-1"}}, 400, "speakers"),
        ({"content": TRANSCRIPT, "params": {"langauge": "de"}}, 400, "'langauge' is none of"),
        ({"content": iter([TRANSCRIPT])}, 411, "Content-Length"),
        ({"files": {"file": TRANSCRIPT}}, 415, "not a form"),
    ],
)
def test_a_bad_upload_names_its_cause_and_leaves_nothing(owner, library, asked, status, cause):
    reply = owner.post("/api/items", **asked)
    assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    assert not list(library.folder.glob("*/*"))


def begin_upload(site, length):
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=60)
    head = f"Host: localhost\r\nAuthorization: Bearer {site.phones.add('test')}\r\nContent-Length: {length}"
    connection.sendall(f"POST /api/items HTTP/1.1\r\n{head}\r\n\r\n".encode())
    return connection


def test_too_large_an_upload_is_refused_before_it_is_sent(site, monkeypatch):
    with begin_upload(site, uploads.MAX_BYTES + 1) as connection:
        assert connection.recv(99).startswith(b"HTTP/1.1 413")
    monkeypatch.setattr(uploads.space, "hours_left", lambda _: 4)
    with begin_upload(site, 2 * uploads.space.BYTES_AN_HOUR) as connection:
        assert connection.recv(99).startswith(b"HTTP/1.1 507")


def test_an_upload_streams_to_the_disk_and_is_removed_when_abandoned(site, library):
    with begin_upload(site, 10**7) as connection:
        connection.sendall(TRANSCRIPT * 1000)
        wait_until(lambda: any(path.stat().st_size > 10**6 for path in library.folder.rglob("upload")))
    wait_until(lambda: not list((library.folder / "scratch").iterdir()))
    assert library.ids() == []


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    (tmp_path / "inbox").mkdir()
    (tmp_path / "link to inbox").symlink_to(tmp_path / "inbox")
    monkeypatch.setenv("AIME_IMPORT_FOLDERS", f"/nowhere:{tmp_path / 'link to inbox'}")
    return tmp_path / "inbox"


def test_a_path_is_read_only_inside_an_allowed_folder(inbox, owner, library, tmp_path):
    (tmp_path / "inbox-2").mkdir()
    for path in (inbox / "ours.txt", tmp_path / "secret.txt", tmp_path / "inbox-2/secret.txt"):
        path.write_bytes(TRANSCRIPT)
    (inbox / "out.txt").symlink_to(tmp_path / "secret.txt")
    (inbox / "up").symlink_to(tmp_path)
    (inbox / "in.txt").symlink_to("ours.txt")
    uploads.os.mkfifo(inbox / "pipe")
    refused = (
        "../secret.txt",
        "../inbox-2/secret.txt",
        "out.txt",
        "up/secret.txt",
        "pipe",
        "none",
        ".",
        "a\0b",
    )
    replies = [owner.post("/api/imports", json={"path": f"{inbox}/{name}"}) for name in refused]
    assert len({reply.text for reply in replies}) == 1  # so that it tells nothing of what exists
    assert ({reply.status_code for reply in replies}, library.ids()) == ({403}, [])
    assert owner.post("/api/imports", json={"path": str(inbox / "in.txt")}).status_code == 201
    assert library[1].source.read_bytes() == (inbox / "ours.txt").read_bytes()


def test_no_folder_is_allowed_by_default(owner):
    assert owner.post("/api/imports", json={"path": str(ROOT / "samples/meeting.txt")}).status_code == 403


def test_a_download_is_named_after_the_title_and_no_title_breaks_the_header(owner, library):
    rig.add_meeting(library, 'План "Q3"\r\nX: 1/2')
    for path, ending in (("minutes.pdf", ".pdf"), ("transcript.txt", " (transcript).txt")):
        disposition = owner.get(f"/api/items/1/{path}").raise_for_status().headers["Content-Disposition"]
        assert unquote(disposition) == f"attachment; filename*=UTF-8''План Q3 X 1 2{ending}"
    assert owner.get("/api/items/1/minutes.exe").status_code == 400


def test_the_list_comes_in_slices(owner, library):
    for _ in range(4):
        rig.add_meeting(library)
    assert [entry["id"] for entry in owner.get("/api/items").json()] == [4, 3, 2, 1]
    assert [entry["id"] for entry in owner.get("/api/items?before=4&limit=2").json()] == [3, 2]


def test_a_phone_changes_only_harmless_settings_and_all_or_none(owner, monkeypatch):
    for name in set(config.NAMES) - set(box.CHANGEABLE):
        assert owner.patch("/api/settings", json={"max_hours": 2, name: "1"}).status_code == 403, name
    for bad in (
        {"silence_minutes": 0},
        {"max_hours": "nan"},
        {"language": "Elvish"},
        {"preset": "/etc/passwd"},
    ):
        assert owner.patch("/api/settings", json={"keep_audio_days": 9} | bad).status_code == 400, bad
    assert not config.path().exists()
    owner.patch("/api/settings", json={"language": "German", "max_hours": "2.5"}).raise_for_status()
    assert (config.load().language, config.load().max_hours) == ("de", 2.5)
    assert owner.patch("/api/settings", json={"max_hours": None}).json()["max_hours"] == 12


def test_the_box_screen_shows_what_leaves_it_but_no_secret(owner, monkeypatch):
    assert "<dt>Nothing</dt>" in owner.get("/box").text
    monkeypatch.setenv("AIME_LLM_URL", "http://me:hunter2@127.0.0.1:9/v1")
    monkeypatch.setenv("AIME_LLM_KEY", "hunter2")
    for path in ("/box", "/api/settings"):
        assert "http://127.0.0.1:9/v1" in owner.get(path).text
        assert "hunter2" not in owner.get(path).text


def test_a_broken_settings_file_leaves_the_box_screen_open(owner):
    config.path().write_text("max_hours = = 3")
    assert owner.get("/box").status_code == 200
    assert "config.toml" in owner.patch("/api/settings", json={"max_hours": 2}).json()["error"]


def test_the_glossary(owner):
    term = {"term": "TCP/IP & Co?", "sounds_like": ["tea sea pea"]}
    assert owner.post("/api/glossary", json=term).status_code == 204
    assert owner.get("/api/glossary").json() == [term]
    assert owner.delete("/api/glossary", params={"term": term["term"]}).status_code == 204
    assert owner.delete("/api/glossary", params={"term": term["term"]}).status_code == 404


def test_corrections_go_by_the_keys_that_the_api_gives(owner, library):
    rig.add_meeting(library)
    here = "/api/items/1"
    with rig.services("worker"):
        todo = owner.get(here).json()["minutes"]["todos"][0]["key"]
        first, second, *_ = (passage["key"] for passage in owner.get(f"{here}/passages").json())
        replies = [
            owner.patch(f"{here}/findings/{todo}", json={"done": True}),
            owner.patch(f"{here}/passages/{first}", json={"text": "Hello."}),
            owner.post(f"{here}/strike", json={"passages": [second]}),
            owner.post(f"{here}/speakers", json={"speaker": "Martin", "name": "Marten"}),
            owner.patch(here, json={"title": "Bakery", "id": 2}),
            owner.delete(f"/api/facts/{owner.get('/api/facts?q=sund').json()[0]['id']}"),
        ]
        assert [reply.status_code for reply in replies] == [204] * 6
        assert owner.post(f"{here}/strike", json={"passages": [second]}).status_code == 404
        minutes = owner.get(here).json()["minutes"]
        assert (minutes["title"], minutes["todos"][0]["owner"], minutes["open_questions"]) == (
            "Bakery",
            "Marten",
            [],
        )
        assert owner.get("/api/todos").json() == owner.get("/api/search?q=terrible").json() == []
        assert owner.get("/api/search?q=hello").json()[0]["start"] == 0
        assert owner.delete(here).status_code == 204
    assert owner.get(here).status_code == 404


def test_nothing_leaves_the_box_unless_it_is_on_shown_and_agreed_to(owner, library, monkeypatch):
    """No worker runs, so nothing is fetched."""
    order = {"claims": ["The oven is late."], "urls": ["https://news.example/oven?<b>"]}
    assert owner.post("/api/crosschecks", json=order | {"agreed": True}).status_code == 400
    assert 'name="urls"' not in owner.get("/library/crosscheck").text
    monkeypatch.setenv("AIME_OUTSIDE_SOURCES", "true")
    assert 'name="urls"' in owner.get("/library/crosscheck").text
    assert "Requests for web pages" in owner.get("/box").text
    assert [each["to"] for each in owner.post("/api/crosschecks/outgoing", json=order).json()] == [
        "news.example"
    ]
    consent = owner.post("/library/crosscheck", json=order).text
    assert ("https://news.example/oven" in consent, "<b>" in consent) == (True, False)
    for agreed in ({}, {"agreed": False}, {"agreed": "false"}):
        assert owner.post("/api/crosschecks", json=order | agreed).status_code == 400
    assert library.ids() == []
    assert owner.post("/api/crosschecks", json=order | {"agreed": True}).json()["kind"] == "crosscheck"


def test_nonsense_never_gives_an_internal_error(site, owner, library):
    rig.add_meeting(library, samples=noise(1))
    huge = "9" * 30
    bodies = [b"", b"[]", b"{", b"\xff", b'{"a": ' * 5000, b'{"text": 1, "term": "\\ud800"}', b'{"path": 7}']
    bodies += [
        b'{"items": [%s, 1], "claims": ["a b"]}' % huge.encode(),
        b'{"question": "a", "item": %s}' % huge.encode(),
    ]
    queries = [
        "",
        "%ff=%ff",
        "q=%22%00*",
        f"q=a&item={huge}",
        f"limit={huge}",
        f"before={huge}",
        "tag=x&passage=x",
    ]
    for route in create_app(site).routes:
        for part in ("1", huge, "-1") if "<" in route.rule else ("",):
            path = re.sub("<.*?>", part, route.rule)
            for each in queries if route.method == "GET" else bodies:
                given = {"url": f"{path}?{each}"} if route.method == "GET" else {"url": path, "content": each}
                reply = owner.request(route.method, **given)
                assert reply.status_code != 500 or "installed box" in reply.text, (given, reply.text[-400:])
