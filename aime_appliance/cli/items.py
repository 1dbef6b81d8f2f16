"""The library: `list`, `show`, `cancel` and `delete`."""

import sys
import time
from pathlib import Path

import click

from aime_appliance import config, exports
from aime_appliance.cli import services
from aime_appliance.cli.options import format_option, id_argument, json_option, output_option, yes_option
from aime_appliance.cli.output import Output, plain, print_json, tell
from aime_appliance.cli.waiting import checked, watch
from aime_appliance.config import Settings
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.listing import listed
from aime_appliance.protocol import wire
from aime_appliance.protocol.worker import Cancel, Delete
from aime_appliance.records import FINAL_STATES, STUDIES
from aime_appliance.reports import minutes, transcripts
from aime_appliance.reports.outline import clock

SHOWN_FORMATS = tuple(dict.fromkeys(minutes.FORMATS + transcripts.FORMATS))


@click.command("list")
@json_option
def list_items(as_json: bool) -> None:
    """List the library, newest first."""
    entries = [listed(item) for item in Library(config.load())]
    if as_json:
        print_json([entry._asdict() for entry in entries])
    elif not entries:
        click.echo("The library is empty. 'aime process FILE' adds to it.")
    else:
        lines = [f"{'ID':>5}  {'Added':16}  {'Length':>8}  {'State':12}  Title"]
        for entry in entries:
            added = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.created)) if entry.created else ""
            length = clock(entry.seconds) if entry.seconds else ""
            error = f" ({entry.error})" if entry.error else ""
            title = plain(entry.title + error)
            lines.append(f"{entry.id:5}  {added:16}  {length:>8}  {entry.state:12}  {title}")
        click.echo("\n".join(lines))


@click.command()
@id_argument
@format_option(SHOWN_FORMATS)
@output_option
@click.option("--transcript", is_flag=True, help="The transcript, although there are minutes.")
@click.option("--reading", is_flag=True, help="The transcript as a dialogue to read, without fillers.")
@click.option("--wait", is_flag=True, help="Wait until the item is finished. Ctrl-C does not cancel it.")
def show(
    number: int, form: str | None, output: Path | None, transcript: bool, reading: bool, wait: bool
) -> None:
    """Print or export an item's minutes or transcript."""
    result = Output(output, form, exports.READING_FORMATS if reading else SHOWN_FORMATS)
    settings = config.load()
    item = Library(settings)[number]
    if wait and item.status.state not in FINAL_STATES:
        with services.running(settings, *services.for_any_item(settings)) as running:
            watch(item, settings, running)
    status = item.status
    wants_minutes = not (transcript or reading) and result.form in minutes.FORMATS
    if wants_minutes and listed(item).kind in STUDIES:
        checked(item, status)
        return result.minutes(item)
    if wants_minutes and (item.minutes.path.exists() or result.form in minutes.BINARY_FORMATS):
        return result.minutes(item)
    if not item.transcript.path.exists():
        checked(item, status)
    elif wants_minutes and status.state != "done":
        reason = f" ({status.failure.message})" if status.failure else ""
        hint = "" if status.state in FINAL_STATES else ", and --wait waits for its minutes"
        tell(f"item {number} is {listed(item).state}{reason}; this is its transcript so far{hint}")
    return result.transcript(item, reading)


@click.command()
@id_argument
def cancel(number: int) -> None:
    """Stop the work on an item. What is done is kept."""
    _tell_worker(Cancel(number))


@click.command()
@id_argument
@yes_option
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
        tell(note)


def _tell_worker(request: Cancel | Delete) -> None:
    settings = config.load()
    with services.running(settings, "worker"):
        wire.call(settings, "worker", request, abandoned=lambda: False)
