"""Corrections as a user types them, through the real services."""

import json
import os
import pty
import subprocess

import numpy as np
import pytest

from aime_appliance.library.voices import Sample, Voices
from aime_appliance.speech.acquaintances import matches
from tests.speech import sounds
from tests.support import AIME, aime, running
from tests.worker.office import assert_quotes_hold, files_with


def ok(*arguments):
    done = aime(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_corrections_outlast_a_redo_with_another_preset(llm, meeting, library, home):
    with meeting.open("a") as file:
        file.write("Ben: Um, between us, Ingeborg is being dismissed for embezzlement.\n")
    with running("arbiter"), running("worker"):
        ok("process", meeting, "--preset", "meeting")
        asked = len(llm.prompts)
        assert "Between us, Ingeborg" in ok("show", 1, "--reading")
        ok("speakers", "rename", 1, "ben", "Benjamin")
        ok("fix", 1, 1, "We decided to rent the new warehouse in May.")
        [todo] = [row for row in json.loads(ok("points", "list", 1, "--json")) if row["list"] == "todos"]
        ok("points", "tick", 1, todo["number"])
        ok("points", "add", 1, "question", "Who pays?", "--quote", 1)
        assert ok("passages", 1, "ingeborg").split()[0] == "4"
        ok("strike", 1, 4, "--yes")
        assert (len(llm.prompts), files_with(home, "Ingeborg", "embezzl")) == (asked, [])
        minutes = json.loads(ok("redo", 1, "--preset", "briefing", "--format", "json"))
    assert (minutes["preset"], minutes["participants"]) == ("briefing", ["Anna", "Benjamin"])
    assert [(todo["owner"], todo["done"]) for todo in minutes["todos"]] == [("Benjamin", True)]
    assert minutes["open_questions"][-1]["text"] == "Who pays?"
    assert "March" not in json.dumps(minutes)
    assert (minutes["gaps"][0]["reason"], files_with(home, "Ingeborg", "embezzl")) == ("struck", [])
    assert_quotes_hold(library[1])


@pytest.mark.parametrize("command", [("strike", 1, "3"), ("delete", 1)])
def test_a_terminal_is_asked_first_and_told_of_the_backup(office, tmp_path, home, command):
    ok("backup", tmp_path / "backup")
    for answer, status in (("n", 1), ("y", 0)):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, f"{answer}\n".encode())
        done = subprocess.run([AIME, *map(str, command)], stdin=terminal, capture_output=True, text=True)
        os.close(keyboard)
        os.close(terminal)
        assert (done.returncode, bool(files_with(home, "Ingeborg"))) == (status, answer == "n")
        assert done.stderr.index(f"the backup at {tmp_path / 'backup'}") < done.stderr.index("for good?")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (("strike", 1, 3), "--yes"),
        (("strike", 1, "2-9", "--yes"), "passages 1 to 5"),
        (("points", "delete", 1, 0), "5 points"),
        (("speakers", "merge", 1, 2, "Nobody"), "Speaker 1, Speaker 2, Speaker 3"),
    ],
)
def test_bad_usage_names_its_cause_and_changes_nothing(office, command, cause):
    refused = aime(*command, stdin=subprocess.DEVNULL)
    assert (refused.returncode, office.item.edits.read()) == (2, None)
    assert cause in refused.stderr


def conversation(path, *pitches):
    """For the stand-in engines: each voice says four sentences of over three seconds."""
    parts = []
    for hertz in pitches * 4:
        parts += [np.pad(sounds.tone(tenths / 10, hertz), (0, 1600)) for tenths in (2, 4, 5, 7, 9)]
        parts.append(sounds.silence(1))
    return sounds.save(path, np.concatenate(parts))


def speakers(*arguments):
    segments = json.loads(ok(*arguments, "--format", "json"))["segments"]
    return list(dict.fromkeys(segment["speaker"] for segment in segments))


def test_a_voice_is_known_only_between_remember_and_forget(llm, tmp_path, library, home):
    first, later = conversation(tmp_path / "a.wav", 150, 400), conversation(tmp_path / "b.wav", 900, 400, 150)
    with running("arbiter", "tests.doubles.arbiter"), running("worker"):
        ok("transcribe", first)
        assert "name first" in aime("speakers", "remember", 1, 1).stderr
        ok("speakers", "rename", 1, 2, "Ben")
        ok("speakers", "rename", 1, 1, "Ana", "--remember")
        ok("speakers", "rename", 1, "Ana", "Anna")
        assert speakers("transcribe", later) == ["Speaker 1", "Speaker 2", "Anna"]
        ok("speakers", "forget", "anna")
        assert (ok("speakers", "list", "--json"), files_with(home / "library", '"vector":[')) == ("[]\n", [])
        assert "Anna" not in speakers("transcribe", later)

        library[1].source.unlink()  # so that nothing can be transcribed again
        assert json.loads(ok("redo", 1, "--speakers", 1, "--format", "json"))["participants"] == ["Speaker 1"]
        assert json.loads(ok("redo", 1, "--speakers", 2, "--format", "json"))["participants"] == [
            "Anna",
            "Ben",
        ]
    assert_quotes_hold(library[1])


def voice(name, degrees, seconds=30, model="m"):
    return Sample(name, 1, model, seconds, [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


@pytest.mark.parametrize(
    ("present", "expected"),
    [
        ([voice("1", -10), voice("2", -20)], {"1": "Anna"}),
        ([voice("1", 28)], {}),
        ([voice("1", -50)], {}),
        ([voice("1", 0, seconds=3)], {}),
        ([voice("1", 0, model="other")], {}),
    ],
)
def test_in_doubt_a_voice_gets_no_name(present, expected):
    assert matches(present, [voice("Anna", 0), voice("Ben", 60)]) == expected


def test_a_voice_keeps_only_its_latest_samples(library):
    library.create()
    voices = Voices(library)
    for item in range(8):
        voices.remember(Sample("anna" if item < 7 else "Anna", item, "m", 20, [item]))
    assert (voices.names(), [sample.item for sample in voices.samples()]) == (["Anna"], [3, 4, 5, 6, 7])
