"""A report as a PDF, with a font of its own that has Latin, Cyrillic and Greek letters."""

import unicodedata
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from fpdf import FPDF
from fpdf.fonts import TTFFont

from aime_appliance.errors import BadInput
from aime_appliance.reports.outline import Block

MARGIN_MM = 22
FACES = {"": "Regular", "B": "Semibold"}
SYMBOLS = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")  # for formulas, where the system has it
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
ITEM_SOURCE = Look("", 9.5, GREY, indent_mm=6)
ITEM_ASIDE = Look("B", 9.5, ACCENT, indent_mm=6)


def render(blocks: list[Block], language: str) -> bytes:
    pdf = _Report(blocks[0].text, language)
    for before, block in zip([blocks[0], *blocks], blocks, strict=False):
        pdf.put(block, tight=before.style == "speaker")
    return bytes(pdf.output())


class _Report(FPDF):
    def __init__(self, title: str, language: str) -> None:
        super().__init__(format="A4")
        self._widths: dict[Look, dict[str, float]] = {}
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
            if block.source:
                self._paragraph(block.source, ITEM_SOURCE)
            if block.aside:
                self._paragraph(block.aside, ITEM_ASIDE)
        else:
            joint = " — " if block.source else " · "
            self._paragraph(joint.join(filter(None, [block.text, block.source, block.aside])), look)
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
        room = self.epw - look.indent_mm
        for line, width in self._lines(self._drawable(text), look, room):
            self.set_x(MARGIN_MM + look.indent_mm)
            draw = self.cell if width <= room else self.multi_cell
            draw(0, look.line_mm, line, align="L", new_x="LMARGIN", new_y="NEXT")

    def _lines(self, text: str, look: Look, room: float) -> Iterator[tuple[str, float]]:
        """Broken at spaces. fpdf2 does that letter by letter, at twice the cost of all else."""
        widths = self._widths.setdefault(look, {" ": self.get_string_width(" ")})
        line, used = list[str](), -widths[" "]
        for word in text.split(" "):
            if word not in widths:
                widths[word] = self.get_string_width(word)
            if line and used + widths[" "] + widths[word] > room:
                yield " ".join(line), used
                line, used = [], -widths[" "]
            line.append(word)
            used += widths[" "] + widths[word]
        yield " ".join(line), used

    def _drawable(self, text: str) -> str:
        """A missing emoji leaves a box. A missing letter would falsify the text."""
        if text.isascii():
            return text
        if self._lacking(text) and SYMBOLS.exists() and "symbols" not in self.fonts:
            self.add_font("symbols", "", SYMBOLS)
            self.set_fallback_fonts(["symbols"], exact_match=False)
        text = text.translate(
            {ord(sign): unicodedata.normalize("NFKC", sign) for sign in self._lacking(text)}
        )
        backwards = any(unicodedata.bidirectional(sign) in ("R", "AL") for sign in set(text))
        if backwards or any(map(str.isalpha, self._lacking(text))):
            raise BadInput("the PDF's font has only Latin, Cyrillic and Greek letters: choose docx")
        return text.translate({ord(sign): "☐" if sign.isprintable() else "" for sign in self._lacking(text)})

    def _lacking(self, text: str) -> list[str]:
        fonts = [font for font in (self.current_font, self.fonts.get("symbols")) if isinstance(font, TTFFont)]
        return [sign for sign in set(text) if not any(ord(sign) in font.cmap for font in fonts)]
