"""`compare` and `crosscheck`."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.cli import process, services
from aime_appliance.cli.options import ID, format_option, item_id, json_option, output_option
from aime_appliance.cli.output import Output, plain
from aime_appliance.cli.waiting import wait_for
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol.knowledge import Order
from aime_appliance.records import Options
from aime_appliance.reports.minutes import FORMATS

_ADDRESS = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://|www\.|youtu\.be/)", re.IGNORECASE)


@click.command()
@click.argument("sources", metavar="A B...", nargs=-1, required=True)
@json_option
@format_option(FORMATS)
@output_option
def compare(sources: tuple[str, ...], as_json: bool, form: str | None, output: Path | None) -> None:
    """Show where meetings or documents conflict, differ and agree. Each is an id or a file."""
    from aime_appliance.library import studies

    result, settings = Output(output, "json" if as_json else form, FORMATS), config.load()
    if not 2 <= len(sources) <= studies.MAX_COMPARED:
        raise BadInput(f"a comparison takes 2 to {studies.MAX_COMPARED} sources")
    items = studies.comparable(Library(settings), _items(settings, sources, result))
    _finish(settings, lambda: studies.compare(Library(settings), Order(items=items)), result)


@click.command()
@click.argument("claims", metavar="[CLAIM]...", nargs=-1)
@click.option("--fact", "facts", metavar="FACT", multiple=True, help="A stored fact, by its id.")
@click.option(
    "--claims",
    "listed",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text or Word file with a claim on each line.",
)
@click.option("--source", "sources", metavar="S", multiple=True, help="An id, a file or an http(s) address.")
@click.option("--text", "texts", multiple=True, help="A source given as text.")
@click.option("--research", is_flag=True, help="Also look for sources with the search service.")
@click.option("-y", "--yes", is_flag=True, help="Send what is shown without asking.")
@json_option
@format_option(FORMATS)
@output_option
def crosscheck(
    claims: tuple[str, ...],
    facts: tuple[str, ...],
    listed: Path | None,
    sources: tuple[str, ...],
    texts: tuple[str, ...],
    research: bool,
    yes: bool,
    as_json: bool,
    form: str | None,
    output: Path | None,
) -> None:
    """Check claims or stored facts against sources; without any, against the library."""
    from aime_appliance.library import studies
    from aime_appliance.library.index.facts import ID as FACT
    from aime_appliance.sources import lists

    result, settings = Output(output, "json" if as_json else form, FORMATS), config.load()
    library, typed = Library(settings), [*claims, *(lists.claims(listed) if listed else [])]
    local = [source for source in sources if not _ADDRESS.match(source) or Path(source[:250]).exists()]
    order = Order(
        claims=[claim for claim in typed if not FACT.fullmatch(claim)],
        facts=[*facts, *filter(FACT.fullmatch, typed)],
        urls=[url if "://" in url else f"https://{url.strip()}" for url in sources if url not in local],
        texts=list(texts),
        research=research,
    )
    if sent := studies.outgoing(settings, library, order):
        _agree([f"to {to}: {what}" for to, what in sent], yes)
    order = replace(order, items=_items(settings, local, result))
    _finish(settings, lambda: studies.crosscheck(settings, library, order, agreed=True), result)


def _agree(sent: list[str], yes: bool) -> None:
    click.echo("\n  ".join(["This will leave the box:", *map(plain, sent)]), err=True)
    if not yes and not sys.stdin.isatty():
        raise BadInput("nothing was sent: add --yes to agree")
    if not yes:
        click.confirm("Send it?", abort=True, err=True)


def _items(settings: Settings, sources: Sequence[str], result: Output) -> list[int]:
    """A file is read into the library, unless it is there already. Every source is checked before that."""
    from aime_appliance import intake

    ids = {source: Library(settings)[item_id(source)].id for source in sources if ID.fullmatch(source)}
    kinds = {source: process.examined(Path(source), result) for source in sources if source not in ids}
    for source, kind in kinds.items():
        file = Path(source)
        known = process.finished_from(settings, intake.digest(file))
        ids[source] = (known or process.imported(file, kind, Options(analyse=False))[0]).id
    return [ids[source] for source in sources]


def _finish(settings: Settings, add: Callable[[], Item], result: Output) -> None:
    """The item is added last: a worker that is running already would start on it without the fetcher."""
    process.prepare(Options(), settings, needs_speech=False)
    with services.running(settings, *services.for_any_item(settings)) as running:
        item = add()
        status = wait_for(item, settings, running)
    process.deliver(item, status, result)
