"""A document's pages as they are kept in a folder, and as passages."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from aime_appliance.files import Journal
from aime_appliance.protocol.sight import SeenText
from aime_appliance.records import Passage
from aime_appliance.sources.pdf import margins, scans, words
from aime_appliance.sources.pdf.pages import Look, Page

TRUSTED = 55  # Tesseract's confidence; below it, most words are wrong
CONFIRMED = 0.6  # a text layer that has this share of what OCR read is the better text
_WORD = re.compile(r"[^\W\d]{3,}")


class StoredPages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.journal = Journal(folder / "pages.jsonl", list[Page])  # several at a time, to spare the disk

    def __iter__(self) -> Iterator[Page]:
        """As the file has them, up to the first that a damaged line lost."""
        wanted = 1
        for pages in self.journal:
            for page in pages:
                if page.number == wanted:
                    wanted += 1
                    yield page

    def looks(self, number: int) -> Journal[Look]:
        return Journal(self._folder / f"page-{number}.jsonl", Look)

    def settled(self, page: Page) -> tuple[Page, SeenText | None]:
        """The page with its best text, and what OCR saw if that is it. Garbled text is never kept."""
        if page.source not in ("scan", "doubtful"):
            return page, None
        layer = " ".join(paragraph.text for paragraph in page.paragraphs)
        seen = next((look.seen for look in self.looks(page.number) if look.seen and look.seen.words), None)
        read = _WORD.findall(" ".join(word.text for word in seen.words)) if seen else []
        if read and sum(word in layer for word in read) >= CONFIRMED * len(read):
            return page, None
        if seen and seen.confidence >= TRUSTED:
            return replace(page, paragraphs=scans.paragraphs(seen)), seen
        return replace(page, source="scan", paragraphs=[]) if words.is_garbled(layer) else page, None

    def seen(self, page: Page) -> SeenText | None:
        return self.settled(page)[1]

    def passages(self) -> Iterator[Passage]:
        looked_at = {path.name for path in self._folder.glob("page-*.jsonl")}
        for page in margins.without_margins(self.settled(page)[0] for page in self):
            printed = page.label if page.label not in ("", str(page.number)) else None
            for paragraph in page.paragraphs:
                yield Passage(text=paragraph.text, page=page.number, printed_page=printed)
            for look in self.looks(page.number) if f"page-{page.number}.jsonl" in looked_at else ():
                if look.description:
                    yield Passage(
                        text=look.description, page=page.number, printed_page=printed, described=True
                    )
