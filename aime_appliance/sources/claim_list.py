"""A file of claims to check, one on each line."""

import re
from pathlib import Path

from aime_appliance import files
from aime_appliance.errors import BadInput
from aime_appliance.sources.transcripts import refuse_markup, word
from aime_appliance.sources.transcripts.lines import ends_a_sentence, numbered

_BULLET = re.compile(r"^[-–—*•·] (\[[ xX]?\] )?")
_HEADING = re.compile(r"#+ .*|.*:|[\W_]*")  # or a rule, or nothing


def read(path: Path) -> list[str]:
    """Without its title and headings, and the marks of a list."""
    text = word.text(path) if word.is_one(path) else files.read_text(path)
    refuse_markup(text)
    lines = [line.text for line in numbered(text) if not _HEADING.fullmatch(line.text)]
    if not lines:
        raise BadInput(f"{path.name} holds no claims")
    if _is_title(lines[0], lines[1:]):
        del lines[0]
    mark = r"^\d+[.)] " if _count_up(lines) else _BULLET
    return [re.sub(mark, "", line) for line in lines]


def _count_up(lines: list[str]) -> bool:
    """Only then is a number a mark: "1. Mai" is a date."""
    return len(lines) > 1 and all(re.match(rf"{count}[.)] ", line) for count, line in enumerate(lines, 1))


def _is_title(first: str, rest: list[str]) -> bool:
    """An unmarked line above a list. Above plain lines it could be a claim."""
    is_list = _count_up(rest) or (bool(rest) and all(map(_BULLET.match, rest)))
    return is_list and not _BULLET.match(first) and not ends_a_sentence(first)
