"""A report as Markdown that also reads well as plain text."""

import re

from aime_appliance.reports.outline import Block

_SHAPES = {
    "title": "# {}",
    "about": "{}",
    "heading": "## {}",
    "text": "{}",
    "item": "- {}",
    "quote": "  > {}",
    "speaker": "**{}**",
    "footer": "---\n\n*{}*",
}
_BOXES = {None: "", False: "[ ] ", True: "[x] "}


def render(blocks: list[Block]) -> bytes:
    text, last = "", None
    for block in blocks:
        if last:
            text += "\n\n" if block.style != "quote" else "  \n" if last == "quote" else "\n"
        text += _SHAPES[block.style].format(_BOXES[block.ticked] + _escaped(block.text)) + _aside(block)
        last = block.style
    return f"{text}\n".encode()


def _aside(block: Block) -> str:
    source = f" — {_escaped(block.source)}" if block.source else ""
    return source + (f" ({_escaped(block.aside)})" if block.aside else "")


def _escaped(text: str) -> str:
    """What was said stays text: no links, pictures, HTML or lists."""
    text = re.sub(r"[\\`*\[\]<>|~#]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[-+=]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
