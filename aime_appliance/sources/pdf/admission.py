"""A document's way into the library: what is refused, and what it will need."""

from pathlib import Path

from aime_appliance.sources.pdf.file import Locked, PdfFile

SAMPLED_PAGES = 40


def admitted(file: Path, password: str | None, scratch: Path) -> Path:
    """The file to keep. Of a locked PDF that is an unlocked copy, so that no password is ever stored."""
    try:
        PdfFile(file).close()
    except Locked:
        with PdfFile(file, password) as document:
            document.save_unlocked(scratch / "unlocked")
        return scratch / "unlocked"
    return file


def has_pictures(document: PdfFile) -> bool:
    """Whether its first pages are worth fetching a vision model for. A page's own scan is no picture."""
    pages = document.read(1, min(document.pages, SAMPLED_PAGES))
    return any(page.pictures for page in pages if page.source == "text")
