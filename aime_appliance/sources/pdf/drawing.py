"""Pages as pictures: for OCR, for the vision model, and for a citation with its quote marked."""

import io
import math
from collections.abc import Iterator
from itertools import accumulate, groupby

import pypdfium2
from PIL import Image, ImageDraw

from aime_appliance import quotes
from aime_appliance.protocol.sight import SeenText
from aime_appliance.sources.pdf import layout, scans
from aime_appliance.sources.pdf.objects import Objects
from aime_appliance.sources.pdf.pages import Area
from aime_appliance.sources.pdf.runs import TextLayer

SCAN_SCALE = 300 / 72
SCAN_PIXELS = 18_000_000  # A3 at 300 dots an inch
VISION_PIXELS = 1280  # on the longer side
MARKER = (255, 214, 0, 90)
Box = tuple[float, float, float, float]
Piece = tuple[str, Box, int]  # a letter or a word, where it is in the picture, and the number of its run


def for_ocr(page: pypdfium2.PdfPage) -> bytes:
    scale = min(SCAN_SCALE, math.sqrt(SCAN_PIXELS / math.prod(page.get_size())))
    return _saved(page.render(scale, grayscale=True).to_pil().convert("L"), "PPM")


def for_vision(page: pypdfium2.PdfPage, area: Area | None, turns: int) -> bytes:
    bitmap = page.render((2 if area else 1) * VISION_PIXELS / max(page.get_size()), rotation=90 * turns)
    picture = bitmap.to_pil().convert("RGB")
    if area:
        picture = picture.crop(_in_pixels(bitmap.get_posconv(page), area))
        picture.thumbnail((VISION_PIXELS, VISION_PIXELS))
    return _saved(picture, "JPEG", quality=90)


def marked(page: pypdfium2.PdfPage, quote: str, seen: SeenText | None, pixels: int) -> bytes:
    bitmap = page.render(pixels / max(page.get_size()), rotation=90 * seen.turns if seen else 0)
    picture = bitmap.to_pil().convert("RGB")
    pieces = _seen(seen, picture.width / seen.width) if seen else _printed(page, bitmap.get_posconv(page))
    pen = ImageDraw.Draw(picture, "RGBA")
    for _, line in groupby(_quoted(quote, list(pieces)), lambda piece: piece[2]):
        lefts, tops, rights, bottoms = zip(*(box for _, box, _ in line), strict=True)
        pen.rectangle((min(lefts) - 1, min(tops) - 1, max(rights) + 1, max(bottoms) + 1), MARKER)
    return _saved(picture, "PNG", compress_level=3)


def _quoted(quote: str, pieces: list[Piece]) -> list[Piece]:
    if not (found := quotes.span(quote, "".join(text for text, _, _ in pieces))):
        return []
    ends = accumulate(len(text) for text, _, _ in pieces)
    return [
        piece
        for piece, end in zip(pieces, ends, strict=True)
        if found[0] < end and end - len(piece[0]) < found[1] and piece[0].strip()
    ]


def _printed(page: pypdfium2.PdfPage, converter: pypdfium2.PdfPosConv) -> Iterator[Piece]:
    Objects(page)
    textpage = page.get_textpage()
    layer = TextLayer(textpage.raw)
    for runs, _ in layer.runs(page.get_bbox()):
        for run in (run for block in layout.blocks(runs) for run in block.runs):
            boxes = layer.boxes(list(range(run.index, run.index + len(run.text)))).tolist()
            for letter, box in zip(run.text, boxes, strict=True):
                yield letter, _in_pixels(converter, box), run.index
            yield " ", (0, 0, 0, 0), run.index


def _seen(seen: SeenText, scale: float) -> Iterator[Piece]:
    for run in (run for block in scans.blocks(seen) for run in block.runs):
        for word in seen.words[run.index : run.index + run.text.count(" ") + 1]:
            box = word.left * scale, word.top * scale, word.right * scale, word.bottom * scale
            yield f"{word.text} ", box, run.index


def _in_pixels(converter: pypdfium2.PdfPosConv, area: Area) -> Box:
    (x, y), (other_x, other_y) = converter.to_bitmap(*area[:2]), converter.to_bitmap(*area[2:])
    return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


def _saved(picture: Image.Image, form: str, **options: int) -> bytes:
    content = io.BytesIO()
    picture.save(content, form, **options)
    return content.getvalue()
