"""`aime clock`."""

import time
from datetime import datetime

import click

from aime_appliance import config

FORMATS = ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S%z"]


@click.command()
@click.argument("now", metavar='["YYYY-MM-DD HH:MM"]', type=click.DateTime(FORMATS), required=False)
def clock(now: datetime | None) -> None:
    """Show the date, or set it on a box that has no time server."""
    from aime_appliance.board import wallclock

    if now:
        wallclock.set_to(config.load(), now.timestamp())
    click.echo(time.strftime("%Y-%m-%d %H:%M %Z"))
