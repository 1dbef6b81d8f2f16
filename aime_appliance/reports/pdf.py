"""A report as a PDF, with a font of its own that has Latin, Cyrillic and Greek letters."""

from importlib.resources import files
from typing import NamedTuple

from fpdf import FPDF
from fpdf.fonts import TTFFont

from aime_appliance.errors import BadInput
from aime_appliance.reports.outline import Block

MARGIN_MM = 22
FACES = {"": "Regular", "B": "Semibold"}
INK, GREY, ACCENT, RULE = "#1b1f24", "#59636e", "#1f4e79", "#c9d1d9"
BULLETS = {None: "•", False: "☐", True: "☑"}


class Look(NamedTuple):
    face: str
    points: float
    colour: str
    indent_mm: float = 0
    above_mm: float = 0
    keep_mm: float = 0  # the room that it needs on its page, so that it stays with what follows

    @property
    def line_mm(self) -> float:
        return self.points * 0.47


LOOKS = {
    "title": Look("B", 21, INK),
    "about": Look("", 10, GREY, above_mm=0.8),
    "heading": Look("B", 13.5, ACCENT, above_mm=7, keep_mm=34),
    "text": Look("", 11, INK, above_mm=3.5),
    "item": Look("", 11, INK, indent_mm=6, above_mm=3, keep_mm=20),
    "quote": Look("", 9.5, GREY, indent_mm=9, above_mm=1, keep_mm=10),
    "speaker": Look("B", 10.5, ACCENT, above_mm=3.5, keep_mm=16),
    "footer": Look("", 8.5, GREY, above_mm=9),
}
ITEM_ASIDE = Look("B", 9.5, ACCENT, indent_mm=6)


def render(blocks: list[Block], language: str) -> bytes:
    pdf = _Report(blocks[0].text, language)
    for before, block in zip([blocks[0], *blocks], blocks, strict=False):
        pdf.put(block, tight=before.style == "speaker")
    return bytes(pdf.output())


class _Report(FPDF):
    def __init__(self, title: str, language: str) -> None:
        super().__init__(format="A4")
        self.set_title(title)
        self.set_creator("Aime")
        self.set_lang(language)
        self.alias_nb_pages(None)  # type: ignore[arg-type] # or "{nb}" in a quote would become a number
        self.set_margin(MARGIN_MM)
        self.c_margin = 0
        for style, face in FACES.items():
            self.add_font(
                "Sans", style, str(files("font_source_sans_pro") / f"files/SourceSansPro-{face}.ttf")
            )
        self.set_draw_color(RULE)
        self.add_page()

    def footer(self) -> None:
        self._wear(LOOKS["footer"])
        self.set_y(-15)
        self.cell(0, 4, str(self.page_no()), align="R")

    def put(self, block: Block, tight: bool) -> None:
        look = LOOKS[block.style]
        self._wear(look)
        self.ln(0 if tight else look.above_mm)
        if self.will_page_break(max(look.keep_mm, look.line_mm)):
            self.add_page()
        top, page = self.y, self.page
        if block.style == "item":
            self.cell(look.indent_mm, look.line_mm, BULLETS[block.ticked])
            self._paragraph(block.text, look)
            if block.aside:
                self._paragraph(block.aside, ITEM_ASIDE)
        else:
            joint = " — " if block.style == "quote" else " · "
            self._paragraph(joint.join(filter(None, [block.text, block.aside])), look)
        if block.style == "heading":
            self.line(MARGIN_MM, self.y + 0.5, self.w - MARGIN_MM, self.y + 0.5)
        elif block.style == "quote":
            left = MARGIN_MM + look.indent_mm - 2.7
            self.line(left, (top if page == self.page else MARGIN_MM) + 0.4, left, self.y - 0.2)

    def _wear(self, look: Look) -> None:
        self.set_font("Sans", look.face, look.points)
        self.set_text_color(look.colour)

    def _paragraph(self, text: str, look: Look) -> None:
        self._wear(look)
        self.set_x(MARGIN_MM + look.indent_mm)
        self.multi_cell(0, look.line_mm, self._drawable(text), align="L", new_x="LMARGIN", new_y="NEXT")

    def _drawable(self, text: str) -> str:
        """A missing emoji leaves a box. A missing letter would falsify the text."""
        assert isinstance(self.current_font, TTFFont)
        missing = {sign for sign in set(text) if ord(sign) not in self.current_font.cmap}
        if any(map(str.isalnum, missing)):
            raise BadInput("the PDF's font has only Latin, Cyrillic and Greek letters: choose docx")
        return text.translate({ord(sign): "☐" if sign.isprintable() else "" for sign in missing})
