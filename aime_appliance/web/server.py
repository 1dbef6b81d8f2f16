"""The HTTP server's life: bind, serve, prove alive, stop."""

import errno
import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException

from cheroot import wsgi

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError
from aime_appliance.protocol.web import GetAddress
from aime_appliance.service import Handlers
from aime_appliance.web.app import create_app

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"


class Web:
    def __init__(self, port: int) -> None:
        self._port = port
        self.address = f"http://{LOOPBACK}:{port}"
        self.handlers: Handlers = {GetAddress: lambda *_: self.address}

    def healthy(self) -> bool:
        try:
            with closing(HTTPConnection(LOOPBACK, self._port, timeout=5)) as connection:
                connection.request("GET", "/api/alive")
                return connection.getresponse().status == 204
        except (OSError, HTTPException):
            return False


@contextmanager
def serving(settings: Settings) -> Iterator[Web]:
    server = wsgi.Server((LOOPBACK, settings.port), create_app(settings), request_queue_size=64)
    server.max_request_header_size = server.max_request_body_size = 2**16
    try:
        server.prepare()
    except OSError as error:  # cheroot keeps the cause only as text
        cause = "is taken" if f"[Errno {errno.EADDRINUSE}]" in str(error) else "is not open to this user"
        raise AimeError(
            f"port {settings.port} {cause}: choose another with --port or the setting 'port'"
        ) from None
    threading.Thread(target=server.serve).start()
    try:
        web = Web(int(server.bind_addr[1]))
        log.info("the page is at %s", web.address)
        yield web
    finally:
        server.stop()
