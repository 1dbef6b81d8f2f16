"""The plug is pulled during a meeting or just after it, while the worker is still on the last one."""

import json
import random
import statistics
import time

from tests.guest import sound


def record_and_cut(box, seconds, stop_at):
    """An upper bound of the seconds captured: the kernel's last count, and the time since it was asked."""
    box.press()
    box.wait(lambda: box.captured() is not None, every=0.02)
    began, bound = time.monotonic(), 0
    counted, asked = 0, began
    while (now := time.monotonic()) < began + seconds:
        if stop_at and now > began + stop_at:
            box.press()
            stop_at = None
        if (count := box.captured()) is not None:
            counted, asked = count, now
        elif not bound:  # the recorder has let go of the microphone
            bound = counted + time.monotonic() - asked
        time.sleep(0.05)
    box.cut_power()
    return bound or counted + time.monotonic() - asked


def test_power_cuts_lose_two_seconds_at_most(box, pytestconfig):
    chance, meetings = random.Random(), []
    for cut in range(pytestconfig.getoption("cuts")):
        earlier = box.ids()
        box.play_room()
        assert box.captured() is None, "the microphone came on by itself"
        seconds = chance.uniform(0, 12)
        stop_at = chance.uniform(2, 8) if cut % 4 == 3 else None
        captured = record_and_cut(box, seconds, stop_at)
        box.power_on()
        box.wait_for_services("recorder")
        meetings.append((captured, set(box.ids()) - set(earlier)))

    losses = []
    for captured, numbers in meetings:
        assert len(numbers) <= 1
        kept, state = 0, "no item"
        for item in map(box.finished, numbers):
            kept = sum(end - start for start, end in sound.stretches(sound.samples_of(item)))
            state = item.status.state
            assert state == "done" or (kept < 2 and item.status.failure.kind == "BadInput")
        losses.append(captured - kept)
        print(f"captured at most {captured:.2f} s, kept {kept:.2f} s: {state}")
    print(f"lost: median {statistics.median(losses):.2f} s, worst {max(losses):.2f} s")
    assert min(losses) > -0.2  # the last block is padded
    assert max(losses) <= 2
    assert len(json.loads(box.aime("list --json"))) == len(box.ids())
