"""Minutes as a Word file, in Word's own styles so that they can be edited."""

import io
from collections.abc import Iterable

import docx
from docx.shared import Cm, Pt, RGBColor

from aime_appliance.reports.outline import Block

STYLES = {
    "title": "Title",
    "heading": "Heading 1",
    "text": "Normal",
    "item": "List Bullet",
    "quote": "Quote",
    "footer": "Caption",
}
GREY = RGBColor(0x59, 0x59, 0x59)


def render(blocks: Iterable[Block], title: str) -> bytes:
    document = docx.Document()
    document.core_properties.title = title
    document.core_properties.author, document.core_properties.comments = "Aime", ""
    page = document.sections[0]
    page.page_width, page.page_height, page.left_margin, page.right_margin = (
        Cm(21),
        Cm(29.7),
        Cm(2.2),
        Cm(2.2),
    )
    document.styles["Normal"].font.name = "Calibri"
    quote = document.styles["Quote"]
    quote.font.size, quote.font.color.rgb = Pt(9.5), GREY
    quote.paragraph_format.left_indent, quote.paragraph_format.space_after = Cm(1), Pt(4)
    for block in blocks:
        paragraph = document.add_paragraph(block.text, STYLES[block.style])
        if block.style == "item":
            paragraph.paragraph_format.keep_with_next = True
        if block.aside:
            paragraph.add_run(f" ({block.aside})").bold = block.style == "item"
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
