"""Strike passages from the transcript, and with them all words that were made from them."""

from itertools import groupby

from msgspec.structs import replace

from aime_appliance.analysis.tongue import tongue
from aime_appliance.records import Gap, Passage, Todo
from aime_appliance.worker.corrections import names
from aime_appliance.worker.corrections.draft import Draft
from aime_appliance.worker.corrections.places import Places, place_of
from aime_appliance.worker.corrections.wording import as_quoted, by_sentence, quotes

REASON = "struck"
MARGIN_SECONDS = 0.5  # recognisers time words loosely
NEAR = 3  # passages from which the model may take a finding's words without quoting them
USERS_TERMS = 2  # of a struck passage in the user's own text. One alone may be chance.


def strike(draft: Draft, struck: set[int]) -> list[Gap]:
    """Returns the stretches that are gone."""
    places = Places(draft.passages)
    gone = [draft.passages[index] for index in sorted(struck)]
    gaps = _gaps(draft.passages, struck)
    _strike_words(draft, struck, places)
    draft.passages = [passage for index, passage in enumerate(draft.passages) if index not in struck]
    edits, left = draft.edits, names.speakers(draft.passages)
    edits.fixes = [
        fix
        for fix in edits.fixes
        if place_of(fix) not in map(place_of, gone) and places.find(fix, fix.was) not in struck
    ]
    edits.namings = [naming for naming in edits.namings if naming.name in left]
    edits.struck += gaps
    if draft.minutes:
        draft.minutes = replace(draft.minutes, gaps=in_order(draft.minutes.gaps + gaps))
    return gaps


def in_order(gaps: list[Gap]) -> list[Gap]:
    return sorted(gaps, key=lambda gap: gap.start or gap.line or gap.page or 0)


def _strike_words(draft: Draft, struck: set[int], places: Places) -> None:
    """A text gives a passage away if it cites it, or has terms that were said nowhere else."""
    words = tongue(draft.language)

    def cited(finding: Todo) -> set[int]:
        return {at for e in finding.evidence if (at := places.find(e, e.quote)) is not None}

    def terms(found: list[Todo]) -> frozenset[str]:
        return words.terms(" ".join(f"{finding.text} {quotes(finding)}" for finding in found))

    before = [entry.finding for entry in draft.entries]
    kept_quotes = " ".join(quotes(finding) for finding in before if not cited(finding) & struck)
    rest = " ".join(f"{p.speaker or ''} {p.text}" for at, p in enumerate(draft.passages) if at not in struck)
    misheard = [fix.was for fix in draft.edits.fixes if places.find(fix, fix.was) in struck]
    said = " ".join([*(draft.passages[index].text for index in struck), *misheard])
    secret = words.terms(said) - words.stems(rest) - words.terms(kept_quotes)

    def tells(text: str | None, by_user: bool = False) -> bool:
        return len(words.terms(text or "") & secret) >= (USERS_TERMS if by_user else 1)

    def scrubbed(finding: Todo) -> Todo | None:
        if cited(finding) & struck:
            return None
        owner, due = (None if tells(fact, finding.edited) else fact for fact in (finding.owner, finding.due))
        finding = replace(finding, owner=owner, due=due)
        is_near = any(abs(at - index) <= NEAR for at in cited(finding) for index in struck)
        unchecked = draft.translated and is_near and not finding.edited
        return as_quoted(finding) if unchecked or tells(finding.text, finding.edited) else finding

    draft.change_findings(scrubbed)
    lost = terms(before) - terms([entry.finding for entry in draft.entries])

    def summed_up(text: str, by_user: bool) -> str:
        if draft.translated and not by_user:  # code cannot tell what a translation rests on
            return ""
        return by_sentence(
            text, lambda s: None if tells(s, by_user) or (not by_user and words.terms(s) & lost) else s
        )

    draft.change_summary(summed_up)


def _gaps(passages: list[Passage], struck: set[int]) -> list[Gap]:
    """One for each run of passages, with a margin that stops short of its neighbours."""
    gaps = []
    for is_struck, run in groupby(range(len(passages)), key=struck.__contains__):
        if not is_struck:
            continue
        indices = list(run)
        first, last = passages[indices[0]], passages[indices[-1]]
        if first.start is None:
            gaps.append(Gap(reason=REASON, line=first.line, last_line=last.line))
            continue
        start, end = first.start, max(passages[index].end or 0 for index in indices)
        before = passages[indices[0] - 1].end if indices[0] else None
        after = passages[indices[-1] + 1].start if indices[-1] + 1 < len(passages) else None
        start = min(start, max(start - MARGIN_SECONDS, before or 0))
        end = max(end, min(end + MARGIN_SECONDS, after or end + MARGIN_SECONDS))
        gaps.append(Gap(reason=REASON, start=round(start, 2), end=round(end, 2)))
    return gaps
