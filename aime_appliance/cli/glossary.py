"""`aime glossary`."""

from pathlib import Path

import click

from aime_appliance import config
from aime_appliance.cli.groups import Listing
from aime_appliance.cli.options import json_option
from aime_appliance.cli.output import print_json
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
from aime_appliance.records import Term


@click.group("glossary", cls=Listing, no_args_is_help=False)
def glossary_group() -> None:
    """Teach Aime names and terms that it mishears."""


@glossary_group.command("list")
@json_option
def list_terms(as_json: bool) -> None:
    """List the terms with their sound-alikes."""
    terms = _glossary().terms()
    if as_json:
        print_json(terms)
    elif not terms:
        click.echo("The glossary is empty. 'aime glossary add TERM [SOUND-ALIKE]...' adds to it.")
    else:
        click.echo("\n".join(map(_line, terms)))


@glossary_group.command("add")
@click.argument("term")
@click.argument("sounds_like", metavar="[SOUND-ALIKE]...", nargs=-1)
def add_term(term: str, sounds_like: tuple[str, ...]) -> None:
    """Add a term. Its sound-alikes are replaced by it; without any, it is a spelling hint to the LLM."""
    _glossary().add(term, sounds_like)


@glossary_group.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_terms(file: Path) -> None:
    """Add the terms of a text or Word file. A line is 'Term' or 'Term: sound-alike, sound-alike'."""
    from aime_appliance.sources import lists

    terms = lists.terms(file)
    _glossary().add_all(terms)
    click.echo("\n".join(map(_line, terms)))


@glossary_group.command("remove")
@click.argument("term")
def remove_term(term: str) -> None:
    """Remove a term."""
    _glossary().remove(term)


def _line(term: Term) -> str:
    return term.term + (f": {', '.join(term.sounds_like)}" if term.sounds_like else "")


def _glossary() -> Glossary:
    return Glossary(Library(config.load()))
