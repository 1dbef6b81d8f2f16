"""Who holds the server's threads, and who must give one up when others wait."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

GRACE_SECONDS = 1  # enough to ask and to take a reply, on any working network


class Visit:
    """One request, for as long as it holds a thread."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.paired = False
        self.waited_for_since: float | None = time.monotonic()  # None while the time is Aime's own

    @contextmanager
    def being_served(self) -> Iterator[None]:
        """A paired device's work, such as an upload, is never broken off for another's."""
        self.paired, self.waited_for_since = True, None
        try:
            yield
        finally:
            self.waited_for_since = time.monotonic()


class Visits:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._present: set[Visit] = set()

    @contextmanager
    def of(self, connection: socket.socket) -> Iterator[Visit]:
        with self._lock:
            self._present.add(visit := Visit(connection))
        try:
            yield visit
        finally:
            with self._lock:
                self._present.discard(visit)

    def make_room(self, count: int) -> None:
        """Hang up on the slowest, strangers first. A browser asks again for the rest of a sound."""
        late = time.monotonic() - GRACE_SECONDS
        with self._lock:
            waits = {visit: visit.waited_for_since for visit in self._present}
            slow = {visit: since for visit, since in waits.items() if since is not None and since <= late}
            for visit in sorted(slow, key=lambda visit: (visit.paired, slow[visit]))[:count]:
                self._present.remove(visit)
                with suppress(OSError):  # beneath TLS, whose state belongs to the visit's own thread
                    socket.socket.shutdown(visit.connection, socket.SHUT_RDWR)
