"""`aime status`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from aime_appliance.cli.group import aime

if TYPE_CHECKING:
    from aime_appliance.protocol.arbiter import ArbiterStatus
    from aime_appliance.protocol.recorder import RecorderStatus
    from aime_appliance.protocol.status import BoxStatus
    from aime_appliance.protocol.worker import Job


@aime.command()
@click.option("--json", "as_json", is_flag=True, help="For programs.")
def status(as_json: bool) -> None:
    """Show what the box is doing."""
    import msgspec

    from aime_appliance import config
    from aime_appliance.protocol.status import gather

    box = gather(config.load())
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(box)).decode())
        return
    for label, text in _lines(box):
        click.echo(f"{label:<11} {text}")


def _lines(box: "BoxStatus") -> Iterator[tuple[str, str]]:
    if box.recorder:
        yield from _recorder(box.recorder)
    if box.jobs is not None:
        yield from [("Work", _job(job)) for job in box.jobs] or [("Work", "none")]
    if box.arbiter:
        yield from _arbiter(box.arbiter)
    yield from ((service.capitalize(), why) for service, why in box.down.items())
    yield from (("Warning", warning) for warning in box.warnings)


def _recorder(recorder: "RecorderStatus") -> Iterator[tuple[str, str]]:
    from aime_appliance.reports.outline import clock

    meeting = "" if recorder.state == "ready" else f": meeting {recorder.id}, {clock(recorder.seconds)}"
    yield "Recorder", recorder.state + meeting + (f", {recorder.marks} marked" if recorder.marks else "")
    level = "" if recorder.level_db is None else f", {recorder.level_db:.0f} dB"
    yield "Microphone", (recorder.microphone or "none") + level
    yield "Disk", f"room for {recorder.hours_left:.{0 if recorder.hours_left >= 10 else 1}f} hours"


def _job(job: "Job") -> str:
    from aime_appliance.reports.outline import clock

    done = "" if job.fraction is None else f", {job.fraction:.0%}"
    left = "" if job.seconds_left is None else f", {clock(job.seconds_left)} left"
    return f"item {job.id} {job.state}{done}{left}"


def _arbiter(arbiter: "ArbiterStatus") -> Iterator[tuple[str, str]]:
    models = [model.name + (" (busy)" if model.busy else "") for model in arbiter.models]
    yield "Models", ", ".join(models) or "none loaded"
    if arbiter.celsius is not None:
        yield "Temperature", f"{arbiter.celsius:.0f} °C"
