"""The files that hold nothing private."""

from pathlib import PurePath

from bottle import HTTPError, HTTPResponse, request

from aime_appliance.web.rendering import EDITION, STATIC
from aime_appliance.web.routing import Page, Routes, page
from aime_appliance.web.site import Site

routes = Routes()

MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


@routes.add("GET /static/<name>", public=True)
def static(_: Site, name: str) -> HTTPResponse:
    if name not in STATIC:
        raise HTTPError(404)
    return HTTPResponse(
        STATIC[name],
        Content_Type=MEDIA_TYPES[PurePath(name).suffix],
        Cache_Control="max-age=31536000, immutable" if request.query_string == EDITION else "no-cache",
        Service_Worker_Allowed="/",
    )


@routes.add("GET /offline", public=True)
def offline(_: Site) -> Page:
    """The browser keeps this one page, to show while the box is out of reach."""
    return page("offline")
