"""The main job: `process`, `transcribe` and `redo`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.cli import documents, services
from aime_appliance.cli.group import aime
from aime_appliance.cli.output import F, Output, format_option, id_argument, output_option
from aime_appliance.cli.waiting import wait_for
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.protocol.models import Role
from aime_appliance.protocol.worker import Redo
from aime_appliance.records import Options, Status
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
    click.option("--speakers", metavar="N", type=click.IntRange(1, 50), help="How many people speak."),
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


@aime.command()
@click.argument("file", type=Path)
@minutes_options
@password_option
def process(file: Path, form: str | None, output: Path | None, password: str | None, **options: Any) -> None:
    """Write the minutes of a recording, video or transcript, or a report on a PDF."""
    result = Output(output, form, minutes.FORMATS)
    deliver(*imported(file, Options(**_given(options)), output, password), result)


@aime.command()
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
    result.check_source(file)
    item, status = imported(file, Options(analyse=False, **_given(options)), output, password)
    result.transcript(item)
    if status.incomplete:
        sys.exit(INCOMPLETE)


@aime.command()
@id_argument
@minutes_options
def redo(number: int, form: str | None, output: Path | None, **changes: Any) -> None:
    """Go on with an unfinished item, or write a finished one's minutes afresh."""
    from aime_appliance import intake

    result = Output(output, form, minutes.FORMATS)
    settings = config.load()
    item = Library(settings)[number]
    options = intake.check(settings, replace(item.origin.options, analyse=True, **_given(changes)))
    heard = item.transcribed.path.exists() and not intake.changes_language(settings, item, options)
    if item.origin.kind == "document":
        documents.prepare(item.source, options, settings)
    prepare(options, settings, needs_speech=item.origin.kind in ("recording", "audio") and not heard)
    fetches = item.origin.kind == "crosscheck" and settings.outside_sources
    outside: tuple[wire.ServiceName, ...] = ("fetcher",) if fetches else ()
    with services.running(settings, *outside, "arbiter", "worker") as running:
        wire.call(settings, "worker", Redo(item.id, options))
        status = wait_for(item, settings, running)
    deliver(item, status, result)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def imported(file: Path, options: Options, output: Path | None, password: str | None) -> tuple[Item, Status]:
    from aime_appliance import intake

    settings = config.load()
    options = intake.check(settings, options)
    kind = intake.examine(file, click.format_filename(file))
    if output and output.exists() and output.samefile(file):
        raise BadInput("-o names the input file, which would be overwritten")
    if kind == "document":
        password = documents.prepare(file, options, settings, password)
    prepare(options, settings, needs_speech=kind == "audio")
    with services.running(settings, "arbiter", "worker") as running:
        item = intake.add(
            settings, file, click.format_filename(file.name), options, kind=kind, password=password
        )
        return item, wait_for(item, settings, running)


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
    if (written := item.minutes.read()) and written.pages and written.pages.unread:
        print(
            f"aime: some pages were not read; 'aime redo {item.id} --all-pages' reads them", file=sys.stderr
        )
    if status.incomplete:
        print(f"aime: a part was not analysed; 'aime redo {item.id}' tries again", file=sys.stderr)
        sys.exit(INCOMPLETE)
