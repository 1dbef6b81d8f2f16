"""`compare` and `crosscheck`."""

import hashlib
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from aime_appliance import config, files
from aime_appliance.cli import process, services
from aime_appliance.cli.group import aime
from aime_appliance.cli.output import Output, format_option, output_option
from aime_appliance.cli.search import json_option
from aime_appliance.cli.waiting import wait_for
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, Damaged
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol.knowledge import Order
from aime_appliance.protocol.wire import ServiceName
from aime_appliance.records import Options
from aime_appliance.reports.minutes import FORMATS

_ADDRESS = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://|www\.|youtu\.be/)", re.IGNORECASE)


@aime.command()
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
    items = studies.comparable(Library(settings), _items(settings, sources, output))
    _finish(settings, lambda: studies.compare(Library(settings), Order(items=items)), result)


@aime.command()
@click.argument("claims", metavar="[CLAIM]...", nargs=-1)
@click.option("--fact", "facts", metavar="FACT", multiple=True, help="A stored fact, by its id.")
@click.option(
    "--claims",
    "listed",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file with a claim on each line.",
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
    from aime_appliance.library.index.facts import ID

    result, settings = Output(output, "json" if as_json else form, FORMATS), config.load()
    library, typed = Library(settings), [*claims, *(_lines(listed) if listed else [])]
    local = [source for source in sources if not _ADDRESS.match(source) or Path(source[:250]).exists()]
    order = Order(
        claims=[claim for claim in typed if not ID.fullmatch(claim)],
        facts=[*facts, *filter(ID.fullmatch, typed)],
        urls=[url if "://" in url else f"https://{url.strip()}" for url in sources if url not in local],
        texts=list(texts),
        research=research,
    )
    if sent := studies.outgoing(settings, library, order):
        _agree([f"to {to}: {what}" for to, what in sent], yes)
    order = replace(order, items=_items(settings, local, output))
    _finish(settings, lambda: studies.crosscheck(settings, library, order, agreed=True), result)


def _lines(path: Path) -> list[str]:
    """Without the marks of a list. A number is one only if all lines count up: "1. Mai" is a date."""
    lines = [line.strip() for line in files.read_text(path).splitlines() if line.strip()]
    counted = len(lines) > 1 and all(re.match(rf"{n}[.)]\s", line) for n, line in enumerate(lines, 1))
    return [re.sub(r"^\d+[.)]\s+" if counted else r"^[-*•]\s+", "", line) for line in lines]


def _agree(sent: list[str], yes: bool) -> None:
    printable = ("".join(letter if letter.isprintable() else " " for letter in line) for line in sent)
    click.echo("\n  ".join(["This will leave the box:", *printable]), err=True)
    if not yes and not sys.stdin.isatty():
        raise BadInput("nothing was sent: add --yes to agree")
    if not yes:
        click.confirm("Send it?", abort=True, err=True)


def _items(settings: Settings, sources: Sequence[str], output: Path | None) -> list[int]:
    """A file is read into the library, unless it is there already. Every source is checked before that."""
    from aime_appliance import intake

    library, ids, paths = Library(settings), {}, {}
    for source in sources:
        if number := re.fullmatch(r"\s*#?(\d{1,9})\s*", source):
            ids[source] = library[int(number[1])].id
        else:
            paths[source] = Path(source)
            intake.examine(paths[source], click.format_filename(source))
    for source, path in paths.items():
        if output and output.exists() and output.samefile(path):
            raise BadInput("-o names a source, which would be overwritten")
        item = _read_before(library, path) or process.imported(path, Options(analyse=False), output, None)[0]
        ids[source] = item.id
    return [ids[source] for source in sources]


def _read_before(library: Library, path: Path) -> Item | None:
    with path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    for item in library:
        with suppress(Damaged):
            if item.origin.sha256 == digest and item.status.state == "done":
                return item
    return None


def _finish(settings: Settings, add: Callable[[], Item], result: Output) -> None:
    """The item is added last: a worker that is running already would start on it without the fetcher."""
    process.prepare(Options(), settings, needs_speech=False)
    names: tuple[ServiceName, ...] = ("fetcher",) if settings.outside_sources else ()
    with services.running(settings, *names, "arbiter", "worker") as running:
        item = add()
        status = wait_for(item, settings, running)
    process.deliver(item, status, result)
