"""Turns the edges of one key into what the person meant."""

from typing import Literal

Gesture = Literal["start", "stop", "mark", "hold"]

BOUNCE_SECONDS = 0.05
DOUBLE_SECONDS = 0.4
HOLD_SECONDS = 1.0
SETTLE_SECONDS = 1.0


class Gestures:
    """After a start, a mark or a hold, further presses mean nothing until the key has been left alone."""

    def __init__(self) -> None:
        self._down = False
        self._pressed_at = self._released_at = float("-inf")
        self._undecided = False  # a press that may yet become a stop, a mark or a hold
        self._settle = 0.0

    def press(self, now: float, recording: bool) -> Gesture | None:
        pause, self._down = now - self._released_at, True
        if pause < BOUNCE_SECONDS or pause < self._settle:
            return None
        self._pressed_at = now
        if not recording:
            return self._decide("start", SETTLE_SECONDS)
        if self._undecided:
            return self._decide("mark", DOUBLE_SECONDS)
        self._undecided, self._settle = True, 0.0
        return None

    def release(self, now: float) -> None:
        self._down, self._released_at = False, now

    def wait(self, now: float) -> Gesture | None:
        """What time alone has decided by now."""
        if not self._undecided:
            return None
        if (now if self._down else self._released_at) - self._pressed_at >= HOLD_SECONDS:
            return self._decide("hold", DOUBLE_SECONDS)
        if not self._down and now - self._released_at >= DOUBLE_SECONDS:
            return self._decide("stop", 0.0)
        return None

    def _decide(self, gesture: Gesture, settle: float) -> Gesture:
        self._undecided, self._settle = False, settle
        return gesture
