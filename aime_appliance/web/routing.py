"""What a route is, and what it reads from its request."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import msgspec
from bottle import HTTPError, HTTPResponse, request

from aime_appliance.errors import BadInput
from aime_appliance.protocol import wire
from aime_appliance.web.listener import VISIT

F = TypeVar("F", bound=Callable[..., object])
S = TypeVar("S", bound=msgspec.Struct)

MAX_JSON_BYTES = 2**20


class Route(NamedTuple):
    method: str
    path: str
    answer: Callable[..., object]  # takes the site, and the path's parts by name
    public: bool


class Page(NamedTuple):
    view: str
    values: dict[str, Any]


def page(view: str, **values: object) -> Page:
    return Page(view, values)


class Routes(list[Route]):
    def add(self, rule: str, *, public: bool = False) -> Callable[[F], F]:
        """A route answers with a Page, a Bottle response, None for 204, or else a value to send as JSON."""

        def enter(answer: F) -> F:
            method, path = rule.split()
            self.append(Route(method, path, answer, public))
            return answer

        return enter


def stated_length(limit: int) -> int:
    length = request.environ.get("CONTENT_LENGTH") or "0"
    if request.chunked or not length.isdecimal():
        raise HTTPError(411, "the request must state its Content-Length")
    if int(length) > limit:
        size = f"{limit // 2**30} GB" if limit >= 2**30 else f"{limit // 2**20} MB"
        raise HTTPError(413, f"this is over the limit of {size}")
    return int(length)


def body(shape: type[S], **known: object) -> S:
    """`known` are the fields that the path gives."""
    return checked(fields() | known, shape)


def fields() -> dict[str, Any]:
    content = request.environ["wsgi.input"].read(stated_length(MAX_JSON_BYTES))
    try:
        return msgspec.json.decode(content or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadInput("the body must be a JSON object in UTF-8") from None


def query(shape: type[S]) -> S:
    return checked(parameters(), shape)


def parameters() -> dict[str, Any]:
    """An empty one counts as left out, as that is what a form sends for it."""
    try:
        return {name: value for name, value in request.query.decode().items() if value}
    except UnicodeError:
        raise BadInput("the address must be in UTF-8") from None


def checked(given: dict[str, Any], shape: type[S]) -> S:
    if unknown := given.keys() - set(shape.__struct_fields__):
        raise BadInput(f"'{min(unknown)[:40]}' is none of {', '.join(shape.__struct_fields__)}")
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(str(error).replace("$.", "")) from None


def hung_up() -> bool:
    return wire.readable(request.environ[VISIT].connection)


def download(content: bytes, media_type: str, name: str, ending: str) -> HTTPResponse:
    stem = " ".join(re.sub(r"[^\w,()+&'-]", " ", name).split())[:80].strip(" -") or "Aime"
    disposition = f"attachment; filename*=UTF-8''{quote(f'{stem}.{ending}', safe='')}"
    return HTTPResponse(content, Content_Type=media_type, Content_Disposition=disposition)
