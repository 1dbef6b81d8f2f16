"""Sets the date on a box that no network tells it. Only `aime-clock.service` may, so others ask it."""

import socket
import subprocess
import sys
import time
from contextlib import suppress

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, explained
from aime_appliance.protocol import wire

EARLIEST, LATEST = 1_767_225_600, 4_102_444_800  # 2026 and 2100
TIMEOUT_SECONDS = 60


class SetClock(wire.Request[None], frozen=True):
    """The date's distance from the monotonic clock, which stays true while the service starts."""

    offset: float


def synchronised() -> bool:
    """Whether a time server has set the clock."""
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["timedatectl", "show", "--value", "--property=NTPSynchronized"]
        return subprocess.run(command, capture_output=True, timeout=20).stdout.strip() == b"yes"
    return False


def settable(settings: Settings) -> bool:
    """On a box this starts a process, so ask only once the clock is seen to be off."""
    return (settings.run_folder / "clock.sock").exists() and not synchronised()


def set_to(settings: Settings, unix_seconds: float) -> None:
    request = SetClock(unix_seconds - time.monotonic())
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(TIMEOUT_SECONDS)
            with wire.address(settings, "clock") as path:
                connection.connect(path)
            wire.send(connection, request)
            wire.receive_reply(connection, request)
    except FileNotFoundError:
        raise AimeError("only an installed box's clock is set this way: use 'sudo date --set'") from None
    except OSError as error:
        raise AimeError(f"the clock could not be set: {error.strerror or 'no answer'}") from None


def answer(connection: socket.socket) -> None:
    connection.settimeout(TIMEOUT_SECONDS)
    try:
        offset = wire.receive(connection, SetClock).offset
        if not EARLIEST <= offset + time.monotonic() < LATEST:
            raise BadInput("the date must lie in the years 2026 to 2099")
        if synchronised():
            raise BadInput("the clock is set from the network already")
        time.clock_settime(time.CLOCK_REALTIME, offset + time.monotonic())
        wire.send_value(connection, None)
    except (AimeError, OSError) as error:
        wire.send_failure(connection, explained(error))


if __name__ == "__main__":
    with socket.socket(fileno=sys.stdin.fileno()).accept()[0] as caller, suppress(OSError):
        answer(caller)
