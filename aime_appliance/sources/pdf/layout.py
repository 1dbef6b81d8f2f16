"""Runs of text to paragraphs and table rows, in reading order. Distances are in heights of the line."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct

CELL_GAP = 0.8  # wider than a space
PROSE_CHARACTERS = 22  # a run this long may be a line of a column
PROSE_LINES = 3
HANG = 30  # points by which a line may start left or right of its column's others
_MARKER = re.compile(r"[•◦▪■●○‣·*–—\-\uf000-\uf8ff]|\(?(?:\d{1,3}|[a-zа-я]|[ivx]{1,4})[.)]|\d+(?:\.\d+)+\.?")
_STARTS_ITEM = re.compile(r"[•◦▪■●○‣\uf000-\uf8ff]")
_NUMBERED = re.compile(rf"(?:{_MARKER.pattern})\s")
_LEFT, _TOP = attrgetter("left"), attrgetter("top")


class Run(Struct, gc=False):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    index: int = 0  # of its first character in the text layer, or its first word in a scan


class Row(Struct, gc=False):
    """The runs at one height, left to right, in groups that wide gaps set apart."""

    cells: list[list[Run]]
    text: str
    left: float
    top: float
    right: float
    bottom: float
    height: float


class Block(Struct, gc=False):
    """A paragraph is one cell of several lines; a table row has several cells."""

    cells: list[list[list[Run]]]
    top: float
    bottom: float

    @property
    def runs(self) -> list[Run]:
        return [run for cell in self.cells for line in cell for run in line]


def blocks(runs: list[Run]) -> list[Block]:
    return [block for column in _columns(runs) for block in _blocks(_rows(column))]


def _columns(runs: list[Run]) -> Iterator[list[Run]]:
    """What crosses a gutter cuts the page into bands, and each band is read left side first."""
    if (gutter := _gutter(runs)) is None:
        yield runs
        return
    crossing = sorted((run for run in runs if run.left < gutter < run.right), key=_TOP)
    edges: list[float] = []
    for run in crossing:
        if edges and run.top <= edges[-1]:
            edges[-1] = max(edges[-1], run.bottom)
        else:
            edges += [run.top, run.bottom]
    bands: list[list[Run]] = [[] for _ in range(len(edges) + 1)]
    for run in runs:
        bands[bisect(edges, (run.top + run.bottom) / 2)].append(run)
    across: list[Run] = []
    for number, band in enumerate(bands):
        left, right = [run for run in band if run.left < gutter], [run for run in band if run.left >= gutter]
        if number % 2 or not left or not right or not (_is_prose(left) or _is_prose(right)):
            across += band
            continue
        # The last line of what crosses may be short, and still belongs to it.
        if across and (first := min(left, key=_TOP)).bottom < min(map(_TOP, right)):
            last = max(across, key=_TOP)
            if first.top - last.bottom < 0.4 * (last.bottom - last.top):
                across += [run for run in left if run.top < first.bottom - 2]
                left = [run for run in left if run.top >= first.bottom - 2]
        yield from _columns(across)
        yield from _columns(left)
        yield from _columns(right)
        across = []
    yield from _columns(across) if len(across) < len(runs) else [across]


def _gutter(runs: list[Run]) -> float | None:
    """Left of where many runs start, if what stands on its two sides is not to be read across."""
    if len(runs) < 2 * PROSE_LINES:
        return None
    first_end = sorted([run.right for run in runs])[PROSE_LINES - 1]
    starts = Counter([run.left // 4 * 4 for run in runs if run.left > first_end and len(run.text) > 3])
    found = [_gutter_before(start, runs) for start, count in starts.most_common(5) if count > 1]
    return max(filter(None, found), default=(0, None))[1]


def _gutter_before(start: float, runs: list[Run]) -> tuple[int, float] | None:
    """How much text it parts, and where."""
    near = [run for run in runs if start - 2 <= run.left <= start + HANG]
    top, bottom = min(map(_TOP, near)), max([run.bottom for run in near])
    level = [run for run in runs if run.bottom > top and run.top < bottom]
    ends = [run.right for run in level if run.right < start and run.left < start - HANG]
    if min(len(near), len(ends)) < PROSE_LINES:
        return None
    end = max(ends)
    gutter = min([run.left for run in level if run.left > end], default=end) - 0.1
    left, right = [run for run in level if run.right < gutter], [run for run in level if run.left > gutter]
    if _is_column(left):
        parts = _is_prose(right) or _stands_apart(right, left)
    else:
        parts = _is_column(right) and _stands_apart(left, right)
    if not parts:
        return None
    crossing = len(level) - len(left) - len(right)
    return min(len(left), len(right)) - crossing, gutter


def _is_column(runs: list[Run]) -> bool:
    """Its lines go on with a sentence, unlike a table's cells."""
    lines = [run for run in runs if len(run.text) >= PROSE_CHARACTERS]
    return len(lines) >= PROSE_LINES and _is_prose(runs) and sum(map(_continues, lines)) >= len(lines) / 8


def _continues(line: Run) -> bool:
    return line.text[0].islower() or line.text[0] > "\u2fff"


def _stands_apart(side: list[Run], column: list[Run]) -> bool:
    """A sidebar runs beside a column. A table's labels stand level with where its entries start."""
    words = [run for run in side if len(run.text) > 3]
    starts = [line.bottom for line in column if not _continues(line)]
    level = sum(any(abs(run.bottom - start) < 1.5 for start in starts) for run in words)
    return len(column) > PROSE_LINES and len(words) >= PROSE_LINES and level < len(words) / 3


def _is_prose(runs: list[Run]) -> bool:
    lengths = [len(run.text) for run in runs]
    return sum([length for length in lengths if length >= PROSE_CHARACTERS]) > 0.6 * sum(lengths)


def _rows(runs: list[Run]) -> list[Row]:
    groups: list[list[Run]] = []
    top = bottom = -1e9
    for run in sorted(runs, key=lambda run: run.top + run.bottom):
        if min(bottom, run.bottom) - max(top, run.top) > 0.45 * min(bottom - top, run.bottom - run.top):
            if len(run.text) > len(groups[-1][0].text):
                groups[-1].insert(0, run)
                top, bottom = run.top, run.bottom
            else:
                groups[-1].append(run)
        else:
            groups.append([run])
            top, bottom = run.top, run.bottom
    return list(map(_row, groups))


def _row(runs: list[Run]) -> Row:
    """The longest run comes first, and gives the row its height."""
    main = runs[0]
    height = main.bottom - main.top
    if len(runs) == 1:
        return Row([runs], main.text, main.left, main.top, main.right, main.bottom, height)
    runs.sort(key=_LEFT)
    cells = [[runs[0]]]
    for before, run in pairwise(runs):
        is_item = before is runs[0] and len(run.text) > 12 and _MARKER.fullmatch(before.text)
        if run.left - before.right > CELL_GAP * height and not is_item:
            cells.append([run])
        else:
            cells[-1].append(run)
    text = " ".join([run.text for run in runs])
    return Row(cells, text, runs[0].left, main.top, runs[-1].right, main.bottom, height)


def _blocks(rows: list[Row]) -> Iterator[Block]:
    if not rows:
        return
    steps = sorted([b.bottom - a.bottom for a, b in pairwise(rows) if len(a.text) >= PROSE_CHARACTERS])
    leading = steps[len(steps) // 3] if len(steps) >= PROSE_LINES else 0
    ends = sorted([row.right for row in rows])
    margin = ends[len(ends) * 9 // 10]
    block: Block | None = None
    for number, row in enumerate(rows):
        before = rows[number - 1]
        tabular = len(row.cells) > 1 and _is_tabular(row, rows[max(number - 1, 0) : number + 2])
        if tabular and ".." in row.text:
            _close_false_gaps(row, rows[max(number - 2, 0) : number + 3])
        if block and len(block.cells) > 1 and _wraps(block, row):
            block.bottom = row.bottom
            continue
        line = row.cells[0] if len(row.cells) == 1 else [run for cell in row.cells for run in cell]
        if block and len(block.cells) == 1 and not tabular:
            after = rows[number + 1] if number + 1 < len(rows) else row
            if _goes_on(before, row, after, leading, margin):
                block.cells[0].append(line)
                block.bottom = row.bottom
                continue
        if block:
            yield block
        block = Block([[cell] for cell in row.cells] if tabular else [[line]], row.top, row.bottom)
    if block:
        yield block


def _is_tabular(row: Row, around: list[Row]) -> bool:
    """Justified lines have wide gaps too, but not very wide ones, and not one above the other."""
    gaps = _gaps(row)
    widest = max([end - start for start, end in gaps]) / row.height
    if widest > 2.5 or any(cell[-1].text.endswith("....") for cell in row.cells[:-1]):
        return True
    if widest < 1.5 and len(row.text) > 15 * len(row.cells):
        return False
    others = [gap for other in around if other is not row for gap in _gaps(other)]
    return all(any(min(b, d) - max(a, c) > 0.5 * row.height for c, d in others) for a, b in gaps)


def _close_false_gaps(row: Row, around: list[Row]) -> None:
    """In a table with leaders, a justified cell's spaces are as wide as the gaps between its columns."""
    starts = [cell[0].left for other in around if other is not row for cell in other.cells[1:]]
    cells = row.cells[:1]
    for (start, end), cell in zip(_gaps(row), row.cells[1:], strict=True):
        led_to = cells[-1][-1].text.endswith("..")
        if led_to or end - start > 1.1 * row.height or any(abs(end - other) < 1 for other in starts):
            cells.append(cell)
        else:
            cells[-1] = cells[-1] + cell
    row.cells = cells


def _gaps(row: Row) -> list[tuple[float, float]]:
    return [(before[-1].right, cell[0].left) for before, cell in pairwise(row.cells)]


def _wraps(block: Block, row: Row) -> bool:
    """Add the row to the table row above, if it holds the further lines of some of its cells."""
    if len(row.cells) >= len(block.cells) or row.top - block.bottom > 0.35 * row.height:
        return False
    homes = []
    for cell in row.cells:
        above = [c for c in block.cells if c[0][0].left < cell[-1].right and cell[0].left < c[0][-1].right]
        if len(above) != 1 or not (any(map(str.isalpha, cell[0].text)) or above[0][-1][-1].text[-1] in "=+×"):
            return False
        homes.append(above[0])
    if homes[0] is block.cells[0] and not (row.text[0].islower() or homes[0][-1][-1].text[-1] in ",-&"):
        return False
    for home, cell in zip(homes, row.cells, strict=True):
        home.append(cell)
    return True


def _goes_on(before: Row, row: Row, after: Row, leading: float, margin: float) -> bool:
    """Whether a line belongs to the paragraph of the line before it."""
    height = min(before.height, row.height)
    step = row.bottom - before.bottom
    usual = min(max(leading, height), 2.4 * height) if leading else 1.4 * height
    in_a_sentence = row.text[0].islower() and before.text[-1] not in ".!?:;"
    if step > (max(1.3 * usual, 1.7 * height) if in_a_sentence else 1.22 * usual):
        return False
    if row.left > before.right or row.right < before.left or _STARTS_ITEM.match(row.text):
        return False
    if "....." in before.text or ". . . ." in before.text:  # a line of a table of contents
        return False
    if in_a_sentence and not _NUMBERED.match(row.text):
        return True
    if abs(before.height - row.height) > 0.18 * height:
        return False
    if ended := before.text[-1] in '.!?:;”’"»“':
        indented = row.left - before.left > 0.5 * height and not _NUMBERED.match(before.text)
        if (indented and after.left < row.left + 1) or _NUMBERED.match(row.text):
            return False
    # A line that had room for the next word was ended on purpose.
    word = len(row.text.partition(" ")[0]) / len(row.text) * (row.right - row.left)
    if not ended and len(before.text) > 30:  # an indented paragraph has a margin of its own
        margin = min(max(row.right, after.right), margin)
    return before.right + 1.2 * word + height > margin
