"""Every route of the page, on a small and a large library, over HTTPS with the services running.

    python -m benchmarks.page_speed small|large MEETINGS PDF [PART_OF_A_ROUTE...]

The library repeats the transcripts in the folder MEETINGS, and is kept in .cache/page-SIZE. Routes of one
item get a recording of 20 minutes or 3 hours, and those of a document get PDF.
"""

import os
import re
import shutil
import statistics
import sys
import time
from itertools import count, cycle, islice
from pathlib import Path

import psutil
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Event, Recording
from aime_appliance.library.voices import Sample, Voices
from aime_appliance.records import FINAL_STATES, Evidence, Origin, Status, Transcript
from aime_appliance.sources import audio, recording, transcripts
from aime_appliance.web.routes import ROUTES
from benchmarks.across import index
from benchmarks.page_rig import phone, use_home
from tests.support import ROOT, wait_until
from tests.web import rig

SIZES = {"small": (10, 20 * 60), "large": (2000, 3 * 3600)}  # items, and the recording's seconds
PASSAGE_SECONDS = 3
ROUNDS, ROUND_SECONDS = 9, 0.5  # a slow route gets fewer rounds
SAMPLE = ROOT / "samples/meeting.txt"


def stock(library, meetings, items, seconds):
    """Returns a fresh copy of the recording, since the routes change it."""
    library.create()
    for number in set(range(1, items + 1)) - set(library.ids()):
        index.fill(library, number, meetings[number % len(meetings)], "meetings")
    for item in [item for item in library if item.id > items]:
        library.delete(item)
    if not (sound := library.folder.parent / "sound.flac").exists():
        recording.encode(islice(cycle(list(audio.read(ROOT / "samples/meeting.ogg"))[:-1]), seconds), sound)
    item = library.add(Origin(kind="recording", name="Recording", created=time.time()))
    shutil.copyfile(sound, Recording(item).flac)
    Recording(item).events.append(Event("stop", seconds))
    lines = zip(range(0, seconds, PASSAGE_SECONDS), cycle(p for each in meetings for p in each.passages))
    said = {n: replace(p, start=float(n), end=float(n + PASSAGE_SECONDS), line=None) for n, p in lines}
    minutes = index.minutes(Transcript("en", [replace(p, line=n) for n, p in said.items()]), 40)
    for finding in (*minutes.key_points, *minutes.decisions, *minutes.todos):
        source = said[(cited := finding.evidence[0]).line]
        finding.evidence[0] = Evidence(
            quote=cited.quote, speaker=cited.speaker, start=source.start, end=source.end
        )
    item.transcript.write(Transcript("en", list(said.values())))
    item.minutes.write(minutes)
    item.status_file.write(Status(state="done", seconds=seconds))
    Index(library).languages()
    return item.id


class Calls:
    """For each route, a request as its path and httpx's options. What it needs is prepared off the clock."""

    def __init__(self, client, library, meeting, pdf, words):
        self._client, self._library, self._words, self._serial = client, library, words, count()
        self._meeting = meeting
        self._document = self._made("/api/items?name=a.pdf", content=pdf.read_bytes())
        self._pages = library[self._document].minutes.read().pages.count

    def _got(self, path):
        return self._client.get(path).raise_for_status().json()

    def _made(self, path, **options):
        number = self._client.post(path, **options).raise_for_status().json()["id"]
        self.let_the_work_end()
        return number

    def let_the_work_end(self):
        wait_until(lambda: all(item.status.state in FINAL_STATES for item in islice(self._library, 20)), 600)

    def of(self, rule):
        method, path = rule.split()
        parts = {name: self._part(name, rule) for name in re.findall("<(.*?)>", path)}
        options = self._options().get(re.sub("<.*?>", "X", rule), dict)()
        return method, re.sub("<(.*?)>", lambda part: str(parts[part[1]]), path), options

    def _passage(self):
        return self._got(f"/api/items/{self._meeting}/passages")[-9]

    def _code(self):
        return {"json": {"code": self._client.post("/api/invitations").json()["code"]}}

    def _item(self, rule):
        if rule.endswith("/cancel"):
            self._client.post(f"/api/items/{self._document}/redo").raise_for_status()
        elif re.fullmatch("DELETE .*:int>|POST .*/redo", rule):
            return self._made("/api/items", content=SAMPLE.read_bytes())
        return self._document if re.search("/pages|/cancel", rule) else self._meeting

    def _part(self, name, rule):
        if name == "number:int":
            return self._item(rule)
        if name == "leaf:int":
            return self._pages // 2 + 1
        if name == "phone":
            self._client.post("/api/pair", **self._code())
            return self._got("/api/phones")[-1]["id"]
        if "/findings/" in rule:
            return self._got(f"/api/items/{self._meeting}")["minutes"]["key_points"][0]["key"]
        if "/facts/" in rule:
            return self._got(f"/api/facts?item={self._meeting}")[-1]["id"]
        return "base.css" if "/static/" in rule else self._passage()["key"]

    def _options(self):
        new = f"n{next(self._serial)}"

        def sending(**fields):
            return lambda: {"json": fields}

        def term():
            self._client.post("/api/glossary", json={"term": new})
            return {"params": {"term": new}}

        def voice():
            Voices(self._library).remember(Sample(new, 1, "none", 10, [1.0]))
            return {"params": {"name": new}}

        question = sending(question=f"What was said about {next(self._words)}?")
        order = sending(claims=["The remote control costs 25 euros."], items=[1])
        return {
            "GET /api/search": lambda: {"params": {"q": next(self._words)}},
            "GET /api/items/X/audio": lambda: {"headers": {"Range": "bytes=-320000"}},
            "GET /api/items/X/pages/X.png": lambda: {"params": {"quote": "the"}},
            "GET /items/X/speaker": lambda: {"params": {"name": self._passage()["speaker"]}},
            "POST /api/items/X/speakers": lambda: {
                "json": {"speaker": self._passage()["speaker"], "name": new}
            },
            "POST /api/items/X/strike": lambda: {"json": {"passages": [self._passage()["key"]]}},
            "POST /api/items/X/findings": sending(section="key_points", text=new),
            "PATCH /api/items/X": sending(title=new),
            "PATCH /api/items/X/passages/X": sending(text=f"We order {new}."),
            "PATCH /api/items/X/findings/X": sending(text=f"We order {new}."),
            "POST /api/items": lambda: {"content": SAMPLE.read_bytes()},
            "POST /api/imports": sending(path=str(SAMPLE)),
            "POST /api/ask": question,
            "POST /library/answer": question,
            "POST /api/comparisons": sending(items=[1, 2]),
            "POST /api/crosschecks": order,
            "POST /api/crosschecks/outgoing": order,
            "POST /library/crosscheck": order,
            "POST /api/glossary": sending(term=new),
            "DELETE /api/glossary": term,
            "DELETE /api/voices": voice,
            "PATCH /api/settings": sending(max_hours=12),
            "POST /api/pair": self._code,
        }


def rules(chosen):
    """Reading comes first. Setting the clock needs a box, and `page_load` times the recorder."""
    for route in sorted(ROUTES, key=lambda route: route.method != "GET"):
        rule = f"{route.method} {route.path}"
        forms = ("md", "docx", "pdf") if "<form>" in rule else ("",)
        searches = [f"{rule}?q=WORDS"] if route.path in ("/library", "/facts") else []
        for each in [rule.replace("<form>", form) for form in forms] + searches:
            is_timed = route.method != "PUT" and "/record/" not in rule
            if is_timed and (not chosen or any(part in each for part in chosen)):
                yield each


def cpu_seconds(processes):
    """Of all their threads to the nanosecond, and of the children that have ended."""
    own = sum(time.clock_gettime((~process.pid << 3) | 2) for process in processes)
    return own + sum(sum(psutil.Process(process.pid).cpu_times()[2:4]) for process in processes)


def main(size, folder, pdf, *chosen):
    use_home(ROOT / f".cache/page-{size}")
    os.environ["AIME_IMPORT_FOLDERS"] = str(SAMPLE.parent)
    meetings = [Transcript("en", transcripts.read(path)) for path in sorted(Path(folder).glob("*.txt"))]
    library = Library(config.load())
    meeting = stock(library, meetings, *SIZES[size])
    words = cycle(index.queries(meetings, prefixes=False))
    with rig.services("recorder", "arbiter", "worker", "web") as running, phone() as client:
        calls = Calls(client, library, meeting, Path(pdf), words)
        processes = [running["web"], running["worker"]]
        print(f"load {os.getloadavg()[0]:.1f}; ms: median, worst, and median CPU of web and worker")
        for rule in rules(chosen):
            walls, cpus = [], []
            while len(walls) < ROUNDS and sum(cpus) < 1000 * ROUND_SECONDS:
                method, path, options = calls.of(rule.replace("WORDS", "+".join(next(words).split())))
                wall, cpu = time.perf_counter(), cpu_seconds(processes)
                client.request(method, path, **options).raise_for_status()
                walls.append(1000 * (time.perf_counter() - wall))
                cpus.append(1000 * (cpu_seconds(processes) - cpu))
                calls.let_the_work_end()
            print(f"{statistics.median(walls):6.0f} {max(walls):6.0f} {statistics.median(cpus):6.0f}  {rule}")
        time.sleep(5)
        memory = psutil.Process(running["worker"].pid).memory_info()
        print(f"the worker at rest: {(memory.rss - memory.shared) / 2**20:.0f} MB, anonymous")


if __name__ == "__main__":
    main(*sys.argv[1:])
