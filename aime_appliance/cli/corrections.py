"""Putting an item right: `passages`, `fix`, `strike`, `summary` and `points`."""

import re
import sys
from typing import Any

import click

from aime_appliance import config
from aime_appliance.cli import services
from aime_appliance.cli.groups import Listing
from aime_appliance.cli.items import warn_of_copies
from aime_appliance.cli.options import id_argument, json_option, yes_option
from aime_appliance.cli.output import print_json, tell
from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol import corrections as asked
from aime_appliance.protocol.corrections import EVERY_SECTION, Section, finding_key, findings_of, passage_key
from aime_appliance.protocol.knowledge import Fact
from aime_appliance.records import STUDIES, Finding, Passage, Todo
from aime_appliance.reports.outline import place
from aime_appliance.reports.words import words_in

LISTS: dict[str, Section] = dict(
    zip(("point", "decision", "todo", "question", "recommendation"), EVERY_SECTION, strict=True)
)
list_choice = click.Choice(list(LISTS), case_sensitive=False)
point_argument = click.argument("point", metavar="N", type=int)
owner_option = click.option("--owner", metavar="NAME", help="Who has to do it. '' for nobody.")
due_option = click.option("--due", metavar="TEXT", help="By when. '' for no date.")


def item_of(number: int) -> Item:
    return Library(config.load())[number]


def passages_of(item: Item) -> list[Passage]:
    if item.origin.kind in STUDIES:
        raise BadInput(f"item {item.id} is a {item.origin.kind}, not a meeting or a document")
    if not (transcript := item.transcript.read()):
        raise BadInput(f"item {item.id} has no transcript yet")
    return transcript.passages


def todo_line(todo: Todo | Fact) -> str:
    facts = ", ".join(filter(None, [todo.owner, todo.due]))
    return f"[{'x' if todo.done else ' '}] {todo.text}" + (f" ({facts})" if facts else "")


def send(*corrections: asked.Correction) -> None:
    settings = config.load()
    with services.running(settings, "worker"):
        for correction in corrections:
            asked.correct(settings, correction)


@click.command("passages")
@id_argument
@click.argument("words", nargs=-1)
def list_passages(number: int, words: tuple[str, ...]) -> None:
    """Number the passages for 'fix' and 'strike': all, or those with WORDS."""
    lines = [
        _passage_line(count, passage)
        for count, passage in enumerate(passages_of(item_of(number)), 1)
        if all(word.casefold() in passage.text.casefold() for word in words)
    ]
    click.echo("\n".join(lines) or "Nothing was found.")


@click.command()
@id_argument
@click.argument("passage", metavar="N", type=int)
@click.argument("text", required=False)
@click.option("--speaker", metavar="NAME", help="Who really said it.")
def fix(number: int, passage: int, text: str | None, speaker: str | None) -> None:
    """Put right the text or the speaker of passage N. The minutes follow."""
    if text is None and not speaker:
        raise BadInput("give the right text, or --speaker")
    [old] = _chosen(item_of(number), (str(passage),)).values()
    _send_and_tell(asked.FixPassage(number, passage_key(old), text, speaker))


@click.command()
@id_argument
@click.argument("passages", metavar="N[-M]...", nargs=-1, required=True)
@yes_option
def strike(number: int, passages: tuple[str, ...], yes: bool) -> None:
    """Remove passages for good: from the audio, the transcript, the minutes and the search."""
    item = item_of(number)
    chosen = _chosen(item, passages)
    if not yes and not sys.stdin.isatty():
        raise BadInput("a strike cannot be undone: without a terminal to ask on, add --yes")
    if not yes:
        click.echo("\n".join(_passage_line(count, passage) for count, passage in chosen.items()), err=True)
    if item.origin.kind in ("audio", "transcript"):
        tell(f"the file that was imported, {item.origin.name!r}, is yours to delete")
    warn_of_copies(config.load(), item)
    if not yes:
        click.confirm(f"Strike {'this' if len(chosen) == 1 else 'these'} for good?", abort=True, err=True)
    _send_and_tell(asked.Strike(number, [passage_key(passage) for passage in chosen.values()]))


@click.command()
@id_argument
@click.option("--title", metavar="TEXT")
@click.option("--overview", metavar="TEXT")
def summary(number: int, title: str | None, overview: str | None) -> None:
    """Write an item's title or overview yourself."""
    if title is None and overview is None:
        raise BadInput("give --title or --overview")
    send(asked.EditSummary(number, title, overview))


@click.group(cls=Listing)
def points() -> None:
    """List, add, edit, tick off and delete what the minutes say."""


@points.command("list")
@id_argument
@json_option
def list_points(number: int, as_json: bool) -> None:
    """Number the points of the minutes."""
    found = _points(number)
    if as_json:
        rows = [{"number": n, "list": section, "text": f.text} for n, (section, f) in enumerate(found, 1)]
        return print_json(rows)
    for count, (section, finding) in enumerate(found, 1):
        name = next(name for name in LISTS if LISTS[name] == section)
        text = todo_line(finding) if isinstance(finding, Todo) else finding.text
        click.echo(f"{count:4}  {name:14}  {text}")
    return None


@points.command("add")
@id_argument
@click.argument("kind", type=list_choice)
@click.argument("text")
@owner_option
@due_option
@click.option("--quote", metavar="N[-M]", multiple=True, help="Passages that are its evidence.")
def add_point(number: int, kind: str, text: str, quote: tuple[str, ...], **facts: Any) -> None:
    """Add a point that the minutes lack."""
    cited = _chosen(item_of(number), quote).values()
    send(asked.AddFinding(number, LISTS[kind], text, passages=[passage_key(p) for p in cited], **facts))


@points.command("edit")
@id_argument
@point_argument
@click.argument("text", required=False)
@owner_option
@due_option
@click.option("--to", type=list_choice, help="Move it to this list.")
def edit_point(number: int, point: int, to: str | None, **changes: Any) -> None:
    """Change point N."""
    if not to and all(value is None for value in changes.values()):
        raise BadInput("give the new text, --owner, --due or --to")
    [key] = _keys(number, (point,))
    send(asked.EditFinding(number, key, section=LISTS[to] if to else None, **changes))


@points.command("tick")
@id_argument
@click.argument("chosen", metavar="N...", type=int, nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Open them again.")
def tick_points(number: int, chosen: tuple[int, ...], undo: bool) -> None:
    """Tick off to-dos."""
    send(*(asked.EditFinding(number, key, done=not undo) for key in _keys(number, chosen)))


@points.command("delete")
@id_argument
@click.argument("chosen", metavar="N...", type=int, nargs=-1, required=True)
def delete_points(number: int, chosen: tuple[int, ...]) -> None:
    """Take points out of the minutes. The transcript stays as it is."""
    send(*(asked.DeleteFinding(number, key) for key in _keys(number, chosen)))


def _send_and_tell(correction: asked.Correction) -> None:
    """What else changes through a passage should come as no surprise."""
    item = item_of(correction.id)
    before = item.minutes.read()
    send(correction)
    if not before or not (after := item.minutes.read()):
        return
    changed = [name for name in ("title", "overview") if getattr(before, name) != getattr(after, name)]
    if count := sum(finding not in getattr(after, section) for section, finding in findings_of(before)):
        changed.append(f"{count} of the points")
    if changed:
        redo = f"'aime redo {item.id}' words the minutes afresh"
        tell(f"changed or removed with it: {', '.join(changed)}; {redo}")


def _passage_line(count: int, passage: Passage) -> str:
    who = f"{passage.speaker}: " if passage.speaker else ""
    return f"{count:4}  {place(passage, words_in('en')):>8}  {who}{passage.text}"


def _chosen(item: Item, ranges: tuple[str, ...]) -> dict[int, Passage]:
    """By number, from the likes of "3", "5-7" and "3,9"."""
    passages, chosen = passages_of(item), set[int]()
    for part in re.sub(r"\s*[-–]\s*", "-", " ".join(ranges)).replace(",", " ").split():
        if not (found := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)):
            raise BadInput(f"{part!r} is not a passage's number or a range such as 5-7")
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        if first < 1 or last > len(passages):
            raise NotFound(f"item {item.id} has passages 1 to {len(passages)}: see 'aime passages {item.id}'")
        chosen.update(range(first, last + 1))
    return {count: passages[count - 1] for count in sorted(chosen)}


def _points(number: int) -> list[tuple[Section, Finding]]:
    if not (minutes := item_of(number).minutes.read()):
        raise BadInput(f"item {number} has no minutes")
    return list(findings_of(minutes))


def _keys(number: int, chosen: tuple[int, ...]) -> list[str]:
    found = _points(number)
    if not all(1 <= count <= len(found) for count in chosen):
        raise NotFound(f"the minutes have {len(found)} points: see 'aime points list {number}'")
    return [finding_key(*found[count - 1]) for count in dict.fromkeys(chosen)]
