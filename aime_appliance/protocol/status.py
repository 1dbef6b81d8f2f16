"""What the whole box is doing, from whichever services answer. It holds nothing that was said."""

from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from aime_appliance.config import Settings
from aime_appliance.errors import Unavailable
from aime_appliance.protocol import wire
from aime_appliance.protocol.arbiter import ArbiterStatus, GetArbiterStatus
from aime_appliance.protocol.recorder import GetStatus, RecorderStatus
from aime_appliance.protocol.worker import Job, Jobs

R = TypeVar("R")


class BoxStatus(Struct, frozen=True, kw_only=True):
    """The part of a service that is down is None."""

    state: str  # recording, paused, working, ready, or off if the recorder is down and nothing is worked on
    recorder: RecorderStatus | None
    jobs: list[Job] | None
    arbiter: ArbiterStatus | None
    down: dict[str, str]  # why, by service
    warnings: list[str]


def gather(settings: Settings, timeout: float = 3) -> BoxStatus:
    down: dict[str, str] = {}

    def ask(service: wire.ServiceName, request: wire.Request[R]) -> R | None:
        try:
            return wire.call(settings, service, request, timeout=timeout)
        except Unavailable as error:
            down[service] = str(error)
            return None

    with ThreadPoolExecutor() as pool:  # so that a hung service costs one timeout, not three
        asked_worker = pool.submit(ask, "worker", Jobs())
        asked_arbiter = pool.submit(ask, "arbiter", GetArbiterStatus())
        recorder = ask("recorder", GetStatus())
    jobs, arbiter = asked_worker.result(), asked_arbiter.result()
    if jobs and arbiter and arbiter.halted:
        jobs = [replace(job, held_up_by=job.held_up_by or "the models are paused") for job in jobs]
    state = recorder.state if recorder else "off"
    return BoxStatus(
        state="working" if jobs and state in ("ready", "off") else state,
        recorder=recorder,
        jobs=jobs,
        arbiter=arbiter,
        down=dict(sorted(down.items())),
        warnings=[*(recorder.warnings if recorder else []), *(arbiter.warnings if arbiter else [])],
    )
