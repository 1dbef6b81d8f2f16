"""An internet that is one server on loopback. Nothing else is ever looked up or connected to.

`python -m tests.doubles.internet` is the fetcher on it, with the server's port in MOCK_INTERNET_PORT.
"""

import os
import socket
import threading
from contextlib import contextmanager, nullcontext, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from aime_appliance import service
from aime_appliance.fetcher.fetcher import Fetcher
from aime_appliance.fetcher.internet import Internet

PUBLIC = "100.200.0.1"  # only a label: `Wires.connect` leads every address to the mock


class Wires:
    """Names are public, but for those in `names`. It notes each connection that it is asked for."""

    def __init__(self, port, **options):
        self.port, self.connections = port, []
        self.names = {"localhost": ["127.0.0.1"], "inside.test": ["127.0.0.1"]}
        self.internet = Internet(self.resolve, self.connect, **options)

    def resolve(self, host):
        with suppress(OSError):  # numbers in any notation, which need no look-up
            return [found[4][0] for found in socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)]
        return self.names.get(host, [PUBLIC])

    def connect(self, place, timeout):
        self.connections.append(place)
        return socket.create_connection(("127.0.0.1", self.port), timeout)


class Seen(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(Seen(self.path, dict(self.headers), body))
        page = self.server.pages.get(self.path.partition("?")[0], (404, {}, b""))
        with suppress(OSError):
            if callable(page):
                return page(self.wfile)
            status, headers, content = page
            self.send_response(status)
            for name, value in ({"Content-Length": len(content)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        return None

    do_POST = do_GET

    def log_message(self, *_):
        pass


def html(text):
    return 200, {"Content-Type": "text/html; charset=utf-8"}, text.encode()


@contextmanager
def serving(tls=None):
    """`pages` maps a path to (status, headers, content), or to a function that writes the raw reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.seen = {}, []
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


if __name__ == "__main__":
    wires = Wires(int(os.environ["MOCK_INTERNET_PORT"]))
    service.run("fetcher", lambda _: nullcontext(Fetcher(wires.internet)))
