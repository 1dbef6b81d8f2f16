"""The program of a child: load one model, then answer requests until the arbiter ends it."""

import ctypes
import os
import pkgutil
import resource
import signal
import socket
import sys
from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

from aime_appliance.board import machine
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, ModelFailed, explained
from aime_appliance.protocol import sight, speech, wire
from aime_appliance.protocol.models import Complete, CompleteAll, ModelRequest

PR_SET_PDEATHSIG = 1
REQUESTS: list[type[ModelRequest[Any]]] = [
    Complete,
    CompleteAll,
    sight.ReadPicture,
    sight.DescribePicture,
    *speech.AudioRequest.__subclasses__(),
]


class Load(wire.Request[None], frozen=True):
    engine: str
    location: str
    settings: Settings


def main(descriptor: int, arbiter: int) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != arbiter:
        return
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold what was said
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("800")  # if memory runs out, spare the recorder
    connection = socket.socket(fileno=descriptor)
    connection.set_inheritable(False)
    load = wire.receive(connection, Load)
    machine.run_on(machine.big_cores(load.settings))
    try:
        engine = pkgutil.resolve_name(load.engine)(Path(load.location), load.settings)
    except Exception as error:  # nothing has been said yet, so a library's own words are safe
        cause = ModelFailed(" ".join(f"{type(error).__name__}: {error}".split())[:300])
        wire.send_failure(connection, error if isinstance(error, AimeError) else cause)
        return
    wire.send_value(connection, None)
    known = reduce(or_, REQUESTS)
    while True:
        request = wire.receive(connection, known)
        try:
            wire.send_value(connection, engine(request))
        except AimeError as error:
            wire.send_failure(connection, error)
        except Exception as error:
            wire.send_failure(connection, ModelFailed(str(explained(error))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
