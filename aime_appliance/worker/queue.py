"""Which items are worked on: every live recording at once, and the rest one at a time."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from msgspec.structs import replace

from aime_appliance import files, intake
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, Damaged, NotFound, explained
from aime_appliance.library import changes
from aime_appliance.library.index import Index
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.protocol.corrections import Correction, DeleteFinding, Strike
from aime_appliance.protocol.knowledge import Ask
from aime_appliance.protocol.models import Priority
from aime_appliance.protocol.worker import Cancel, Delete, Job, Jobs, Redo
from aime_appliance.records import FINAL_STATES, Status
from aime_appliance.service import Handlers
from aime_appliance.sources.recording import audio_file
from aime_appliance.worker.across import asking
from aime_appliance.worker.attempts import attempt
from aime_appliance.worker.corrections import desk
from aime_appliance.worker.run import HUNG_SECONDS, Run
from aime_appliance.worker.upkeep import current, keep_up, settled

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.5
WAITING_SECONDS = 30  # since a person last asked after an item
BULKY = ("document", "comparison", "crosscheck")  # hold the cores for long, so they wait out a live meeting
REST_SECONDS = 10  # after a run that the disk had no room for, or that could not even store its failure


@contextmanager
def working(settings: Settings) -> Iterator["Queue"]:
    queue = Queue(settings)
    threading.Thread(target=queue.schedule, daemon=True).start()
    threading.Thread(target=keep_up, args=(settings, queue.finished_one), daemon=True).start()
    yield queue
    queue.close()


class Queue:
    def __init__(self, settings: Settings) -> None:
        self.finished_one = threading.Event()
        self._settings = settings
        self._library = Library(settings)
        self._index = Index(self._library)
        self._changed = threading.Condition()
        self._seen: set[int] = set()
        self._unfinished: dict[int, Priority] = {}
        self._asked_after: dict[int, float] = {}
        self._runs: dict[int, Run] = {}
        self._bulky: set[int] = set()
        self._held: set[int] = set()
        self._closed = False
        self._pulse = time.monotonic()

    @property
    def handlers(self) -> Handlers:
        return {
            Jobs: lambda request, _: self.jobs(request.waiting_for),
            Redo: lambda request, _: self.redo(request),
            Cancel: lambda request, _: self.cancel(request.id),
            Delete: lambda request, _: self.delete(request.id),
            Ask: lambda request, abandoned: asking.ask(current(self._settings), request, abandoned),
            **dict.fromkeys(desk.REQUESTS, lambda request, _: self.correct(request)),
        }

    def healthy(self) -> bool:
        return time.monotonic() - self._pulse < HUNG_SECONDS and not any(
            run.hung for run in list(self._runs.values())
        )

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
            return [self._runs[n].job if n in self._runs else Job(n, "queued") for n in self._in_order()]

    def redo(self, request: Redo) -> None:
        with self._halted(request.id) as item:
            origin, status, options = item.origin, item.status, request.options
            if intake.changes_language(current(self._settings), item, options):
                _forget_speech(item)
            # Other speakers are no reason to ask the model the same again.
            regrouped = options.speakers != origin.options.speakers and not status.incomplete
            if status.state == "done" and not regrouped:
                item.answers.unlink(missing_ok=True)
            item.origin_file.write(replace(origin, options=options))
            item.status_file.write(Status(title=status.title, seconds=status.seconds))

    def correct(self, request: Correction) -> None:
        scrub = isinstance(request, Strike | DeleteFinding)
        with self._halted(request.id) as item, files.locked(item.lock):
            desk.commit(self._library, item, request)
            changes.settle(item, partial(self._index.update, scrub=scrub))

    def cancel(self, number: int) -> None:
        with self._halted(number) as item:
            if (status := item.status).state in FINAL_STATES:
                raise BadInput(f"item {number} is already {status.state}")
            item.status_file.write(replace(status, state="cancelled"))

    def delete(self, number: int) -> None:
        with self._halted(number) as item:
            self._library.delete(item)
            self._library.sweep()  # a killed backup or strike may have left a copy
            self._index.forget(number)

    @contextmanager
    def _halted(self, number: int) -> Iterator[Item]:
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
                if not self._changed.wait_for(lambda: number not in self._runs, timeout=20):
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

    def _start_the_most_urgent(self) -> None:
        """An import that must give way stops, and later resumes where it was."""
        live = [number for number in self._in_order() if self._priority(number) == "live"]
        wanted = [n for n in self._in_order() if not (live and n in self._bulky)][: len(live) + 1]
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
            run.job = replace(run.job, held_up_by=str(explained(error)))
            run.stopping.wait(REST_SECONDS)
        with self._changed:
            del self._runs[run.item.id]
            if run.item.status.state in FINAL_STATES:
                self._unfinished.pop(run.item.id, None)
                self.finished_one.set()
            self._changed.notify_all()


def _forget_speech(item: Item) -> None:
    if not audio_file(item):
        raise BadInput(
            f"the audio of item {item.id} is gone, so it cannot be transcribed in another language"
        )
    for path in sorted(item.folder.glob("speech*")):
        path.unlink()
