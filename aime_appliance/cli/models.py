"""`aime models`: list, fetch and remove."""

from pathlib import Path

import click

from aime_appliance import config
from aime_appliance.cli.groups import Listing
from aime_appliance.cli.options import json_option
from aime_appliance.cli.output import print_json


@click.group(cls=Listing, no_args_is_help=False)
def models() -> None:
    """List, fetch and remove models."""


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """Show each model's size, licence and state."""
    from aime_appliance.engines import catalogue, fetch

    settings = config.load()
    own = [model for role in fetch.ROLES for model in catalogue.candidates(role, settings)]
    rows = [
        {
            "name": package.name,
            "role": package.role if isinstance(package, catalogue.Model) else "libraries",
            "size_mb": package.size_mb,
            "licence": package.licence,
            "installed": catalogue.is_installed(package, settings),
            "sources": [source.repository for source in package.sources],
        }
        for package in dict.fromkeys([*catalogue.packages(), *own])
    ]
    if as_json:
        print_json(rows)
        return
    click.echo(f"{'MODEL':<19}{'ROLE':<13}{'SIZE':>8}  {'LICENCE':<16}STATE")
    for row in rows:
        state = "installed" if row["installed"] else "-"
        click.echo(f"{row['name']:<18} {row['role']:<13}{row['size_mb']:>5} MB  {row['licence']:<16}{state}")
    click.echo(f"\nFolder: {settings.models_folder}")


@models.command("fetch")
@click.argument("names", nargs=-1)
@click.option(
    "--from",
    "drive",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Copy from this folder, and leave the network alone.",
)
@click.option("--convert", is_flag=True, help="Convert the publisher's weights; take nothing ready-made.")
def fetch_models(names: tuple[str, ...], drive: Path | None, convert: bool) -> None:
    """Fetch the models named, or else all that this machine needs."""
    from aime_appliance.engines import catalogue, fetch

    settings = config.load()
    packages = [catalogue.named(name) for name in dict.fromkeys(names)]
    if convert and (drive or not packages):
        raise click.UsageError("--convert needs models' names, and does not go with --from")
    if drive:
        fetch.adopt(packages, drive, settings)
    elif packages:
        fetch.fetch_named(packages, settings, convert=convert)
    else:
        fetch.fetch_defaults(settings)


@models.command("remove")
@click.argument("names", nargs=-1, required=True)
def remove_models(names: tuple[str, ...]) -> None:
    """Delete models, and any unfinished download of them."""
    from aime_appliance.engines import catalogue, store

    packages = [catalogue.named(name) for name in dict.fromkeys(names)]
    with store.opened(config.load()) as opened:
        for package in packages:
            opened.remove(package)


@models.command("folder")
def models_folder() -> None:
    """Print where the models are kept."""
    click.echo(config.load().models_folder)
