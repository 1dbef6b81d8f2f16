"""Any report's blocks as Markdown, Word or PDF, and any record as JSON."""

import re
from collections.abc import Iterable

import msgspec

from aime_appliance.reports import markdown
from aime_appliance.reports.outline import Block

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def render(blocks: Iterable[Block], form: str, language: str) -> bytes:
    """The first block is the title."""
    tidy = [
        b._replace(text=_one_line(b.text), aside=_one_line(b.aside), source=_one_line(b.source))
        for b in blocks
    ]
    if form == "docx":
        from aime_appliance.reports import word

        return word.render(tidy, language)
    if form == "pdf":
        from aime_appliance.reports import pdf

        return pdf.render(tidy, language)
    return markdown.render(tidy)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def _one_line(text: str) -> str:
    """Tabs part the cells of a table's row."""
    return " ".join(_UNPRINTABLE.sub(" ", text.replace("\t", " | ")).split())
