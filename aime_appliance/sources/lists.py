"""Lists that people type, with an entry on each line: claims to check, and terms for the glossary."""

import re
from pathlib import Path

from aime_appliance import files
from aime_appliance.errors import BadInput
from aime_appliance.records import Term
from aime_appliance.sources.transcripts import refuse_markup, word
from aime_appliance.sources.transcripts.lines import Line, ends_a_sentence, numbered

_BULLET = re.compile(r"^[-–—*•·] (\[[ xX]?\] )?")
_HEADING = re.compile(r"#+ .*|[^:]*:|[\W_]*")  # or a rule, or nothing
_TABLE_HEAD = re.compile(r"glossary?|terms?|words?|names?|begriffe?|wort|глоссарий|термины?|слово", re.I)
_AFTER_A_TERM = re.compile(r" ?(?::(?= )|=|->|→) ?")


def claims(path: Path) -> list[str]:
    return [line.text for line in _entries(path, _text(path))]


def terms(path: Path) -> list[Term]:
    """`Term` or `Term: sound-alike, sound-alike`, as `aime glossary` prints them; or the rows of a table."""
    rows = (re.sub(r"^\s*(?:[-–—*•·]|\d+[.)])\t", "- ", row) for row in _text(path).split("\n"))
    text = "\n".join(row.strip().replace("\t", ": ", 1).replace("\t", ",") for row in rows)
    found = [_term(path, line) for line in _entries(path, text)]
    return found[1:] if _TABLE_HEAD.fullmatch(found[0].term) else found


def _term(path: Path, line: Line) -> Term:
    term, *sounds = _AFTER_A_TERM.split(line.text, maxsplit=1)
    if not sounds and re.search("[,;]", term):  # "Smith, John" or a row of CSV
        raise BadInput(
            f"{path.name}, line {line.number}: is {term[:60]!r} one term or several? "
            "Write 'Term: sound-alike, sound-alike', or add this one with 'aime glossary add'"
        )
    return Term(term, [sound.strip() for sound in re.split("[,;]", "".join(sounds)) if sound.strip()])


def _text(path: Path) -> str:
    text = word.text(path) if word.is_one(path) else files.read_text(path)
    refuse_markup(text)
    return text


def _entries(path: Path, text: str) -> list[Line]:
    """Without the list's title, headings and marks."""
    lines = [line for line in numbered(text) if not _HEADING.fullmatch(line.text)]
    if not lines:
        raise BadInput(f"{path.name} lists nothing")
    if _is_title(lines[0].text, lines[1:]):
        del lines[0]
    mark = r"^\d+[.)] " if _count_up(lines) else _BULLET
    return [line._replace(text=re.sub(mark, "", line.text)) for line in lines]


def _count_up(lines: list[Line]) -> bool:
    """Only then is a number a mark: "1. Mai" is a date."""
    return len(lines) > 1 and all(re.match(rf"{n}[.)] ", line.text) for n, line in enumerate(lines, 1))


def _is_title(first: str, rest: list[Line]) -> bool:
    """An unmarked line above marked ones. Above plain lines it could be an entry."""
    is_list = _count_up(rest) or (bool(rest) and all(_BULLET.match(line.text) for line in rest))
    return is_list and not _BULLET.match(first) and not ends_a_sentence(first)
