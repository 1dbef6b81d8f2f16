"""Requests to the recorder. Each is answered with the state that it leads to."""

from typing import Literal

from msgspec import Struct

from aime_appliance.protocol.wire import Request

DEAD_DB = -84.0  # two steps of 16 bits: a live microphone's own noise is above this
Light = Literal["ready", "recording", "paused", "working", "fault"]


class RecorderStatus(Struct, frozen=True, kw_only=True):
    state: Literal["ready", "recording", "paused"]
    id: int | None = None  # the meeting being recorded, or else the one that has just stopped
    open: bool = False  # recording, paused, or stopped so recently that it can be continued
    seconds: float = 0.0
    marks: int = 0
    microphone: str | None = None
    microphone_fault: str | None = None  # why there is none
    level_db: float | None = None  # of the last second, below full scale
    button: bool = False  # whether it is connected
    button_fault: str | None = None
    light: Light = "ready"
    light_fault: str | None = None
    hours_left: float = 0.0  # that the disk has room for
    stop_reason: str | None = None  # why the last meeting stopped by itself
    warnings: list[str] = []


class GetStatus(Request[RecorderStatus], frozen=True):
    pass


class Start(Request[RecorderStatus], frozen=True):
    """Within 5 s of a stop, this continues that meeting. While recording, it changes nothing."""


class Stop(Request[RecorderStatus], frozen=True):
    """Answered once the audio is on the disk."""


class Pause(Request[RecorderStatus], frozen=True):
    pass


class Resume(Request[RecorderStatus], frozen=True):
    pass


class Mark(Request[RecorderStatus], frozen=True):
    pass


class Listen(Request[float], frozen=True):
    """The microphone's level over a second, in dB below full scale. Nothing is kept."""
