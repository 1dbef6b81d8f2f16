"""The recorder from outside: commands, button, light, warnings and limits."""

import json
import time

import numpy as np
import pytest
from msgspec.structs import replace

from aime_appliance.library.recording import Recording
from aime_appliance.protocol.recorder import Mark, Pause, Resume, Start, Stop
from aime_appliance.recorder.button import Button
from tests.recorder import rig
from tests.support import aime, wait_until


def warned(words):
    return any(words in warning for warning in rig.status().warnings)


def test_commands_keep_every_sample(room):
    with rig.recorder_process():
        assert aime("record", "start").stdout == "1\n"
        assert aime("record", "start").stdout == "1\n"
        rig.recorded(2)
        assert json.loads(aime("status", "--json").stdout)["recorder"]["state"] == "recording"
        assert aime("record", "mark").returncode == 0
        assert aime("record", "stop").returncode == 0
        seconds = rig.recording().seconds
        refused = aime("record", "pause")
        assert (refused.returncode, refused.stderr) == (2, "aime: nothing is being recorded\n")

    kept = rig.samples()[: len(room)]
    assert np.array_equal(kept, room[: len(kept)])
    assert rig.recording().seconds == seconds >= 2
    assert 2 <= rig.recording().marks[0] <= seconds
    assert (rig.recording().gaps, rig.recording().stop_reason) == ([], None)


def test_without_a_recorder_the_command_says_how_to_start_one():
    done = aime("record", "start")
    assert done.returncode == 1
    assert "aime serve" in done.stderr
    assert "not running" in aime("status").stdout


def test_nothing_is_kept_of_a_pause_and_it_is_not_silence(room, monkeypatch):
    monkeypatch.setenv("AIME_SILENCE_MINUTES", "0.05")
    with rig.recorder_process():
        rig.ask(Start())
        rig.recorded(1)
        paused = rig.ask(Pause())
        time.sleep(0.5)  # five seconds of the room, more than the limit
        assert rig.ask(Mark()).seconds == paused.seconds
        assert (rig.ask(Resume()).state, paused.light) == ("recording", "paused")
        rig.recorded(paused.seconds + 1)
        rig.ask(Stop())

    cut = round(paused.seconds * rig.RATE)
    after = room.tobytes().find(rig.samples()[cut : cut + 800].tobytes()) // 2
    assert after >= cut + 4 * rig.RATE
    assert [(gap.reason, gap.start, gap.end) for gap in rig.recording().gaps] == [
        ("paused", paused.seconds, paused.seconds)
    ]


def test_a_start_soon_after_a_stop_continues_and_a_later_one_does_not(room, library):
    with rig.recorder_process():
        rig.ask(Start())
        rig.ask(Stop())
        assert rig.ask(Start()).id == 1
        rig.ask(Stop())
        wait_until(lambda: rig.recording().closed)
        assert rig.ask(Start()).id == 2
    assert [gap.reason for gap in rig.recording().gaps] == ["stopped and continued"]


def test_the_button_and_the_light(room, tmp_path, monkeypatch, library):
    key, led = rig.Key(tmp_path / "key"), rig.fit_led(tmp_path)
    monkeypatch.setenv("AIME_BUTTON_DEVICE", str(key.path))
    monkeypatch.setenv("AIME_SYSROOT", str(tmp_path))
    monkeypatch.setenv("AIME_MIC_SPEED", "1")
    with rig.recorder_process():
        key.send((61, 1), (60.9, 0), code=30)  # any other key means nothing
        key.send((60, 1), (59.99, 0), (59.98, 1), (59.9, 0))
        wait_until(lambda: rig.status().id)
        assert {led.read_text() for _ in range(10) if not time.sleep(0.05)} == {"255\n"}
        key.send((50, 1), (49.9, 0), (49.7, 1), (49.6, 0))
        assert wait_until(lambda: rig.status().marks) == 1
        key.send((40, 1), (39.5, 2), (38, 0))
        wait_until(lambda: rig.status().state == "paused")
        wait_until(lambda: led.read_text() == "0\n")
        key.send((30, 1), (28, 0))
        wait_until(lambda: rig.status().state == "recording")
        key.send((20, 1), (19.9, 0), (19, 1), (18.9, 0))  # a slow double press
        wait_until(lambda: len(rig.recording().gaps) == 2)
        assert rig.status().state == "recording"
        key.send((10, 1), (9.9, 0))
        wait_until(lambda: rig.status().state == "ready")
    key.close()
    assert library.ids() == [1]
    assert led.read_text() == "0\n"


def test_a_microphone_that_vanishes_and_returns_leaves_one_meeting_with_a_gap(room, tmp_path):
    plugged, unplugged = tmp_path / "room.wav", tmp_path / "drawer"
    with rig.recorder_process():
        rig.ask(Start())
        rig.recorded(10)
        plugged.rename(unplugged)
        wait_until(lambda: warned("unplugged"))
        assert rig.status().light == "fault"
        rig.recorded(20)
        unplugged.rename(plugged)
        wait_until(lambda: not rig.status().warnings)
        rig.recorded(rig.status().seconds + 2)
        rig.ask(Stop())
        assert rig.ask(Start()).state == "recording"
        rig.ask(Stop())

    gap, heard = rig.recording().gaps[0], rig.samples()
    assert gap.reason == "microphone unplugged"
    assert 10 <= gap.start < 20 <= gap.end
    start, end = round(gap.start * rig.RATE), round(gap.end * rig.RATE)
    assert np.array_equal(heard[:start], room[:start])
    assert not heard[start + 160 : end - 160].any()
    assert heard[end + 160 : end + rig.RATE].std() > 1000


def test_a_muted_microphone_is_warned_of_during_the_meeting(tmp_path, monkeypatch):
    monkeypatch.setenv("AIME_MIC", str(rig.write_wav(tmp_path / "muted.wav", np.zeros(rig.RATE))))
    monkeypatch.setenv("AIME_MIC_SPEED", "15")
    with rig.recorder_process():
        rig.ask(Start())
        wait_until(lambda: warned("muted"))
        assert (rig.status().state, rig.status().light) == ("recording", "fault")


@pytest.mark.parametrize(
    ("limit", "reason", "seconds"),
    [
        ({}, "nothing was heard for 20 minutes", 600 + 1200),
        ({"AIME_MAX_HOURS": "0.01"}, "it reached the limit of 0.01 hours", 36),
    ],
)
def test_it_stops_by_itself_and_says_why(room, monkeypatch, limit, reason, seconds):
    for name, value in {"AIME_MIC_SPEED": "5000", **limit}.items():
        monkeypatch.setenv(name, value)
    with rig.recorder_process():
        rig.ask(Start())
        wait_until(lambda: rig.recording().closed)
        assert reason in aime("status").stdout
    assert rig.recording().stop_reason == reason
    assert rig.recording().seconds == pytest.approx(seconds, abs=0.3)


def test_deleting_the_meeting_turns_the_microphone_off(room, library):
    with rig.recorder_process():
        library.delete(library[rig.ask(Start()).id])
        wait_until(lambda: rig.status().state == "ready")
        assert rig.ask(Start()).id == 2


def test_damaged_items_and_a_damaged_counter_do_not_keep_it_from_recording(room, library):
    for number in (1, 2):
        with rig.recorder_process():
            assert rig.ask(Start()).id == number
            rig.recorded(1)
    for name in ("origin.json", "recording.jsonl", "recording.lease"):
        (library[2].folder / name).write_bytes(b"")
    (library.folder / "counter").write_bytes(bytes(4096))
    with rig.recorder_process():
        assert rig.ask(Start()).id == 3
        rig.recorded(1)
        rig.ask(Stop())
    assert [Recording(item).closed and Recording(item).seconds >= 1 for item in library] == [True] * 3


def test_a_file_that_is_not_audio_is_refused_as_a_microphone(tmp_path, monkeypatch):
    (tmp_path / "notes.wav").write_bytes(b"no sound here")
    monkeypatch.setenv("AIME_MIC", str(tmp_path / "notes.wav"))
    with rig.recorder_process():
        assert "notes.wav cannot serve as the microphone" in aime("record", "start").stderr


@pytest.mark.parametrize(
    ("typed", "code"), [("KEY_RECORD", 167), (" f13 ", 183), ("48", 48), ("pedal", None)]
)
def test_the_key_can_be_named_or_numbered(settings, tmp_path, typed, code):
    pytest.importorskip("evdev")
    key = rig.Key(tmp_path / "key")
    button = Button(replace(settings, button_device=str(key.path), button_key=typed))
    button.connect()
    key.send((0, 1), code=code or 30)
    assert [down for _, down in button.edges(0)] == ([True] if code else [])
    assert bool(button.fault) == (not code)
    key.close()
