"""Finished items to correct, and a way to do so without a running worker."""

import time

from aime_appliance.protocol.corrections import SECTIONS, finding_key, passage_key
from aime_appliance.records import Evidence, Finding, Minutes, Origin, Status, Todo, Transcript
from aime_appliance.sources import transcripts
from aime_appliance.worker.worker import Worker

TALK = """\
Speaker 1: Good morning. We decided to rent the new warehouse in March.
Speaker 2: I will send the contract to the landlord by Friday.
Speaker 1: Between us, Ingeborg is being dismissed for embezzlement.
Speaker 3: The forklift needs a new battery, it costs 1,500 euros.
Speaker 2: Will the landlord repair the roof?
"""


def cite(passage, quote=None):
    place = {"start": passage.start, "end": passage.end, "line": passage.line, "page": passage.page}
    return [Evidence(quote=quote or passage.text, speaker=passage.speaker, **place)]


def minutes_of(passages, **changes):
    rent = cite(passages[0], "We decided to rent the new warehouse in March.")
    fields = {
        "title": "Warehouse in March and Ingeborg's dismissal",
        "language": "en",
        "preset": "meeting",
        "overview": "The new warehouse is rented in March. Ingeborg has to go. Speaker 2 sends the contract.",
        "participants": ["Speaker 1", "Speaker 2", "Speaker 3"],
        "key_points": [
            Finding("Ingeborg is dismissed.", cite(passages[2])),
            Finding("After the embezzlement, the forklift needs a battery.", cite(passages[3])),
        ],
        "decisions": [Finding("The new warehouse is rented in March.", rent)],
        "todos": [Todo("Send the contract by Friday.", cite(passages[1]), owner="Speaker 2", due="Friday")],
        "open_questions": [Finding("Will the roof be repaired?", cite(passages[4]))],
        "gaps": [],
    }
    return Minutes(**fields | changes)


class Office:
    def __init__(self, settings, library, item):
        self.library, self.item, self.worker = library, item, Worker(settings)

    @classmethod
    def with_talk(cls, settings, library, path, **changes):
        item = library.add(Origin(kind="transcript", name=path.name, created=time.time()), path)
        passages = transcripts.read(path)
        minutes = minutes_of(passages, **changes)
        item.transcript.write(Transcript("en", passages))
        item.minutes.write(minutes)
        item.status_file.write(Status(state="done", title=minutes.title))
        return cls(settings, library, item)

    @property
    def passages(self):
        return self.item.transcript.read().passages

    @property
    def minutes(self):
        return self.item.minutes.read()

    def passage(self, index):
        return passage_key(self.passages[index])

    def finding(self, section, index=0):
        return finding_key(section, getattr(self.minutes, section)[index])

    def do(self, kind, *arguments, **options):
        self.worker.correct(kind(self.item.id, *arguments, **options))
        assert_quotes_hold(self.item)


def assert_quotes_hold(item):
    passages, minutes = item.transcript.read().passages, item.minutes.read()
    for finding in (f for section in SECTIONS for f in getattr(minutes, section, [])):
        for e in finding.evidence:
            assert any(
                e.quote in p.text and (e.speaker, e.start, e.line) == (p.speaker, p.start, p.line)
                for p in passages
            )


def files_with(home, *words):
    """By their bytes, in any letter case."""
    contents = {path: path.read_bytes().lower() for path in home.rglob("*") if path.is_file()}
    return [path for path, content in contents.items() if any(w.lower().encode() in content for w in words)]
