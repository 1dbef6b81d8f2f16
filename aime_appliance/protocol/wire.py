"""One request and one reply per Unix socket connection, each a length and a MessagePack value."""

import os
import select
import socket
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, cast, get_args

import msgspec
from msgspec import Raw, Struct

from aime_appliance import errors
from aime_appliance.config import BOX_HOME, Settings
from aime_appliance.errors import AimeError, BadInput, Cancelled, Unavailable
from aime_appliance.records import Failure

ServiceName = Literal["recorder", "arbiter", "worker", "web", "fetcher"]
R = TypeVar("R")

MAX_MESSAGE_BYTES = 32 * 2**20
_LENGTH = struct.Struct("!I")
_NIL = Raw(msgspec.msgpack.encode(None))


class Request(Struct, Generic[R], frozen=True, tag=True, kw_only=True):
    """Subclass as `Request[Reply]`."""


class _Reply(Struct):
    value: Raw = _NIL
    failure: Failure | None = None


def send(connection: socket.socket, message: object) -> None:
    body = msgspec.msgpack.encode(message)
    if len(body) > MAX_MESSAGE_BYTES:
        raise BadInput(f"a message of {len(body)} bytes is over the limit of {MAX_MESSAGE_BYTES}")
    connection.sendall(_LENGTH.pack(len(body)) + body)


def receive(connection: socket.socket, expected: Any) -> Any:
    """The next message, of the expected type or union. A hang-up raises ConnectionError."""
    (length,) = _LENGTH.unpack(_exactly(connection, _LENGTH.size))
    if length > MAX_MESSAGE_BYTES:
        raise BadInput(f"a message of {length} bytes is over the limit of {MAX_MESSAGE_BYTES}")
    try:
        return msgspec.msgpack.decode(_exactly(connection, length), type=expected)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadInput("malformed or unknown message") from None


def send_value(connection: socket.socket, value: object) -> None:
    send(connection, _Reply(Raw(msgspec.msgpack.encode(value))))


def send_failure(connection: socket.socket, error: AimeError) -> None:
    send(connection, _Reply(failure=Failure(type(error).__name__, str(error))))


def receive_reply(connection: socket.socket, request: Request[R]) -> R:
    """The reply to a request that was sent. A failure is raised as its own type."""
    reply = receive(connection, _Reply)
    if reply.failure:
        raise errors.named(reply.failure.kind, reply.failure.message)
    (reply_type,) = get_args(type(request).__orig_bases__[0])  # type: ignore[attr-defined]
    return cast(R, msgspec.msgpack.decode(reply.value, type=reply_type))


def readable(connection: socket.socket, seconds: float = 0) -> bool:
    """Whether a message or a hang-up is waiting. After a request, it can only be the hang-up."""
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    return bool(poll.poll(seconds * 1000))


@contextmanager
def address(settings: Settings, service: str) -> Iterator[str]:
    """A socket's path holds 107 bytes at most, so reach it through its open folder."""
    folder = os.open(settings.run_folder, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{service}.sock"
    finally:
        os.close(folder)


def call(
    settings: Settings,
    service: ServiceName,
    request: Request[R],
    *,
    timeout: float = 30,
    abandoned: Callable[[], bool] | None = None,
) -> R:
    """Ask a service. With `abandoned`, wait for as long as that is false; hanging up cancels the request."""
    name = "web service" if service == "web" else service
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            with address(settings, service) as path:
                connection.connect(path)
            send(connection, request)
            while abandoned and not readable(connection, 0.2):
                if abandoned():
                    raise Cancelled("cancelled")
            return receive_reply(connection, request)
    except PermissionError:
        raise AimeError(f"no permission to reach the {name}: join the group 'aime'") from None
    except (TimeoutError, BlockingIOError):
        raise Unavailable(f"the {name} does not answer") from None
    except (FileNotFoundError, ConnectionError):
        start = "sudo systemctl start aime.target" if Path(settings.home) == BOX_HOME else "aime serve"
        raise Unavailable(f"the {name} is not running: start it with '{start}'") from None


def _exactly(connection: socket.socket, count: int) -> bytearray:
    data = bytearray()
    while len(data) < count:
        if not (part := connection.recv(min(count - len(data), 2**20))):
            raise ConnectionResetError("the other side hung up")
        data += part
    return data


class Ping(Request[None], frozen=True):
    """Every service answers this once it is ready."""
