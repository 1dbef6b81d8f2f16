"""Which items are worked on: every live recording at once, and the rest one at a time."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, Damaged, NotFound, explained
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol.models import Priority
from aime_appliance.protocol.worker import Job
from aime_appliance.records import FINAL_STATES, STUDIES
from aime_appliance.service import current
from aime_appliance.worker.attempts import attempt
from aime_appliance.worker.run import HUNG_SECONDS, Run
from aime_appliance.worker.upkeep import settled

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
WAITING_SECONDS = 30  # since a person last asked after an item
BULKY = ("document", *STUDIES)  # hold the cores for long, so they wait out a live meeting
STOP_SECONDS = 20  # that a run gets to let go of its item
REST_SECONDS = 10  # after a run that the disk had no room for, or that could not even store its failure


class Queue:
    def __init__(self, settings: Settings) -> None:
        self.finished_one = threading.Event()
        self._settings = settings
        self._library = Library(settings)
        self._changed = threading.Condition()
        self._seen: set[int] = set()
        self._unfinished: dict[int, Priority] = {}
        self._asked_after: dict[int, float] = {}
        self._runs: dict[int, Run] = {}
        self._bulky: set[int] = set()
        self._held: set[int] = set()
        self._closed = False
        self._pulse = time.monotonic()

    def healthy(self) -> bool:
        return time.monotonic() - self._pulse < HUNG_SECONDS and not any(
            run.hung for run in list(self._runs.values())
        )

    def idle(self) -> bool:
        return not self._unfinished

    def schedule(self) -> None:
        with self._changed:
            while not self._closed:
                self._pulse = time.monotonic()
                self._discover()
                self._start_the_most_urgent()
                self._changed.wait(LOOK_SECONDS)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for run in self._runs.values():
                run.stopping.set()
            self._changed.wait_for(lambda: not self._runs, timeout=10)

    def jobs(self, waiting_for: int | None) -> list[Job]:
        with self._changed:
            if waiting_for:
                self._asked_after[waiting_for] = time.monotonic()
                self._changed.notify_all()
            self._discover()
            wanted = self._wanted()
            return [self._job(number, wanted) for number in self._in_order()]

    @contextmanager
    def halted(self, number: int) -> Iterator[Item]:
        """Nothing else touches the item inside the block. Afterwards it is looked at anew."""
        recording = Recording(self._library[number])
        while not recording.close_if_abandoned():  # it stays open for a few seconds after a stop
            if not ((last := recording.last_event) and last.kind == "stop"):
                raise BadInput(f"item {number} is being recorded: stop it first")
            time.sleep(0.1)
        with self._changed:
            self._changed.wait_for(lambda: number not in self._held)
            self._held.add(number)
        try:
            with self._changed:
                if run := self._runs.get(number):
                    run.stopping.set()
                if not self._changed.wait_for(lambda: number not in self._runs, timeout=STOP_SECONDS):
                    raise AimeError(f"the work on item {number} does not stop")
            yield settled(self._library, self._library[number])
        finally:
            with self._changed:
                self._held.remove(number)
                self._seen.discard(number)
                self._changed.notify_all()

    def _discover(self) -> None:
        present = set(self._library.ids())
        for number in present - self._seen:
            with suppress(NotFound, Damaged):
                if (state := self._library[number].status.state) in FINAL_STATES:
                    self._unfinished.pop(number, None)
                else:
                    self._unfinished.setdefault(number, "live" if state == "recording" else "import")
                    if self._library[number].origin.kind in BULKY:
                        self._bulky.add(number)
        self._seen = present
        self._bulky &= present
        self._unfinished = {
            number: priority for number, priority in self._unfinished.items() if number in present
        }
        self._asked_after = {
            n: at for n, at in self._asked_after.items() if time.monotonic() - at < WAITING_SECONDS
        }

    def _priority(self, number: int) -> Priority:
        return (
            "waiting"
            if self._unfinished[number] == "import" and number in self._asked_after
            else self._unfinished[number]
        )

    def _in_order(self) -> list[int]:
        return sorted(
            self._unfinished, key=lambda n: (("live", "waiting", "import").index(self._priority(n)), n)
        )

    def _wanted(self) -> list[int]:
        live = [number for number in self._in_order() if self._priority(number) == "live"]
        return [n for n in self._in_order() if not (live and n in self._bulky)][: len(live) + 1]

    def _job(self, number: int, wanted: list[int]) -> Job:
        if number in self._runs:
            job = self._runs[number].job
            stopped = job.state == "recording" and Recording(self._runs[number].item).closed
            return replace(job, state="transcribing") if stopped else job
        if number in wanted:
            return Job(number, "queued")
        meeting = number in self._bulky and self._priority(wanted[0]) == "live"
        return Job(
            number, "queued", held_up_by="a meeting goes first" if meeting else "another item goes first"
        )

    def _start_the_most_urgent(self) -> None:
        """An import that must give way stops, and later resumes where it was."""
        wanted = self._wanted()
        for number, run in self._runs.items():
            if number in wanted:
                run.priority = self._priority(number)
            else:
                run.stopping.set()
        for number in set(wanted) - set(self._runs) - self._held:
            with suppress(NotFound):
                self._runs[number] = Run(
                    self._library[number], current(self._settings), self._priority(number)
                )
                threading.Thread(target=self._work, args=(self._runs[number],), daemon=True).start()

    def _work(self, run: Run) -> None:
        try:
            settled(self._library, run.item)
            attempt(run)
        except (OSError, AimeError) as error:
            log.error("item %d: %s", run.item.id, explained(error))
            run.held_up(explained(error))
            run.stopping.wait(REST_SECONDS)
        with self._changed:
            del self._runs[run.item.id]
            if run.item.status.state in FINAL_STATES:
                self._unfinished.pop(run.item.id, None)
                self.finished_one.set()
            self._changed.notify_all()
