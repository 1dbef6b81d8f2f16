"""Check a report: first by code alone; then each suspect gets one judgement and at most one repair."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import TypeVar

from msgspec.structs import replace
from rapidfuzz import fuzz

from aime_appliance import quotes
from aime_appliance.analysis import notes
from aime_appliance.analysis.chunks import Sentence, sentences_of, shown
from aime_appliance.analysis.documents.relevance import Subject, is_all_words, is_heading
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Ask, Writer
from aime_appliance.errors import ContextOverflow, ModelFailed
from aime_appliance.records import Evidence, Finding, Passage

F = TypeVar("F", bound=Finding)
STRONG = 0.65  # of the best passage's score
MOST_JUDGEMENTS = 5
NEARBY_PASSAGES = 5
NEARLY_THE_QUOTE = 88
COVERED = 0.65  # of a statement's words, by its quotes
MOST_ROWS = 40
SHOWN_SENTENCES = 6
JUDGE = "Text:\n{text}\n\nDoes the text help with at least one part of the task? Answer Yes or No."
REPAIR = (
    "Text:\n{text}\n\nState what the text says on the task, in one or two short sentences in {language}. "
    "Use the text's own words and figures."
)
_PRONOUN = re.compile(r"(?:It|They|He|She|Er|Sie|Он[аои]?)\b")
_LEADER = re.compile(r" ?\.{2,}")
_ITEM_MARK = re.compile(r"\(?(?:\d{1,2}|[a-zа-я]|[ivx]+)\) |[†‡∗*] ?|\d{1,2}(?:\.\d+)*\.? (?=[A-ZА-ЯÄÖÜ])")


class Critic:
    def __init__(
        self, passages: Sequence[Passage], tongue: Tongue, writer: Writer, translated: bool = False
    ) -> None:
        self._translated = translated  # the findings are not in the document's language
        self.written = self.upheld = 0  # the statements of its repairs
        self.overruled: list[str] = []  # statements that had passed the common checks
        self._tongue, self._writer = tongue, writer
        self._heads = _table_heads(passages)
        self._pages: dict[int | None, list[Passage]] = {}
        for passage in passages:
            self._pages.setdefault(passage.page, []).append(passage)

    def checked(self, findings: Sequence[F]) -> list[F]:
        """Those with a quote that is on its page, or is moved to a neighbouring one, and is no heading."""
        located = (replace(f, evidence=list(filter(None, map(self._located, f.evidence)))) for f in findings)
        held = (_verbatim(self._held_to_its_quotes(f)) for f in located if f.evidence)
        whole = map(self._without_item_marks, map(self._with_its_subject, held))
        return [self._labelled(f) for f in whole if not _is_a_scrap(f)]

    def missed(
        self, findings: Sequence[Finding], subject: Subject, request: str, ask: Ask, pages: set[int]
    ) -> Iterator[Finding]:
        """What the passages that bear most on the task say on it, where no finding has that."""
        cited = [(e.page, e.quote) for finding in findings for e in finding.evidence]
        verdicts: dict[object, bool] = {}
        for score, passage in islice(self._strong(subject, pages), MOST_ROWS):
            sentences = _around_the_best(sentences_of(passage, 0, self._tongue.code), subject)
            best = max(sentences, key=lambda sentence: subject.score(sentence.text))
            if any(page == passage.page and quote in best.text for page, quote in cited):
                continue
            is_row = "\t" in passage.text
            case = score if is_row else passage  # rows with the same words share one judgement
            text = f"{self._heading_of(passage)}{shown(sentences)}\n\nTask: {request}"
            if case not in verdicts and len(verdicts) < MOST_JUDGEMENTS:
                verdicts[case] = self._judged(text, ask)
            if verdicts.get(case):
                repaired = [] if is_row else list(self._repaired(text, sentences, passage))
                least = STRONG * subject.score(best.text)  # a second sentence is often beside the point
                repaired = [f for f in repaired if any(subject.score(e.quote) >= least for e in f.evidence)]
                yield from repaired or [Finding(best.shown or best.text, [_evidence(best, passage)])]

    def _located(self, evidence: Evidence) -> Evidence | None:
        page = evidence.page or 0
        near = [passage for number in (page, page - 1, page + 1) for passage in self._pages.get(number, [])]
        if any(p.page == page and not p.described and evidence.quote in p.text for p in near):
            return evidence
        return quotes.locate(evidence.quote, near, page)

    def _held_to_its_quotes(self, finding: F) -> F:
        """A statement that joins two subjects, or draws on what it does not cite, becomes its quote."""
        first, *rest = finding.evidence
        terms = self._tongue.terms(finding.text)
        cited = self._tongue.terms(" ".join(evidence.quote for evidence in finding.evidence))
        covered = self._translated or len(terms & cited) >= COVERED * len(terms)
        if covered and all(self._belong_together(first, other) for other in rest):
            return finding
        self.overruled.append(finding.text)
        return replace(finding, text=first.quote, evidence=[first])

    def _belong_together(self, *cited: Evidence) -> bool:
        """They are near each other with no heading between, or one sentence runs over the page's end."""
        one, other = sorted(cited, key=lambda evidence: evidence.page or 0)
        if one.page != other.page:
            return other.page == (one.page or 0) + 1 and other.quote[0].islower()
        page = self._pages[one.page]
        start, end = sorted(next(n for n, p in enumerate(page) if e.quote in p.text) for e in cited)
        return end - start <= NEARBY_PASSAGES and not any(
            is_heading(p.text) for p in page[start + 1 : end + 1]
        )

    def _with_its_subject(self, finding: F) -> F:
        """A bare "It lasts an hour" says nothing without the sentence before it."""
        cited = finding.evidence[0]
        if not _PRONOUN.match(finding.text):
            return finding
        passage = next(p for p in self._pages[cited.page] if cited.quote in p.text)
        lead = passage.text[: passage.text.index(cited.quote)]
        before = lead.strip() and sentences_of(replace(passage, text=lead), 0, self._tongue.code)
        if not before:
            return finding
        quote = lead[lead.rindex(before[-1].text) :] + cited.quote
        return replace(finding, text=quote, evidence=[replace(cited, quote=quote)])

    def _without_item_marks(self, finding: F) -> F:
        """A list's or a footnote's number is no part of its sentence. One that the finding uses stays."""
        text, evidence = finding.text, []
        for cited in finding.evidence:
            mark = _ITEM_MARK.match(cited.quote)
            if mark and text == cited.quote and self._is_no_content(mark[0]):
                text = text[mark.end() :]
            unused = mark and not set(re.findall(r"\d+", mark[0])) & set(re.findall(r"\d+", text))
            evidence.append(replace(cited, quote=cited.quote[mark.end() :]) if mark and unused else cited)
        return replace(finding, text=text, evidence=evidence)

    def _is_no_content(self, mark: str) -> bool:
        """A bare number may count something, and in German "2. Quartal" is an ordinal."""
        return not mark[-2:-1].isdigit() and not (mark.endswith(". ") and self._tongue.code == "de")

    def _strong(self, subject: Subject, pages: set[int]) -> Iterator[tuple[float, Passage]]:
        heads = set(self._heads.values())
        read = [(score, p) for score, p in subject.passages() if p.page in pages and p.text not in heads]
        ranked = [(score, passage) for score, passage in read if not is_heading(passage.text)]
        return ((score, passage) for score, passage in ranked if score >= STRONG * ranked[0][0])

    def _heading_of(self, passage: Passage) -> str:
        """The nearest one on its page, or the first row of its table."""
        page = self._pages[passage.page]
        headings = (p.text for p in reversed(page[: page.index(passage)]) if is_heading(p.text))
        found = self._heads.get((passage.page, passage.text)) or next(headings, None)
        return found.replace("\t", " | ") + "\n" if found else ""

    def _labelled(self, finding: F) -> F:
        """A bare row says little, so each cell gets its column's name."""
        row = finding.evidence[0]
        head = self._heads.get((row.page, row.quote))
        if not head or finding.text.replace("|", " ").split() != row.quote.split():
            return finding
        cells = zip(head.split("\t"), _LEADER.sub("", row.quote).split("\t"), strict=True)
        return replace(finding, text="; ".join(map(": ".join, cells)))

    def _judged(self, text: str, ask: Ask) -> bool:
        try:
            reply = ask(self._writer.request(JUDGE, text, self._tongue, 3))
        except (ModelFailed, ContextOverflow):
            return False
        return bool(re.match(r"\W*(?:yes|ja|да)\b", reply.text, re.IGNORECASE))

    def _repaired(self, text: str, sentences: list[Sentence], passage: Passage) -> Iterator[Finding]:
        limit = 70 if self._tongue.code == "en" else 110
        try:
            written = self._writer.write(REPAIR, text, self._tongue, limit)
        except ContextOverflow:
            return
        for statement in notes.single(written or [])[:2]:
            note = notes.anchored(statement, range(len(sentences)), sentences, self._tongue, "")
            self.written += 1
            if note:
                self.upheld += bool(note.text)
                evidence = [_evidence(sentences[index], passage) for index in note.evidence]
                yield Finding(note.text or evidence[0].quote, evidence if note.text else evidence[:1])


def _table_heads(passages: Sequence[Passage]) -> dict[tuple[int | None, str], str]:
    """For each row, the first of its table, if that has words above the others' figures."""
    heads: dict[tuple[int | None, str], str] = {}
    for tabs, table in groupby(passages, lambda passage: passage.text.count("\t")):
        head, *rows = table
        if tabs and is_all_words(head.text):
            heads |= {(row.page, row.text): head.text for row in rows if not is_all_words(row.text)}
    return heads


def _is_a_scrap(finding: Finding) -> bool:
    """A heading, or the end of a sentence that began in another column."""
    text = finding.text
    return all(is_heading(e.quote) for e in finding.evidence) or text.count(")") > text.count("(")


def _verbatim(finding: F) -> F:
    """A statement that is nearly its quote adds nothing, and may hide one changed figure or "not"."""
    for evidence in finding.evidence:
        if fuzz.ratio(finding.text, evidence.quote) >= NEARLY_THE_QUOTE:
            return replace(finding, text=evidence.quote, evidence=[evidence])
    return finding


def _around_the_best(sentences: list[Sentence], subject: Subject) -> list[Sentence]:
    best = max(range(len(sentences)), key=lambda index: subject.score(sentences[index].text))
    return sentences[max(best - 2, 0) :][:SHOWN_SENTENCES]


def _evidence(sentence: Sentence, passage: Passage) -> Evidence:
    return Evidence(quote=sentence.text, speaker=None, page=passage.page, printed_page=passage.printed_page)
