"""How far a report on a document can be trusted: what backs it, and how each page was read."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from aime_appliance.records import Minutes
from aime_appliance.reports.words import words_in


def lines(minutes: Minutes) -> Iterator[str]:
    if not (pages := minutes.pages):
        return
    words = words_in(minutes.language)

    def line(label: str, numbers: list[int], more: str = "") -> str:
        unit = words["pages" if len(numbers) > 1 or more else "page"]
        return f"{label[:1].upper()}{label[1:]}: {unit.format(', '.join(_ranges(numbers)))}{more}"

    if minutes.grounded is not None:
        yield words["basis:grounded"].format(minutes.grounded)
    yield f"{words['basis:count']}: {pages.count}"
    for key in "scanned", "described", "blank":
        if numbers := getattr(pages, key):
            yield line(words[f"basis:{key}"], numbers)
    for passage in pages.descriptions:
        yield f"{line(words['basis:description'], [passage.page or 0])}: {passage.text}"
    missed: dict[str, list[int]] = {}
    for gap in minutes.gaps:
        if gap.page:
            missed.setdefault(gap.reason, []).extend(range(gap.page, (gap.last_page or gap.page) + 1))
    for reason, numbers in missed.items():
        yield line(words.get(f"gap:{reason}", reason), numbers, "–…" if numbers[-1] > pages.count else "")


def _ranges(numbers: Iterable[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        yield f"{first}–{rest[-1]}" if rest else str(first)
