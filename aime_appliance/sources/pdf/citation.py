"""A cited page as a picture."""

from aime_appliance.errors import NotFound
from aime_appliance.library.item import Item
from aime_appliance.sources.pdf.file import PdfFile
from aime_appliance.sources.pdf.requests import DrawMarked
from aime_appliance.sources.pdf.stored import StoredPages

PIXELS = 1600


def page_image(item: Item, number: int, quote: str = "") -> bytes:
    """A PNG with the quote marked, if it is on that page. A scan is turned upright."""
    if item.origin.kind != "document" or not item.source.exists():
        raise NotFound(f"item {item.id} has no pages")
    stored = StoredPages(item.folder)
    scanned = stored.looks(number).path.exists() if 0 < number < 10**9 else False
    seen = next((stored.seen(page) for page in stored if page.number == number), None) if scanned else None
    with PdfFile(item.source) as document:
        if not 1 <= number <= document.pages:
            raise NotFound(f"item {item.id} has no page {number}")
        return document.ask(DrawMarked(number, quote, seen, PIXELS))
