"""`aime glossary`."""

import click
import msgspec

from aime_appliance import config
from aime_appliance.cli.group import aime
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library


@aime.group("glossary", invoke_without_command=True)
@click.pass_context
def glossary_group(context: click.Context) -> None:
    """Teach Aime names and terms that it mishears."""
    if not context.invoked_subcommand:
        context.invoke(list_terms)


@glossary_group.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print an array for scripts.")
def list_terms(as_json: bool) -> None:
    """List the terms with their sound-alikes."""
    terms = _glossary().terms()
    if as_json:
        click.echo(msgspec.json.encode(terms))
    elif not terms:
        click.echo("The glossary is empty. 'aime glossary add TERM [SOUND-ALIKE]...' adds to it.")
    else:
        for term in terms:
            click.echo(term.term + (f": {', '.join(term.sounds_like)}" if term.sounds_like else ""))


@glossary_group.command("add")
@click.argument("term")
@click.argument("sounds_like", metavar="[SOUND-ALIKE]...", nargs=-1)
def add_term(term: str, sounds_like: tuple[str, ...]) -> None:
    """Add a term. Its sound-alikes are replaced by it; without any, it is a spelling hint to the LLM."""
    _glossary().add(term, sounds_like)


@glossary_group.command("remove")
@click.argument("term")
def remove_term(term: str) -> None:
    """Remove a term."""
    _glossary().remove(term)


def _glossary() -> Glossary:
    return Glossary(Library(config.load()))
