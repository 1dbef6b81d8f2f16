"""Read a page's text layer, and say what a model has to look at."""

import pypdfium2

from aime_appliance.sources.pdf import layout, words
from aime_appliance.sources.pdf.objects import Objects
from aime_appliance.sources.pdf.pages import Area, Page, Paragraph, Source
from aime_appliance.sources.pdf.runs import TextLayer

LARGE_PICTURE = 0.08  # of the page
BACKGROUND = 0.85
FEW_CHARACTERS = 16
STAMP_CHARACTERS = 300  # a scanner's or a registry's text on a scanned page
RULES = 4  # the shapes that a blank page may have
OUTLINES = 200  # so many shapes on a page with little text may be letters


def read(page: pypdfium2.PdfPage, number: int, label: str) -> Page:
    whole, objects = page.get_bbox(), Objects(page)
    textpage = page.get_textpage()
    layer = TextLayer(textpage.raw)
    paragraphs: list[Paragraph] = []
    for runs, height in layer.runs(whole):
        paragraphs += words.paragraphs(layout.blocks(runs), layer.text, height)
    areas = {part: _size(part) / _size(whole) for part in (_within(a, whole) for a in objects.pictures)}
    source = _source(layer, sum([len(p.text) for p in paragraphs]), sum(areas.values()), objects.shapes)
    textpage.close()
    # Under a text layer, a picture that fills the page is its scan or its background.
    largest = BACKGROUND if source == "text" else 1
    large = [
        area for area in sorted(areas, key=_size, reverse=True) if LARGE_PICTURE <= areas[area] <= largest
    ]
    return Page(number, source, [] if source == "scan" else paragraphs, label, large)


def _source(layer: TextLayer, characters: int, covered: float, shapes: int) -> Source:
    if not characters:
        return "scan" if covered or shapes > RULES else "blank"
    if words.is_unreadable(layer.text):
        return "scan"
    if words.is_garbled(layer.text) or layer.unmapped_share() > 0.5:
        return "doubtful"
    stamped = characters < STAMP_CHARACTERS and (covered > 0.5 or shapes > OUTLINES)
    return "doubtful" if stamped or (characters < FEW_CHARACTERS and covered) else "text"


def _within(area: Area, whole: Area) -> Area:
    left, bottom = max(area[0], whole[0]), max(area[1], whole[1])
    return left, bottom, max(min(area[2], whole[2]), left), max(min(area[3], whole[3]), bottom)


def _size(area: Area) -> float:
    return (area[2] - area[0]) * (area[3] - area[1])
