"""What corrections, reports and playback cost on a three-hour recording.

`python -m benchmarks.corrections TRANSCRIPT` repeats a `Speaker: text` file and the sample's audio.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice, repeat
from pathlib import Path

from msgspec.structs import replace

from aime_appliance import exports
from aime_appliance.config import Settings
from aime_appliance.library.index import Index
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Event, Recording
from aime_appliance.protocol import corrections as asked
from aime_appliance.records import Evidence, Minutes, Origin, Status, Todo, Transcript
from aime_appliance.sources import audio, playback, recording, transcripts
from aime_appliance.worker.worker import Worker

SECONDS, PASSAGES, TODOS = 3 * 3600, 2700, 60


def meeting(library: Library, text: Path) -> Item:
    item = library.add(Origin(kind="recording", name="Meeting", created=time.time()))
    blocks = list(audio.read(Path(__file__).parents[1] / "samples/meeting.ogg"))[:-1]
    recording.encode(islice(cycle(blocks), SECONDS), Recording(item).flac)
    Recording(item).events.append(Event("stop", SECONDS))
    lines, step = zip(range(PASSAGES), cycle(transcripts.read(text))), SECONDS / PASSAGES
    said = [replace(line, line=None, start=n * step, end=(n + 1) * step) for n, line in lines]
    cited = sorted(said[:1000], key=lambda passage: -len(passage.text))[:TODOS]
    todos = [
        Todo(
            p.text[:80],
            [Evidence(quote=p.text, speaker=p.speaker, start=p.start, end=p.end)],
            owner=p.speaker,
        )
        for p in cited
    ]
    lists = dict(zip(asked.SECTIONS, repeat([]))) | {"todos": todos}
    head = {"title": "Meeting", "language": "en", "preset": "meeting", "overview": cited[0].text}
    item.transcript.write(Transcript("en", said))
    item.minutes.write(Minutes(**head, participants=[], gaps=[], **lists))
    item.status_file.write(Status(state="done", seconds=SECONDS))
    Index(library).update(item)
    return item


def timed(name: str, work: Callable[..., object], *arguments: object) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    print(f"{name}: {time.perf_counter() - wall:.3f} s, {time.process_time() - cpu:.3f} s of CPU")


def measure(settings: Settings, text: Path) -> None:
    item, correct = meeting(Library(settings), text), Worker(settings).correct
    said, todos = item.transcript.read().passages, item.minutes.read().todos
    misheard = next(passage for passage in said if passage.start == todos[0].evidence[0].start)
    timed("tick", correct, asked.EditFinding(item.id, asked.finding_key("todos", todos[1]), done=True))
    timed("rename", correct, asked.RenameSpeaker(item.id, said[0].speaker, "Anna"))
    timed("fix", correct, asked.FixPassage(item.id, asked.passage_key(misheard), f"Not {misheard.text}"))
    timed("strike", correct, asked.Strike(item.id, [asked.passage_key(said[2000])]))
    for form in exports.READING_FORMATS:
        timed(f"minutes as {form}", exports.minutes, item, form)
        timed(f"reading view as {form}", exports.transcript, item, form)
    timed(
        "play 10 s of the last minute",
        lambda: b"".join(playback.Wav(item, SECONDS - 30, SECONDS - 20).chunks()),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        measure(Settings(home=home), Path(sys.argv[1]))
