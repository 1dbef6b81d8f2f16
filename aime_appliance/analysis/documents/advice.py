"""Recommendations, where they are asked for. Each builds on one finding, and cites it."""

import re
from collections.abc import Iterator, Sequence

from aime_appliance.analysis import checks, notes
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Writer
from aime_appliance.records import Finding

COUNT = 3
MOST_TOKENS = 500
PROMPT = (
    "Findings:\n{text}\n\nWrite {count} recommendations for the reader in {language}, one a line. "
    "Each is one short sentence that begins with a verb and says what to do about one finding."
)
HEADINGS = {
    "en": "The model's recommendations",
    "de": "Empfehlungen des Modells",
    "ru": "Рекомендации модели",
}
_ASKED = re.compile(
    r"recommend|advi[cs]e|suggest|best.practice|next steps|should (?:we|i)\b|"
    r"empf[ei]h|empfiehl|ratschl|vorschl[aä]g|sollten wir|рекоменд|посоветуй|что (?:нам )?делать",
    re.IGNORECASE,
)
_DECLINED = re.compile(
    r"\b(?:no|without|ohne|keine|без) (?:\w+ )?(?:recommend|advice|empf|рекоменд)", re.IGNORECASE
)


def is_asked_for(request: str) -> bool:
    return bool(_ASKED.search(request)) and not _DECLINED.search(request)


def recommendations(
    findings: Sequence[Finding], request: str, tongue: Tongue, writer: Writer
) -> Iterator[Finding]:
    room = min(MOST_TOKENS, writer.room)
    shown = [finding for finding in findings if (room := room - tokens(finding.text)) > 0]
    if not shown:
        return
    text = "\n".join([*(finding.text for finding in shown), f"\nTask: {request}"])
    limit = COUNT * (36 if tongue.code == "en" else 56)
    for statement in notes.single(writer.write(PROMPT, text, tongue, limit, COUNT) or [])[:COUNT]:
        advice = statement.text
        terms = tongue.terms(advice) - tongue.wording
        basis = max(shown, key=lambda finding: len(terms & tongue.terms(finding.text)))
        source = " ".join([basis.text, *(evidence.quote for evidence in basis.evidence)])
        builds_on_it = len(terms & tongue.terms(source)) >= max(2, len(terms) / 3)
        # Advice has a verb of its own at its start, which is no name.
        plain = advice[0].lower() + advice[1:]
        if builds_on_it and advice != basis.text and checks.supported(plain, source, plain, tongue):
            yield Finding(advice, basis.evidence)
