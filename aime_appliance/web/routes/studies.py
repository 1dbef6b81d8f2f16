"""Facts, comparisons and cross-checks."""

from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from aime_appliance.errors import BadInput
from aime_appliance.library import studies
from aime_appliance.library.index import Index
from aime_appliance.library.index.facts import TAGS
from aime_appliance.library.listing import Entry, listed
from aime_appliance.protocol.corrections import DeleteFinding, correct
from aime_appliance.protocol.knowledge import Fact, Order, Statistics
from aime_appliance.records import STUDIES
from aime_appliance.web.routes.uploads import added
from aime_appliance.web.routing import Page, Routes, body, checked, fields, page, query
from aime_appliance.web.site import Site

routes = Routes()

OFFERED_ITEMS = 100


class Filter(Struct):
    q: str = ""
    item: int | None = None
    tag: str = ""  # or several, with commas between
    verdict: str | None = None
    limit: int = 50


class Chosen(Struct):
    item: int | None = None
    fact: str | None = None


@routes.add("GET /facts")
def facts_screen(site: Site) -> Page:
    asked, found, problem = query(Filter), [], None
    try:
        found = facts(site)
    except BadInput as error:
        problem = str(error)
    return page("facts", facts=found, problem=problem, asked=asked, tags=TAGS, counts=statistics(site))


@routes.add("GET /facts/<name>")
def fact_sheet(site: Site, name: str) -> Page:
    return page("sheets/fact", fact=fact(site, name))


@routes.add("GET /library/compare")
def compare_sheet(site: Site) -> Page:
    chosen = query(Chosen).item
    return page("sheets/compare", entries=_offered(site, chosen), chosen=chosen)


@routes.add("GET /library/crosscheck")
def crosscheck_sheet(site: Site) -> Page:
    name, settings = query(Chosen).fact, site.settings_now()
    return page(
        "sheets/crosscheck",
        entries=_offered(site, None),
        fact=fact(site, name) if name else None,
        outside=settings.outside_sources,
        research=settings.outside_sources and settings.search_service,
    )


@routes.add("POST /library/crosscheck")
def consent_sheet(site: Site) -> Page:
    order = body(Order)
    leaving = studies.outgoing(site.settings_now(), site.library, order)
    return page(
        "sheets/consent", leaving=leaving, order=msgspec.to_builtins(order) | {"agreed": bool(leaving)}
    )


@routes.add("GET /api/facts")
def facts(site: Site) -> list[Fact]:
    asked = query(Filter)
    tags = tuple(filter(None, asked.tag.split(",")))
    return Index(site.library).facts(
        asked.q, item=asked.item, tags=tags, verdict=asked.verdict, limit=asked.limit
    )


@routes.add("GET /api/facts/statistics")
def statistics(site: Site) -> Statistics:
    return Index(site.library).statistics()


@routes.add("GET /api/facts/<name>")
def fact(site: Site, name: str) -> Fact:
    return Index(site.library).fact(name)


@routes.add("DELETE /api/facts/<name>")
def delete_fact(site: Site, name: str) -> None:
    found = fact(site, name)
    correct(site.settings, DeleteFinding(found.item, found.key))


@routes.add("POST /api/comparisons")
def compare(site: Site) -> dict[str, Any]:
    return added(studies.compare(site.library, body(Order)))


@routes.add("POST /api/crosschecks/outgoing")
def outgoing(site: Site) -> list[dict[str, str]]:
    return [each._asdict() for each in studies.outgoing(site.settings_now(), site.library, body(Order))]


@routes.add("POST /api/crosschecks")
def crosscheck(site: Site) -> dict[str, Any]:
    given = fields()
    agreed = given.pop("agreed", False) is True
    return added(studies.crosscheck(site.settings_now(), site.library, checked(given, Order), agreed=agreed))


def _offered(site: Site, first: int | None) -> list[Entry]:
    newest = (listed(item) for item in site.library if item.id != first)
    usable = (entry for entry in newest if entry.state == "done" and entry.kind not in STUDIES)
    return [*([listed(site.library[first])] if first else []), *islice(usable, OFFERED_ITEMS)]
