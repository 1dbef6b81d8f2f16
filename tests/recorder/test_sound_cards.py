"""Capture through the real libasound, from devices that offer one awkward format."""

import numpy as np
import pytest

from aime_appliance.protocol.recorder import Start, Stop
from tests.recorder import rig
from tests.support import aime

PITCH, LEVEL, SECONDS = 440, 0.25, 1.2


def encoded(signal, form):
    wide = np.rint(signal * 2**31).astype("<i4").reshape(-1, 1).view(np.uint8)
    return wide[:, {"S16_LE": 2, "S24_3LE": 1, "S32_LE": 0}[form] :].tobytes()


@pytest.mark.parametrize(
    ("rate", "form", "inputs"),
    [
        (48_000, "S16_LE", [1]),
        (44_100, "S24_3LE", [1, 1]),
        (8_000, "S16_LE", [1]),
        (48_000, "S32_LE", [0, 1, 0, 0]),
        (48_000, "S16_LE", [1, -1]),
        (16_000, "S16_LE", [0] * 11 + [1]),
    ],
)
def test_length_pitch_and_level_are_right(tmp_path, monkeypatch, rate, form, inputs):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AIME_MIC", "card")
    card = rig.SoundCard(tmp_path, rate, len(inputs), form, buffer_seconds=2)
    times = np.arange(4 * rate) / rate
    signal = np.outer(LEVEL * np.sin(2 * np.pi * PITCH * times) * (times < SECONDS), inputs)
    periods = [encoded(part, form) for part in np.split(signal, 40)]
    with rig.recorder_process():
        rig.ask(Start())
        with card.playing(lambda index: periods[min(index, 39)]):
            rig.recorded(SECONDS + 0.1)
            rig.ask(Stop())

    heard = rig.samples() / 32768
    assert np.flatnonzero(abs(heard) > LEVEL / 2)[-1] / rig.RATE == pytest.approx(SECONDS, abs=0.01)
    assert abs(np.fft.rfft(heard[: rig.RATE])).argmax() == PITCH
    assert heard[: rig.RATE].std() == pytest.approx(LEVEL / 2**0.5, rel=0.05)
    assert rig.recording().gaps == []


def test_a_device_that_is_not_there_is_named(monkeypatch, library):
    monkeypatch.setenv("AIME_MIC", "hw:Nothing,0")
    with rig.recorder_process():
        assert rig.status().warnings == ["no microphone found: plug one in"]
        done = aime("record", "start")
        assert rig.status().light == "fault"
    assert done.returncode == 1
    assert "cannot record" in done.stderr
    assert "hw:Nothing,0" in done.stderr
    assert library.ids() == []
