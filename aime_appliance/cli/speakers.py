"""`aime speakers`: names in one item, and voices that are remembered across items."""

import click

from aime_appliance import config
from aime_appliance.cli.corrections import item_of, passages_of, send
from aime_appliance.cli.groups import Listing
from aime_appliance.cli.options import id_argument, item_id, json_option
from aime_appliance.cli.output import print_json
from aime_appliance.errors import NotFound
from aime_appliance.library.items import Library
from aime_appliance.library.voices import Voices
from aime_appliance.protocol.corrections import RememberVoice, RenameSpeaker
from aime_appliance.records import speakers_of
from aime_appliance.reports.outline import clock

SHOWN_LETTERS = 70


@click.group("speakers", cls=Listing, no_args_is_help=False)
def speakers_group() -> None:
    """Name and merge speakers, and remember or forget their voices."""


@speakers_group.command("list")
@click.argument("number", metavar="[ID]", type=item_id, required=False)
@json_option
def list_speakers(number: int | None, as_json: bool) -> None:
    """List the remembered voices, or the speakers of an item."""
    if number is not None:
        return _list_of_item(number, as_json)
    names = Voices(Library(config.load())).names()
    none = "No voice is remembered. 'aime speakers remember ID NAME' adds one."
    return print_json(names) if as_json else click.echo("\n".join(names) or none)


@speakers_group.command()
@id_argument
@click.argument("speaker")
@click.argument("name")
@click.option("--remember", is_flag=True, help="Also recognise this voice in later meetings.")
def rename(number: int, speaker: str, name: str, remember: bool) -> None:
    """Give SPEAKER a name. "2" stands for "Speaker 2"."""
    renaming = RenameSpeaker(number, _speaker(number, speaker), name)
    send(renaming, *([RememberVoice(number, name)] if remember else []))


@speakers_group.command()
@id_argument
@click.argument("speaker")
@click.argument("into")
def merge(number: int, speaker: str, into: str) -> None:
    """Say that SPEAKER is the same person as INTO."""
    send(RenameSpeaker(number, _speaker(number, speaker), _speaker(number, into)))


@speakers_group.command()
@id_argument
@click.argument("name")
def remember(number: int, name: str) -> None:
    """Recognise a named speaker in later meetings. Ask them first."""
    send(RememberVoice(number, _speaker(number, name)))


@speakers_group.command()
@click.argument("name")
def forget(name: str) -> None:
    """Forget a voice. Finished minutes keep the name."""
    Voices(Library(config.load())).forget(name)


def _speaker(number: int, typed: str) -> str:
    known = speakers_of(passages_of(item_of(number)))
    by_case = {name.casefold(): name for name in known}
    wanted = " ".join(typed.split()).casefold()
    if found := typed if typed in known else by_case.get(wanted) or by_case.get(f"speaker {wanted}"):
        return found
    raise NotFound(f"item {number} has no speaker {typed!r}; it has: {', '.join(known) or 'none'}")


def _list_of_item(number: int, as_json: bool) -> None:
    passages = passages_of(item_of(number))
    rows = []
    for name in speakers_of(passages):
        own = [passage for passage in passages if passage.speaker == name]
        seconds = round(sum((passage.end or 0) - (passage.start or 0) for passage in own), 1)
        rows.append({"name": name, "passages": len(own), "seconds": seconds or None})
        if not as_json:
            longest = max((passage.text for passage in own), key=len)
            shown = longest[:SHOWN_LETTERS] + "…" * (len(longest) > SHOWN_LETTERS)
            share = clock(seconds) if seconds else f"{len(own)} passage{'s' * (len(own) > 1)}"
            click.echo(f"{name:20}  {share:>12}  {shown}")
    if as_json:
        print_json(rows)
    elif not rows:
        click.echo(f"Item {number} has no speakers.")
