"""`aime status`."""

from collections.abc import Iterator

import click

from aime_appliance import config
from aime_appliance.cli.options import json_option
from aime_appliance.cli.output import print_json
from aime_appliance.cli.waiting import described
from aime_appliance.protocol.arbiter import ArbiterStatus
from aime_appliance.protocol.recorder import RecorderStatus
from aime_appliance.protocol.status import BoxStatus, gather
from aime_appliance.reports.outline import clock


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show what the box is doing."""
    box = gather(config.load())
    if as_json:
        print_json(box)
    elif box.recorder or box.arbiter or box.jobs is not None:
        click.echo("\n".join(f"{label:<11} {text}" for label, text in _lines(box)))
    else:
        click.echo(f"Aime is off: {box.down['recorder']}")


def _lines(box: BoxStatus) -> Iterator[tuple[str, str]]:
    if box.recorder:
        yield from _recorder(box.recorder)
    if box.jobs is not None:
        yield from [("Work", described(job)) for job in box.jobs] or [("Work", "none")]
    if box.arbiter:
        yield from _arbiter(box.arbiter)
    yield from ((service.capitalize(), why) for service, why in box.down.items())
    yield from (("Warning", warning) for warning in box.warnings)


def _recorder(recorder: RecorderStatus) -> Iterator[tuple[str, str]]:
    meeting = "" if recorder.state == "ready" else f": meeting {recorder.id}, {clock(recorder.seconds)}"
    yield "Recorder", recorder.state + meeting + (f", {recorder.marks} marked" if recorder.marks else "")
    level = "" if recorder.level_db is None else f", {recorder.level_db:.0f} dB"
    yield "Microphone", (recorder.microphone or "none") + level
    yield "Disk", f"room for {recorder.hours_left:.{0 if recorder.hours_left >= 10 else 1}f} hours"


def _arbiter(arbiter: ArbiterStatus) -> Iterator[tuple[str, str]]:
    models = [model.name + (" (busy)" if model.busy else "") for model in arbiter.models]
    yield "Models", ", ".join(models) or "none loaded"
    if arbiter.celsius is not None:
        yield "Temperature", f"{arbiter.celsius:.0f} °C"
