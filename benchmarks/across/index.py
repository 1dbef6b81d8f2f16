"""Time the index on a large library: python -m benchmarks.across.index DATA meetings|facts

It is made of DATA/meetings, once, in .cache/across.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import msgspec

from aime_appliance import config
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.records import Evidence, Finding, Minutes, Origin, Status, Todo, Transcript
from aime_appliance.sources import transcripts

ITEMS, FACTS_EACH, QUERIES = 2000, 500, 300
chance = random.Random(1)


def minutes(transcript, count):
    sentences = [
        (s, p) for p in transcript.passages for s in re.split(r"(?<=[.?!]) ", p.text) if 40 < len(s) < 200
    ]
    picked = [
        (s, [Evidence(quote=s, speaker=p.speaker, line=p.line)])
        for s, p in chance.choices(sentences, k=count)
    ]
    findings = [Finding(text, evidence) for text, evidence in picked]
    todos = [Todo(text, evidence, owner=evidence[0].speaker) for text, evidence in picked[: count // 4]]
    return Minutes(
        title="Meeting",
        language=transcript.language,
        preset="meeting",
        overview="",
        participants=[],
        key_points=findings[count // 2 :],
        decisions=findings[count // 4 : count // 2],
        todos=todos,
        open_questions=[],
        gaps=[],
    )


def fill(library, number, meeting, mode):
    (folder := library.items_folder / f"{number:06}").mkdir(parents=True)
    records = {"origin": Origin(kind="transcript", name="meeting", created=0), "status": Status(state="done")}
    records["minutes"] = minutes(meeting, FACTS_EACH if mode == "facts" else 24)
    records |= {"transcript": meeting} if mode == "meetings" else {}
    for name, record in records.items():
        (folder / f"{name}.json").write_bytes(msgspec.json.encode(record))


def timed(name, calls):
    walls, cpus = [], []
    for call in calls:
        wall, cpu = time.perf_counter(), sum(os.times()[2:4]) + time.process_time()
        call()
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (sum(os.times()[2:4]) + time.process_time() - cpu))
    for clock, times in (("wall", walls), ("CPU", cpus)):
        p95 = sorted(times)[int(len(times) * 0.95)]
        print(
            f"{name:28} {clock:4} median {statistics.median(times):7.1f} ms,",
            f"p95 {p95:7.1f}, worst {max(times):7.1f}",
        )


def queries(meetings, prefixes):
    """One to three words of a passage. They are drawn as they are spoken, so common ones come up most."""
    for _ in range(QUERIES):
        words = re.findall(r"\w{3,}", chance.choice(chance.choice(meetings).passages).text) or ["absent"]
        words = chance.sample(words, min(len(words), chance.randint(1, 3)))
        yield " ".join([*words[:-1], words[-1][: chance.randint(2, 7)] if prefixes else words[-1]])


def main(data, mode):
    os.environ["AIME_HOME"] = str(Path(__file__).parents[2] / ".cache/across" / mode)
    paths = sorted(Path(data, "meetings").glob("*.txt"))
    meetings = [
        Transcript({"de": "de", "ru": "ru"}.get(p.name[:2], "en"), transcripts.read(p)) for p in paths
    ]
    library = Library(config.load())
    index = Index(library)
    for number in set(range(1, ITEMS + 1)) - set(library.ids()):
        fill(library, number, meetings[number % len(meetings)], mode)
    chance.seed(2)
    timed("catching up, or building", [index.languages])
    size = (library.folder / "index/index.sqlite").stat().st_size
    print(f"{len(library.ids())} items, {index.statistics().total} facts, {size / 2**20:.0f} MB")
    typed = list(queries(meetings, prefixes=mode == "facts"))
    if mode == "facts":
        timed("facts by prefix", [lambda q=q: index.facts(q) for q in typed])
        timed(
            "facts by prefix and tag", [lambda q=q: index.facts(q, tags=("decision",)) for q in typed[:100]]
        )
        timed("statistics", [index.statistics] * 10)
        return
    timed("search", [lambda q=q: index.search(q) for q in typed])
    timed("passages for a question", [lambda q=q: index.related(q.split()) for q in typed[:40]])
    timed("120 to-dos of one owner", [lambda: index.todos(owner="Marketing", limit=120)] * 10)
    aime, words = Path(sys.executable).with_name("aime"), [q.split()[0] for q in typed[:7]]
    run = partial(subprocess.run, capture_output=True)
    timed("aime search", [partial(run, [aime, "search", word]) for word in words])
    timed("grep -ri", [partial(run, ["grep", "-rioh", word, library.items_folder]) for word in words])
    library.delete(library[ITEMS])
    timed("scrubbing after a delete", [lambda: index.forget(ITEMS)])


if __name__ == "__main__":
    main(*sys.argv[1:])
