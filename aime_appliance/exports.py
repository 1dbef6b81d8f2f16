"""An item as a file to take away. Commands and the page both come this way."""

from pathlib import Path

from msgspec.structs import replace

from aime_appliance.errors import BadInput
from aime_appliance.library.item import Item
from aime_appliance.library.listing import listed
from aime_appliance.records import STUDIES, Passage, Transcript
from aime_appliance.reports import formats, transcripts
from aime_appliance.reports import minutes as minutes_report
from aime_appliance.reports.outline import About, dialogue

MINUTES_FORMATS = minutes_report.FORMATS
READING_FORMATS = ("md", "docx", "pdf")
TRANSCRIPT_FORMATS = transcripts.FORMATS + READING_FORMATS
MEDIA_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "json": "application/json",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "pdf": "application/pdf",
    "txt": "text/plain; charset=utf-8",
    "srt": "application/x-subrip; charset=utf-8",
    "vtt": "text/vtt; charset=utf-8",
    "rttm": "text/plain; charset=utf-8",
}
PARAGRAPH_LETTERS = 700


def minutes(item: Item, form: str) -> bytes:
    _check(form, MINUTES_FORMATS)
    if item.origin.kind in STUDIES:
        from aime_appliance.library import results
        from aime_appliance.reports import studies

        return studies.render(results.result(item), form)
    if not (found := item.minutes.read()):
        raise BadInput(f"item {item.id} has no minutes")
    return minutes_report.render(found, form, About(item.origin, item.status.seconds))


def transcript(item: Item, form: str) -> bytes:
    """Word for word, or in `READING_FORMATS` as the reading view."""
    _check(form, TRANSCRIPT_FORMATS)
    if not (found := item.transcript.read()):
        raise BadInput(f"item {item.id} has no transcript yet")
    if form not in READING_FORMATS:
        return transcripts.render(found, form, Path(item.origin.name).stem).encode()
    entry = listed(item)
    blocks = dialogue(entry.title, reading(found), found.language, About(item.origin, entry.seconds))
    return formats.render(blocks, form, found.language)


def reading(spoken: Transcript) -> list[Passage]:
    """The dialogue without its fillers, in paragraphs of one speaker each."""
    turns: list[Passage] = []
    for passage in spoken.passages:
        if not (text := tidied(passage, spoken.language)):
            continue
        if turns and _goes_on(turns[-1], passage):
            turns[-1] = replace(turns[-1], text=f"{turns[-1].text} {text}", end=passage.end)
        else:
            turns.append(replace(passage, text=text))
    return turns


def tidied(passage: Passage, language: str) -> str:
    """Empty if it was nothing but fillers. Print has none."""
    from aime_appliance.analysis.tongue import tongue_of

    if passage.page is not None:
        return passage.text
    text = tongue_of(passage.text, language).without_fillers(passage.text).lstrip(" ,.?!…")
    if not any(map(str.isalnum, text)):
        return ""
    if text.endswith(",") and not passage.text.endswith(","):  # the stop went with the last filler
        text = f"{text[:-1]}."
    return text[0].upper() + text[1:] if passage.text[0].isupper() else text


def _goes_on(turn: Passage, passage: Passage) -> bool:
    is_speech = passage.page is None and (passage.speaker or passage.start is not None)
    return bool(is_speech) and turn.speaker == passage.speaker and len(turn.text) < PARAGRAPH_LETTERS


def _check(form: str, known: tuple[str, ...]) -> None:
    if form not in known:
        raise BadInput(f"the format must be one of {', '.join(known)}")
