"""Which of a role's installed models serves."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from aime_appliance.engines.catalogue import MEETING_ROLES, Model
from aime_appliance.errors import AimeError, LlmUnreachable, ModelFailed
from aime_appliance.protocol.models import Role

log = logging.getLogger(__name__)

RETRY_SECONDS = 900
FAILURES_IN_A_ROW = 3
REST_SECONDS = 300


class Setback(NamedTuple):
    until: float
    warning: str


class Breaker:
    """Leaves a server alone for a while once it keeps failing. After the rest, it gets one try."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._failures = 0
        self._last = (0.0, "")

    @contextmanager
    def trying(self) -> Iterator[None]:
        if self._failures >= FAILURES_IN_A_ROW and self._now() < self._last[0] + REST_SECONDS:
            raise ModelFailed(f"{self._last[1]}, and is left alone for {REST_SECONDS // 60} minutes")
        try:
            yield
        except (ModelFailed, LlmUnreachable) as error:
            self._failures, self._last = self._failures + 1, (self._now(), str(error))
            raise
        self._failures = 0


class Chooser:
    def __init__(self, installed: Callable[[Role], list[Model]], budget_mb: int, board: bool) -> None:
        self._installed = installed
        self._budget_mb = budget_mb
        self._board = board
        self._setbacks: Mapping[Model, Setback] = {}  # replaced, never changed: many threads read it

    def candidates(self, role: Role, *, clip: bool = False) -> list[Model]:
        """In the order to try them. A clip is not worth a swap on the NPU."""
        models = [model for model in self._installed(role) if self._board or not model.npu]
        if clip:
            models = [model for model in models if not model.npu] or models
        if len(models) < 2:
            return models
        beside = [self.candidates(other) for other in MEETING_ROLES] if role == "llm" else []
        fitting = by_fit(models, self._budget_mb, sum(others[0].memory_mb for others in beside if others))
        return sorted(fitting, key=self._set_aside)

    def failed(self, model: Model, error: AimeError, successor: Model) -> None:
        if model.npu and not successor.npu:
            warning = f"The NPU failed, so work goes on on the CPU, with {successor.name}: {error}"
        else:
            warning = f"{model.name} failed, so {successor.name} takes its place: {error}"
        log.warning("%s", warning)
        self._setbacks = {**self._setbacks, model: Setback(time.monotonic() + RETRY_SECONDS, warning)}

    def worked(self, model: Model) -> None:
        if model in self._setbacks:
            self._setbacks = {other: kept for other, kept in self._setbacks.items() if other != model}

    @property
    def warnings(self) -> list[str]:
        return [setback.warning for setback in self._setbacks.values()]

    def _set_aside(self, model: Model) -> bool:
        setback = self._setbacks.get(model)
        return setback is not None and time.monotonic() < setback.until


def by_fit(models: Sequence[Model], budget_mb: int, beside_mb: int) -> list[Model]:
    """Best first among those that fit, at best beside the others. The rest follow, smallest first."""

    def misfit(model: Model) -> tuple[int, bool, bool]:
        return max(model.memory_mb, budget_mb), not model.npu, model.memory_mb + beside_mb > budget_mb

    return sorted(models, key=misfit)
