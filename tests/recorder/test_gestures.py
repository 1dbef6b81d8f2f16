import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aime_appliance.recorder.gestures import Gestures


def meant(presses, recording):
    """The gestures that presses, each (down, up) in seconds, amount to."""
    gestures, found = Gestures(), []

    def note(gesture):
        nonlocal recording
        if gesture:
            found.append(gesture)
            recording = gesture != "stop"

    for down, up in presses:
        note(gestures.wait(down))
        note(gestures.press(down, recording))
        note(gestures.wait(up))
        gestures.release(up)
    note(gestures.wait(1e6))
    return found


@pytest.mark.parametrize(
    ("presses", "recording", "expected"),
    [
        ([(0, 0.1)], False, ["start"]),
        ([(0, 3)], False, ["start"]),
        ([(0, 0.1), (0.3, 0.4)], False, ["start"]),
        ([(0, 0.1), (0.8, 0.9)], False, ["start"]),
        ([(0, 0.1), (5, 5.1)], False, ["start", "stop"]),
        ([(0, 0.1)], True, ["stop"]),
        ([(0, 0.1), (0.3, 0.4)], True, ["mark"]),
        ([(0, 0.1), (0.3, 0.4), (0.6, 0.7)], True, ["mark"]),
        ([(0, 0.1), (0.3, 2)], True, ["mark"]),
        ([(0, 0.1), (0.8, 0.9)], True, ["stop", "start"]),
        ([(0, 1.5)], True, ["hold"]),
        ([(0, 1.5), (4, 5.5), (8, 8.1)], True, ["hold", "hold", "stop"]),
    ],
)
def test_gestures(presses, recording, expected):
    assert meant(presses, recording) == expected


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from([0.2, 0.7, 3]), st.sampled_from([0.1, 0.5, 2]))), st.booleans())
def test_bounce_changes_nothing(timings, recording):
    clean, bouncing, now = [], [], 0
    for pause, length in timings:
        down, now = now + pause, now + pause + length
        clean.append((down, now))
        bouncing += [(down, down + 0.003), (down + 0.01, now - 0.01), (now - 0.004, now)]
    assert meant(bouncing, recording) == meant(clean, recording)
