"""Text without times: a passage for each line, or for each paragraph if the text is hard-wrapped."""

import re
from collections import Counter
from itertools import pairwise

from aime_appliance.records import Passage
from aime_appliance.sources.transcripts.labels import BULLET, label, looks_like_a_name
from aime_appliance.sources.transcripts.lines import Line, ends_a_sentence

WIDTHS = range(30, 141)
MOST_LINES = 40  # of a paragraph, so that its first line still tells where a quote is


def read(lines: list[Line]) -> list[Passage]:
    width = _width(lines)
    names = Counter(found.name for line in lines if (found := label(line.text))) if width else Counter()
    paragraphs: list[list[Line]] = []
    for before, line in pairwise([Line(0, ""), *lines]):
        goes_on = width and _was_broken(before, line, width) and not _begins_anew(before, line, names)
        if goes_on and len(paragraphs[-1]) < MOST_LINES:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [Passage(text=" ".join(line.text for line in group), line=group[0].number) for group in paragraphs]


def _width(lines: list[Line]) -> int | None:
    """The width at which sentences break off, if they do. A few lines, such as links, may be longer."""
    lengths = sorted(len(line.text) for line in lines if line.text)
    width = lengths[len(lengths) * 19 // 20] if lengths else 0
    broken = [
        _was_broken(before, line, width)
        for before, line in pairwise(lines)
        if before.text and line.text[:1].islower() and not label(line.text)
    ]
    return width if width in WIDTHS and sum(broken) * 2 > len(broken) else None


def _was_broken(before: Line, line: Line, width: int) -> bool:
    """Whether the first word would not have fitted on the line before, give or take an indent."""
    return bool(before.text and line.text) and len(before.text) + 1 + len(line.text.split()[0]) > 0.85 * width


def _begins_anew(before: Line, line: Line, names: Counter[str]) -> bool:
    found, at_end = label(line.text), ends_a_sentence(before.text)
    if found and (names[found.name] > 1 or at_end) and looks_like_a_name(found.name):
        return True
    return at_end and bool(re.match(rf"{BULLET}|\w+( \w+)?: ", line.text))
