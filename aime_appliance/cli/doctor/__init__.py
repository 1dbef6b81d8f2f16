"""`aime doctor`. Its lines go into support bundles, so they hold no titles and no keys."""

from collections.abc import Iterator
from typing import Literal

import click

Verdict = Literal["ok", "note", "FAIL"]
Findings = Iterator[tuple[Verdict, str]]
COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}


@click.command()
def doctor() -> None:
    """Check microphone, button, disk, clock, models and units, and name the fix for each failure."""
    from aime_appliance import config
    from aime_appliance.cli.doctor import devices, system
    from aime_appliance.errors import explained

    settings, verdicts = config.load(), []

    def tell(verdict: Verdict, subject: str, text: str) -> None:
        verdicts.append(verdict)
        click.echo(f"{click.style(f'{verdict:<4}', fg=COLOURS[verdict])}  {subject:<10}  {text}")

    with devices.recorder_running(settings):
        for check in (*devices.CHECKS, *system.CHECKS):
            try:
                for verdict, text in check(settings):
                    tell(verdict, check.__name__, text)
            except Exception as error:  # one check that cannot be made must not hide the others
                tell("FAIL", check.__name__, str(explained(error)))
    if "FAIL" in verdicts:
        raise SystemExit(1)
