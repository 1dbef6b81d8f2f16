"""Across the library: `search`, `todos`, `ask` and `facts`."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

import click

from aime_appliance import config
from aime_appliance.cli import services
from aime_appliance.cli.corrections import send, todo_line
from aime_appliance.cli.options import item_id, json_option, yes_option
from aime_appliance.cli.output import plain, print_json, tell
from aime_appliance.cli.process import prepare
from aime_appliance.errors import BadInput
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.protocol.corrections import DeleteFinding, finding_key, findings_of
from aime_appliance.protocol.knowledge import Ask, Fact, Hit
from aime_appliance.records import Evidence, Options, Placed
from aime_appliance.reports.outline import place
from aime_appliance.reports.words import words_in

if TYPE_CHECKING:
    from aime_appliance.library.index import Index

Listed = TypeVar("Listed", bound=Hit | Fact)
item_option = click.option("--item", metavar="ID", type=item_id, help="Only in this item.")


@click.command()
@click.argument("words", nargs=-1, required=True)
@item_option
@click.option("--limit", metavar="N", default=30, show_default=True, help="At most this many hits.")
@json_option
def search(words: tuple[str, ...], item: int | None, limit: int, as_json: bool) -> None:
    """Find where all the words stand, in any inflection. The newest items come first."""
    _list(
        _index().search(" ".join(words), item=item, limit=limit), _hit, as_json, "Nothing was found.", limit
    )


@click.command()
@click.option("--owner", metavar="NAME", help="Only this person's.")
@item_option
@click.option("--all", "done", is_flag=True, help="Those that are ticked off too.")
@json_option
def todos(owner: str | None, item: int | None, done: bool, as_json: bool) -> None:
    """List the open to-dos of all meetings. Their numbers are for 'aime points tick ID N'."""
    library = Library(config.load())

    @cache
    def numbers(item: int) -> dict[str, int]:
        points = findings_of(library[item].minutes.read())
        return {finding_key(*point): count for count, point in enumerate(points, 1)}

    def line(todo: Fact) -> list[str]:
        return [f"{numbers(todo.item).get(todo.key, ''):>3}  {plain(todo_line(todo))}"]

    _list(_index().todos(owner=owner, item=item, done=done), line, as_json, "There are no such to-dos.")


@click.command()
@click.argument("words", nargs=-1)
@item_option
@click.option("--tag", "tags", multiple=True, help="Such as decision, todo, question, point or number.")
@click.option("--verdict", help="Of cross-checks: supported, contradicted, disputed or inconclusive.")
@click.option("--limit", metavar="N", default=50, show_default=True, help="At most this many.")
@click.option("--stats", is_flag=True, help="Count all facts by tag, verdict and source.")
@click.option("--delete", "doomed", metavar="FACT", help="Delete this fact from its minutes.")
@yes_option
@json_option
def facts(
    words: tuple[str, ...],
    item: int | None,
    tags: tuple[str, ...],
    verdict: str | None,
    limit: int,
    stats: bool,
    doomed: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """List the items of all minutes, with their quotes. WORDS may be the beginnings of words."""
    if (stats or doomed is not None) and (words or item or tags or verdict or (stats and doomed)):
        raise BadInput("--stats and --delete take no words or filters")
    if doomed is not None:
        return _delete(_index().fact(doomed), yes)
    if stats:
        return _statistics(as_json)
    found = _index().facts(" ".join(words), item=item, tags=tags, verdict=verdict, limit=limit)
    return _list(found, _fact, as_json, "There are no such facts.", limit)


@click.command()
@click.argument("question", nargs=-1, required=True)
@item_option
@json_option
def ask(question: tuple[str, ...], item: int | None, as_json: bool) -> None:
    """Answer a question with quotes from the library, or say that it holds no answer."""
    settings = config.load()
    if _index().languages(item):
        prepare(Options(), settings, needs_speech=False)
    with services.running(settings, "arbiter", "worker"):
        answer = wire.call(settings, "worker", Ask(" ".join(question), item), abandoned=lambda: False)
    if as_json:
        return print_json(answer)
    if not answer.found:
        return click.echo("Nothing was found on that.")
    source = answer.evidence[0]
    lines = [
        plain(answer.text or "This is the closest passage:"),
        "",
        f"Item {source.item}: {plain(source.title)}",
    ]
    return click.echo("\n".join([*lines, *(f"  {_quote(quote)}" for quote in answer.evidence)]))


def _index() -> "Index":
    from aime_appliance.library.index import Index

    return Index(Library(config.load()))


def _list(
    found: Sequence[Listed],
    lines: Callable[[Listed], Iterable[str]],
    as_json: bool,
    none: str,
    limit: int | None = None,
) -> None:
    if as_json:
        return print_json(found)
    groups = []
    for _, same_item in groupby(found, lambda one: one.item):
        group = list(same_item)
        first = group[0]
        day = time.strftime("%Y-%m-%d", time.localtime(first.created))
        head = click.style(f"Item {first.item}: {plain(first.title)} ({day})", bold=True)
        groups.append("\n  ".join([head, *(line for one in group for line in lines(one))]))
    click.echo("\n\n".join(groups) or none)
    return tell(f"these are the first {limit}; --limit N shows more") if len(found) == limit else None


def _hit(hit: Hit) -> list[str]:
    text = plain(hit.text)
    for first, last in reversed(hit.marks):
        text = text[:first] + click.style(text[first:last], underline=True) + text[last:]
    part = hit.speaker if hit.part == "passage" else words_in("en").get(hit.part, hit.part.capitalize())
    part = {"title": "Title", "description": "A model's description"}.get(hit.part, part)
    label = _where(part, hit)
    return [f"{label}: {text}" if label else text]


def _fact(fact: Fact) -> list[str]:
    verdict = [f"{fact.verdict}, see item {fact.crosscheck}"] if fact.verdict else []
    head = f"{fact.id}  {plain(fact.text)}  [{', '.join(fact.tags + verdict)}]"
    return [head, *(f"    {_quote(evidence)}" for evidence in fact.evidence)]


def _quote(evidence: Evidence) -> str:
    where = _where(evidence.speaker, evidence)
    return f"“{plain(evidence.quote)}”" + (f" ({where})" if where else "")


def _where(who: str | None, placed: Placed) -> str:
    return plain(", ".join(filter(None, [who, place(placed, words_in("en"))])))


def _statistics(as_json: bool) -> None:
    counted = _index().statistics()
    if as_json:
        return print_json(counted)
    by_item = {f"item {one.item}: {plain(one.title)}": one.facts for one in counted.by_item}
    tables = ({"in all": counted.total}, counted.by_tag, counted.by_verdict, by_item)
    lines = ("\n".join(f"{count:8}  {name}" for name, count in table.items()) for table in tables if table)
    return click.echo("\n\n".join(lines))


def _delete(fact: Fact, yes: bool) -> None:
    if not yes and sys.stdin.isatty():
        question = f"Delete {plain(fact.text)!r} from the minutes of item {fact.item}?"
        click.confirm(question, abort=True, err=True)
    send(DeleteFinding(fact.item, fact.key))
