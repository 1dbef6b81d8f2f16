"""Who is answered: a paired browser or a token, asking this machine by its own name, from its own page."""

import re

from bottle import HTTPError, request, response

from aime_appliance.library.phones import Phone, Phones
from aime_appliance.web import names
from aime_appliance.web.listener import OWN_ADDRESS

POLICY = {
    "default-src": "'none'",
    **dict.fromkeys(("script-src", "style-src", "media-src", "connect-src", "manifest-src"), "'self'"),
    "img-src": "'self' data:",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "; ".join(f"{name} {sources}" for name, sources in POLICY.items()),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow; each visit renews it
HOST = re.compile(r"(?P<name>[a-z0-9.-]+?|\[::1\])\.?(:[0-9]+)?")


def secure() -> bool:
    return OWN_ADDRESS in request.environ


def host() -> str:
    """Without the port, which an SSH tunnel changes."""
    found = HOST.fullmatch(_header("HOST").lower())
    return found["name"] if found else ""


def refuse_strangers() -> None:
    """Any other name could be a website that points its DNS at this machine."""
    name = host()
    if secure() and not (names.is_own(name) or name == request.environ[OWN_ADDRESS]):
        raise HTTPError(403, f"open this page as {names.local_name()} or by the box's address")
    if not secure() and name not in names.LOOPBACK_NAMES:
        raise HTTPError(403, "open this page as 127.0.0.1 or localhost")
    own = f"{'https' if secure() else 'http'}://{_header('HOST').lower()}"
    elsewhere = _header("ORIGIN") not in ("", own) or _header("SEC_FETCH_SITE").endswith("-site")
    followed_link = request.method == "GET" and _header("SEC_FETCH_DEST") == "document"
    if elsewhere and (not followed_link or request.path.startswith("/api/")):
        raise HTTPError(403, "requests from other sites are refused")


def caller(phones: Phones) -> Phone | None:
    scheme, _, token = _header("AUTHORIZATION").partition(" ")
    return phones.holding(token.strip() if scheme.lower() == "bearer" else cookie())


def cookie() -> str:
    """Read by hand: one malformed cookie of another program on localhost makes Bottle drop them all."""
    found = re.search(rf"(?:^|;\s*){_cookie_name()}=([\w-]+)", _header("COOKIE"))
    return found[1] if found else ""


def keep_paired(token: str) -> None:
    attributes = f"Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax{'; Secure' * secure()}"
    response.add_header("Set-Cookie", f"{_cookie_name()}={token}; {attributes}")


def _cookie_name() -> str:
    """Browsers share cookies between ports, and two homes must not unpair each other."""
    port = re.search(r":([0-9]+)$", _header("HOST"))
    return f"{'__Host-' * secure()}aime{port[1] if port else ''}"


def _header(name: str) -> str:
    return str(request.environ.get(f"HTTP_{name}", ""))
