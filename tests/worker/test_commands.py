"""The commands as a user types them, through the real services, with a mock LLM server."""

import json
import socket
import subprocess
import sys
import wave

import pytest

from tests.doubles.llm import copyist
from tests.recorder import rig
from tests.support import aime, answers, running


def states():
    return {entry["id"]: entry["state"] for entry in json.loads(aime("list", "--json").stdout)}


def test_an_items_life(llm, meeting, tmp_path, monkeypatch):
    home = tmp_path / ("a very long folder name " * 8) / "home"
    monkeypatch.setenv("AIME_HOME", str(home))
    done = aime("process", meeting, "--format", "json")
    minutes = json.loads(done.stdout)
    assert (done.returncode, minutes["id"], minutes["participants"]) == (0, 1, ["Anna", "Ben"])
    said = "I will send the contract to the landlord by Friday."
    task = "Send the contract to the landlord by Friday."
    evidence = [{"quote": said, "speaker": "Ben", "line": 2}]
    [todo] = minutes["todos"]
    assert [todo[key] for key in ("text", "owner", "due", "evidence")] == [task, "Ben", "Friday", evidence]
    assert (minutes["stats"]["llm_calls"], minutes["stats"]["after_stop"]) == (len(llm.prompts), None)
    assert not answers("worker")
    assert json.loads(aime("show", 1, "--format", "json").stdout) == minutes
    assert "warehouse" not in (home / "services.log").read_text()
    assert home.stat().st_mode & 0o077 == 0

    assert aime("glossary", "add", "Aime", "Amy").returncode == 0
    llm.prompts.clear()
    assert "“The Aime recorder needs" in aime("redo", 1).stdout
    assert "Aime recorder" in llm.prompts[0]
    assert "Amy" not in "".join(llm.prompts)

    assert aime("delete", 1).returncode == 0
    assert not [path for path in home.rglob("*") if path.is_file() and b"warehouse" in path.read_bytes()]
    assert (aime("show", 1).returncode, states()) == (2, {})
    assert aime("transcribe", meeting).stdout == meeting.read_text().replace("Amy", "Aime")
    assert states() == {2: "done"}


def test_an_unreachable_llm_fails_and_keeps_the_transcript(meeting, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AIME_LLM_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        failed = aime("process", meeting)
    assert (failed.returncode, failed.stdout, states()) == (1, "", {1: "failed"})
    assert aime("show", 1).stdout == meeting.read_text()


def test_a_useless_model_gives_gaps_and_status_3_until_redone(llm, meeting):
    llm.answer = lambda _: "As an AI model, I love meetings!"
    useless = aime("process", meeting, "--format", "json")
    assert (useless.returncode, states()) == (3, {1: "done"})
    assert json.loads(useless.stdout)["gaps"][0]["line"] == 1
    llm.answer = copyist
    assert aime("redo", 1).returncode == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b" \r\n\r\n", "no text"),
        (bytes(range(256)) * 9, "not audio or video"),
        (b"RIFF\xff\x00\x00\x00WAVEfm", "cut short"),
        (b"PK\x03\x04broken", "damaged Word file"),
        (b'{"segments": [{"text": "cut o', "JSON is broken"),
        (b"Anna: Test, test.", "too little was said"),
    ],
)
def test_a_file_with_nothing_to_work_on_gets_one_line_and_status_2(llm, tmp_path, content, cause):
    path = tmp_path / "input.wav"
    if content is not None:
        path.write_bytes(content)
    refused = aime("process", path)
    [line] = [line for line in refused.stderr.splitlines() if not line.startswith("Item")]
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in line


def test_silence_is_named(tmp_path):
    with wave.open(str(tmp_path / "silence.wav"), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(96000))
    with running("arbiter", "tests.doubles.arbiter"):
        refused = aime("process", tmp_path / "silence.wav")
    assert refused.returncode == 2
    assert "no speech" in refused.stderr


@pytest.mark.parametrize(
    "options",
    [["--preset", "sonnet"], ["--language", "klingon"], ["--speakers", "0"], ["-o", "/no/such/a.md"]],
)
def test_bad_usage_queues_nothing(llm, meeting, library, options):
    assert (aime("process", meeting, *options).returncode, library.ids()) == (2, [])


def test_help_and_list_load_nothing_heavy():
    code = "import sys, aime_appliance.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "av", "httpx", "rich", "docx", "onnxruntime", "yaml"}


def test_speakers_can_be_had_once_there_is_a_voice_model(llm, library, tmp_path, monkeypatch):
    talk = rig.write_wav(tmp_path / "talk.wav", rig.words(20))
    with monkeypatch.context() as without:
        without.setenv("STAND_IN_MISSING", "voice")
        with running("arbiter", "tests.doubles.arbiter"):
            assert "not told apart" in aime("transcribe", talk).stderr
    with running("arbiter", "tests.doubles.arbiter"):
        again = aime("redo", 1, "--speakers", 1, "--format", "json")
    assert (json.loads(again.stdout)["participants"], "not told apart" in again.stderr) == (
        ["Speaker 1"],
        False,
    )
