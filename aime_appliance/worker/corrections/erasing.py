"""Write an item's sources anew without what was struck, and clear out all that could still hold it."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from aime_appliance import files
from aime_appliance.library.changes import Change
from aime_appliance.library.item import Item
from aime_appliance.library.recording import Recording
from aime_appliance.records import SAMPLE_RATE, Gap, Passage, place_of
from aime_appliance.sources import audio, recording, transcripts
from aime_appliance.speech.sound import Samples
from aime_appliance.speech.transcriber import Said, Step

TOUCH_SECONDS = 0.05  # by which neighbours may overlap through rounding


def erase(item: Item, change: Change, before: list[Passage], struck: set[int], gaps: list[Gap]) -> None:
    """`struck` holds positions in `before`, the transcript as it was."""
    if item.origin.kind == "transcript":
        _from_text(item, change.staged, before, struck)
    else:
        spans = [(gap.start or 0, gap.end or 0) for gap in gaps]
        _from_journal(item, change.staged, spans)
        _from_audio(item, change.staged, spans)
    # Only what is known to hold no speech stays. Whatever else is there can be made again.
    harmless = (item.origin_file.path, item.transcribed.path, Recording(item).events.path, item.lock)
    kept = {path.name for path in (*harmless, *change.staged.folder.iterdir())}
    change.removals.extend(path.name for path in item.folder.iterdir() if path.name not in kept)


def _from_text(item: Item, staged: Item, before: list[Passage], struck: set[int]) -> None:
    """As JSON, which keeps lines and times, and none of a Word file's hidden parts."""
    original = transcripts.read(item.source)
    in_step = list(map(place_of, original)) == list(map(place_of, before))  # unless its reader changed
    kept = [passage for index, passage in enumerate(original if in_step else before) if index not in struck]
    files.write(staged.source, msgspec.json.encode({"segments": kept}))


def _from_journal(item: Item, staged: Item, spans: list[tuple[float, float]]) -> None:
    def is_struck(said: Said) -> bool:
        middle = (said.start + said.end) / 2
        return any(
            a <= middle <= b or min(b, said.end) - max(a, said.start) > TOUCH_SECONDS for a, b in spans
        )

    steps = (
        replace(step, said=[said for said in step.said if not is_struck(said)])
        for step in files.Journal(item.speech, Step)
    )
    files.write(staged.speech, b"\n".join(map(msgspec.json.encode, steps)))


def _from_audio(item: Item, staged: Item, spans: list[tuple[float, float]]) -> None:
    """Silence takes its place, so that all other times stay right."""
    if not recording.audio_file(item):
        return
    if item.origin.kind == "recording":
        recording.note_length(Recording(item))
        blocks, target = recording.follow(item), Recording(staged).flac
    else:
        blocks, target = audio.read(item.source, notice=lambda _: None), staged.source
    recording.encode(_silenced(blocks, spans), target)


def _silenced(blocks: Iterable[Samples], spans: list[tuple[float, float]]) -> Iterator[Samples]:
    position = 0
    for block in filter(len, blocks):
        quiet = block.copy()
        for span in spans:
            first, stop = (max(round(moment * SAMPLE_RATE) - position, 0) for moment in span)
            quiet[first:stop] = 0
        position += len(block)
        yield quiet
