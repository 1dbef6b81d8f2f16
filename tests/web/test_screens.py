import re
from html.parser import HTMLParser

import pytest
from msgspec.structs import replace

from aime_appliance.library.glossary import Glossary
from aime_appliance.library.voices import Sample, Voices
from aime_appliance.protocol.arbiter import ArbiterStatus
from aime_appliance.protocol.recorder import RecorderStatus
from aime_appliance.protocol.status import BoxStatus
from aime_appliance.protocol.worker import Job
from aime_appliance.records import Evidence, Failure, Gap, Origin, Status, Todo
from tests.speech.sounds import noise
from tests.web import rig

MARKUP = """'"></textarea><evil evil=1>{{7*7}}"""


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text, self.links = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *dict(attributes)}
        self.links += [value for name, value in attributes if name in ("href", "src", "data-sheet")]
        self.text += "".join(value for name, value in attributes if name == "value")

    def handle_data(self, data):
        self.text += data


def show(site, monkeypatch, state="ready", jobs=(), warnings=(), **recorder):
    recorder = RecorderStatus(state="ready" if state == "working" else state, **recorder)
    box = BoxStatus(state=state, recorder=recorder, jobs=[*jobs], arbiter=None, down={}, warnings=[*warnings])
    monkeypatch.setattr(site, "status", lambda: box)


@pytest.mark.parametrize("language", ["en", "de", "ru"])
def test_markup_is_text_on_every_screen_and_sheet_that_can_be_reached(
    site, owner, library, monkeypatch, language
):
    spoken = [replace(passage, text=f"budget {MARKUP}", speaker=MARKUP) for passage in rig.passages(2)]
    item = rig.add_meeting(library, MARKUP, spoken, noise(8))
    todo = Todo(
        MARKUP, [Evidence(quote=MARKUP, speaker=MARKUP, start=0.0, end=1.0)], owner=MARKUP, due=MARKUP
    )
    changes = {"overview": MARKUP, "gaps": [Gap(reason=MARKUP, start=1.0, end=2.0)], "models": [MARKUP]}
    minutes = replace(item.minutes.read(), todos=[todo], headings={"todos": MARKUP}, **changes)
    item.minutes.write(minutes)
    item.notes.write(minutes)
    failed = library.add(Origin(kind="transcript", name=MARKUP, created=1.0))
    failed.status_file.write(Status(state="failed", failure=Failure("BadInput", MARKUP), notices=[MARKUP]))
    Glossary(library).add(MARKUP, [f"{MARKUP}s"])
    Voices(library).remember(Sample(MARKUP, 1, "model", 1.0, [1.0]))
    site.phones.add(MARKUP)
    show(site, monkeypatch, "recording", [Job(2, "queued")], [MARKUP], id=1, microphone=MARKUP)
    key = owner.get("/api/items/1/passages").json()[0]["key"]

    waiting, seen, showing = ["/", "/library?q=budget", f"/items/1/passages/{key}"], set(), 0
    for path in waiting:
        reply = owner.request(*["GET", *path.split(" ")][-2:], headers={"Accept-Language": language})
        assert reply.status_code == 200 or path.startswith("POST /library/"), path
        if reply.headers["Content-Type"].startswith("text/html"):
            found = Parsed(reply.text)
            assert "evil" not in found.names, path
            assert "&lt;" not in found.text, path
            showing += MARKUP in found.text
            fresh = {link.partition("#")[0] for link in found.links} - seen - {""}
            seen |= fresh
            waiting += [link for link in fresh if not link.endswith((".pdf", ".docx"))]
    assert showing >= 18


def test_the_first_load_is_at_most_60_kb_and_an_unchanged_screen_costs_nothing(site, owner, monkeypatch):
    show(site, monkeypatch)
    first = owner.get("/")
    assets = [link for link in Parsed(first.text).links if link.startswith("/static/")]
    replies = [first, *map(owner.get, [*assets, "/static/offline.js", "/offline"])]
    assert len(assets) >= 6
    assert sum(reply.raise_for_status().num_bytes_downloaded for reply in replies) <= 60_000
    assert owner.get("/", headers={"If-None-Match": first.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("state", "more", "words"),
    [
        ("ready", {"hours_left": 812.9}, ["Ready", "Room for 812 h", "Record"]),
        ("recording", {"id": 1, "seconds": 3725.5, "level_db": -30.0}, ["Recording", "1:02:05", "cinnamon"]),
        (
            "working",
            {"jobs": [Job(1, "reading", None, None, 12.34, "the disk is full")]},
            ["12.3 pages/min", "The disk is full"],
        ),
        ("paused", {"id": 1}, ["Paused", "Resume", "Stop"]),
        ("working", {"jobs": [Job(1, "analysing", 0.4, 130)]}, ["Working", "Analysing", "2 min left"]),
        (
            "ready",
            {"light": "fault", "warnings": ["the disk is full"]},
            ["Needs attention", "The disk is full"],
        ),
    ],
)
def test_now_says_each_state(site, owner, library, monkeypatch, state, more, words):
    rig.add_meeting(library).status_file.write(Status(state="analysing"))
    show(site, monkeypatch, state, **more)
    text = Parsed(owner.get("/").text).text
    assert [word for word in words if word not in text] == []


def test_services_that_are_down_are_named_in_the_browsers_language(owner):
    page = owner.get("/", headers={"Accept-Language": "de-DE"}).text
    assert '<html lang="de">' in page
    assert "Der Dienst „recorder“ läuft nicht" in page
    assert owner.post("/api/record/start").status_code == 503


def test_the_chart_follows_the_boards_temperature_and_cap(site, owner, monkeypatch):
    for celsius, caps, halted in [
        (45, {}, False),
        (72.5, {"A76 policy4": 600, "NPU": 800}, False),
        (88, {}, True),
    ]:
        arbiter = ArbiterStatus(
            models=[], waiting=0, board=True, celsius=celsius, caps_mhz=caps, halted=halted, warnings=[]
        )
        box = BoxStatus(state="off", recorder=None, jobs=[], arbiter=arbiter, down={}, warnings=[])
        monkeypatch.setattr(site, "status", lambda box=box: box)
        site.take_reading()
    page = owner.get("/box").text
    heights = [
        [float(point.split(",")[1]) for point in line.split()[-3:]]
        for line in re.findall('points="(.*)"', page)
    ]
    assert heights == [[0, 60, 80], [55, 27.5, 12]]
    assert "at most 88 °C" in page


def test_a_gap_stands_in_the_transcript_where_it_happened(owner, library):
    rig.add_meeting(library)
    transcript = owner.get("/items/1").text.partition('id="transcript"')[2]
    assert re.findall('#t=(?:12|16)\\.0"|Microphone unplugged', transcript) == [
        '#t=12.0"',
        "Microphone unplugged",
        '#t=16.0"',
    ]


@pytest.mark.parametrize("name", ["origin", "status", "minutes", "transcript"])
def test_a_damaged_item_can_still_be_opened_and_deleted(site, owner, library, monkeypatch, name):
    (rig.add_meeting(library).folder / f"{name}.json").write_bytes(b"")
    show(site, monkeypatch, "recording", id=1)
    for path in ("/", "/library", "/todos", "/library?q=oven", "/items/1/menu", "/items/1/delete"):
        assert owner.get(path).status_code == 200, path
    assert "is damaged" in owner.get("/items/1").text


def test_an_item_says_why_it_waits_and_its_screens_keep_looking(owner, library):
    library.add(Origin(kind="transcript", name="talk.txt", created=0))
    for path in "/library", "/items/1":
        html = owner.get(path, headers={"Accept-Language": "de"}).text
        assert "Der Dienst „worker“ läuft nicht: starten Sie ihn mit „aime serve“" in html
        assert 'data-poll="2"' in html
