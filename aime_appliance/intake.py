"""A file becomes an item. Commands and uploads both come this way."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from aime_appliance.analysis import preset
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, Damaged
from aime_appliance.library import space
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.protocol.worker import Redo
from aime_appliance.records import Kind, Options, Origin
from aime_appliance.sources.kinds import kind_of
from aime_appliance.sources.pdf.admission import admitted
from aime_appliance.speech import language

AUTO = "auto"  # as a language: detect it, whatever the setting says
MOST_SPEAKERS = 50
LONGEST_WISH = 500
MOST_HOURS = 24


def check(settings: Settings, options: Options) -> Options:
    """As they are stored: languages as codes, and None for what was left empty."""
    if options.speakers is not None and not 1 <= options.speakers <= MOST_SPEAKERS:
        raise BadInput(f"the number of speakers must be between 1 and {MOST_SPEAKERS}")
    name = (options.preset or "").strip().lower()
    if used := name or (options.analyse and settings.preset):
        preset.load(used, settings.presets_folder)
    wishes = {
        wish: " ".join((getattr(options, wish) or "").split()) or None
        for wish in ("task", "report_type", "fact_criteria")
    }
    for wish, text in wishes.items():
        if len(text or "") > LONGEST_WISH:
            raise BadInput(f"the {wish.replace('_', ' ')} may have {LONGEST_WISH} characters at most")
    in_force(settings, options, "audio")  # the languages in the settings may be mistyped too
    spoken, written = map(_language, (options.language, options.output_language))
    return replace(options, language=spoken, output_language=written, preset=name or None, **wishes)


def in_force(settings: Settings, options: Options, kind: Kind) -> Options:
    """With the settings in place of what was not chosen. The spoken language's does not hold for print."""
    spoken = _language(options.language or ("" if kind == "document" else settings.language))
    written = _language(options.output_language or settings.output_language)
    return replace(
        options,
        language=None if spoken == AUTO else spoken,
        output_language=None if written == AUTO else written,
    )


def must_be_heard_again(settings: Settings, item: Item, options: Options) -> bool:
    """Whether a redo with these options is in another language, or asks for speakers that it lacks."""
    origin = item.origin
    if origin.kind not in ("recording", "audio"):
        return False
    before, after = (in_force(settings, chosen, origin.kind).language for chosen in (origin.options, options))
    return before != after or (bool(options.speakers) and _lacks_voices(item))


def _lacks_voices(item: Item) -> bool:
    from aime_appliance.sources.recording import audio_file
    from aime_appliance.speech.transcriber import NO_VOICES

    return bool(audio_file(item)) and any(
        notice.startswith(NO_VOICES) for notice in item.transcribed.read() or []
    )


def _language(typed: str | None) -> str | None:
    name = (typed or "").strip().lower()
    return name or None if name in ("", AUTO) else language.code(name)


def examine(file: Path, name: str) -> Kind:
    try:
        if (kind := kind_of(file)) == "audio":
            from aime_appliance.sources import audio

            check_length(audio.probe(file) or 0)
        return kind
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def check_length(seconds: float) -> None:
    if seconds > MOST_HOURS * 3600:
        raise BadInput(f"audio may last {MOST_HOURS} hours at most: split it")


def add(
    settings: Settings,
    file: Path,
    name: str,
    options: Options,
    *,
    kind: Kind | None = None,
    password: str | None = None,
    move: bool = False,
) -> Item:
    """Queue a file. The same file with the same options again goes on where it was stopped.

    `move` takes over a file that lies in `Library.scratch()`, instead of copying it.
    """
    options = check(settings, options)
    library, kind = Library(settings), kind or examine(file, name)
    if not move and file.stat().st_size > space.bytes_left(settings):
        raise AimeError(f"the disk has no room for {name}: {space.REMEDY}")
    origin = Origin(kind=kind, name=name, created=time.time(), options=options, sha256=digest(file))
    if not (item := _unfinished(library, origin)):
        with library.scratch() as folder:
            kept = admitted(file, password, folder) if kind == "document" else file
            return library.add(origin, kept, move=move or kept != file)
    if item.status.state in ("failed", "cancelled"):
        wire.call(settings, "worker", Redo(item.id, options))
    return item


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def made_from(library: Library, sha256: str | None) -> Iterator[Item]:
    """The imports of the file with this digest, newest first."""
    for item in library:
        with suppress(Damaged):
            if item.origin.sha256 == sha256:
                yield item


def _unfinished(library: Library, origin: Origin) -> Item | None:
    same = (item for item in made_from(library, origin.sha256) if item.origin.options == origin.options)
    return next((item for item in same if item.status.state != "done"), None)
