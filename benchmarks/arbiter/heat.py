"""The real heat controller on a simulated board: `python -m benchmarks.arbiter.heat`.

The die lies on a case that lies in the air. As it stands, the board reaches 97 °C uncapped in a room at
25 °C. Its time constants, and then its thermal resistances too, are halved or raised by half.
"""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from aime_appliance.arbiter.governor import TICK_SECONDS, Governor
from aime_appliance.board import thermal
from aime_appliance.board.clocks import Clock
from tests.doubles.rock5 import A76_MHZ, NPU_MHZ

LIMIT_CELSIUS = 85
SECONDS = 3 * 3600
SENSOR_STEP = 0.925  # the chip reports in steps of about this size
IDLE_WATTS = 1.5
# From the vendor's device tree. The NPU's volts between 700 and 1000 MHz are interpolated.
A76_VOLTS = {1416: 0.725, 1608: 0.7625, 1800: 0.85, 2016: 0.925, 2208: 0.9875, 2400: 1.0}
NPU_VOLTS = {800: 0.75, 900: 0.8, 1000: 0.85}
CLOCKS = [Clock("A76", False, tuple(A76_MHZ), Path(), 1), Clock("NPU", True, tuple(NPU_MHZ), Path(), 1)]


@dataclass(frozen=True)
class Load:
    name: str
    a76_watts: float
    npu_watts: float
    npu_share: float  # of the time at full speed

    def watts(self, a76: int, npu: int) -> float:
        a76_part = a76 / 2400 * A76_VOLTS.get(a76, 0.675) ** 2
        npu_part = npu / 1000 * (NPU_VOLTS.get(npu, 0.7) / 0.85) ** 2
        return IDLE_WATTS + self.a76_watts * a76_part + self.npu_watts * npu_part

    def speed(self, a76: int, npu: int) -> float:
        return 1 / ((1 - self.npu_share) * 2400 / a76 + self.npu_share * 1000 / npu)


LOADS = [Load("CPU", 6, 0, 0), Load("NPU", 3, 3, 0.6)]


@dataclass(frozen=True)
class Board:
    ambient: float
    die_seconds: float = 15
    case_seconds: float = 600
    die_kelvin_per_watt: float = 3.6
    case_kelvin_per_watt: float = 6.0

    def at_idle(self) -> Callable[[float], float]:
        """A function that heats the board with some watts for one tick, and gives the die's temperature."""
        case = self.ambient + IDLE_WATTS * self.case_kelvin_per_watt
        die = case + IDLE_WATTS * self.die_kelvin_per_watt

        def tick(watts: float) -> float:
            nonlocal die, case
            flow = (die - case) / self.die_kelvin_per_watt
            die += (watts - flow) * self.die_kelvin_per_watt / self.die_seconds * TICK_SECONDS
            case += (
                (flow * self.case_kelvin_per_watt - case + self.ambient) / self.case_seconds * TICK_SECONDS
            )
            return die

        return tick


def varied(names: list[str]) -> list[Board]:
    """In both rooms, each combination of these constants halved or raised by half."""
    usual = vars(Board(20))
    choices = itertools.product(*([(name, usual[name] * by) for by in (0.5, 1.5)] for name in names))
    return [Board(ambient, **dict(choice)) for choice in choices for ambient in (20, 35)]


def controlled(board: Board, load: Load, bursts: random.Random | None = None) -> tuple[float, float]:
    """The peak temperature, and the work done in seconds at full speed. The sensor lags by one tick."""
    governor = Governor(thermal.read(thermal.FOLDER / "bare.toml"), CLOCKS)
    tick = board.at_idle()
    peak = die = sensed = tick(IDLE_WATTS)
    governor.update(sensed, TICK_SECONDS)
    governor.start()
    work, working = 0.0, True
    for _ in range(int(SECONDS / TICK_SECONDS)):
        if bursts and bursts.random() < TICK_SECONDS / (60 if working else 10) and (working := not working):
            governor.start()
        caps = governor.caps_mhz().values()
        running = working and not governor.halted
        sensed, die = die, tick(load.watts(*caps) if running else IDLE_WATTS)
        work += load.speed(*caps) * TICK_SECONDS * running
        peak = max(peak, die)
        governor.update(round(sensed / SENSOR_STEP) * SENSOR_STEP, TICK_SECONDS)
    return peak, work


@cache
def _idle_and_rise_per_watt(board: Board) -> tuple[float, float]:
    tick = board.at_idle()
    idle = tick(IDLE_WATTS)
    return idle, max(tick(IDLE_WATTS + 1) for _ in range(int(SECONDS / TICK_SECONDS))) - idle


def best_fixed(board: Board, load: Load) -> float:
    """The work of the best pair of caps that stays under the limit, known only in hindsight."""
    idle, rise = _idle_and_rise_per_watt(board)
    return max(
        load.speed(*caps) * SECONDS
        for caps in itertools.product(A76_MHZ, NPU_MHZ)
        if idle + (load.watts(*caps) - IDLE_WATTS) * rise <= LIMIT_CELSIUS
    )


def main() -> None:
    times, resistances = ["die_seconds", "case_seconds"], ["die_kelvin_per_watt", "case_kelvin_per_watt"]
    print("| Varied | Load | Boards | Peak | Peak in bursts | Work against best fixed caps | Short of them |")
    print("|---" * 7 + "|")
    for title, names in {"nothing": [], "times": times, "times and resistances": times + resistances}.items():
        for load in LOADS:
            boards = varied(names)
            peaks, work = zip(*(controlled(board, load) for board in boards), strict=True)
            in_bursts = [controlled(board, load, random.Random(1))[0] for board in boards]
            ratios = [done / best_fixed(board, load) for board, done in zip(boards, work, strict=True)]
            print(
                f"| {title} | {load.name} | {len(boards)} | {max(peaks):.1f} °C | {max(in_bursts):.1f} °C "
                f"| {min(ratios):.3f} to {max(ratios):.3f} | {sum(ratio < 1 for ratio in ratios)} |"
            )


if __name__ == "__main__":
    main()
