"""The routes, and what guards them."""

import logging
import re
from collections.abc import Callable
from importlib.resources import files

import msgspec
from bottle import Bottle, HTTPError, HTTPResponse, SimpleTemplate, request, response

from aime_appliance.config import Settings
from aime_appliance.errors import explained
from aime_appliance.protocol.status import gather

log = logging.getLogger(__name__)

# Any port, for SSH tunnels. Any other name could be a website that points its DNS at this machine.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost\.?|\[::1\])(:[0-9]+)?", re.IGNORECASE)
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def create_app(settings: Settings) -> Bottle:
    page = SimpleTemplate(files(__package__).joinpath("status.tpl").read_text("utf-8"))
    app = Bottle()
    app.add_hook("before_request", _refuse_foreign_host)
    app.add_hook("after_request", lambda: response.headers.update(HEADERS))
    app.install(_explaining)
    app.default_error_handler = _error_as_text
    app.get("/", callback=lambda: page.render(status=gather(settings), clock=_clock))
    app.get("/api/status", callback=lambda: _json(gather(settings)))
    app.get("/api/alive", callback=lambda: HTTPResponse(status=204))
    return app


def _refuse_foreign_host() -> None:
    if not OWN_HOST.fullmatch(request.environ.get("HTTP_HOST", "")):
        raise HTTPError(403, "Open this page as 127.0.0.1 or localhost.")


def _explaining(route: Callable[..., object]) -> Callable[..., object]:
    """Bottle would log a foreign exception's message, which could quote a meeting."""

    def guarded(**arguments: str) -> object:
        try:
            return route(**arguments)
        except HTTPResponse:
            raise
        except Exception as error:
            failure = explained(error)
            log.error("%s", failure)
            return HTTPError(500, str(failure))

    return guarded


def _error_as_text(error: HTTPError) -> str:
    response.content_type = "text/plain; charset=utf-8"
    response.headers.update(HEADERS)
    return f"{error.body}\n"


def _json(value: object) -> bytes:
    response.content_type = "application/json"
    return msgspec.json.encode(value)


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
