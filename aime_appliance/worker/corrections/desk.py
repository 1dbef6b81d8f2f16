"""Carry out one correction on an item that nothing else is working on."""

from collections.abc import Callable
from typing import Any

from aime_appliance.errors import BadInput
from aime_appliance.library import changes
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.voices import Voices
from aime_appliance.protocol import corrections as asked
from aime_appliance.records import speakers_of
from aime_appliance.speech import acquaintances
from aime_appliance.worker.corrections import editing, names
from aime_appliance.worker.corrections.draft import Draft
from aime_appliance.worker.corrections.erasing import erase
from aime_appliance.worker.corrections.striking import strike

_EDITS: dict[type[asked.Correction], Callable[[Draft, Any], None]] = {
    asked.RenameSpeaker: editing.rename_speaker,
    asked.FixPassage: editing.fix_passage,
    asked.AddFinding: editing.add_finding,
    asked.EditFinding: editing.edit_finding,
    asked.DeleteFinding: editing.delete_finding,
    asked.EditSummary: editing.edit_summary,
}
REQUESTS: tuple[type[asked.Correction], ...] = (*_EDITS, asked.Strike, asked.RememberVoice)


def commit(library: Library, item: Item, request: asked.Correction) -> None:
    """`changes.settle` then puts the files in place."""
    draft = Draft(item)
    if isinstance(request, asked.RememberVoice):
        return _remember(library, draft, request)
    if isinstance(request, asked.Strike):
        return _strike(library, draft, request)
    before = speakers_of(draft.passages)
    _EDITS[type(request)](draft, request)
    with changes.staging(library, item) as change:
        draft.save(change.staged)
    if isinstance(request, asked.RenameSpeaker):
        _rename_voice(library, draft, before)
    return None


def _strike(library: Library, draft: Draft, request: asked.Strike) -> None:
    if draft.item.origin.kind not in ("recording", "audio", "transcript"):
        raise BadInput("only speech can be struck: a document can be deleted as a whole")
    if not (struck := set(draft.passages_at(request.passages))):
        raise BadInput("no passage was chosen")
    before = draft.passages
    gaps = strike(draft, struck)
    library.sweep()  # a killed backup or strike may have left a copy
    with changes.staging(library, draft.item) as change:
        draft.save(change.staged)
        erase(draft.item, change, before, struck, gaps)


def _remember(library: Library, draft: Draft, request: asked.RememberVoice) -> None:
    name = editing.speaker(draft, request.speaker)
    if names.is_label(name):
        raise BadInput("give the speaker a name first")
    Voices(library).remember(acquaintances.sample(draft.item, draft.passages, name))


def _rename_voice(library: Library, draft: Draft, before: list[str]) -> None:
    """A voice that was remembered from this meeting must not go on under a name that was wrong."""
    after = speakers_of(draft.passages)
    for old in set(before) - set(after):
        new = next((name for name in after if name not in before and not names.is_label(name)), None)
        Voices(library).rename(draft.item.id, old, new)
