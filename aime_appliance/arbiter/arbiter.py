"""The arbiter's answers to requests."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self, get_args

from aime_appliance.arbiter.choice import Breaker, Chooser
from aime_appliance.arbiter.heat import Heat
from aime_appliance.arbiter.host import REQUESTS
from aime_appliance.arbiter.pool import LoadFailed, Pool
from aime_appliance.board import machine
from aime_appliance.config import Settings
from aime_appliance.engines import catalogue
from aime_appliance.engines.catalogue import Model
from aime_appliance.errors import AimeError, ModelFailed, ModelMissing
from aime_appliance.protocol.arbiter import (
    ArbiterStatus,
    Choice,
    GetArbiterStatus,
    ListChoices,
    Trial,
    TrialResult,
)
from aime_appliance.protocol.models import Completion, ModelRequest, Role
from aime_appliance.protocol.sight import DescribePicture
from aime_appliance.protocol.speech import IdentifyLanguage, RecogniseAs
from aime_appliance.service import Abandoned, Handlers

log = logging.getLogger(__name__)

CLIP_SECONDS = 30
TIDY_SECONDS = 0.5


class Arbiter:
    def __init__(
        self,
        settings: Settings,
        installed: Callable[[Role, Settings], list[Model]] = catalogue.installed,
    ) -> None:
        budget_mb = machine.memory_budget_mb(settings)
        self._pool = Pool(settings, budget_mb)
        self._heat = Heat(settings, self._pool.set_halted)
        self._chooser = Chooser(lambda role: installed(role, settings), budget_mb, self._heat.board)
        self._vision = Breaker()
        self._running = ExitStack()

    def __enter__(self) -> Self:
        self._running.enter_context(self._heat.watching())
        self._running.callback(self._pool.close)
        threading.Thread(target=self._tidy, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    @property
    def handlers(self) -> Handlers:
        return {
            **dict.fromkeys(REQUESTS, self._answer),
            DescribePicture: self._describe,
            Trial: self._trial,
            ListChoices: lambda *_: [_choice(model) for model in self._all_models()],
            GetArbiterStatus: lambda *_: self._status(),
        }

    def healthy(self) -> bool:
        return self._heat.healthy()

    def _answer(self, request: ModelRequest[Any], abandoned: Abandoned) -> object:
        """The next model steps in if one cannot load. What the NPU fails at is done again on the CPU."""
        models = self._chooser.candidates(request.role, clip=_is_clip(request))
        if not models:
            raise ModelMissing(f"no {request.role} model is installed: run 'aime models fetch'")
        while True:
            model, *models = models
            try:
                with self._heat.working(), self._pool.turn(model, request.priority, abandoned) as child:
                    reply = child.ask(request, abandoned)
            except LoadFailed as failure:
                error = _not_loaded(model, failure.error)
            except ModelFailed as failure:
                error = failure
                models = [other for other in models if model.npu and not other.npu]
            else:
                self._chooser.worked(model)
                return reply
            if not models:
                log.warning("%s", error)
                raise error
            self._chooser.failed(model, error, models[0])

    def _describe(self, request: DescribePicture, abandoned: Abandoned) -> object:
        with self._vision.trying():
            return self._answer(request, abandoned)

    def _trial(self, trial: Trial, abandoned: Abandoned) -> TrialResult:
        request: ModelRequest[Any] = trial.request
        model = next((model for model in self._all_models() if _choice(model) == trial.model), None)
        if model is None or model.role != request.role:
            raise ModelMissing(f"{trial.model.name} is not an installed {request.role} model")
        try:
            with (
                self._heat.working(),
                self._pool.turn(model, request.priority, abandoned) as child,
                self._heat.working(trial.cap_mhz) as extremes,
            ):
                started = time.monotonic()
                reply = child.ask(request, abandoned)
                seconds = time.monotonic() - started
        except LoadFailed as failure:
            raise _not_loaded(model, failure.error) from None
        written = isinstance(reply, Completion)
        return TrialResult(
            text=reply.text if written else "".join(word.text for word in reply.words),
            prompt_tokens=reply.prompt_tokens if written else 0,
            generated_tokens=reply.generated_tokens if written else 0,
            seconds=seconds,
            peak_celsius=extremes.peak_celsius,
            lowest_cap_mhz=extremes.lowest_cap_mhz,
        )

    def _all_models(self) -> list[Model]:
        return [model for role in get_args(Role) for model in self._chooser.candidates(role)]

    def _status(self) -> ArbiterStatus:
        models, waiting = self._pool.report()
        shared = ["Waiting for the NPU, which another Aime on this machine is using."]
        return ArbiterStatus(
            models=models,
            waiting=waiting,
            board=self._heat.board,
            celsius=self._heat.celsius,
            caps_mhz=self._heat.caps.in_force,
            halted=self._heat.halted,
            warnings=self._heat.warnings + self._chooser.warnings + shared * self._pool.waits_for_npu,
        )

    def _tidy(self) -> None:
        while True:
            time.sleep(TIDY_SECONDS)
            self._pool.tidy()


def _is_clip(request: ModelRequest[Any]) -> bool:
    return isinstance(request, RecogniseAs | IdentifyLanguage) and request.clip_seconds <= CLIP_SECONDS


def _not_loaded(model: Model, error: AimeError) -> AimeError:
    return type(error)(f"{model.name} did not load: {error}") if model.memory_mb else error


def _choice(model: Model) -> Choice:
    return Choice(model.name, model.role, model.npu)
