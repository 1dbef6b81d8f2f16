"""The lock that keeps a second model off the NPU, whichever home or user it belongs to."""

import fcntl
import os
from collections.abc import Callable

from aime_appliance.board import machine
from aime_appliance.config import Settings


def acquire(settings: Settings, pause: Callable[[], None]) -> int:
    """A descriptor that holds the NPU until every copy of it is closed. `pause` may raise, to give up."""
    queue = _locked(settings, "npu-queue", pause)  # tells the holder, and keeps it from coming straight back
    try:
        return _locked(settings, "npu", pause)
    finally:
        os.close(queue)


def wanted(settings: Settings) -> bool:
    """Whether anyone is waiting in `acquire`."""
    queue = machine.open_lock(settings, "npu-queue")
    try:
        return not _try(queue)
    finally:
        os.close(queue)


def _locked(settings: Settings, name: str, pause: Callable[[], None]) -> int:
    descriptor = machine.open_lock(settings, name)
    try:
        while not _try(descriptor):
            pause()
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def _try(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
