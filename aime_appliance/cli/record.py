"""`aime record`: the button, from the command line."""

import time

import click

from aime_appliance import config
from aime_appliance.errors import Unavailable
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol import wire
from aime_appliance.protocol.recorder import GetStatus, Mark, Pause, RecorderStatus, Resume, Start, Stop
from aime_appliance.reports.outline import clock

RESTART_WAIT_SECONDS = 15


@click.group()
def record() -> None:
    """Start, stop, pause, resume or mark a recording."""


@record.command()
def start() -> None:
    """Start recording and print the meeting's id. Within 5 s of a stop, continue that meeting."""
    click.echo(_ask(Start()).id)


@record.command()
def stop() -> None:
    """Stop recording. This returns once the audio is safe on the disk."""
    before = _ask(GetStatus(), warn=False)
    _report(_ask(Stop()), "stopped" if before.state != "ready" else None)


@record.command()
def pause() -> None:
    """Turn the microphone off, and keep the meeting open."""
    _report(_ask(Pause()), "paused")


@record.command()
def resume() -> None:
    """Go on after a pause."""
    _report(_ask(Resume()), "resumed")


@record.command()
def mark() -> None:
    """Mark this moment as important."""
    _report(_ask(Mark()), "marked")


def _ask(request: wire.Request[RecorderStatus], warn: bool = True) -> RecorderStatus:
    """A recorder that died in a meeting is about to come back and go on, so it must still get the request."""
    settings = config.load()
    deadline = time.monotonic() + RESTART_WAIT_SECONDS
    while True:
        try:
            status = wire.call(settings, "recorder", request, timeout=120)
            break
        except Unavailable:
            if time.monotonic() > deadline or all(Recording(item).closed for item in Library(settings)):
                raise
            time.sleep(0.1)
    for warning in status.warnings if warn else []:
        click.echo(f"warning: {warning}", err=True)
    return status


def _report(status: RecorderStatus, done: str | None) -> None:
    text = f"meeting {status.id} {done} at {clock(status.seconds)}" if done else "nothing is being recorded"
    click.echo(text, err=True)
