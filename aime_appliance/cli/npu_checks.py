"""What `aime doctor` checks on the board: the heat guard, and a known answer from each NPU model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aime_appliance.config import Settings
    from aime_appliance.protocol.arbiter import ArbiterStatus, Choice

Results = Iterator[tuple[bool, str]]


def checks(settings: "Settings") -> Results:
    from aime_appliance.board import machine
    from aime_appliance.cli import services
    from aime_appliance.engines import rockchip
    from aime_appliance.protocol import wire
    from aime_appliance.protocol.arbiter import GetArbiterStatus, ListChoices

    if not machine.is_board(settings):
        return
    yield from ((False, fault) for fault in rockchip.faults(settings))
    with services.running(settings, "arbiter"):
        status = wire.call(settings, "arbiter", GetArbiterStatus())
        if not status.halted:
            models = [model for model in wire.call(settings, "arbiter", ListChoices()) if model.npu]
            yield from (_known_answer(settings, model) for model in models)
            if not models:
                yield False, "no NPU model is installed, so all work is on the CPU: run 'aime models fetch'"
            status = wire.call(settings, "arbiter", GetArbiterStatus())  # it has now tried to cap the clocks
    yield from _heat(settings, status)


def _known_answer(settings: "Settings", model: "Choice") -> tuple[bool, str]:
    from aime_appliance.cli import probe
    from aime_appliance.errors import AimeError

    try:
        result = probe.run(settings, model, probe.QUESTION if model.role == "llm" else probe.hearing(model))
    except AimeError as error:
        return False, f"{model.name}: {error}"
    if not probe.is_right(model, result.text):
        remedy = f"remove it with 'aime models remove {model.name}', then fetch or convert it again"
        return False, f"{model.name} gave a wrong answer, {result.text[:80]!r}: {remedy}"
    return True, f"{model.name} gave the known answer in {result.seconds:.1f} s"


def _heat(settings: "Settings", status: "ArbiterStatus") -> Results:
    yield from ((False, warning) for warning in status.warnings)
    if not status.warnings:
        yield True, f"the chip is at {status.celsius:.0f} °C, with the cooling profile {settings.cooling}"
