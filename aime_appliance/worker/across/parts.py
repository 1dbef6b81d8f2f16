"""Work inside another item's run: it shares that run's pulse, and stops with it."""

from typing import TypeVar, cast

from msgspec.structs import replace

from aime_appliance.analysis.across.model import Model, choice
from aime_appliance.library.item import Item
from aime_appliance.protocol import wire
from aime_appliance.protocol.models import Completion
from aime_appliance.worker.answers import Answers
from aime_appliance.worker.run import Run

R = TypeVar("R")


class Part(Run):
    def __init__(self, whole: Run, item: Item) -> None:
        super().__init__(item, whole.settings, whole.priority)
        self._whole, self.stopping = whole, whole.stopping

    def abandoned(self) -> bool:
        return self._whole.abandoned()


class _Terse(Part):
    """A model may echo a source, and what is kept of it would outlive a strike."""

    def ask(self, request: wire.Request[R], /) -> R:
        reply = self._whole.ask(request)
        return cast(R, replace(reply, text=choice(reply.text))) if isinstance(reply, Completion) else reply


def model_for(run: Run) -> Model:
    return Model(run.ask_twice, Answers(_Terse(run, run.item)).ask)
