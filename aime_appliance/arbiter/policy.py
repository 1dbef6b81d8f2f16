"""Which request runs next, and which model makes room for it. No threads, clocks or processes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from aime_appliance.engines.catalogue import Model
from aime_appliance.protocol.models import Priority

RANK: dict[Priority, int] = {"live": 0, "waiting": 1, "import": 2}
# A request that has waited this long is overdue, and gives way to nothing but one overdue for longer.
PATIENCE_SECONDS: dict[Priority, float] = {"live": 30, "waiting": 60, "import": 180}
# Callers send one request after another, so a model stays in demand for a moment after it has answered.
LINGER_SECONDS = 0.5
IDLE_SECONDS = 600
NPU_TURN_SECONDS = 180  # the longest that a model keeps the NPU from another home


@dataclass(eq=False)
class Job:
    model: Model
    priority: Priority
    arrived: float

    @property
    def due(self) -> float:
        return self.arrived + PATIENCE_SECONDS[self.priority]


@dataclass
class Resident:
    """A model counts as resident from before its child starts until that child has exited."""

    loaded: float
    used: float
    rank: int  # of its current or last job
    busy: bool


class Step(NamedTuple):
    """Run the job on its model, or first unload another."""

    unload: bool
    model: Model


class Policy:
    def __init__(self, budget_mb: int) -> None:
        self.budget_mb = budget_mb
        self.waiting: list[Job] = []
        self.residents: dict[Model, Resident] = {}

    def take_step(self, job: Job, now: float) -> Step | None:
        """What a waiting job may do now. The step's model is busy until `finished` or `unloaded`."""
        step = next((step for ready, step in self._possible_steps(now) if ready is job), None)
        if step and step.unload:
            self.residents[step.model].busy = True
        elif step:
            self.waiting.remove(job)
            loaded = self.residents[job.model].loaded if job.model in self.residents else now
            self.residents[job.model] = Resident(loaded, now, RANK[job.priority], busy=True)
        return step

    def finished(self, model: Model, now: float) -> None:
        self.residents[model].busy, self.residents[model].used = False, now

    def unloaded(self, model: Model) -> None:
        del self.residents[model]

    def take_expired(self, now: float, npu_wanted_elsewhere: bool) -> list[Model]:
        """The models to unload with no job asking for it. They are busy until `unloaded`."""
        expired = []
        for model, resident in self.residents.items():
            had_its_turn = now - resident.used > LINGER_SECONDS or now - resident.loaded > NPU_TURN_SECONDS
            gives_way = model.npu and npu_wanted_elsewhere and had_its_turn
            if not resident.busy and (gives_way or now - resident.used > IDLE_SECONDS):
                resident.busy = True
                expired.append(model)
        return expired

    def _possible_steps(self, now: float) -> Iterator[tuple[Job, Step]]:
        """Go down the queue. What a job needs, even if it cannot have it yet, is closed to those behind."""
        demand = self._demand(now)
        most_urgent = min((rank for model, rank in demand.items() if model.memory_mb), default=len(RANK))
        claimed: set[Model] = set()
        room_claimed = False
        for job in sorted(self.waiting, key=lambda job: (min(job.due, now), RANK[job.priority], job.arrived)):
            victims = self._victims(job.model, demand)
            if now < job.due and _gives_way(job, victims, demand, most_urgent):
                continue
            needs_room = job.model not in self.residents and job.model.memory_mb > 0
            if claimed.isdisjoint([job.model, *victims]) and not (needs_room and room_claimed):
                needed = victims or [job.model]
                if not any(self.residents[model].busy for model in needed if model in self.residents):
                    yield job, Step(bool(victims), needed[0])
            claimed.update([job.model, *victims])
            room_claimed |= needs_room

    def _demand(self, now: float) -> dict[Model, int]:
        """For each model in demand, the rank of the most urgent work for it."""
        demand = {
            model: resident.rank
            for model, resident in self.residents.items()
            if resident.busy or now - resident.used < LINGER_SECONDS
        }
        for job in self.waiting:
            demand[job.model] = min(RANK[job.priority], demand.get(job.model, len(RANK)))
        return demand

    def _victims(self, model: Model, demand: dict[Model, int]) -> list[Model]:
        """Those that must exit before the model loads. The LLM, slowest to load, is kept if it can be."""
        if model in self.residents or not model.memory_mb:
            return []
        victims = [other for other in self.residents if other.npu and model.npu]
        others = sorted(
            (other for other in self.residents if other not in victims and other.memory_mb),
            key=lambda other: (other.role == "llm", other in demand, self.residents[other].used),
            reverse=True,
        )
        room_mb = self.budget_mb - model.memory_mb
        for other in others:
            if other.memory_mb <= room_mb:
                room_mb -= other.memory_mb
            else:
                victims.append(other)
        return victims


def _gives_way(job: Job, victims: list[Model], demand: dict[Model, int], most_urgent: int) -> bool:
    """To more urgent work, which needs the same cores; and to its equals, rather than force a swap."""
    rank = RANK[job.priority]
    if job.model.memory_mb and most_urgent < rank:
        return True
    return demand[job.model] < rank or any(demand.get(victim, len(RANK)) <= rank for victim in victims)
