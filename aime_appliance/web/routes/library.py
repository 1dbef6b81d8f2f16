"""Across the library: the list, search, questions and to-dos."""

from msgspec import Struct

from aime_appliance.errors import BadInput
from aime_appliance.library.index import Index
from aime_appliance.protocol import wire
from aime_appliance.protocol.knowledge import Answer, Ask, Fact, Hit
from aime_appliance.records import Options
from aime_appliance.web.routes import uploads
from aime_appliance.web.routes.items import Positive, Slice, entries, presets
from aime_appliance.web.routing import Page, Routes, body, hung_up, page, query
from aime_appliance.web.site import Site

routes = Routes()

SHOWN = 40


class Listing(Struct):
    q: str = ""
    before: Positive | None = None


class Search(Struct):
    q: str
    item: int | None = None
    limit: int = 30


class Todos(Struct):
    owner: str | None = None
    item: int | None = None
    done: bool = False


@routes.add("GET /library")
def screen(site: Site) -> Page:
    asked = query(Listing)
    if words := asked.q.strip():
        try:
            return page("search", q=asked.q, hits=Index(site.library).search(words), problem=None)
        except BadInput as error:
            return page("search", q=asked.q, hits=[], problem=str(error))
    found = entries(site, Slice(asked.before, SHOWN + 1))
    jobs = site.jobs(*found)
    return page("library", q="", entries=found[:SHOWN], more=len(found) > SHOWN, jobs=jobs)


@routes.add("GET /library/add")
def add_sheet(site: Site) -> Page:
    return page(
        "sheets/upload",
        options=Options(),
        presets=presets(site),
        limit=uploads.MAX_BYTES,
        room=uploads.room(site),
    )


@routes.add("POST /library/answer")
def answer_fragment(site: Site) -> Page:
    return page("sheets/answer", answer=ask(site))


@routes.add("GET /todos")
def todos_screen(site: Site) -> Page:
    asked = query(Todos)
    found = Index(site.library).todos(
        owner=asked.owner, item=asked.item, done=asked.done, limit=3 * SHOWN + 1
    )
    return page("todos", todos=found[: 3 * SHOWN], more=len(found) > 3 * SHOWN, asked=asked)


@routes.add("GET /api/search")
def search(site: Site) -> list[Hit]:
    asked = query(Search)
    return Index(site.library).search(asked.q, item=asked.item, limit=asked.limit)


@routes.add("POST /api/ask")
def ask(site: Site) -> Answer:
    return wire.call(site.settings, "worker", body(Ask), abandoned=hung_up)


@routes.add("GET /api/todos")
def todos(site: Site) -> list[Fact]:
    asked = query(Todos)
    return Index(site.library).todos(owner=asked.owner, item=asked.item, done=asked.done)
