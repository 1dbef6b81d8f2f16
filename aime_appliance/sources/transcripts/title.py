"""The lines above a file's first time."""

from aime_appliance.records import Passage
from aime_appliance.sources.transcripts.labels import label
from aime_appliance.sources.transcripts.lines import Line, ends_a_sentence

MOST_LINES, MOST_WORDS = 10, 15


def is_title(lines: list[Line]) -> bool:
    texts = [line.text for line in lines if line.text]
    return (
        len(texts) <= MOST_LINES
        and all(len(text.split()) <= MOST_WORDS and not ends_a_sentence(text) for text in texts)
        and sum(label(text) is not None for text in texts) <= 1
    )


def times_run_through(lines: list[Line], timed: list[int], exact: bool) -> bool:
    """Whether the lines at these indices give the file its form, rather than stray in its text."""
    if not timed:
        return False
    above, below = lines[: timed[0]], lines[timed[0] :]
    if len(timed) == 1:
        return exact and is_title(above) and not any(label(line.text) for line in above)
    return is_title(above) or _size(above) * 4 < _size(below)


def kept(above: list[Line]) -> list[Passage]:
    """A title has no time, and is left out. Anything more counts as said at the very start."""
    return [] if is_title(above) else [Passage(text=line.text, start=0, end=0) for line in above]


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)
