"""The life cycle that all services share: lock, listen, answer, prove alive, stop."""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, Protocol

from aime_appliance import config, files
from aime_appliance.board.machine import leave_big_cores
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, explained
from aime_appliance.protocol import wire

log = logging.getLogger(__name__)

Abandoned = Callable[[], bool]
Handlers = Mapping[type[wire.Request[Any]], Callable[[Any, Abandoned], object]]


class Service(Protocol):
    @property
    def handlers(self) -> Handlers:
        """Each runs in a thread of its own, and can ask whether its caller has hung up."""

    def healthy(self) -> bool:
        """False once the real work hangs, so that the watchdog goes unfed."""


def run(
    name: wire.ServiceName,
    start: Callable[[Settings], AbstractContextManager[Service]],
    load: Callable[[], Settings] = config.load,
) -> None:
    """Serve until SIGTERM. The units pass `--systemd`."""
    under_systemd = "--systemd" in sys.argv
    os.umask(0o007)
    _start_logging(name, under_systemd)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())
    try:
        settings = load()
        leave_big_cores(settings)
        with _listening(settings, name, under_systemd) as listener, start(settings) as service:
            threading.Thread(target=_accept, args=(listener, service.handlers), daemon=True).start()
            notify = _notifier(under_systemd)
            notify("READY=1")
            while not stopping.wait(1):
                if service.healthy():
                    notify("WATCHDOG=1")
            notify("STOPPING=1")
    except Exception as error:
        log.error("%s", explained(error))
        sys.exit(1)


def current(settings: Settings) -> Settings:
    """As they are now, since a phone can change them. While the file is bad, the old ones hold."""
    try:
        return config.load()
    except (OSError, AimeError):
        return settings


def _start_logging(name: str, under_systemd: bool) -> None:
    if under_systemd:
        from systemd.journal import JournalHandler

        logging.basicConfig(format="%(message)s", handlers=[JournalHandler(SYSLOG_IDENTIFIER=f"aime-{name}")])
    else:
        logging.basicConfig(format=f"%(asctime)s {name}: %(message)s")
    for ours in ("aime_appliance", "__main__"):  # a library's chatter could hold what was said
        logging.getLogger(ours).setLevel(logging.INFO)
    threading.excepthook = _end_with_thread


def _end_with_thread(failed: threading.ExceptHookArgs) -> None:
    """A service with a dead thread is restarted rather than left half alive."""
    error = failed.exc_value
    log.error("%s", explained(error) if isinstance(error, Exception) else failed.exc_type.__name__)
    os._exit(1)


def _notifier(under_systemd: bool) -> Callable[[str], object]:
    if not under_systemd:
        return lambda _: None
    from systemd.daemon import notify

    return lambda state: notify(state)


@contextmanager
def _listening(settings: Settings, name: wire.ServiceName, under_systemd: bool) -> Iterator[socket.socket]:
    if under_systemd:
        from systemd.daemon import listen_fds

        listener = socket.socket(fileno=listen_fds()[0])
        listener.set_inheritable(False)
        del os.environ["LISTEN_PID"]  # or cheroot would take this socket for its port
        yield listener
        return
    Path(settings.home).mkdir(mode=0o700, parents=True, exist_ok=True)
    settings.run_folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(files.locked(settings.run_folder / f"{name}.lock", wait=False))
        except BlockingIOError:
            raise AimeError(f"a {name} is already running in {settings.home}") from None
        listener = socket.socket(socket.AF_UNIX)
        with wire.address(settings, name) as path:
            Path(path).unlink(missing_ok=True)
            listener.bind(path)
        listener.listen(128)
        yield listener


def _accept(listener: socket.socket, handlers: Handlers) -> None:
    handlers = {**handlers, wire.Ping: lambda *_: None}
    known = reduce(or_, handlers)
    while True:
        connection, _ = listener.accept()
        threading.Thread(target=_answer, args=(connection, known, handlers), daemon=True).start()


def _answer(connection: socket.socket, known: object, handlers: Handlers) -> None:
    with connection, suppress(OSError):  # the caller may be gone
        connection.settimeout(30)
        try:
            request = wire.receive(connection, known)
            wire.send_value(connection, handlers[type(request)](request, lambda: wire.readable(connection)))
        except Exception as error:
            if not isinstance(error, AimeError | ConnectionError):
                log.error("%s", explained(error))
            wire.send_failure(connection, explained(error))
