"""`aime bench`: speed and temperature at each clock cap, as Markdown to paste into a report."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from aime_appliance.config import Settings
    from aime_appliance.protocol.arbiter import Choice, TrialResult

LOWEST_USEFUL_MHZ = 1200  # below this the voltage falls no further
COLUMNS = ["A76 cap", "Model", "Read tokens/s", "Written tokens/s", "Real-time factor", "Peak", "Note"]


@click.command()
@click.option("--seconds", type=click.FloatRange(0, 3600), default=30, help="Work this long for each row.")
@click.option("--cap", "caps", type=int, multiple=True, metavar="MHZ", help="Measure at this A76 cap only.")
def bench(seconds: float, caps: tuple[int, ...]) -> None:
    """Measure the models' speed, and on the board the peak temperature at each clock cap."""
    from aime_appliance import config
    from aime_appliance.cli import services
    from aime_appliance.errors import AimeError, ModelMissing
    from aime_appliance.protocol import wire
    from aime_appliance.protocol.arbiter import ListChoices

    settings = config.load()
    steps = _caps(settings, caps)
    failed = False
    with services.running(settings, "arbiter"):
        choices = wire.call(settings, "arbiter", ListChoices())
        firsts = (
            next((it for it in choices if it.role == role), None) for role in ("llm", "parakeet", "whisper")
        )
        if not (models := [model for model in firsts if model]):
            raise ModelMissing("there is no model to measure: run 'aime models fetch'")
        click.echo(f"{_machine(settings)}\n\n| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
        for model in models:
            for cap in steps:
                try:
                    cells = _measure(settings, model, cap, seconds)
                except AimeError as error:
                    failed, cells = True, ["", "", "", "", " ".join(str(error).replace("|", "/").split())]
                click.echo(f"| {' | '.join([f'{cap} MHz' if cap else 'none', model.name, *cells])} |")
    if failed:
        raise AimeError("not every model could be measured")


def _caps(settings: "Settings", chosen: tuple[int, ...]) -> list[int | None]:
    from aime_appliance.board import clocks
    from aime_appliance.errors import BadInput

    steps = next((clock.steps_mhz for clock in clocks.find(settings) if not clock.npu), ())
    if not set(chosen) <= set(steps):
        offered = (
            f"one of {', '.join(map(str, steps))}" if steps else "left out: this machine has no A76 clocks"
        )
        raise BadInput(f"--cap must be {offered}")
    return [*sorted(chosen or (step for step in steps if step >= LOWEST_USEFUL_MHZ))] or [None]


def _machine(settings: "Settings") -> str:
    import os
    import platform
    from pathlib import Path

    from aime_appliance import __version__
    from aime_appliance.board import machine

    facts = [
        f"Aime {__version__}",
        f"Linux {platform.release()} on {platform.machine()}",
        f"{os.cpu_count()} cores",
    ]
    if machine.is_board(settings):
        board = Path(settings.sysroot, "proc/device-tree/compatible").read_text().partition("\0")[0]
        driver = ".".join(map(str, machine.numbers(Path(settings.sysroot, "sys/module/rknpu/version"))))
        facts += [board, f"NPU driver {driver or 'missing'}", f"cooling {settings.cooling}"]
    return "; ".join([*facts, f"{machine.memory_budget_mb(settings)} MB for models"])


def _measure(settings: "Settings", model: "Choice", cap: int | None, seconds: float) -> list[str]:
    rounds: list[list[TrialResult]] = []
    while not rounds or sum(result.seconds for results in rounds for result in results) < seconds:
        rounds.append(list(_round(settings, model, cap)))
    results = [result for results in rounds for result in results]
    peak = max((result.peak_celsius for result in results if result.peak_celsius is not None), default=None)
    return [*_speeds(model, rounds), "" if peak is None else f"{peak:.0f} °C", _note(results, cap)]


def _round(settings: "Settings", model: "Choice", cap: int | None) -> Iterator["TrialResult"]:
    """For an LLM, a long read and then a long answer. Each starts anew, so that no cache helps."""
    from secrets import token_hex

    from aime_appliance.cli import probe
    from aime_appliance.protocol.models import Complete

    if model.role != "llm":
        yield probe.run(settings, model, probe.hearing(model), cap)
        return
    for prompt, tokens in ((probe.NOTES * 30, 1), ("Write a long story about a bakery.", 48)):
        yield probe.run(settings, model, Complete(token_hex(4), prompt, tokens, priority="waiting"), cap)


def _speeds(model: "Choice", rounds: list[list["TrialResult"]]) -> list[str]:
    from statistics import fmean

    from aime_appliance.cli import probe
    from aime_appliance.records import SAMPLE_RATE

    if model.role != "llm":
        heard = len(probe.hearing(model).audio) / 2 / SAMPLE_RATE
        return ["", "", f"{fmean(result.seconds for (result,) in rounds) / heard:.3f}"]
    reads, writes = zip(*rounds, strict=True)
    read = sum(result.prompt_tokens for result in reads) / sum(result.seconds for result in reads)
    writing = sum(result.seconds - result.prompt_tokens / (read or 1) for result in writes)
    written = sum(result.generated_tokens - 1 for result in writes) / writing if writing > 0 else 0
    return [f"{read:.1f}", f"{written:.1f}" if written > 0 else "", ""]


def _note(results: list["TrialResult"], cap: int | None) -> str:
    held = [result.lowest_cap_mhz for result in results if result.lowest_cap_mhz is not None]
    if not held:
        return "the cap could not be set" if cap else ""
    if min(held) == 0:
        return "paused for heat"
    return f"lowered to {min(held)} MHz" if cap and min(held) < cap else ""
