"""Across the library: `search`, `todos`, `ask` and `facts`."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from aime_appliance import config
from aime_appliance.cli import services
from aime_appliance.cli.group import aime
from aime_appliance.errors import BadInput
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.protocol.corrections import DeleteFinding, correct
from aime_appliance.protocol.knowledge import Ask, Fact, Hit
from aime_appliance.records import Evidence, Placed
from aime_appliance.reports.outline import place
from aime_appliance.reports.words import words_in

if TYPE_CHECKING:
    from aime_appliance.library.index import Index

Listed = TypeVar("Listed", bound=Hit | Fact)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for scripts.")
item_option = click.option("--item", metavar="ID", type=click.IntRange(0, 10**9), help="Only in this item.")


@aime.command()
@click.argument("words", nargs=-1, required=True)
@item_option
@click.option("--limit", metavar="N", default=30, show_default=True, help="At most this many hits.")
@json_option
def search(words: tuple[str, ...], item: int | None, limit: int, as_json: bool) -> None:
    """Find where all the words stand, in any inflection. The newest items come first."""
    _list(_index().search(" ".join(words), item=item, limit=limit), _hit, as_json, "Nothing was found.")


@aime.command()
@click.option("--owner", metavar="NAME", help="Only this person's.")
@item_option
@click.option("--all", "done", is_flag=True, help="Those that are ticked off too.")
@json_option
def todos(owner: str | None, item: int | None, done: bool, as_json: bool) -> None:
    """List the open to-dos of all meetings."""
    _list(_index().todos(owner=owner, item=item, done=done), _todo, as_json, "There are no such to-dos.")


@aime.command()
@click.argument("words", nargs=-1)
@item_option
@click.option("--tag", "tags", multiple=True, help="Such as decision, todo, question, point or number.")
@click.option("--verdict", help="Of cross-checks: supported, contradicted, disputed or inconclusive.")
@click.option("--limit", metavar="N", default=50, show_default=True, help="At most this many.")
@click.option("--stats", is_flag=True, help="Count all facts by tag, verdict and source.")
@click.option("--delete", "doomed", metavar="FACT", help="Delete this fact from its minutes.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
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
    return _list(found, _fact, as_json, "There are no such facts.")


@aime.command()
@click.argument("question", nargs=-1, required=True)
@item_option
@json_option
def ask(question: tuple[str, ...], item: int | None, as_json: bool) -> None:
    """Answer a question with quotes from the library, or say that it holds no answer."""
    from aime_appliance.cli.process import prepare
    from aime_appliance.records import Options

    settings = config.load()
    if _index().languages(item):
        prepare(Options(), settings, needs_speech=False)
    with services.running(settings, "arbiter", "worker"):
        answer = wire.call(settings, "worker", Ask(" ".join(question), item), abandoned=lambda: False)
    if as_json:
        return _print_json(answer)
    if not answer.found:
        return click.echo("Nothing was found on that.")
    source = answer.evidence[0]
    lines = [
        _plain(answer.text or "This is the closest passage:"),
        "",
        f"Item {source.item}: {_plain(source.title)}",
    ]
    return click.echo("\n".join([*lines, *(f"  {_quote(quote)}" for quote in answer.evidence)]))


def _index() -> "Index":
    from aime_appliance.library.index import Index

    return Index(Library(config.load()))


def _list(
    found: Sequence[Listed], lines: Callable[[Listed], Iterable[str]], as_json: bool, none: str
) -> None:
    if as_json:
        return _print_json(found)
    groups = []
    for _, same_item in groupby(found, lambda one: one.item):
        group = list(same_item)
        first = group[0]
        day = time.strftime("%Y-%m-%d", time.localtime(first.created))
        head = click.style(f"Item {first.item}: {_plain(first.title)} ({day})", bold=True)
        groups.append("\n  ".join([head, *(line for one in group for line in lines(one))]))
    return click.echo("\n\n".join(groups) or none)


def _hit(hit: Hit) -> list[str]:
    text = _plain(hit.text)
    for first, last in reversed(hit.marks):
        text = text[:first] + click.style(text[first:last], underline=True) + text[last:]
    part = hit.speaker if hit.part == "passage" else words_in("en").get(hit.part, hit.part.capitalize())
    part = {"title": "Title", "description": "A model's description"}.get(hit.part, part)
    label = _where(part, hit)
    return [f"{label}: {text}" if label else text]


def _todo(todo: Fact) -> list[str]:
    facts = ", ".join(filter(None, [todo.owner, todo.due]))
    return [_plain(f"[{'x' if todo.done else ' '}] {todo.text}" + (f" ({facts})" if facts else ""))]


def _fact(fact: Fact) -> list[str]:
    verdict = [f"{fact.verdict}, see item {fact.crosscheck}"] if fact.verdict else []
    head = f"{fact.id}  {_plain(fact.text)}  [{', '.join(fact.tags + verdict)}]"
    return [head, *(f"    {_quote(evidence)}" for evidence in fact.evidence)]


def _quote(evidence: Evidence) -> str:
    where = _where(evidence.speaker, evidence)
    return f"“{_plain(evidence.quote)}”" + (f" ({where})" if where else "")


def _where(who: str | None, placed: Placed) -> str:
    return _plain(", ".join(filter(None, [who, place(placed, words_in("en"))])))


def _plain(text: str) -> str:
    """What was said never steers the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def _statistics(as_json: bool) -> None:
    counted = _index().statistics()
    if as_json:
        return _print_json(counted)
    by_item = {f"item {one.item}: {_plain(one.title)}": one.facts for one in counted.by_item}
    tables = ({"in all": counted.total}, counted.by_tag, counted.by_verdict, by_item)
    lines = ("\n".join(f"{count:8}  {name}" for name, count in table.items()) for table in tables if table)
    return click.echo("\n\n".join(lines))


def _delete(fact: Fact, yes: bool) -> None:
    settings = config.load()
    if not yes and sys.stdin.isatty():
        question = f"Delete {_plain(fact.text)!r} from the minutes of item {fact.item}?"
        click.confirm(question, abort=True, err=True)
    with services.running(settings, "worker"):
        correct(settings, DeleteFinding(fact.item, fact.key))
