"""Views to HTML. Whatever a view inserts is escaped."""

import hashlib
from functools import cache
from pathlib import Path

import jinja2
from bottle import request
from markupsafe import Markup

from aime_appliance import __version__
from aime_appliance.protocol.corrections import EVERY_SECTION, SECTIONS, finding_key, passage_key
from aime_appliance.records import FINAL_STATES, Placed
from aime_appliance.reports import outline
from aime_appliance.reports.words import length, person, words_in
from aime_appliance.web import guards
from aime_appliance.web.routing import Page
from aime_appliance.web.words import Words, preferred

FOLDER = Path(__file__).parent
STATIC = {path.name: path.read_bytes() for path in sorted((FOLDER / "static").iterdir())}
EDITION = hashlib.sha256(b"".join(STATIC.values())).hexdigest()[:8]  # in their URLs, so that phones keep them


def words() -> Words:
    return _words(preferred(request.environ.get("HTTP_ACCEPT_LANGUAGE", "")))


def render(page: Page) -> bytes:
    view = _views(words()).get_template(f"{page.view}.html")
    return view.render(page.values, secure=guards.secure()).encode(errors="replace")


_words = cache(Words)


@cache
def _views(words: Words) -> jinja2.Environment:
    def sentence(english: str) -> str:
        text = words.message(english)
        return text[:1].upper() + text[1:]

    common = words_in(words.language)
    views = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    views.filters.update(
        anchor=_anchor,
        clock=outline.clock,
        extent=lambda gap: outline.extent(gap, common),
        length=lambda seconds: length(seconds, common),
        marked=_marked,
        person=lambda name: person(name, common),
        place=lambda placed: outline.place(placed, common),
        sections=outline.sections,
        sentence=sentence,
    )
    views.globals.update(
        t=words.label,
        common=common,
        language=words.language,
        edition=EDITION,
        version=__version__,
        passage_key=passage_key,
        finding_key=finding_key,
        FINAL_STATES=FINAL_STATES,
        EVERY_SECTION=EVERY_SECTION,
        SECTIONS=SECTIONS,
    )
    return views


def _anchor(placed: Placed) -> str:
    if placed.start is not None:
        return f"#t={round(placed.start, 2)}"
    return f"#page={placed.page}" if placed.page else f"#line={placed.line}" if placed.line else ""


def _marked(text: str, spans: list[tuple[int, int]]) -> Markup:
    html, position = Markup(), 0
    for start, end in spans:
        html += Markup("{}<mark>{}</mark>").format(text[position:start], text[max(start, position) : end])
        position = max(end, position)
    return html + text[position:]
