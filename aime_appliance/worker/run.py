"""One stretch of work on one item: its progress, its pulse, and its way to the models."""

import threading
import time
from typing import Any, TypeVar

from msgspec.structs import replace

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, Cancelled, ModelFailed, Unavailable
from aime_appliance.library.item import Item
from aime_appliance.protocol import wire
from aime_appliance.protocol.models import Priority
from aime_appliance.protocol.worker import Job
from aime_appliance.records import State

R = TypeVar("R")
HUNG_SECONDS = 120
ARBITER_TRIES = 300  # a second apart: time enough for it to be restarted


class Run:
    def __init__(self, item: Item, settings: Settings, priority: Priority) -> None:
        self.item = item
        self.settings = settings
        self.priority = priority
        self.stopping = threading.Event()
        self.job = Job(item.id, item.status.state)
        self.started = self._pulse = time.monotonic()
        self._first_mark: tuple[float, float] | None = None

    @property
    def hung(self) -> bool:
        return time.monotonic() - self._pulse > HUNG_SECONDS

    def abandoned(self) -> bool:
        """Asking is also the sign of life."""
        self._pulse = time.monotonic()
        return self.stopping.is_set()

    def checkpoint(self, rest: float = 0) -> None:
        self.stopping.wait(rest)
        if self.abandoned():
            raise Cancelled("cancelled")

    def update(self, **changes: Any) -> None:
        status = self.item.status
        if (changed := replace(status, **changes)) != status:
            self.item.status_file.write(changed)

    def enter(self, state: State) -> None:
        self.update(state=state)
        if state != self.job.state:
            self.job, self._first_mark = Job(self.item.id, state), None

    def progress(self, fraction: float, pages: int = 0) -> None:
        """The time left goes by the pace since the first mark, which leaves out loading and resumed work."""
        now, fraction = time.monotonic(), min(fraction, 1)
        if not self._first_mark or now - self._first_mark[0] < 0.2 or fraction < self._first_mark[1]:
            self._first_mark = (now, fraction)
        since, first = self._first_mark
        self.job = replace(self.job, fraction=fraction)
        if fraction > first:
            whole = (now - since) / (fraction - first)
            pace = pages / whole * 60 if pages else None
            self.job = replace(self.job, seconds_left=whole * (1 - fraction), pages_a_minute=pace)

    def expect(self, seconds: float) -> None:
        """The time left, until a pace has been measured."""
        self.job = replace(self.job, seconds_left=seconds)

    def held_up(self, fault: AimeError | None) -> None:
        """Tell why nothing moves, or with None that it does again."""
        self.job = replace(self.job, held_up_by=fault and str(fault))

    def ask(self, request: wire.Request[R], /) -> R:
        for _ in range(ARBITER_TRIES):
            try:
                return self._ask_once(request)
            except Unavailable as fault:
                self.held_up(fault)
                self.checkpoint(rest=1)
        return self._ask_once(request)

    def ask_twice(self, request: wire.Request[R], /) -> R:
        """A model that crashed gets a fresh process, and usually answers."""
        try:
            return self.ask(request)
        except ModelFailed:
            return self.ask(request)

    def _ask_once(self, request: wire.Request[R]) -> R:
        self.checkpoint()
        self.held_up(None)
        ranked = replace(request, priority=self.priority)
        return wire.call(self.settings, "arbiter", ranked, abandoned=self.abandoned)
