"""Requests about the arbiter itself."""

from msgspec import Struct

from aime_appliance.protocol.models import Complete, Role
from aime_appliance.protocol.speech import Recognise, RecogniseAs
from aime_appliance.protocol.wire import Request


class ResidentModel(Struct, frozen=True):
    name: str
    role: Role
    npu: bool
    busy: bool


class ArbiterStatus(Struct, frozen=True, kw_only=True):
    models: list[ResidentModel]
    waiting: int  # requests that have not started
    board: bool
    celsius: float | None  # of the hottest zone; None off the board, or if the sensors cannot be read
    caps_mhz: dict[str, int]  # empty while the clocks are not capped
    halted: bool  # model work is paused for heat
    warnings: list[str]  # in plain words, for the owner


class GetArbiterStatus(Request[ArbiterStatus], frozen=True):
    pass


class Choice(Struct, frozen=True):
    name: str
    role: Role
    npu: bool


class ListChoices(Request[list[Choice]], frozen=True):
    """The installed models that this machine can run, each role's in the order in which they are tried."""


class TrialResult(Struct, frozen=True, kw_only=True):
    text: str
    prompt_tokens: int
    generated_tokens: int
    seconds: float  # without waiting and loading
    peak_celsius: float | None
    lowest_cap_mhz: int | None  # of the A76 cores; 0 if work was halted


class Trial(Request[TrialResult], frozen=True):
    """Run a request on exactly this model, with no fallback, and measure it."""

    model: Choice
    request: Complete | Recognise | RecogniseAs
    cap_mhz: int | None = None  # in place of the profile's caps; heat can still lower it
