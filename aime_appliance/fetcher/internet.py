"""HTTP to public addresses only, within limits on size and time."""

import json
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import NamedTuple
from urllib.parse import SplitResult, urljoin

from aime_appliance import __version__
from aime_appliance.errors import AimeError, BadInput
from aime_appliance.fetcher import addresses
from aime_appliance.protocol.fetcher import parsed

MEGABYTES = 25  # a reply to the worker holds 32
SECONDS = 60  # for an address with all its redirects
CONNECT_SECONDS = 10
REDIRECTS = 5
_MOVED = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": f"Aime/{__version__}", "Accept": "*/*", "Connection": "close"}


class Reply(NamedTuple):
    url: SplitResult
    media_type: str
    charset: str | None
    content: bytes


class Refused(AimeError):
    """The server answered, but not with the content."""

    def __init__(self, status: int) -> None:
        self.status = status
        super().__init__(f"the server answered with status {status}")


def _resolve(host: str) -> list[str]:
    return [str(place[0]) for *_, place in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Internet:
    def __init__(
        self,
        resolve: Callable[[str], list[str]] = _resolve,
        connect: Callable[[tuple[str, int], float], socket.socket] = socket.create_connection,
        seconds: float = SECONDS,
    ) -> None:
        self._resolve, self._connect, self._seconds = resolve, connect, seconds

    def get(self, url: SplitResult) -> Reply:
        deadline = time.monotonic() + self._seconds
        for _ in range(REDIRECTS + 1):
            with self._exchange(url, {}, None, deadline, public=True) as response:
                if response.status not in _MOVED or not (location := response.headers["Location"]):
                    return _reply(url, response)
            try:
                url = parsed(urljoin(url.geturl(), location.encode("latin-1").decode(errors="replace")))
            except (BadInput, ValueError):
                raise BadInput("it leads on to something that is no http(s) address") from None
        raise AimeError(f"it redirects more than {REDIRECTS} times")

    def call(self, url: SplitResult, headers: Mapping[str, str], body: object, *, public: bool) -> bytes:
        """An API. No redirect is followed, as it would carry the key elsewhere."""
        with self._exchange(url, headers, body, time.monotonic() + self._seconds, public) as response:
            return _reply(url, response).content

    @contextmanager
    def _exchange(
        self, url: SplitResult, headers: Mapping[str, str], body: object, deadline: float, public: bool
    ) -> Iterator[HTTPResponse]:
        late = AimeError(f"it takes more than {self._seconds:g} seconds")
        try:
            with ExitStack() as stack:
                channel = stack.enter_context(self._open(url, deadline, public))
                stack.enter_context(_hanging_up(channel, deadline))
                if url.scheme == "https":
                    context = ssl.create_default_context()
                    channel = stack.enter_context(context.wrap_socket(channel, server_hostname=url.hostname))
                connection = HTTPConnection(url.netloc)
                connection.sock = channel
                sent = {**_HEADERS, **headers, "Host": url.netloc}
                if body is not None:
                    sent["Content-Type"] = "application/json"
                method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
                connection.request(method, url._replace(scheme="", netloc="").geturl(), content, sent)
                yield stack.enter_context(connection.getresponse())
        except ssl.SSLCertVerificationError:
            raise AimeError("its certificate is not valid") from None
        except (OSError, HTTPException, ValueError):
            raise late if time.monotonic() >= deadline else AimeError("the connection failed") from None
        if time.monotonic() >= deadline:  # a hang-up looks like the end of the content
            raise late

    def _open(self, url: SplitResult, deadline: float, public: bool) -> socket.socket:
        """The address that was checked is the one connected to: a second look-up could give another."""
        try:
            found = list(dict.fromkeys(self._resolve(str(url.hostname))))
        except OSError:
            raise AimeError(f"{url.hostname} cannot be found") from None
        refusal = BadInput(f"{url.hostname} is refused: it is not on the public internet")
        if public and not all(map(addresses.is_public, found)):
            raise refusal
        port = url.port or (443 if url.scheme == "https" else 80)
        for address in found:
            with suppress(OSError):
                channel = self._connect(
                    (address, port), min(CONNECT_SECONDS, max(deadline - time.monotonic(), 0))
                )
                if public and addresses.is_next_door(channel.getsockname()[0], address):
                    channel.close()
                    raise refusal
                channel.settimeout(self._seconds)
                return channel
        raise ConnectionError


@contextmanager
def _hanging_up(channel: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's own timeout never ends a server that sends a byte now and then."""

    def hang_up() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with channel.dup() as twin:  # TLS takes the original over
        timer = threading.Timer(deadline - time.monotonic(), hang_up)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def _reply(url: SplitResult, response: HTTPResponse) -> Reply:
    """Nothing is unpacked, so the limit on size is one on memory too."""
    if response.status != HTTPStatus.OK:
        raise Refused(response.status)
    if response.headers.get("Content-Encoding", "identity").lower() != "identity":
        raise AimeError("the server sends it only compressed")
    limit = MEGABYTES * 2**20
    if (response.length or 0) > limit or len(content := response.read(limit + 1)) > limit:
        raise AimeError(f"it is larger than {MEGABYTES} MB")
    if response.length:
        raise ConnectionError
    return Reply(url, response.headers.get_content_type(), response.headers.get_content_charset(), content)
