"""From temperatures to clock caps and halts. No threads, clocks or files."""

from collections.abc import Sequence

from aime_appliance.board.clocks import Clock
from aime_appliance.board.thermal import Profile

TICK_SECONDS = 0.5
HALT_CELSIUS = 88
RESUME_BELOW_TARGET = 3

# The controller moves one number, the level: the share of its top speed that each clock may run at.
LEVEL_PER_DEGREE = 0.06
LEVEL_PER_DEGREE_SECOND = 0.02
SLACK = LEVEL_PER_DEGREE  # above the ceiling, so that one step of the sensor costs a cool board no speed
NPU_LEAD = 0.2  # both then reach their lowest voltage together, the A76 at 1200 MHz and the NPU at 700
FULL_START_BELOW_TARGET = 10
RAMP_SECONDS = 60  # from the profile's starting cap to its highest


class Governor:
    def __init__(self, profile: Profile, clocks: Sequence[Clock]) -> None:
        self.profile = profile
        self.halted = False
        self.trial_mhz: int | None = None  # in place of the profile's caps
        self._clocks = clocks
        self._top_mhz = max((clock.steps_mhz[-1] for clock in clocks if not clock.npu), default=2400)
        self._celsius: float | None = None
        self._level = 0.0
        self._worked = 0.0

    def start(self) -> None:
        """Work begins after a rest. The warmer the board still is, the lower it starts."""
        self._worked = 0
        headroom = 0 if self._celsius is None else self.profile.target_celsius - self._celsius
        self._level = self._ceiling() * min(max(headroom / FULL_START_BELOW_TARGET, 0.5), 1)

    def update(self, celsius: float | None, seconds: float) -> None:
        previous, self._celsius = self._celsius, celsius
        if celsius is None:
            self.halted = True
            return
        target = self.profile.target_celsius
        self._worked += seconds
        # A PI controller that works on changes cannot wind up, so it nears the target without overshoot.
        change = LEVEL_PER_DEGREE_SECOND * (target - celsius) * seconds
        change -= LEVEL_PER_DEGREE * (celsius - (celsius if previous is None else previous))
        self._level = min(max(self._level + change, 0), self._ceiling() + SLACK)
        if celsius >= HALT_CELSIUS:
            self.halted, self._level = True, 0
        elif celsius <= target - RESUME_BELOW_TARGET:
            self.halted = False

    def caps_mhz(self) -> dict[str, int]:
        level = min(self._level, self._ceiling())
        return {clock.name: self._step(clock, level) for clock in self._clocks}

    def _step(self, clock: Clock, level: float) -> int:
        mhz = (level + NPU_LEAD) * clock.steps_mhz[-1] if clock.npu else level * self._top_mhz
        return clock.step_at_most(round(mhz))

    def _ceiling(self) -> float:
        start, highest = self.profile.start_mhz, self.profile.max_mhz
        ramped = min(start + (highest - start) * self._worked / RAMP_SECONDS, highest)
        return min((self.trial_mhz or ramped) / self._top_mhz, 1)
