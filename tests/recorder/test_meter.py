import numpy as np
import pytest

from aime_appliance.recorder.meter import Meter
from tests.recorder.rig import RATE, speechlike

NOISE = np.random.default_rng(1).normal(size=20 * RATE)
HUM = np.sin(np.arange(20 * RATE) * 2 * np.pi * 50 / RATE)


@pytest.mark.parametrize(
    ("sound", "silent", "dead"),
    [
        (0 * NOISE, True, True),
        (0 * NOISE + 900, True, True),
        (30 * NOISE, True, False),
        (300 * HUM + 10 * NOISE, True, False),
        (speechlike(20) / 100 + 10 * NOISE, False, False),
        (4000 * NOISE, False, False),
    ],
    ids=["zeros", "stuck", "empty room", "fan", "distant voice", "crowd"],
)
def test_what_counts_as_silence(sound, silent, dead):
    meter = Meter()
    for block in np.split(sound.astype(np.int16), 200):
        meter.hear(block)
    assert (meter.silent_seconds > 5, meter.dead_seconds > 5) == (silent, dead)


def test_a_voice_ends_both_at_once():
    meter = Meter()
    for block in [*np.zeros((100, 1600), np.int16), speechlike(0.1)]:
        meter.hear(block)
    assert (meter.silent_seconds, meter.dead_seconds) == (0, 0)
