"""Minutes in each format."""

import re

import msgspec

from aime_appliance.records import Minutes
from aime_appliance.reports.outline import Block, outline

BINARY_FORMATS = ("docx", "pdf")
FORMATS = ("md", "json", *BINARY_FORMATS)
_MARKDOWN = {
    "title": "# {text}",
    "heading": "\n\n## {text}",
    "text": "\n\n{text}",
    "item": "\n\n- {text}{aside}",
    "quote": "\n  > {text}{aside}  ",
    "footer": "\n\n*{text}*",
}


def render(minutes: Minutes, form: str) -> bytes:
    if form == "json":
        return msgspec.json.format(msgspec.json.encode(minutes)) + b"\n"
    if form == "docx":
        from aime_appliance.reports import word

        return word.render(outline(minutes), minutes.title)
    if form == "pdf":
        from aime_appliance.reports import pdf

        return pdf.render(outline(minutes), minutes.title)
    return (re.sub(r" +(\n\n|$)", r"\1", "".join(map(_markdown, outline(minutes)))) + "\n").encode()


def _markdown(block: Block) -> str:
    aside = f" ({_escaped(block.aside)})" if block.aside else ""
    return _MARKDOWN[block.style].format(text=_escaped(block.text), aside=aside)


def _escaped(text: str) -> str:
    """What was said stays text: no links, pictures, HTML or lists."""
    text = re.sub(r"[\\`*\[\]<>|~#]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[-+]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)
