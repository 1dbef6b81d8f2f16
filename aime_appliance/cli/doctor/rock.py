"""What only the board has: the heat guard, and a known answer from each NPU model."""

from aime_appliance.board import machine
from aime_appliance.cli import probe, services
from aime_appliance.cli.doctor import Findings, Verdict
from aime_appliance.config import Settings
from aime_appliance.engines import rockchip
from aime_appliance.errors import AimeError
from aime_appliance.protocol import wire
from aime_appliance.protocol.arbiter import Choice, GetArbiterStatus, ListChoices


def board(settings: Settings) -> Findings:
    if not machine.is_board(settings):
        return
    faults = rockchip.faults(settings)
    yield from (("FAIL", fault) for fault in faults)
    with services.running(settings, "arbiter"):
        status = wire.call(settings, "arbiter", GetArbiterStatus())
        if not status.halted:
            models = [model for model in wire.call(settings, "arbiter", ListChoices()) if model.npu]
            yield from (_known_answer(settings, model) for model in models)
            if not (models or faults):  # without the driver, a fetch would bring none
                yield "FAIL", "no NPU model is installed, so all work is on the CPU: run 'aime models fetch'"
            status = wire.call(settings, "arbiter", GetArbiterStatus())  # it has now tried to cap the clocks
    yield from (("FAIL", warning) for warning in status.warnings)
    if not status.warnings:
        yield "ok", f"the chip is at {status.celsius:.0f} °C, with the cooling profile {settings.cooling}"


def _known_answer(settings: Settings, model: Choice) -> tuple[Verdict, str]:
    try:
        result = probe.run(settings, model, probe.QUESTION if model.role == "llm" else probe.hearing(model))
    except AimeError as error:
        return "FAIL", f"{model.name}: {error}"
    if not probe.is_right(model, result.text):
        remedy = f"remove it with 'aime models remove {model.name}', then fetch or convert it again"
        return "FAIL", f"{model.name} gave a wrong answer, {result.text[:80]!r}: {remedy}"
    return "ok", f"{model.name} gave the known answer in {result.seconds:.1f} s"
