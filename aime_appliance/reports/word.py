"""A report as a Word file, in named styles so that it can be edited."""

import io
from datetime import UTC, datetime
from typing import NamedTuple

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from aime_appliance.reports.outline import Block

INK, GREY, ACCENT = "1B1F24", "59636E", "1F4E79"
BOXES = {None: "", False: "☐\t", True: "☑\t"}
LOCALES = {"en": "en-GB", "de": "de-DE", "ru": "ru-RU"}
LONGEST_PROPERTY = 255


class Look(NamedTuple):
    name: str
    points: float
    colour: str
    above: float
    bold: bool = False
    indent_cm: float = 0


LOOKS = {
    "title": Look("Title", 21, INK, 0, bold=True),
    "about": Look("Subtitle", 10, GREY, 3),
    "heading": Look("Heading 1", 13.5, ACCENT, 18, bold=True),
    "text": Look("Body Text", 11, INK, 9),
    "item": Look("List Bullet", 11, INK, 8, indent_cm=0.6),
    "todo": Look("To-do", 11, INK, 8, indent_cm=0.6),
    "quote": Look("Quote", 9.5, GREY, 2, indent_cm=1),
    "speaker": Look("Speaker", 10.5, ACCENT, 9, bold=True),
    "speech": Look("Speech", 11, INK, 0),
    "footer": Look("Caption", 8.5, GREY, 24),
}


def render(blocks: list[Block], language: str) -> bytes:
    document = _blank(blocks[0].text, language)
    styles = {key: _style_id(document, key) for key in LOOKS}
    end = document.add_paragraph()  # to append, python-docx would search the whole body each time
    for before, block, after in zip([blocks[0], *blocks], blocks, [*blocks[1:], blocks[0]], strict=False):
        key = "todo" if block.ticked is not None else "speech" if before.style == "speaker" else block.style
        paragraph = end.insert_paragraph_before(BOXES[block.ticked] + block.text)
        paragraph._p.style = styles[key]
        if block.style == "item" and after.style == "quote":
            paragraph.paragraph_format.keep_with_next = True
        if block.source:
            font = paragraph.add_run(f" — {block.source}").font
            font.size, font.color.rgb = Pt(LOOKS["quote"].points), RGBColor.from_string(GREY)
        if block.aside and block.style == "item":
            font = paragraph.add_run(f"\n{block.aside}").font
            font.bold, font.size, font.color.rgb = True, Pt(9.5), RGBColor.from_string(ACCENT)
        elif block.aside:
            paragraph.add_run(f" · {block.aside}")
    document.element.body.remove(end._p)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blank(title: str, language: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = title[:LONGEST_PROPERTY], "Aime", ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.2)
    number = page.footer.paragraphs[0]
    number.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    number._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    for spelling in document.styles.element.xpath(".//w:lang"):
        spelling.set(qn("w:val"), LOCALES.get(language, language))
    document.styles["Normal"].font.name = "Calibri"
    document.styles["Footer"].font.size = Pt(LOOKS["footer"].points)
    return document


def _style_id(document: Document, key: str) -> str:
    look, styles = LOOKS[key], document.styles
    style = styles[look.name] if look.name in styles else styles.add_style(look.name, WD_STYLE_TYPE.PARAGRAPH)
    for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        inherited.getparent().remove(inherited)
    style.base_style = styles["Normal"]
    font, shape = style.font, style.paragraph_format
    font.size, font.bold, font.color.rgb = Pt(look.points), look.bold, RGBColor.from_string(look.colour)
    shape.space_before, shape.space_after, shape.line_spacing = Pt(look.above), Pt(0), 1.08
    shape.left_indent = Cm(look.indent_cm)
    shape.first_line_indent = Cm(-look.indent_cm if key in ("item", "todo") else 0)
    shape.keep_with_next = key in ("heading", "speaker")
    return str(style.style_id)
