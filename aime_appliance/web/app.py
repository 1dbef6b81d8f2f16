"""Every route behind the same guards, and the one place where a value or an error becomes a reply."""

import gzip
import hashlib
import logging
from collections.abc import Callable

import msgspec
from bottle import Bottle, HTTPError, HTTPResponse, request, response

from aime_appliance import errors
from aime_appliance.web import guards, rendering
from aime_appliance.web.listener import VISIT
from aime_appliance.web.routes import ROUTES
from aime_appliance.web.routing import Page, Route, page
from aime_appliance.web.site import Site

log = logging.getLogger(__name__)

STATUS_OF = {errors.NotFound: 404, errors.BadInput: 400, errors.Unavailable: 503}
OWN_WORDS = {404: "there is no such page", 405: "this address does not take that method"}
WORTH_COMPRESSING = 1000


def create_app(site: Site) -> Bottle:
    app = Bottle()
    app.add_hook("before_request", guards.refuse_strangers)
    app.default_error_handler = _error
    for route in ROUTES:
        app.route(route.path, route.method, _guarded(site, route))
    return app


def _guarded(site: Site, route: Route) -> Callable[..., object]:
    def answer(**parts: object) -> object:
        try:
            if route.public:
                return _reply(route.answer(site, **parts))
            if not guards.caller(site.phones):
                raise HTTPError(401, "this device is not paired", WWW_Authenticate="Bearer")
            with request.environ[VISIT].being_served():
                return _reply(route.answer(site, **parts))
        except HTTPResponse:
            raise
        except Exception as error:  # Bottle would log a foreign message, which could quote a meeting
            failure = errors.explained(error)
            if failure is not error:
                log.error("%s", failure)
            status = next((code for kind, code in STATUS_OF.items() if isinstance(failure, kind)), 500)
            raise HTTPError(status, str(failure), exception=failure) from None

    return answer


def _reply(value: object) -> object:
    if isinstance(value, HTTPResponse):
        value.headers.update(guards.HEADERS | dict(value.headers))
        if isinstance(value.body, bytes) and value.status_code == 200:
            value.body = _compressed(value.body, value)
        return value
    response.headers.update(guards.HEADERS)
    if value is None:
        response.status = 204
        return b""
    if not isinstance(value, Page):
        response.content_type = "application/json"
        return _compressed(msgspec.json.encode(value), response)
    content = rendering.render(value)
    response.headers["ETag"] = tag = f'"{hashlib.sha256(content).hexdigest()[:16]}"'
    if request.get_header("If-None-Match") == tag and response.status_code == 200:
        response.status = 304
        return b""
    return _compressed(content, response)


def _compressed(content: bytes, reply: HTTPResponse) -> bytes:
    textual = not reply.content_type or any(kind in reply.content_type for kind in ("text", "json", "svg"))
    if (
        not textual
        or len(content) < WORTH_COMPRESSING
        or "gzip" not in request.get_header("Accept-Encoding", "")
    ):
        return content
    reply.headers.update({"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
    return gzip.compress(content, 6 if len(content) < 10**5 else 1)


def _error(error: HTTPError) -> object:
    """JSON for programs; for people, the pairing page or a page that says what went wrong."""
    message = error.body if error.exception else OWN_WORDS.get(error.status_code, error.body)
    wants_json = request.path.startswith("/api/") or request.environ.get("HTTP_ACCEPT") == "application/json"
    if wants_json or error.status_code == 403:
        kind = {"kind": type(error.exception).__name__} if error.exception else {}
        return _reply({"error": rendering.words().message(message)} | kind)
    if error.status_code == 401:
        return _reply(page("pair", paired=False))
    return _reply(page("error", message=message))
