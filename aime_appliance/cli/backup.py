"""`aime backup` and `aime restore`."""

from typing import TYPE_CHECKING

import click

from aime_appliance import config

if TYPE_CHECKING:
    from aime_appliance.library.backup import Report


@click.command()
@click.argument("to", required=False)
@click.option("--if-set", is_flag=True, help="Do nothing if no place is named or set.")
def backup(to: str | None, if_set: bool) -> None:
    """Copy items, glossary, presets and settings to another disk or host.

    TO is a folder or USER@HOST:FOLDER, by default the setting backup_to. No item is ever deleted there.
    """
    from aime_appliance.library.backup import back_up

    settings = config.load()
    if to is not None or settings.backup_to or not if_set:
        _tell(back_up(settings, to), "backed up")


@click.command()
@click.argument("source", metavar="[FROM]", required=False)
def restore(source: str | None) -> None:
    """Bring back what a backup has and this library lacks.

    FROM is a folder or USER@HOST:FOLDER, by default the setting backup_to. Nothing here is replaced.
    """
    from aime_appliance.library.restore import restore

    _tell(restore(config.load(), source), "restored")


def _tell(report: "Report", done: str) -> None:
    for line in (*report.notes, *report.problems):
        click.echo(line, err=True)
    click.echo(f"{report.count} item{'' if report.count == 1 else 's'} {done}")
    if report.problems:
        raise SystemExit(1)
