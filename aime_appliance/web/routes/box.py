"""The box itself: health, glossary, voices, settings and clock."""

import re
import threading
import time
from typing import Any

from bottle import HTTPError
from msgspec import Struct

from aime_appliance import config, intake
from aime_appliance.board import wallclock
from aime_appliance.errors import BadInput
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.voices import Voices
from aime_appliance.records import Options, Term
from aime_appliance.speech import language
from aime_appliance.web import guards
from aime_appliance.web.routes.items import presets
from aime_appliance.web.routing import Page, Routes, body, checked, fields, page, parameters
from aime_appliance.web.site import READING_SECONDS, READINGS_KEPT, Site

routes = Routes()

# None of these names a file, a device, a model or another machine. All others are changed over SSH.
CHANGEABLE = (
    "preset",
    "language",
    "output_language",
    "silence_minutes",
    "max_hours",
    "keep_audio_days",
    "keep_items_days",
)
# Shown, so that the owner sees whether anything leaves the box.
OUTWARD = ("llm_url", "vision_url", "backup_to", "outside_sources", "search_service")
_saving = threading.Lock()


class Moment(Struct):
    now: float


@routes.add("GET /box")
def screen(site: Site) -> Page:
    shown = settings(site)
    return page(
        "box",
        box=site.status(),
        readings=list(site.readings),
        capacity=READINGS_KEPT,
        terms=glossary(site),
        voices=voices(site),
        phones=site.phones.all(),
        own=guards.caller(site.phones),
        settings=shown,
        outward={name: shown[name] for name in OUTWARD if shown[name]},
    )


@routes.add("GET /box/settings")
def settings_sheet(site: Site) -> Page:
    return page("sheets/settings", settings=settings(site), presets=presets(site))


@routes.add("GET /box/term")
def term_sheet(_: Site) -> Page:
    return page("sheets/term")


@routes.add("GET /api/readings")
def readings(site: Site) -> dict[str, Any]:
    return {
        "seconds_apart": READING_SECONDS,
        "readings": [reading._asdict() for reading in list(site.readings)],
    }


@routes.add("GET /api/glossary")
def glossary(site: Site) -> list[Term]:
    return Glossary(site.library).terms()


@routes.add("POST /api/glossary")
def add_term(site: Site) -> None:
    term = body(Term)
    Glossary(site.library).add(term.term, term.sounds_like)


@routes.add("DELETE /api/glossary")
def remove_term(site: Site) -> None:
    Glossary(site.library).remove(parameters().get("term", ""))


@routes.add("GET /api/voices")
def voices(site: Site) -> list[str]:
    return Voices(site.library).names()


@routes.add("DELETE /api/voices")
def forget_voice(site: Site) -> None:
    Voices(site.library).forget(parameters().get("name", ""))


@routes.add("GET /api/settings")
def settings(site: Site) -> dict[str, Any]:
    current = site.settings_now()
    shown = {name: getattr(current, name) for name in CHANGEABLE + OUTWARD}
    return shown | {
        name: re.sub(r"//[^/]*@", "//", shown[name]) for name in ("llm_url", "vision_url")
    }  # without a password


@routes.add("PATCH /api/settings")
def change_settings(site: Site) -> dict[str, Any]:
    """All or none. An empty value or null is the default."""
    changes = {name: "" if value is None else str(value).strip() for name, value in fields().items()}
    for name, value in changes.items():
        if name not in CHANGEABLE:
            raise HTTPError(403, f"only these can be changed from here: {', '.join(CHANGEABLE)}")
        if name in config.from_variables():
            raise BadInput(f"AIME_{name.upper()} is set, and goes before the saved setting")
        if value and name.endswith("language"):
            changes[name] = language.code(value)
        if value and name == "preset":
            intake.check(site.settings, Options(preset=value))
    checked({name: value for name, value in changes.items() if value} | {"home": ""}, config.Settings)
    with _saving:
        for name, value in changes.items():
            config.save(name, value or None)
    return settings(site)


@routes.add("GET /api/clock")
def clock(site: Site) -> dict[str, Any]:
    return {"settable": wallclock.settable(site.settings), "now": time.time()}


@routes.add("PUT /api/clock")
def set_clock(site: Site) -> None:
    wallclock.set_to(site.settings, body(Moment).now)
