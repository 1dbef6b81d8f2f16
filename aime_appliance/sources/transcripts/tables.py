"""Tables of time, speaker and text, from Word, Markdown or a spreadsheet, as `[time] Speaker: text`."""

import re
from typing import NamedTuple

from aime_appliance.sources.transcripts.labels import is_heading, looks_like_a_name
from aime_appliance.sources.transcripts.lines import CLOCK, ends_a_sentence

_COLUMN = re.compile(
    r"(speaker|name|who|text|time(stamp)?|(start|end)( time)?|transcript|sprecher(in)?|zeit|inhalt"
    r"|спикер|говорящий|имя|текст|время|реплика|:?-{2,}:?)",
    re.IGNORECASE,
)


class Row(NamedTuple):
    times: list[str]
    name: str
    words: str

    def __str__(self) -> str:
        time = f"[{' - '.join(self.times)}] " if self.times else ""
        return f"{time}{self.name}: {self.words}"


def as_turns(text: str) -> str:
    """Line for line, so that numbers stay. A table of anything else stays as it is."""
    if "\t" not in text and "|" not in text:
        return text
    lines = text.split("\n")
    cells = {at: found for at, line in enumerate(lines) if len(found := _cells(line)) > 1}
    heads = {at for at, found in cells.items() if all(map(_COLUMN.fullmatch, found))}
    rows = {at: row for at, found in cells.items() if at not in heads and (row := _row(found))}
    names = [row.name for row in rows.values()]
    sentences = sum(ends_a_sentence(row.words) for row in rows.values())
    is_talk = sentences * 2 > len(rows) or len(set(names)) * 2 <= len(names) or heads
    is_mostly_table = sum(len(lines[at]) for at in rows) * 2 > len(text) - sum(len(lines[at]) for at in heads)
    if not is_talk or not is_mostly_table:
        return text
    return "\n".join("" if at in heads else str(rows.get(at, line)) for at, line in enumerate(lines))


def _cells(line: str) -> list[str]:
    cells = line.split("|" if line.startswith("|") else "\t")
    return [cell.strip() for cell in cells if cell.strip()]


def _row(cells: list[str]) -> Row | None:
    times = [cell.strip("[]()") for cell in cells[:-1] if re.fullmatch(rf"[\[(]?{CLOCK}[\])]?", cell)]
    others = [cell for cell in cells if cell.strip("[]()") not in times]
    if len(times) > 2 or len(others) < 2 or re.fullmatch(CLOCK, others[-1]):
        return None
    name = others[0].removesuffix(":")
    is_name = len(name.split()) <= 6 and ":" not in name and looks_like_a_name(name) and not is_heading(name)
    return Row(times, name, " ".join(others[1:])) if is_name else None
