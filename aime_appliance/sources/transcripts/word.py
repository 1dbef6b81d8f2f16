"""A Word file as text: a line for each paragraph, and one with tabs for each row of a table."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

from aime_appliance.errors import BadInput

ZIP = b"PK\x03\x04"
MAX_UNPACKED_MB = 100
MAX_TAGS = 1_000_000  # each takes memory and time, however well it is packed

_BLOCKS = ".//w:tr[not(ancestor::w:tr or ancestor::w:p)] | .//w:p[not(ancestor::w:tr or ancestor::w:p)]"
# Tracked insertions count. Word stores moved text and text boxes twice.
_RUNS = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name()='Fallback'])]"


def is_one(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(ZIP)) == ZIP


def text(path: Path) -> str:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise BadInput(f"a Word file may unpack to {MAX_UNPACKED_MB} MB at most")
            parts = (name for name in archive.namelist() if name.endswith((".xml", ".rels")))
            if sum(archive.read(name).count(b"<") for name in parts) > MAX_TAGS:
                raise BadInput(f"a Word file may have {MAX_TAGS:,} XML tags at most: save it as plain text")
        blocks = docx.Document(str(path)).element.body.xpath(_BLOCKS)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, RuntimeError):
        raise BadInput("this is a damaged Word file, or another kind of archive") from None
    return "\n".join(_row(block) if block.tag.endswith("}tr") else _paragraph(block) for block in blocks)


def _paragraph(element: Any) -> str:
    return "".join(run.text for run in element.xpath(_RUNS))


def _row(element: Any) -> str:
    cells = [
        "\n".join(map(_paragraph, cell.xpath(".//w:p[not(ancestor::w:p)]")))
        for cell in element.xpath(".//w:tc[count(ancestor::w:tr) = 1]")
    ]
    # A table of one column is only a frame around paragraphs.
    return cells[0] if len(cells) == 1 else "\t".join(" ".join(cell.split()) for cell in cells)
