"""Requests to the fetcher, the only part of Aime that talks to the internet."""

import re
from urllib.parse import SplitResult, quote, urlsplit

from msgspec import Struct

from aime_appliance.config import Settings
from aime_appliance.errors import BadInput
from aime_appliance.protocol.wire import Request
from aime_appliance.records import Passage

LONGEST_URL = 2000
SEARCH_URLS = {
    "serper": "https://google.serper.dev/search",
    "searchapi": "https://www.searchapi.io/api/v1/search",
}


class Fetched(Struct, frozen=True):
    """A page or captions as passages, or any other file as it is."""

    title: str
    passages: list[Passage] = []
    content: bytes = b""


class Fetch(Request[Fetched], frozen=True):
    url: str


class Search(Request[list[str]], frozen=True):
    """The addresses of the first few results."""

    query: str


def permit(settings: Settings) -> None:
    if not settings.outside_sources:
        raise BadInput(
            "sources from the internet are off: 'aime config set outside_sources true' turns them on"
        )


def search_url(settings: Settings) -> SplitResult:
    """The owner's own choice, so it may be on the LAN."""
    service = settings.search_service
    if not service:
        raise BadInput("research needs a search service: set search_service to searxng, serper or searchapi")
    if service == "searxng" and not settings.search_url:
        raise BadInput("research through SearXNG needs its address in search_url")
    if service != "searxng" and not settings.search_key:
        raise BadInput(f"research through {service} needs its key in search_key")
    typed = settings.search_url.strip() or SEARCH_URLS[service]
    url = parsed(typed if "://" in typed else f"http://{typed}")._replace(query="")
    return url._replace(path=url.path.rstrip("/").removesuffix("/search") + "/search")


def parsed(typed: str) -> SplitResult:
    """An http(s) address in ASCII, as it goes on the wire."""
    try:
        url = urlsplit(typed.strip())
        host = (url.hostname or "").encode("idna").decode()
        usable = url.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", host) and url.port != 0
        path, query = (quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in (url.path or "/", url.query))
    except ValueError:
        usable = False
    if not usable or len(typed) > LONGEST_URL:
        raise BadInput("an address must look like https://example.org/page")
    if "@" in url.netloc:
        raise BadInput("an address must not hold a name or a password")
    place = (f"[{host}]" if ":" in host else host) + (f":{url.port}" if url.port else "")
    return SplitResult(url.scheme, place, path, query, "")
