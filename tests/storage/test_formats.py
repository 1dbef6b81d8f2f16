"""A library that an earlier Aime wrote opens whole. `make_library.py` says what is in it."""

import shutil
from pathlib import Path

import pytest

from aime_appliance import exports
from aime_appliance.files import Journal
from aime_appliance.library import results
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.index import Index
from aime_appliance.library.items import FORMAT
from aime_appliance.library.listing import listed
from aime_appliance.library.recording import Event, Recording
from aime_appliance.library.voices import Voices
from aime_appliance.protocol.models import Complete, Completion
from aime_appliance.protocol.worker import Redo
from aime_appliance.records import SAMPLE_RATE, Term
from aime_appliance.sources.pdf.pages import Page
from aime_appliance.sources.recording import follow
from aime_appliance.speech.transcriber import Step
from aime_appliance.worker.answers import Call
from aime_appliance.worker.attempts import attempt
from aime_appliance.worker.run import Run
from aime_appliance.worker.worker import Worker
from tests.doubles.llm import copyist
from tests.worker.office import assert_quotes_hold

JOURNALS = {"speech": Step, "answers": Call, "recording": Event, "pages": list[Page]}


@pytest.fixture(autouse=True, params=range(1, FORMAT + 1))
def stored(request, settings):
    shutil.copytree(Path(__file__).with_name(f"format-{request.param}"), settings.library_folder)


def assert_the_owners_work_is_there(library):
    recording, talk = (library[number].minutes.read() for number in (1, 2))
    assert recording.participants == ["Anna"]
    assert (talk.title, talk.participants) == ("The new warehouse", ["Speaker 1", "Ben"])
    assert ("Order the heat sink", "Ben", True) in [(t.text, t.owner, t.edited) for t in talk.todos]
    assert [(gap.reason, gap.line) for gap in talk.gaps] == [("struck", 3)]
    assert library[2].transcript.read().passages[2].text == "The Aime recorder needs a larger heat sink."
    assert results.result(library[4]).withdrawn == 0


def test_all_of_it_is_read(library):
    kinds = ["comparison", "document", "transcript", "recording"]
    assert [(entry.kind, entry.state) for entry in map(listed, library)] == [(k, "done") for k in kinds]
    for path in library.folder.rglob("*.jsonl"):  # a journal passes over what it cannot read
        assert len(list(Journal(path, JOURNALS[path.stem]))) == len(path.read_bytes().strip().splitlines())
    for number in (1, 2, 3):
        assert_quotes_hold(library[number])
        assert exports.transcript(library[number], "txt")
    assert all(exports.minutes(item, "md") for item in library)
    assert_the_owners_work_is_there(library)

    recording = Recording(library[1])
    assert sum(map(len, follow(library[1]))) / SAMPLE_RATE == recording.seconds > 19
    assert (len(recording.marks), recording.gaps) == (1, [])
    (conflict,) = results.result(library[4]).conflicts
    assert ("3.9 million" in conflict.first[0].quote, conflict.second[0].page) == (True, 1)
    assert Glossary(library).terms() == [Term("Aime", ["Amy"]), Term("Kubernetes")]
    assert Voices(library).names() == ["Anna"]
    assert {hit.item for hit in Index(library).search("channel")} == {2, 3}


def test_the_work_can_be_done_again_from_it(library, settings, monkeypatch):
    def answer(_, request):
        assert isinstance(request, Complete), "speech and pages are not read again"
        return Completion(copyist(request.prompt), 1, 1, False, "mock")

    monkeypatch.setattr(Run, "_ask_once", answer)
    for item in (library[1], library[2], library[3]):
        Worker(settings).redo(Redo(item.id, item.origin.options))
        attempt(Run(item, settings, "import"))
        assert item.status.state == "done"
    assert_the_owners_work_is_there(library)
