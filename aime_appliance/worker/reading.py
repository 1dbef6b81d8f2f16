"""A document's pages: first every text layer, then OCR and the vision model where they are needed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, islice

from msgspec.structs import replace

from aime_appliance.errors import AimeError, BadInput, Cancelled, Unavailable
from aime_appliance.protocol.models import Completion
from aime_appliance.protocol.sight import DescribePicture, ReadPicture
from aime_appliance.records import Gap, Minutes, Options, Pages, Transcript
from aime_appliance.sources.pdf.file import PdfFile, read_on
from aime_appliance.sources.pdf.pages import Area, Look, Page
from aime_appliance.sources.pdf.requests import DrawForOcr, DrawForVision
from aime_appliance.sources.pdf.stored import StoredPages
from aime_appliance.speech import language
from aime_appliance.worker.run import Run

CHUNK_PAGES = 8  # what `pictures_per_chunk` counts in
FEW_WORDS = 20  # a scan with fewer is rather a picture
PICTURE_PROMPT = "Describe this picture in two or three sentences. Give the labels and numbers that it shows."
PAGE_PROMPT = "Describe what this page says and shows. Give the figures in its tables and charts."
PICTURE_TOKENS, PAGE_TOKENS = 120, 350
LANGUAGE_PAGES = 60
NOTICES = 10


class Reading:
    """Every finished page is on the disk, so a second run does only what is left or has failed."""

    def __init__(self, run: Run, options: Options) -> None:
        self._run, self._options = run, options
        self._stored = StoredPages(run.item.folder)
        self._cap = run.settings.pictures_per_chunk if options.analyse else 0
        self._pictures: Counter[int] = Counter()  # by chunk
        self._not_scanned: dict[int, str] = {}  # why, by page
        self._not_described: dict[int, str] = {}
        self.pages = Pages(count=0)
        self.gaps: list[Gap] = []
        self.notices: list[str] = []
        self.models: list[str] = []

    def transcript(self) -> Transcript:
        self.read()
        written_in = self._language()
        if not (passages := list(self._stored.passages())):
            cause = f": {self.gaps[0].reason}" if self.gaps else ""
            raise BadInput(f"no text was found in it{cause}")
        return Transcript(written_in, passages)

    def accounted_for(self, minutes: Minutes) -> Minutes:
        """The minutes, with how the pages were read."""
        chosen = minutes.pages or self.pages
        gaps = sorted(self.gaps + minutes.gaps, key=lambda gap: gap.page or 0)
        pages = replace(self.pages, unread=chosen.unread, descriptions=chosen.descriptions)
        return replace(minutes, pages=pages, gaps=gaps, models=self.models + minutes.models)

    def read(self) -> None:
        self._run.enter("reading")
        with PdfFile(self._run.item.source, abandoned=self._run.abandoned) as document:
            self._read_text(document)
            self._look(document)
            self._take_stock(document)

    def _language(self) -> str:
        if self._options.language:
            return language.code(self._options.language)
        sampled = islice(self._stored, 0, None, self.pages.count // LANGUAGE_PAGES + 1)
        texts = (p.text for page in sampled for p in self._stored.settled(page)[0].paragraphs)
        found = language.detect(" ".join(texts))
        language.unload()
        return found

    def _read_text(self, document: PdfFile) -> None:
        done = sum(1 for _ in self._stored)
        if done == document.pages:
            return
        for pages in read_on(document, done + 1):
            self._stored.journal.append(pages)
            self._run.progress(pages[-1].number / document.pages, document.pages)
            self._run.checkpoint()

    def _look(self, document: PdfFile) -> None:
        total = sum(map(self._needs_a_look, self._stored))
        for done, page in enumerate(filter(self._needs_a_look, self._stored) if total else ()):
            self._run.progress(done / total, total)
            if page.source in ("scan", "doubtful"):
                with _noting(self._not_scanned, page.number):
                    self._scan(document, page)
            for area in self._areas(page):
                with _noting(self._not_described, page.number):
                    self._describe(document, page, area)

    def _needs_a_look(self, page: Page) -> bool:
        if page.source in ("blank", "damaged"):
            return False
        return page.source != "text" or self._options.deep_scan or bool(page.pictures and self._cap)

    def _scan(self, document: PdfFile, page: Page) -> None:
        looks = self._stored.looks(page.number)
        if not any(look.seen for look in looks):
            seen = self._run.ask_twice(ReadPicture(document.ask(DrawForOcr(page.number))))
            looks.append(Look(model=seen.model, seen=seen))

    def _areas(self, page: Page) -> Sequence[Area | None]:
        """What the vision model is shown. None is the whole page."""
        if self._options.deep_scan:
            return [None]
        seen = self._stored.seen(page)
        if (seen and len(seen.words) >= FEW_WORDS) or page.number in self._not_scanned:
            return []
        chunk = (page.number - 1) // CHUNK_PAGES
        chosen = page.pictures[: self._cap - self._pictures[chunk]]
        self._pictures[chunk] += len(chosen)
        if self._cap and len(chosen) < len(page.pictures):
            self._not_described[page.number] = f"the pictures_per_chunk setting allows {self._cap} in 8 pages"
        return chosen

    def _describe(self, document: PdfFile, page: Page, area: Area | None) -> None:
        looks = self._stored.looks(page.number)
        if any(look.description is not None and look.area == area for look in looks):
            return
        seen = self._stored.seen(page)
        jpeg = document.ask(DrawForVision(page.number, area, seen.turns if seen else 0))
        prompt, tokens = (PICTURE_PROMPT, PICTURE_TOKENS) if area else (PAGE_PROMPT, PAGE_TOKENS)
        reply = self._run.ask(DescribePicture("", prompt, tokens, jpeg=jpeg))
        looks.append(Look(model=reply.model, description=_tidy(reply), area=area))

    def _take_stock(self, document: PdfFile) -> None:
        pages, reasons = Pages(count=document.pages), {}
        models: dict[str, None] = {}
        for page, seen in map(self._stored.settled, self._stored):
            looks = list(self._stored.looks(page.number)) if self._needs_a_look(page) else []
            models |= {look.model: None for look in looks}
            if any(look.description for look in looks):
                pages.described.append(page.number)
            if page.hurt or page.source == "damaged":
                reasons[page.number] = "the page is damaged"
            elif seen:
                pages.scanned.append(page.number)
            elif page.number in self._not_scanned:
                reasons[page.number] = self._not_scanned[page.number]
            elif page.source == "scan" and any(
                look.seen and len(look.seen.words) >= FEW_WORDS for look in looks
            ):
                reasons[page.number] = "the page is not legible"
            elif not page.paragraphs:
                pages.blank.append(page.number)
        self.pages, self.models = replace(pages, unreadable=list(reasons)), list(models)
        self.gaps = list(_gaps(reasons))
        self.notices = [
            f"{_named(gap)} could not be read in full: {gap.reason}" for gap in self.gaps[:NOTICES]
        ]
        if document.pieced_together:
            self.gaps.append(Gap(reason="the file is cut off", page=document.pages + 1))
            self.notices.append(f"the file is cut off: any pages after page {document.pages} are missing")
        elif document.mended:
            self.notices.append("the file's end is damaged, so pictures and fonts may be missing")
        for reason, count in Counter(self._not_described.values()).items():
            what = (
                "were read without the deep scan" if self._options.deep_scan else "have undescribed pictures"
            )
            self.notices.append(f"{count} of the pages {what}: {reason}")


@contextmanager
def _noting(failures: dict[int, str], number: int) -> Iterator[None]:
    """A model's failure costs one page what that model would have added."""
    try:
        yield
    except (Cancelled, Unavailable):
        raise
    except AimeError as error:
        failures[number] = str(error)


def _tidy(reply: Completion) -> str:
    """Small models repeat themselves until they are cut off."""
    sentences = re.split(r"(?<=[.!?])\s+|\n+", reply.text.replace("*", "").replace("#", "").strip())
    whole = sentences[:-1] if reply.truncated and len(sentences) > 1 else sentences
    return " ".join(" ".join(dict.fromkeys(whole)).split())


def _gaps(reasons: dict[int, str]) -> Iterator[Gap]:
    for (reason, _), run in groupby(enumerate(reasons), lambda pair: (reasons[pair[1]], pair[1] - pair[0])):
        first, *rest = (number for _, number in run)
        yield Gap(reason=reason, page=first, last_page=rest[-1] if rest else None)


def _named(gap: Gap) -> str:
    return f"pages {gap.page}-{gap.last_page}" if gap.last_page else f"page {gap.page}"
