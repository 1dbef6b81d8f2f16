"""Whether pdftotext finds Aime's quotes, and whether an altered quote passes Aime's checks.

Usage: python benchmarks/documents/quotes.py FOLDER_OF_PDFS, or with pairs of REPORT.json and its PDF
Every sentence of a text page could become a quote, so all are looked up, unless reports are given.
"""

import json
import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from aime_appliance import quotes
from aime_appliance.analysis import checks
from aime_appliance.analysis.chunks import sentences_of
from aime_appliance.analysis.documents.critic import Critic
from aime_appliance.analysis.documents.relevance import is_content
from aime_appliance.analysis.tongue import tongue
from aime_appliance.errors import BadInput
from aime_appliance.records import Evidence, Finding, Passage
from aime_appliance.sources.pdf import margins
from aime_appliance.sources.pdf.file import PdfFile
from aime_appliance.speech import language

ALTERED = 200
NEGATIONS = {
    "en": (r"\b(is|are|will|must|can|does|should)( not)?\b", " not"),
    "de": (r"\b(ist|sind|wird|kann|muss)( nicht)?\b", " nicht"),
    "ru": (r"\b(расчет|Он|ВВП|этом)( не)?(?= [а-я]{5})", " не"),
}
NAMES = {"en": "Miller", "de": "Müller", "ru": "Иванов"}


def plain(text: str) -> str:
    """Apart from the product's own matching: white space, hyphens and ligatures aside, all must agree."""
    return re.sub(r"[\s\-\x00-\x1f\xad]", "", unicodedata.normalize("NFKC", text))


@cache
def by_poppler(path: Path, *mode: str) -> list[str]:
    return list(
        map(plain, subprocess.check_output(["pdftotext", "-q", *mode, path, "-"], text=True).split("\f"))
    )


def found(quote: str, path: Path, page: int) -> tuple[bool, bool]:
    """By default, and in any mode: by default pdftotext reads a table down its columns."""
    modes = [plain(quote) in by_poppler(path, *mode)[page - 1] for mode in ((), ("-layout",), ("-raw",))]
    return modes[0], any(modes)


def documents(folder: Path) -> Iterator[tuple[Path, list[Passage], str]]:
    for path in sorted(folder.glob("*.pdf")):
        with suppress(BadInput), PdfFile(path) as document:
            pages = [
                p for p in margins.without_margins(document.read(1, document.pages)) if p.source == "text"
            ]
            if passages := [
                Passage(text=p.text, page=page.number) for page in pages for p in page.paragraphs
            ]:
                yield path, passages, language.detect(" ".join(passage.text for passage in passages))


def alterations(text: str, code: str) -> dict[str, str]:
    pattern, negation = NEGATIONS[code]
    return {
        "number": re.sub(r"\b\d+\b", lambda number: str(int(number[0]) + 3), text, count=1),
        "name": re.sub(r"(?<=[^\W\d] )[A-ZА-Я][^\W\d]{3,}", NAMES[code], text, count=1),
        "negation": re.sub(pattern, lambda verb: verb[1] + ("" if verb[2] else negation), text, count=1),
    }


def reported(statement: str, quote: str, passage: Passage, code: str) -> Finding | None:
    """As the critic leaves it, if it does."""
    finding = Finding(statement, [Evidence(quote=quote, speaker=None, page=passage.page)])
    return next(iter(Critic([passage], tongue(code), None).checked([finding])), None)


def passes(statement: str, quote: str, passage: Passage, code: str) -> bool:
    sound = checks.supported(statement, quote, passage.text, tongue(code))
    kept = reported(statement, quote, passage, code) if sound else None
    return bool(kept) and kept.text not in quote


def main(folder: Path) -> None:
    altered: dict[str, list[tuple[str, str, Passage, list[Passage], str]]] = {}
    for path, passages, code in documents(folder):
        counts = Counter[tuple[str, str]]()
        for passage in filter(is_content, passages):
            for sentence in sentences_of(passage, 0, code):
                kept = reported(sentence.text, sentence.text, passage, code)
                if not kept or len(re.findall(r"[^\W\d]{3,}", sentence.text)) < 3:
                    continue
                kind = "rows" if "\t" in passage.text else "sentences"
                default, anyhow = found(kept.evidence[0].quote, path, passage.page)
                counts.update({(kind, "all"): 1, (kind, "default"): default, (kind, "any"): anyhow})
                for how, text in alterations(sentence.text, code).items():
                    if text != sentence.text and not any(text in other.text for other in passages):
                        altered.setdefault(how, []).append((text, sentence.text, passage, passages, code))
        for kind in dict.fromkeys(kind for kind, _ in counts):
            figures = ", ".join(f"{mode} {counts[kind, mode]}" for mode in ("all", "default", "any"))
            print(f"{path.name}, {kind}: {figures}")
    chance = random.Random(1)
    for number, (how, cases) in enumerate(sorted(altered.items())):
        cases = chance.sample(cases, len(range(number, ALTERED, len(altered))))
        as_quotes = [text for text, _, passage, near, _ in cases if quotes.locate(text, near, passage.page)]
        as_claims = [text for text, quote, passage, _, code in cases if passes(text, quote, passage, code)]
        lost = sum(not quotes.locate(quote, near, passage.page) for _, quote, passage, near, _ in cases)
        print(
            f"{len(cases)} with another {how}: {len(as_quotes)} pass as a quote, {len(as_claims)} "
            f"as a statement on the true quote; {lost} true quotes are not found"
        )


def of_reports(pairs: list[Path]) -> None:
    for report, path in zip(pairs[::2], pairs[1::2], strict=True):
        minutes = json.loads(report.read_bytes())
        lists = ("key_points", "decisions", "todos", "open_questions", "recommendations")
        cited = [e for name in lists for finding in minutes[name] for e in finding["evidence"]]
        results = [
            found(e["quote"], path, e["page"]) for e in cited if e["page"] not in minutes["pages"]["scanned"]
        ]
        default, anyhow = (sum(result[mode] for result in results) for mode in (0, 1))
        print(f"{path.name}: {len(results)} quotes, default {default}, any {anyhow}")


if __name__ == "__main__":
    paths = list(map(Path, sys.argv[1:]))
    main(paths[0]) if len(paths) == 1 else of_reports(paths)
