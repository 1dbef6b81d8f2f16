"""Carries out the policy: each request's thread waits for its turn, and loads and unloads for itself."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from aime_appliance.arbiter.child import Child
from aime_appliance.arbiter.host import Load
from aime_appliance.arbiter.policy import Job, Policy, Step
from aime_appliance.board import npu
from aime_appliance.config import Settings
from aime_appliance.engines.catalogue import Model, location
from aime_appliance.errors import AimeError, Cancelled, ModelFailed, Unavailable, explained
from aime_appliance.protocol.arbiter import ResidentModel
from aime_appliance.protocol.models import Priority
from aime_appliance.service import Abandoned

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
NPU_WAIT_SECONDS = 600


class LoadFailed(Exception):
    def __init__(self, error: AimeError) -> None:
        self.error = error


class Pool:
    def __init__(self, settings: Settings, budget_mb: int) -> None:
        self._settings = settings
        self._policy = Policy(budget_mb)
        self._children: dict[Model, Child] = {}
        self._changed = threading.Condition()
        self._halted = False
        self._closed = False
        self.waits_for_npu = False

    @contextmanager
    def turn(self, model: Model, priority: Priority, abandoned: Abandoned) -> Iterator[Child]:
        """The model, loaded and for this caller alone."""
        self._wait(Job(model, priority, time.monotonic()), abandoned)
        try:
            child = self._children.get(model)
            yield child if child and child.alive else self._load(model, abandoned)
        except (AimeError, LoadFailed):
            self._check_open()
            raise
        finally:
            child = self._children.get(model)
            if child and child.alive:
                self._finish(model)
            else:
                self._unload(model)

    def set_halted(self, halted: bool) -> None:
        with self._changed:
            self._halted = halted
            for child in self._children.values():
                child.set_halted(halted)

    def tidy(self) -> None:
        """Unload what has long been idle, and hand the NPU to another home that waits for it."""
        self._finish(None)

    def report(self) -> tuple[list[ResidentModel], int]:
        """The resident models, and how many requests wait."""
        with self._changed:
            residents = self._policy.residents.items()
            models = [ResidentModel(model.name, model.role, model.npu, it.busy) for model, it in residents]
            return models, len(self._policy.waiting)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            children = list(self._children.values())
        for child in children:
            child.kill()

    def _wait(self, job: Job, abandoned: Abandoned) -> None:
        with self._changed:
            self._policy.waiting.append(job)
        try:
            while (step := self._next_step(job, abandoned)).unload:
                self._unload(step.model)
        except AimeError:
            with self._changed:
                self._policy.waiting.remove(job)
            raise

    def _next_step(self, job: Job, abandoned: Abandoned) -> Step:
        with self._changed:
            while True:
                self._check_wanted(abandoned)
                if not self._halted and (step := self._policy.take_step(job, time.monotonic())):
                    self._changed.notify_all()
                    return step
                self._changed.wait(POLL_SECONDS)

    def _load(self, model: Model, abandoned: Abandoned) -> Child:
        self._end(model)  # it may have died while idle
        try:
            lock = self._npu_lock(abandoned) if model.npu else None
            with self._changed:
                self._check_open()
                child = self._children[model] = Child(model, lock)
                child.set_halted(self._halted)
            child.ask(Load(model.engine, str(location(model, self._settings)), self._settings), abandoned)
        except Cancelled:
            raise
        except (AimeError, OSError) as error:
            self._end(model)
            raise LoadFailed(explained(error)) from None
        log.info("loaded %s", model.name)
        return child

    def _npu_lock(self, abandoned: Abandoned) -> int:
        deadline = time.monotonic() + NPU_WAIT_SECONDS

        def pause() -> None:
            if time.monotonic() > deadline:
                raise ModelFailed("another process does not let go of the NPU")
            self.waits_for_npu = True
            self._check_wanted(abandoned)
            time.sleep(POLL_SECONDS)

        try:
            return npu.acquire(self._settings, pause)
        finally:
            self.waits_for_npu = False

    def _finish(self, model: Model | None) -> None:
        with self._changed:
            if model:
                self._policy.finished(model, time.monotonic())
                self._changed.notify_all()
            npu_wanted = any(other.npu for other in self._children) and npu.wanted(self._settings)
            expired = self._policy.take_expired(time.monotonic(), npu_wanted)
        for other in expired:
            self._unload(other)

    def _unload(self, model: Model) -> None:
        self._end(model)
        with self._changed:
            self._policy.unloaded(model)
            self._changed.notify_all()

    def _end(self, model: Model) -> None:
        with self._changed:
            child = self._children.pop(model, None)
        if child:
            child.close()

    def _check_wanted(self, abandoned: Abandoned) -> None:
        self._check_open()
        if abandoned():
            raise Cancelled("cancelled")

    def _check_open(self) -> None:
        """A model that ends with the arbiter has not failed."""
        if self._closed:
            raise Unavailable("the arbiter is stopping")
