"""The library: `list`, `show`, `cancel` and `delete`."""

import json
import sys
import time
from pathlib import Path

import click

from aime_appliance import config, exports
from aime_appliance.cli import services
from aime_appliance.cli.group import aime
from aime_appliance.cli.output import Output, format_option, id_argument, output_option
from aime_appliance.cli.waiting import checked
from aime_appliance.config import Settings
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.listing import listed
from aime_appliance.protocol import wire
from aime_appliance.protocol.worker import Cancel, Delete
from aime_appliance.reports import minutes, transcripts
from aime_appliance.reports.outline import clock

SHOWN_FORMATS = tuple(dict.fromkeys(minutes.FORMATS + transcripts.FORMATS))


@aime.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print an array for scripts.")
def list_items(as_json: bool) -> None:
    """List the library, newest first."""
    entries = [listed(item) for item in Library(config.load())]
    if as_json:
        click.echo(json.dumps([entry._asdict() for entry in entries], ensure_ascii=False))
    elif not entries:
        click.echo("The library is empty. 'aime process FILE' adds to it.")
    else:
        lines = [f"{'ID':>5}  {'Added':16}  {'Length':>8}  {'State':12}  Title"]
        for entry in entries:
            added = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.created)) if entry.created else ""
            title = "".join(letter if letter.isprintable() else " " for letter in entry.title)
            length = clock(entry.seconds) if entry.seconds else ""
            error = f" ({entry.error})" if entry.error else ""
            lines.append(f"{entry.id:5}  {added:16}  {length:>8}  {entry.state:12}  {title}{error}")
        click.echo("\n".join(lines))


@aime.command()
@id_argument
@format_option(SHOWN_FORMATS)
@output_option
@click.option("--transcript", is_flag=True, help="The transcript, although there are minutes.")
@click.option("--reading", is_flag=True, help="The transcript as a dialogue to read, without fillers.")
def show(number: int, form: str | None, output: Path | None, transcript: bool, reading: bool) -> None:
    """Print an item's minutes, or its transcript while it has none."""
    result = Output(output, form, exports.READING_FORMATS if reading else SHOWN_FORMATS)
    item = Library(config.load())[number]
    status = item.status
    wants_minutes = not (transcript or reading) and result.form in minutes.FORMATS
    if wants_minutes and listed(item).kind in exports.STUDIES:
        checked(item, status)
        return result.minutes(item)
    if wants_minutes and (item.minutes.path.exists() or result.form in minutes.BINARY_FORMATS):
        return result.minutes(item)
    if not item.transcript.path.exists():
        checked(item, status)
    elif wants_minutes and status.state != "done":
        reason = f" ({status.failure.message})" if status.failure else ""
        click.echo(f"aime: item {number} is {status.state}{reason}; this is its transcript so far", err=True)
    return result.transcript(item, reading)


@aime.command()
@id_argument
def cancel(number: int) -> None:
    """Stop the work on an item. What is done is kept."""
    _tell_worker(Cancel(number))


@aime.command()
@id_argument
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
def delete(number: int, yes: bool) -> None:
    """Delete an item with its audio, transcript and minutes."""
    settings = config.load()
    item = Library(settings)[number]
    warn_of_copies(settings, item)
    if not yes and sys.stdin.isatty():
        click.confirm(f"Delete item {number}, {listed(item).title!r}, for good?", abort=True, err=True)
    _tell_worker(Delete(number))


def warn_of_copies(settings: Settings, item: Item) -> None:
    from aime_appliance.library import copies

    for note in copies.remaining(settings, item):
        click.echo(f"aime: {note}", err=True)


def _tell_worker(request: Cancel | Delete) -> None:
    settings = config.load()
    with services.running(settings, "worker"):
        wire.call(settings, "worker", request, abandoned=lambda: False)
