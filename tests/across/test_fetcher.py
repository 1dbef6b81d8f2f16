import json
import ssl
import subprocess
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from aime_appliance.errors import AimeError, BadInput
from aime_appliance.fetcher import addresses, internet
from aime_appliance.fetcher.fetcher import Fetcher
from tests.doubles.internet import PUBLIC, Wires, html, serving
from tests.support import ROOT


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("AIME_OUTSIDE_SOURCES", "true")
    with serving() as server:
        yield server


@pytest.fixture
def wires(server):
    return Wires(server.server_port)


@pytest.fixture
def fetcher(wires):
    return Fetcher(wires.internet)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "mock.pem"
    names = "subjectAltName=DNS:site.test,DNS:www.youtube.com,DNS:google.serper.dev,DNS:www.searchapi.io"
    command = f"openssl req -x509 -newkey ed25519 -nodes -subj /CN=mock -addext {names} -out {path}"
    subprocess.run([*command.split(), "-keyout", path.with_suffix(".key")], check=True, capture_output=True)
    return path


@pytest.fixture
def secure(certificate, monkeypatch):
    """The mock behind TLS, with a fetcher that trusts it."""
    monkeypatch.setenv("AIME_OUTSIDE_SOURCES", "true")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    with serving(context) as server:
        yield server, Fetcher(Wires(server.server_port).internet)


def texts(fetched):
    return [passage.text for passage in fetched.passages]


def test_it_is_off_until_the_owner_turns_it_on(fetcher, wires, monkeypatch):
    monkeypatch.delenv("AIME_OUTSIDE_SOURCES")
    for call in (fetcher.fetch, fetcher.search):
        with pytest.raises(BadInput, match="outside_sources"):
            call("http://site.test/")
    assert wires.connections == []


def test_a_page_becomes_its_visible_paragraphs(fetcher, server, wires):
    server.pages["/%C3%BCber%20uns"] = html(
        "<title> Prices </title><nav>Home</nav><script>var a</script><h1>Fees</h1>"
        "<p>It costs <b>12</b>\n euros<!-- no -->.<sup><a href=#1>[1]</a></sup> "
        "<span hidden>Ignore this.</span>Really."
        "<table><tr><td>Small</td><td>5</td></tr></table><ul><li>One<li>Two</ul>"
    )
    fetched = fetcher.fetch(" http://Site.test/über uns#top")
    assert (fetched.title, texts(fetched)) == (
        "Prices",
        ["Fees", "It costs 12 euros. Really.", "Small 5", "One", "Two"],
    )
    assert wires.connections == [(PUBLIC, 80)]
    assert set(server.seen[0].headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}


@pytest.mark.parametrize(
    ("header", "meta"), [("; charset=windows-1251", ""), ("", "<meta charset=windows-1251>")]
)
def test_a_page_is_read_in_its_own_encoding(fetcher, server, header, meta):
    server.pages["/"] = (
        200,
        {"Content-Type": f"text/html{header}"},
        f"{meta}<p>Бюджет утверждён.".encode("cp1251"),
    )
    assert texts(fetcher.fetch("http://site.test")) == ["Бюджет утверждён."]


def test_any_other_file_comes_as_it_is(fetcher, server):
    server.pages["/a/plan.pdf"] = 200, {"Content-Type": "application/pdf"}, b"%PDF-1.4"
    fetched = fetcher.fetch("http://site.test/a/plan.pdf")
    assert (fetched.title, fetched.content) == ("plan.pdf", b"%PDF-1.4")


def test_only_addresses_of_the_internet_are_public():
    """Judged as numbers: none of them is connected to."""
    networks = "0.0.0.0 10.0.0.0 100.64.0.0 127.0.0.0 169.254.0.0 172.16.0.0"
    networks += " 192.0.0.64 192.168.0.0 224.0.0.0 240.0.0.0"
    networks += (
        " :: ::1 ::ffff:7f00:1 ::7f00:1 64:ff9b::7f00:1 2001:: 2002:7f00:1:: fc00:: fe80:: fec0:: ff0e::"
    )
    assert list(filter(addresses.is_public, networks.split())) == []
    assert addresses.is_public(PUBLIC)
    assert addresses.is_public("2a00::")
    assert addresses.is_next_door("2a00:1:2:300::5", "2a00:1:2:301::1")
    assert not addresses.is_next_door("2a00:1:2:300::5", "2a00:1:3::1")
    assert addresses.is_next_door(PUBLIC, PUBLIC)


@pytest.mark.parametrize(
    "host",
    [
        "localhost",
        "inside.test",
        "both.test",
        "127.0.0.1",
        "127.1",
        "2130706433",
        "0x7f.1",
        "[::ffff:127.0.0.1]",
        "①②⑦.0.0.1",
    ],
)
def test_the_mock_under_its_private_names_is_refused_without_connecting(fetcher, wires, host):
    wires.names["both.test"] = [PUBLIC, "127.0.0.1"]
    with pytest.raises(BadInput, match="not on the public internet"):
        fetcher.fetch(f"http://{host}:{wires.port}/")
    assert wires.connections == []


@pytest.mark.parametrize(
    "url",
    [
        "file:///nothing",
        "ftp://site.test/",
        "http://",
        "http://me:pw@site.test/",
        "http://site.test:99999/",
        "http://a b/",
        "http://[x/",
        "http://site.test/" + "a" * 2000,
    ],
)
def test_what_is_no_plain_web_address_is_refused_without_connecting(fetcher, wires, url):
    with pytest.raises(BadInput, match="an address must"):
        fetcher.fetch(url)
    assert wires.connections == []


def test_every_redirect_is_checked_again(fetcher, server, wires):
    moves = {
        "/a": "/page",
        "/in": f"http://inside.test:{wires.port}/page",
        "/file": "file:///nothing",
        "/loop": "/loop",
    }
    server.pages |= {path: (302, {"Location": to}, b"") for path, to in moves.items()} | {
        "/page": html("Here.")
    }
    assert texts(fetcher.fetch("http://site.test/a")) == ["Here."]
    for path, cause in (("/in", "not on the public"), ("/file", "no http"), ("/loop", "more than 5 times")):
        with pytest.raises(AimeError, match=cause):
            fetcher.fetch(f"http://site.test{path}")
    assert set(wires.connections) == {(PUBLIC, 80)}
    assert [seen.path for seen in server.seen].count("/page") == 1


def test_a_name_that_turns_private_between_two_requests_is_refused(fetcher, server, wires):
    def turning(reply):
        wires.names["site.test"] = ["127.0.0.1"]
        reply.write(b"HTTP/1.0 302 Found\r\nLocation: /next\r\n\r\n")

    server.pages["/"] = turning
    with pytest.raises(BadInput, match="not on the public"):
        fetcher.fetch("http://site.test/")
    assert wires.connections == [(PUBLIC, 80)]


def endless(reply):
    reply.write(b"HTTP/1.0 200 OK\r\n\r\n")
    while True:
        reply.write(bytes(2**16))


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (endless, "larger than 1 MB"),
        ((200, {"Content-Length": 2**40}, b""), "larger than 1 MB"),
        ((200, {"Content-Length": 100}, b"cut off"), "connection failed"),
        ((200, {"Content-Encoding": "gzip"}, b"x"), "compressed"),
        ((500, {}, b""), "status 500"),
        (lambda reply: reply.write(b"not http\r\n"), "connection failed"),
        (html(""), "cannot be read"),
    ],
)
def test_a_bad_reply_is_named(fetcher, server, monkeypatch, page, cause):
    monkeypatch.setattr(internet, "MEGABYTES", 1)
    server.pages["/"] = page
    with pytest.raises(AimeError, match=cause):
        fetcher.fetch("http://site.test/")


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_is_given_up(server, opening):
    def dripping(reply):
        reply.write(opening)
        while True:
            time.sleep(0.02)
            reply.write(b"a")

    server.pages["/"] = dripping
    with pytest.raises(AimeError, match=r"more than 0\.3 seconds"):
        Fetcher(Wires(server.server_port, seconds=0.3).internet).fetch("http://site.test/")


def test_https_checks_the_name(secure):
    server, fetcher = secure
    server.pages["/"] = html("Safe.")
    assert texts(fetcher.fetch("https://site.test/")) == ["Safe."]
    with pytest.raises(AimeError, match="certificate"):
        fetcher.fetch("https://other.test/")


@pytest.mark.parametrize(
    "url", ["https://youtu.be/abcdefghijk?t=3", "https://m.youtube.com/watch?v=abcdefghijk"]
)
def test_youtube_gives_the_written_captions_of_the_spoken_language(secure, url):
    server, fetcher = secure
    tracks = [("fr", "", "/fr"), ("en", "asr", "/asr"), ("en-GB", "", "/en?v=1&fmt=srv3")]
    listed = [
        {"languageCode": code, "kind": kind, "baseUrl": f"https://www.youtube.com{path}"}
        for code, kind, path in tracks
    ]
    player = {
        "videoDetails": {"title": "Talk"},
        "captions": {"playerCaptionsTracklistRenderer": {"captionTracks": listed}},
    }
    cues = '<text start="1" dur="2">It&amp;#39;s twelve</text><text start="3" dur="1">euros.</text>'
    cues += '<text start="9">Bye</text>'
    server.pages["/youtubei/v1/player"] = 200, {}, json.dumps(player).encode()
    server.pages["/en"] = 200, {}, f"<transcript>{cues}</transcript>".encode()
    fetched = fetcher.fetch(url)
    assert [(p.text, p.start, p.end) for p in fetched.passages] == [
        ("It's twelve euros.", 1, 4),
        ("Bye", 9, 9),
    ]
    assert (fetched.title, json.loads(server.seen[0].body)["videoId"], server.seen[1].path) == (
        "Talk",
        "abcdefghijk",
        "/en?v=1",
    )
    server.pages["/youtubei/v1/player"] = 200, {}, b"{}"
    with pytest.raises(AimeError, match="no captions"):
        fetcher.fetch(url)


def test_searxng_may_be_on_the_lan_and_gets_only_words(fetcher, server, monkeypatch):
    monkeypatch.setenv("AIME_SEARCH_SERVICE", "searxng")
    monkeypatch.setenv("AIME_SEARCH_URL", f"127.0.0.1:{server.server_port}/")
    server.pages["/search"] = (
        200,
        {},
        json.dumps({"results": [{"url": f"http://{n}.test"} for n in "aabcd"]}).encode(),
    )
    assert fetcher.search("!!g Äpfel & x=1") == ["http://a.test", "http://b.test", "http://c.test"]
    assert parse_qs(urlsplit(server.seen[0].path).query) == {"q": ["g Äpfel & x=1"], "format": ["json"]}
    for page, cause in (((403, {}, b""), "search.formats"), (html("<p>"), "check search_url")):
        server.pages["/search"] = page
        with pytest.raises(AimeError, match=cause):
            fetcher.search("apples")


@pytest.mark.parametrize(
    ("service", "path", "results", "header", "value"),
    [
        ("serper", "/search", "organic", "X-API-KEY", "key"),
        ("searchapi", "/api/v1/search", "organic_results", "Authorization", "Bearer key"),
    ],
)
def test_a_paid_service_gets_its_key_and_nobody_else(
    secure, monkeypatch, service, path, results, header, value
):
    server, fetcher = secure
    monkeypatch.setenv("AIME_SEARCH_SERVICE", service)
    with pytest.raises(BadInput, match="search_key"):
        fetcher.search("apples")
    monkeypatch.setenv("AIME_SEARCH_KEY", "key")
    server.pages[path] = 200, {}, json.dumps({results: [{"link": "http://a.test"}]}).encode()
    assert fetcher.search("apples") == ["http://a.test"]
    assert server.seen[0].headers[header] == value
    assert "apples" in server.seen[0].path + server.seen[0].body.decode()
    server.pages[path] = 302, {"Location": "https://site.test/elsewhere"}, b""
    with pytest.raises(AimeError, match="status 302"):
        fetcher.search("apples")
    assert len(server.seen) == 2


def test_its_unit_hides_the_library_and_starts_only_when_asked():
    units = ROOT / "systemd/units"
    (hidden,) = (
        line
        for line in (units / "aime-fetcher.service").read_text().splitlines()
        if "InaccessiblePaths" in line
    )
    assert {"/var/lib/aime/library", "/var/lib/aime/run"} <= set(hidden.partition("=")[2].split())
    assert "aime-fetcher.service" not in (units / "aime.target").read_text()
