"""The arguments and options that several commands take."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from aime_appliance import config
from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.items import Library

F = TypeVar("F", bound=Callable[..., Any])
ID = re.compile(r"\s*(?:#?(?P<number>[0-9]{1,18})|last)\s*", re.IGNORECASE)


def item_id(typed: str) -> int:
    if not (found := ID.fullmatch(typed)):
        raise BadInput(f"{typed[:40]!r} is no ID: give a number from 'aime list', or 'last'")
    if found["number"]:
        return int(found["number"])
    if ids := Library(config.load()).ids():
        return ids[0]
    raise NotFound("the library is empty")


id_argument = click.argument("number", metavar="ID", type=item_id)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of stdout.",
)


def format_option(formats: tuple[str, ...]) -> Callable[[F], F]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option(
        "--format", "form", type=choice, help=f"By default the ending of -o, or else {formats[0]}."
    )
