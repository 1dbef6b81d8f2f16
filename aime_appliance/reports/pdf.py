"""Minutes as a PDF, with a font of its own that has Latin, Cyrillic and Greek letters."""

from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

from fpdf import FPDF

from aime_appliance.errors import BadInput
from aime_appliance.reports.outline import Block

MARGIN_MM = 22
FACES = {"": "Regular", "B": "Medium", "I": "Italic"}


class Look(NamedTuple):
    face: str
    points: float
    grey: int
    indent_mm: float
    above_mm: float


LOOKS = {
    "title": Look("B", 20, 0, 0, 0),
    "heading": Look("B", 13, 0, 0, 7),
    "text": Look("", 10.5, 0, 0, 3),
    "item": Look("", 10.5, 0, 5, 3),
    "quote": Look("I", 9, 90, 9, 1),
    "footer": Look("", 8, 90, 0, 9),
}


def render(blocks: Iterable[Block], title: str) -> bytes:
    pdf = FPDF(format="A4")
    pdf.set_title(title)
    pdf.alias_nb_pages(None)  # or "{nb}" in a quote would become the number of pages
    pdf.set_margin(MARGIN_MM)
    for style, face in FACES.items():
        pdf.add_font("Roboto", style, str(files("font_roboto") / f"files/Roboto-{face}.ttf"))
    pdf.add_page()
    for block in blocks:
        _place(pdf, block)
    return bytes(pdf.output())


def _place(pdf: FPDF, block: Block) -> None:
    look, text = LOOKS[block.style], f"{block.text} ({block.aside})" if block.aside else block.text
    height = look.points * 0.48
    pdf.set_font("Roboto", look.face, look.points)
    if missing := [
        letter for letter in text if letter.isalnum() and ord(letter) not in pdf.current_font.cmap
    ]:  # type: ignore[union-attr]
        raise BadInput(f"the PDF's font has no '{missing[0]}': choose docx for this script")
    pdf.set_text_color(look.grey)
    pdf.ln(look.above_mm)
    if block.style in ("heading", "item") and pdf.will_page_break(4 * height):  # stay with what follows
        pdf.add_page()
    if block.style == "item":
        pdf.cell(look.indent_mm, height, "•")
    pdf.set_x(MARGIN_MM + look.indent_mm)
    pdf.multi_cell(0, height, text, align="L", new_x="LMARGIN", new_y="NEXT")
