"""Without the units, `aime` starts the same services itself, and they end with it."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from aime_appliance import config
from aime_appliance.config import Settings
from aime_appliance.errors import Unavailable
from aime_appliance.protocol import wire
from aime_appliance.protocol.wire import ServiceName

MAX_FAILED_STARTS = 3
MAX_LOG_BYTES = 2**20
PR_SET_PDEATHSIG = 1


def answers(settings: Settings, name: ServiceName) -> bool:
    try:
        wire.call(settings, name, wire.Ping())
    except Unavailable:
        return False
    return True


def for_any_item(settings: Settings) -> tuple[ServiceName, ...]:
    return ("fetcher", "arbiter", "worker") if settings.outside_sources else ("arbiter", "worker")


class Services:
    def __init__(self, settings: Settings, names: Sequence[ServiceName], log: IO[bytes] | None) -> None:
        self._settings, self._names, self._log = settings, list(names), log
        self._run = os.urandom(8).hex()  # tells the recorder a restart from a new `aime serve`
        self._own: dict[ServiceName, subprocess.Popen[bytes]] = {}

    def add(self, name: ServiceName) -> None:
        self._names.append(name)
        self.keep_running()

    def keep_running(self) -> None:
        """Return once all answer. One that another `aime` started is used for as long as it lives."""
        starts = Counter[ServiceName]()
        while silent := [name for name in self._names if not answers(self._settings, name)]:
            if Path(self._settings.home) == config.BOX_HOME:
                raise Unavailable(f"the {silent[0]} is not running: try 'sudo systemctl start aime.target'")
            for name in sorted(silent, key=starts.__getitem__):  # a hopeless one holds up no other
                if name not in self._own or self._own[name].poll() is not None:
                    if starts[name] == MAX_FAILED_STARTS:
                        raise Unavailable(
                            f"the {name} does not start" + (f": see {self._log.name}" if self._log else "")
                        )
                    time.sleep(starts[name])
                    starts[name] += 1
                    self._start(name)
            time.sleep(0.02)

    def stop(self) -> None:
        for name in reversed(self._names):
            if process := self._own.get(name):
                process.terminate()
                try:
                    process.wait(15)
                except subprocess.TimeoutExpired:
                    process.kill()

    def _start(self, name: ServiceName) -> None:
        self._own[name] = subprocess.Popen(
            [sys.executable, "-P", "-m", f"aime_appliance.{name}", "--run", self._run],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            process_group=0,  # Ctrl-C is for this process, which then stops them in order
            preexec_fn=lambda: ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM),
        )


@contextmanager
def running(settings: Settings, *names: ServiceName, quiet: bool = True) -> Iterator[Services]:
    """Quiet services log to a file in the home."""
    with ExitStack() as stack:
        log = None
        if quiet and Path(settings.home) != config.BOX_HOME:
            path = Path(settings.home, "services.log")
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            log = stack.enter_context(path.open("ab"))
            if log.tell() > MAX_LOG_BYTES:
                log.truncate(0)
        services = Services(settings, names, log)
        stack.callback(services.stop)
        services.keep_running()
        yield services
