"""Mistakes on the command line get one line and status 2, and leave nothing behind."""

import json
import os

import docx
import pytest
from click.testing import CliRunner

from aime_appliance.cli.main import aime as commands
from aime_appliance.records import Origin, Passage, Status, Transcript
from tests.doubles.llm import serving
from tests.support import aime

NOT_UTF8 = os.fsdecode(b"B\xfcro")


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Anna: We open in May.\nBen: Good.\n")
    return tmp_path / "notes.txt"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"process notes.txt --task {NOT_UTF8}", "argument 4 is not UTF-8"),
        (f"glossary add {NOT_UTF8}", "argument 3 is not UTF-8"),
        (f"cancel {10**30}", "is no ID"),
        ("show last", "the library is empty"),
        ("process notes.txt -o notes.txt", "would be overwritten"),
        ("transcribe notes.txt --speakers 0", "between 1 and 50"),
        ("transcribe notes.txt --format srt", "notes.txt has no times"),
        ("transcribe notes.txt -o out.doc", "would hold txt, not doc"),
        ("process notes.txt -o out.srt", "would hold md, not srt"),
        ("process notes.txt --format md -o out.pdf", "would hold md, not pdf"),
    ],
    ids=range(10),
)
def test_bad_usage(library, tmp_path, command, cause):
    run = aime(*command.split())
    assert (run.returncode, library.ids(), list(tmp_path.glob("out.*"))) == (2, [], [])
    assert cause in run.stderr


def test_a_files_name_need_not_be_utf8(notes):
    run = aime("transcribe", notes.rename(NOT_UTF8))
    assert (run.returncode, run.stdout) == (0, "Anna: We open in May.\nBen: Good.\n")


def test_a_transcript_saved_as_docx_is_a_word_file(library):
    item = library.add(Origin(kind="transcript", name="notes.txt", created=0))
    item.transcript.write(Transcript("en", [Passage(speaker="Anna", text="We open in May.", line=1)]))
    item.status_file.write(Status(state="done"))
    assert aime("show", item.id, "--transcript", "-o", "out.docx").returncode == 0
    assert any("We open in May." in paragraph.text for paragraph in docx.Document("out.docx").paragraphs)


def printed(*arguments):
    run = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return run.output


def test_an_import_names_its_item_and_an_earlier_one_of_the_same_file(notes):
    assert "this is item 1" in aime("transcribe", notes).stderr
    assert "item 1 was made from this file already" in aime("transcribe", notes).stderr


def test_list_may_be_left_out_and_last_is_the_newest_item(library):
    for speaker in ("Anna", "Ben"):
        item = library.add(Origin(kind="transcript", name="notes.txt", created=0))
        item.transcript.write(Transcript("en", [Passage(speaker=speaker, text="We open in May.", line=1)]))
    assert printed("speakers", "last") == printed("speakers", "list", "#2")
    assert printed("speakers", "last").split()[:3] == ["Ben", "1", "passage"]
    assert json.loads(printed("glossary", "--json")) == []


def test_the_help_cuts_no_sentence_short():
    assert "..." not in printed("help").partition("\n")[2]
    assert printed("help", "speakers", "merge") == printed("speakers", "merge", "--help")


def test_status_is_one_line_while_nothing_runs():
    assert printed("status") == "Aime is off: the recorder is not running: start it with 'aime serve'\n"


def test_one_bad_byte_in_a_stored_file_keeps_no_other_item_from_the_list(library):
    for _ in range(2):
        item = library.add(Origin(kind="transcript", name="notes.txt", created=0))
        item.status_file.write(Status(state="done", title="Planning"))
    item.status_file.path.write_bytes(item.status_file.path.read_bytes().replace(b"Pl", b"P\xff"))
    assert [entry["state"] for entry in json.loads(printed("list", "--json"))] == ["failed", "done"]


def test_redo_can_take_back_a_pinned_language(notes, monkeypatch):
    notes.write_text(
        "Anna: We decided to rent the new warehouse in March, and I will send the contract by Friday."
    )
    with serving() as llm:
        monkeypatch.setenv("AIME_LLM_URL", llm.url)
        assert (
            json.loads(aime("transcribe", notes, "--language", "de", "--format", "json").stdout)["language"]
            == "de"
        )
        assert (
            json.loads(aime("redo", 1, "--language", "auto", "--format", "json").stdout)["language"] == "en"
        )
