"""cheroot, made safe for a network of strangers and of phones that fall asleep."""

import errno
import logging
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bottle import Bottle
from cheroot import server, wsgi
from cheroot.makefile import MakeFile
from cheroot.ssl import Adapter

from aime_appliance.errors import AimeError
from aime_appliance.web.certificates import Certificates
from aime_appliance.web.visits import Visits

log = logging.getLogger(__name__)

OWN_ADDRESS = "aime.address"  # in a request's environment: the address at which it arrived
VISIT = "aime.visit"
THREADS = 48  # ten phones, each with a few connections and a sound
PATIENCE_SECONDS = 30
LOOK_SECONDS = 0.5
SMALL_BYTES = 2**16


class _Request(server.HTTPRequest):
    def send_headers(self) -> None:
        """To keep the connection, cheroot would read all of a refused body into memory."""
        if self.chunked_read or getattr(self.rfile, "remaining", 0) > SMALL_BYTES:
            self.close_connection = True
        super().send_headers()


class _Connection(server.HTTPConnection):
    RequestHandlerClass = _Request
    wbufsize = rbufsize = SMALL_BYTES
    server: "_Server"
    _greeted = False

    def communicate(self) -> bool:
        with self.server.visits.of(self.socket) as visit:
            if isinstance(self.socket, ssl.SSLSocket) and not self._greeted:
                try:
                    self.socket.do_handshake()
                except OSError:
                    return False
                self._greeted = True
            self.ssl_env = {**(self.ssl_env or {}), VISIT: visit}
            return bool(super().communicate())  # type: ignore[no-untyped-call]


class _Tls(Adapter):
    """cheroot's own shakes hands in the thread that accepts, where one silent phone holds up all."""

    def __init__(self, certificates: Certificates) -> None:
        self._certificates = certificates

    def bind(self, sock: socket.socket) -> socket.socket:
        return sock

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        address = sock.getsockname()[0]
        context = self._certificates.context(address)
        wrapped = context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, self.get_environ() | {OWN_ADDRESS: address}

    def get_environ(self) -> dict[str, str]:
        return {"wsgi.url_scheme": "https"}

    def makefile(self, sock: socket.socket, mode: str = "r", bufsize: int = SMALL_BYTES) -> Any:
        return MakeFile(sock, mode, bufsize)


class _Server(wsgi.Server):
    ConnectionClass = _Connection
    max_request_header_size = SMALL_BYTES
    keep_alive_conn_limit = 200

    def __init__(self, app: Bottle, host: str, port: int) -> None:
        super().__init__(
            (host, port),
            app,
            THREADS,
            "Aime",
            request_queue_size=128,
            timeout=PATIENCE_SECONDS,
            shutdown_timeout=1,
        )
        self.visits = Visits()

    def process_conn(self, conn: server.HTTPConnection) -> None:
        """A new connection waits among the idle ones, and gets a thread once it has something to say."""
        (self.put_conn if conn.last_used is None else super().process_conn)(conn)

    def keep_threads_free(self, leaving: threading.Event) -> None:
        while not leaving.wait(LOOK_SECONDS):
            self.visits.make_room(self.requests.qsize)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Its messages are mostly of phones that left, and could quote a request."""
        if level >= logging.ERROR:
            log.error("a request ended with %s", msg.partition("(")[0])


@contextmanager
def listening(app: Bottle, host: str, port: int, certificates: Certificates | None = None) -> Iterator[int]:
    """Serve, with TLS if there are certificates. Yields the port."""
    listener = _Server(app, host, port)
    listener.ssl_adapter = _Tls(certificates) if certificates else None
    try:
        listener.prepare()
    except OSError as error:  # cheroot keeps the cause only as text
        cause = "is taken" if f"[Errno {errno.EADDRINUSE}]" in str(error) else "is not open to this user"
        remedy = "the setting 'https_port'" if certificates else "--port or the setting 'port'"
        raise AimeError(f"port {port} {cause}: choose another with {remedy}") from None
    leaving = threading.Event()
    threading.Thread(target=listener.serve).start()
    threading.Thread(target=listener.keep_threads_free, args=(leaving,), daemon=True).start()
    try:
        yield int(listener.bind_addr[1])
    finally:
        leaving.set()
        listener.stop()
