"""Microphone, button and light, as the recorder finds them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from aime_appliance.board.led import Led
from aime_appliance.cli import services
from aime_appliance.cli.doctor import Findings
from aime_appliance.cli.doctor.system import has_units
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol import recorder, wire

LOUD_DB = -6


@contextmanager
def recorder_running(settings: Settings) -> Iterator[None]:
    """Start one for the time being, unless it would close a meeting that another may come back to."""
    with ExitStack() as stack:
        with suppress(AimeError, OSError):  # the checks then name the fault
            if all(Recording(item).closed for item in Library(settings)):
                stack.enter_context(services.running(settings, "recorder"))
        yield


def microphone(settings: Settings) -> Findings:
    status = wire.call(settings, "recorder", recorder.GetStatus())
    if not (status.microphone or settings.mic):
        yield "FAIL" if has_units(settings) else "note", status.microphone_fault or "none"
        return
    if status.state == "paused":
        yield "note", f"{status.microphone} stays off while the meeting is paused"
        return
    try:
        level = wire.call(settings, "recorder", recorder.Listen())
    except AimeError as error:
        yield "FAIL", f"{error}: plug it in again, or correct the setting 'mic' ('arecord -L' lists devices)"
        return
    if level <= recorder.DEAD_DB:
        yield "FAIL", f"{status.microphone} is silent: check its mute switch, and its level in 'alsamixer'"
    elif level >= LOUD_DB:
        yield "FAIL", f"{status.microphone} is overdriven at {level:.0f} dB: turn it down in 'alsamixer'"
    else:
        yield "ok", f"{status.microphone} hears the room at {level:.0f} dB"


def button(settings: Settings) -> Findings:
    status = wire.call(settings, "recorder", recorder.GetStatus())
    if status.button:
        yield "ok", f"{settings.button_key} on {settings.button_device}"
    elif status.button_fault:
        yield "FAIL", status.button_fault
    elif has_units(settings) or settings.button_device != Settings(home="").button_device:
        fix = "plug it in or correct 'button_device'; for the GPIO button, run scripts/install and reboot"
        yield "FAIL", f"no input device is called '{settings.button_device}': {fix}"
    else:
        yield "note", "none: use 'aime record', or set 'button_device' and 'button_key'"


def light(settings: Settings) -> Findings:
    if fault := wire.call(settings, "recorder", recorder.GetStatus()).light_fault:
        yield "FAIL", f"{fault}: run scripts/install and reboot"
    elif Led(settings).folder.exists():
        yield "ok", settings.led
    elif has_units(settings):
        fix = "run scripts/install and reboot, or set 'led' to a name in /sys/class/leds"
        yield "FAIL", f"no light is called '{settings.led}', so nothing shows that the box records: {fix}"


CHECKS = (microphone, button, light)
