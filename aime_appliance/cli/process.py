"""The main job: `process`, `transcribe` and `redo`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.cli import documents, services
from aime_appliance.cli.options import F, format_option, id_argument, output_option
from aime_appliance.cli.output import Output, tell
from aime_appliance.cli.waiting import wait_for
from aime_appliance.config import Settings
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.protocol.models import Role
from aime_appliance.protocol.worker import Redo
from aime_appliance.records import Kind, Options, Status
from aime_appliance.reports import minutes, transcripts

INCOMPLETE = 3
SPEECH_ROLES: tuple[Role, ...] = ("parakeet", "whisper", "segmentation", "voice")


def _options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


speech_options = _options(
    click.option("--language", metavar="L", help="The spoken language, such as en, de or ru; or auto."),
    click.option("--speakers", metavar="N", type=int, help="How many people speak."),
)
deep_scan_option = click.option(
    "--deep-scan", is_flag=True, default=None, help="Show every page of a PDF to the vision model too."
)
password_option = click.option(
    "--password", envvar="AIME_PDF_PASSWORD", help="Of a locked PDF. It is asked for on a terminal."
)
minutes_options = _options(
    format_option(minutes.FORMATS),
    output_option,
    speech_options,
    click.option("--output-language", metavar="L", help="The language of the minutes."),
    click.option("--preset", metavar="P", help="The kind of minutes."),
    click.option("--task", metavar="TEXT", help="What to pay special attention to."),
    click.option(
        "--report-type",
        metavar="TEXT",
        help="The kind of report on a PDF, such as 'risk review with recommendations'.",
    ),
    click.option(
        "--fact-criteria",
        metavar="TEXT",
        help="Which facts to collect from a PDF, such as 'costs, deadlines'.",
    ),
    click.option(
        "--all-pages",
        is_flag=True,
        default=None,
        help="Read all of a long PDF, not only what bears on the task.",
    ),
    deep_scan_option,
)


@click.command()
@click.argument("file", type=Path)
@minutes_options
@password_option
def process(file: Path, form: str | None, output: Path | None, password: str | None, **options: Any) -> None:
    """Write the minutes of a recording, video or transcript, or a report on a PDF."""
    result = Output(output, form, minutes.FORMATS)
    item, status = imported(file, examined(file, result), Options(**_given(options)), password)
    deliver(item, status, result)


@click.command()
@click.argument("file", type=Path)
@format_option(transcripts.FORMATS)
@output_option
@speech_options
@deep_scan_option
@password_option
def transcribe(
    file: Path, form: str | None, output: Path | None, password: str | None, **options: Any
) -> None:
    """Write the transcript alone."""
    result = Output(output, form, transcripts.FORMATS)
    item, status = imported(file, examined(file, result), Options(analyse=False, **_given(options)), password)
    result.transcript(item)
    tell(f"this is item {item.id}; 'aime redo {item.id}' writes its minutes")
    if status.incomplete:
        sys.exit(INCOMPLETE)


@click.command()
@id_argument
@minutes_options
def redo(number: int, form: str | None, output: Path | None, **changes: Any) -> None:
    """Go on with an unfinished item, or write a finished one's minutes afresh."""
    from aime_appliance import intake

    result = Output(output, form, minutes.FORMATS)
    settings = config.load()
    item = Library(settings)[number]
    options = intake.check(settings, replace(item.origin.options, analyse=True, **_given(changes)))
    heard = item.transcribed.path.exists() and not intake.must_be_heard_again(settings, item, options)
    if item.origin.kind == "document":
        documents.prepare(item.source, options, settings)
    prepare(options, settings, needs_speech=item.origin.kind in ("recording", "audio") and not heard)
    with services.running(settings, *services.for_any_item(settings)) as running:
        wire.call(settings, "worker", Redo(item.id, options))
        status = wait_for(item, settings, running)
    deliver(item, status, result)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def examined(file: Path, result: Output) -> Kind:
    from aime_appliance import intake

    kind = intake.examine(file, click.format_filename(file))
    result.check_source(file, kind)
    return kind


def imported(file: Path, kind: Kind, options: Options, password: str | None = None) -> tuple[Item, Status]:
    from aime_appliance import intake

    settings = config.load()
    options = intake.check(settings, options)
    if kind == "document":
        password = documents.prepare(file, options, settings, password)
    prepare(options, settings, needs_speech=kind == "audio")
    arbiter: tuple[wire.ServiceName, ...] = ("arbiter",) if options.analyse or kind != "transcript" else ()
    with services.running(settings, *arbiter, "worker") as running:
        item = intake.add(
            settings, file, click.format_filename(file.name), options, kind=kind, password=password
        )
        if twin := finished_from(settings, item.origin.sha256):
            command = "redo" if options.analyse and not twin.minutes.path.exists() else "show"
            tell(f"item {twin.id} was made from this file already: 'aime {command} {twin.id}' is quicker")
        return item, wait_for(item, settings, running)


def finished_from(settings: Settings, sha256: str | None) -> Item | None:
    from aime_appliance import intake

    imports = intake.made_from(Library(settings), sha256)
    return next((item for item in imports if item.status.state == "done"), None)


def prepare(options: Options, settings: Settings, needs_speech: bool) -> None:
    """Refuse what cannot work, and fetch the models, before anything is queued."""
    from aime_appliance.engines import fetch, llm_url

    if options.analyse and settings.llm_url:
        llm_url.check(settings.llm_url)
    if not services.answers(settings, "arbiter"):
        llm: tuple[Role, ...] = ("llm",) if options.analyse else ()
        fetch.ensure((SPEECH_ROLES if needs_speech else ()) + llm, settings)


def deliver(item: Item, status: Status, result: Output) -> None:
    result.minutes(item)
    hint = "" if result.is_a_file else f"; 'aime show {item.id} -o FILE' saves it as .pdf, .docx or .md"
    tell(f"this is item {item.id}{hint}")
    if (written := item.minutes.read()) and written.pages and written.pages.unread:
        tell(f"some pages were not read; 'aime redo {item.id} --all-pages' reads them")
    if status.incomplete:
        tell(f"a part was not analysed; 'aime redo {item.id}' tries again")
        sys.exit(INCOMPLETE)
