"""Minutes in each format."""

from aime_appliance.records import Minutes
from aime_appliance.reports import formats
from aime_appliance.reports.outline import UNKNOWN, About, outline

BINARY_FORMATS = ("docx", "pdf")
FORMATS = ("md", "json", *BINARY_FORMATS)


def render(minutes: Minutes, form: str, about: About = UNKNOWN) -> bytes:
    if form == "json":
        return formats.as_json(minutes)
    return formats.render(outline(minutes, about), form, minutes.language)
