"""The words that OCR saw, laid out as a text layer is."""

from itertools import groupby
from statistics import median

from msgspec.structs import replace

from aime_appliance.protocol.sight import SeenText, SeenWord
from aime_appliance.sources.pdf import layout, words
from aime_appliance.sources.pdf.layout import Block, Run
from aime_appliance.sources.pdf.pages import Paragraph

_BULLETS = frozenset("e®©¢*+=°")  # what Tesseract, which knows no bullet, reads for one
POINTS_HIGH = 800  # the layout counts on roughly a page's size in points


def paragraphs(seen: SeenText) -> list[Paragraph]:
    return words.paragraphs(blocks(seen), " ".join(word.text for word in seen.words), POINTS_HIGH)


def blocks(seen: SeenText) -> list[Block]:
    lines = [list(line) for _, line in groupby(enumerate(seen.words), lambda pair: pair[1].line)]
    slopes = [_slope(line[0][1], line[-1][1]) for line in lines if len(line) > 4]
    slope, scale = median(slopes or [0]), POINTS_HIGH / seen.height
    heights = [sorted(word.bottom - word.top for _, word in line)[len(line) * 3 // 4] for line in lines]
    usual = median(heights or [0])
    runs: list[Run] = []
    for line, ink in zip(lines, heights, strict=True):
        # A word's box is only as high as its letters, so lines of one size differ.
        height = 1.25 * scale * (usual if 0.65 * usual < ink < 1.35 * usual else ink)
        middle = scale * median((word.top + word.bottom) / 2 - slope * word.left for _, word in line)
        if len(line) > 2 and line[0][1].text in _BULLETS and line[1][1].text[0].isupper():
            line[0] = line[0][0], replace(line[0][1], text="•")
        for index, word in line:
            left, right = (scale * (x + slope * word.top) for x in (word.left, word.right))
            if index != line[0][0] and left - runs[-1].right <= 1.2 * height:
                runs[-1].text += f" {word.text}"
                runs[-1].right = right
            else:
                runs.append(Run(word.text, left, middle - height / 2, right, middle + height / 2, index))
    return layout.blocks(runs)


def _slope(first: SeenWord, last: SeenWord) -> float:
    return (last.top + last.bottom - first.top - first.bottom) / 2 / max(last.left - first.left, 1)
