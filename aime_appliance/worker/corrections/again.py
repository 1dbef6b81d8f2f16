"""Apply the user's edits to a new transcript and to new minutes."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from aime_appliance.library.edits import Edits
from aime_appliance.records import Minutes, Passage, Transcript
from aime_appliance.worker.corrections import editing, findings, names
from aime_appliance.worker.corrections.draft import Draft
from aime_appliance.worker.corrections.places import Places

SAME_STRETCH = 0.7  # of their time, for a fix to carry over to a passage that was transcribed anew


def corrected(transcript: Transcript, edits: Edits, heard: bool) -> Transcript:
    """`heard` says that its speakers are groups of voices, and not a file's labels."""
    places, given = Places(list(transcript.passages)), dict[int, str]()
    for fix in edits.fixes:
        if (index := places.find(fix, fix.was, SAME_STRETCH)) is not None:
            places.passages[index] = replace(
                places.passages[index], text=fix.text or places.passages[index].text
            )
            given |= {index: fix.speaker} if fix.speaker else {}
    grouped = [replace(p, speaker=None) if at in given else p for at, p in enumerate(places.passages)]
    passages = names.renamed(
        grouped, names.by_time(edits.namings, grouped) if heard else names.by_label(edits.namings)
    )
    for index, speaker in given.items():
        passages[index] = replace(passages[index], speaker=speaker)
    return replace(transcript, passages=passages)


def revised(minutes: Minutes, transcript: Transcript, edits: Edits) -> Minutes:
    places = Places(transcript.passages)
    entries = findings.revised(findings.filed(minutes), edits.revisions, places, minutes.language)
    return replace(
        findings.refiled(minutes, entries),
        title=edits.title or minutes.title,
        overview=minutes.overview if edits.overview is None else edits.overview,
    )


def take_over(draft: Draft, transcript: Transcript) -> None:
    """The old minutes stay true to a new transcript, since the new ones may never come."""
    successors = _successors(draft.passages, transcript.passages)
    draft.passages, draft.language = transcript.passages, transcript.language
    edits, draft.edits = draft.edits, Edits()  # these wait for the new minutes as they are
    editing.follow(draft, successors)
    draft.edits = edits


def _successors(before: list[Passage], after: list[Passage]) -> dict[str, str]:
    places, votes = Places(after), defaultdict[str, Counter[str]](Counter)
    for passage in before:
        index = places.find(passage, passage.text) if passage.speaker else None
        if passage.speaker and index is not None and (speaker := after[index].speaker):
            votes[passage.speaker][speaker] += len(passage.text)
    return {old: counts.most_common(1)[0][0] for old, counts in votes.items()}
