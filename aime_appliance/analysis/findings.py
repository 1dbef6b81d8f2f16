"""From the model's notes and what code has spotted to the one list that the minutes show."""

from collections.abc import Sequence
from dataclasses import replace

from aime_appliance.analysis import merge, spotting
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.judge import judged
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.wording import worded
from aime_appliance.analysis.writer import Writer

HIGHLIGHTS = 2
UNSETTLED_SENTENCES = 4  # at the end of a running meeting: the replies to them are still to come


def standing(
    taken: list[Note], talk: Discourse, marks: Sequence[float], writer: Writer, ended: bool
) -> list[Note]:
    """Each thing once, in the order in which it was said."""
    sentences, preset = talk.sentences, writer.preset
    settled = len(sentences) - (0 if ended else UNSETTLED_SENTENCES)
    spotted = (note for note in spotting.spotted(talk, preset) if note.evidence[0] < settled)
    notes = [
        *(worded(note, talk, writer) for note in spotted),
        *(judged(n, talk, writer) for n in taken),
    ]
    found = merge.merged(list(filter(None, notes)), sentences)
    for mark in marks:
        if (near := spotting.marked(talk, mark)) and near[-1] < settled:
            found = _with_mark(found, near, talk, writer)
    return found


def shortlist(found: list[Note], talk: Discourse) -> list[Note]:
    points = merge.weightiest([note for note in found if note.kind == "point"], talk.sentences)
    return [note for note in found if note.kind != "point" or note.marked or note in points]


def highlights(found: list[Note], talk: Discourse) -> list[Note]:
    """What the overview repeats: two decisions, or else two other items."""
    for kinds in (("decision",), ("decision", "point"), ("decision", "point", "todo", "question")):
        if len(notes := [note for note in found if note.kind in kinds]) >= HIGHLIGHTS:
            break
    return merge.weightiest(notes, talk.sentences, HIGHLIGHTS)


def _with_mark(found: list[Note], near: list[int], talk: Discourse, writer: Writer) -> list[Note]:
    """The last item from that moment is marked. If there is none, the moment becomes one."""
    if there := [note for note in found if note.evidence[0] in near]:
        return [replace(note, marked=True) if note is there[-1] else note for note in found]
    index = spotting.most_telling(near, talk.sentences)
    note = Note("point", None, (index,), talk.sentences[index].tongue, marked=True)
    note = (talk.sentences[index].quotable and worded(note, talk, writer)) or note
    note = replace(note, text=merge.wording(note, talk.sentences))
    return sorted([*found, note], key=lambda note: note.evidence[0])
