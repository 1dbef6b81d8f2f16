"""Running heads and printed page numbers, found by comparing each page's edges with its neighbours'."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

from msgspec.structs import replace

from aime_appliance.sources.pdf.pages import Page, Paragraph

REACH = 3  # pages to each side: left and right pages differ, and one may be blank
TOP, BOTTOM = 130, 850
APART = 8  # from the body, and between two pages' heads
LONGEST_HEAD = 500
_WORD = r"(?:page|seite|s\.|p\.|страница|стр\.?|с\.)"
_NUMBER = r"(\d{1,6})(?: ?(?:/|of|von|из) ?\d+)?"
_PAGE_NUMBER = re.compile(
    rf"(?:^|\t|\| )[-–—\[( ]*{_NUMBER}[-–—\]) ]*(?=$|\t| \|)|(?<!\w){_WORD}[ |]*{_NUMBER}(?=$|\t| [|–—-])",
    re.I,
)


class Edge(NamedTuple):
    paragraph: Paragraph
    offsets: frozenset[int]  # of each number in it that could be the page's, from the page's position
    figures: int  # other cells with digits in them, as a table's row has


def without_margins(pages: Iterable[Page]) -> Iterator[Page]:
    """Each page with its printed number as its label. A head with no number is kept where it first stands."""
    window: deque[tuple[Page, list[Edge]] | None] = deque(repeat(None, REACH), 2 * REACH + 1)
    for entry in chain(((page, _edges(page)) for page in pages), repeat(None, REACH)):
        window.append(entry)
        if len(window) == window.maxlen:
            yield from _trimmed(list(window))


def _trimmed(window: list[tuple[Page, list[Edge]] | None]) -> Iterator[Page]:
    if not (own := window[REACH]):
        return
    page, edges = own
    earlier = [edge for entry in window[:REACH] if entry for edge in entry[1]]
    others = earlier + [edge for entry in window[REACH + 1 :] if entry for edge in entry[1]]
    label, dropped = page.label, []
    for edge in edges:
        level = [other for other in others if abs(other.paragraph.top - edge.paragraph.top) <= APART]
        # A number that stands alone may move, as on a chapter's first page.
        peers = others if edge.paragraph.text.isdecimal() else level
        if edge.figures < 3 and (steps := edge.offsets & {n for other in peers for n in other.offsets}):
            if label in ("", str(page.number)):
                label = str(page.number + min(steps, key=abs))
            dropped.append(edge.paragraph)
        elif edge.paragraph.text == label or any(
            _wording(other) == _wording(edge) and other in earlier for other in level
        ):
            dropped.append(edge.paragraph)
    kept = [paragraph for paragraph in page.paragraphs if paragraph not in dropped]
    yield replace(page, paragraphs=kept, label=label)


def _wording(edge: Edge) -> str:
    """A printer's line counts its sheets. In a shorter text or a table's row, a number is content."""
    text = edge.paragraph.text
    is_slug = len(text) > 80 and "\t" not in text and edge.paragraph.top > 950
    return re.sub(r"[\d ]" if is_slug else " ", "", text)


def _edges(page: Page) -> list[Edge]:
    """The paragraphs at the top and the foot that white space sets apart from the rest."""
    outer = [p for p in page.paragraphs if p.bottom < TOP or p.top > BOTTOM]
    if not outer:
        return []
    inner = [p for p in page.paragraphs if p.bottom >= TOP and p.top <= BOTTOM]
    top, bottom = min([p.top for p in inner], default=1000), max([p.bottom for p in inner], default=0)
    for paragraph in sorted(outer, key=lambda p: abs(p.top + p.bottom - 1000)):
        if paragraph.bottom > top - APART and paragraph.top < bottom + APART:
            top, bottom = min(top, paragraph.top), max(bottom, paragraph.bottom)
    edges = []
    for p in outer:
        apart = p.bottom <= top or p.top >= bottom or p.text.isdecimal()
        if apart and len(p.text) <= LONGEST_HEAD:
            numbers = [int(bare or worded) for bare, worded in _PAGE_NUMBER.findall(p.text)]
            figures = sum(any(map(str.isdigit, cell)) for cell in p.text.split("\t")) if numbers else 0
            edges.append(Edge(p, frozenset(number - page.number for number in numbers), figures))
    return edges
