"""Strike passages from the transcript, and with them all words that were made from them."""

from itertools import accumulate, groupby

from msgspec.structs import replace

from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.minutes import CHUNK_TOKENS
from aime_appliance.analysis.tongue import tongue
from aime_appliance.records import Gap, Passage, Todo, place_of, speakers_of
from aime_appliance.worker.corrections.draft import Change, Draft
from aime_appliance.worker.corrections.places import Places
from aime_appliance.worker.corrections.wording import as_quoted, by_sentence, quotes

REASON = "struck"
MARGIN_SECONDS = 0.5  # recognisers time words loosely
IN_VIEW_TOKENS = 2 * CHUNK_TOKENS  # around its quotes, the model may take a finding's words from anywhere
USERS_TERMS = 2  # of a struck passage in the user's own text. One alone may be chance.


def strike(draft: Draft, struck: set[int]) -> list[Gap]:
    """Returns the stretches that are gone."""
    places = Places(draft.passages)
    gone = [draft.passages[index] for index in sorted(struck)]
    gaps = _gaps(draft.passages, struck)
    _strike_words(draft, struck, places)
    draft.passages = [passage for index, passage in enumerate(draft.passages) if index not in struck]
    edits, left = draft.edits, speakers_of(draft.passages)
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
    """A paraphrase shares no word with its source, so what the model wrote stays only if the rest backs it.

    The user's own texts stay unless they have terms that were said nowhere else.
    """
    words = tongue(draft.language)
    starts = [0, *accumulate(tokens(passage.text) for passage in draft.passages)]

    def cited(finding: Todo) -> set[int]:
        return {at for e in finding.evidence if (at := places.find(e, e.quote)) is not None}

    def had_it_in_view(finding: Todo) -> bool:
        pairs = (sorted((at, index)) for at in cited(finding) for index in struck)
        return any(starts[later] - starts[earlier + 1] <= IN_VIEW_TOKENS for earlier, later in pairs)

    kept_quotes = " ".join(quotes(e.finding) for e in draft.entries if not cited(e.finding) & struck)
    left = [passage for index, passage in enumerate(draft.passages) if index not in struck]
    people = words.terms(" ".join(speakers_of(left)))
    rest = " ".join([*speakers_of(left), *(passage.text for passage in left)])
    misheard = [fix.was for fix in draft.edits.fixes if places.find(fix, fix.was) in struck]
    said = words.terms(" ".join([*(draft.passages[index].text for index in struck), *misheard]))
    secret = said - words.stems(rest) - words.terms(kept_quotes)

    def tells(text: str | None, by_user: bool = False) -> bool:
        return len(words.terms(text or "") & secret) >= (USERS_TERMS if by_user else 1)

    def follows(text: str, source: frozenset[str]) -> bool:
        """Code cannot tell what a translation rests on."""
        return not draft.translated and not tells(text) and words.terms(text) - people <= source

    def scrubbed(finding: Todo) -> Todo | None:
        if cited(finding) & struck:
            return None
        owner, due = (None if tells(fact, finding.edited) else fact for fact in (finding.owner, finding.due))
        finding = replace(finding, owner=owner, due=due)
        if not finding.edited and had_it_in_view(finding):
            return finding if follows(finding.text, words.terms(quotes(finding))) else as_quoted(finding)
        return as_quoted(finding) if tells(finding.text, finding.edited) else finding

    draft.change_findings(scrubbed)
    standing = [words.terms(f"{entry.finding.text} {quotes(entry.finding)}") for entry in draft.entries]

    def backed_by(sources: list[frozenset[str]]) -> Change:
        def stays(sentence: str, by_user: bool) -> bool:
            return not tells(sentence, True) if by_user else any(follows(sentence, each) for each in sources)

        return lambda text, by_user: by_sentence(text, lambda part: part if stays(part, by_user) else None)

    draft.change_summary(title=backed_by([words.terms(rest).union(*standing)]), overview=backed_by(standing))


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
