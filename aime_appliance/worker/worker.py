"""The service: what can be asked of the worker, and the threads that it keeps."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from aime_appliance import files, intake
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput
from aime_appliance.library import changes
from aime_appliance.library.index import Index
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol.corrections import Correction, DeleteFinding, Strike, finding_with
from aime_appliance.protocol.knowledge import Ask
from aime_appliance.protocol.worker import Cancel, Delete, Jobs, Redo
from aime_appliance.records import FINAL_STATES, Status
from aime_appliance.service import Handlers, current
from aime_appliance.sources.recording import audio_file
from aime_appliance.worker.across import asking
from aime_appliance.worker.corrections import desk
from aime_appliance.worker.queue import Queue
from aime_appliance.worker.upkeep import keep_up


@contextmanager
def working(settings: Settings) -> Iterator["Worker"]:
    worker = Worker(settings)
    queue = worker.queue
    threading.Thread(target=queue.schedule, daemon=True).start()
    threading.Thread(target=keep_up, args=(settings, queue.finished_one, queue.idle), daemon=True).start()
    yield worker
    queue.close()


class Worker:
    def __init__(self, settings: Settings) -> None:
        self.queue = Queue(settings)
        self._settings = settings
        self._library = Library(settings)
        self._index = Index(self._library)

    @property
    def handlers(self) -> Handlers:
        return {
            Jobs: lambda request, _: self.queue.jobs(request.waiting_for),
            Redo: lambda request, _: self.redo(request),
            Cancel: lambda request, _: self.cancel(request.id),
            Delete: lambda request, _: self.delete(request.id),
            Ask: lambda request, abandoned: asking.ask(current(self._settings), request, abandoned),
            **dict.fromkeys(desk.REQUESTS, lambda request, _: self.correct(request)),
        }

    def healthy(self) -> bool:
        return self.queue.healthy()

    def redo(self, request: Redo) -> None:
        with self.queue.halted(request.id) as item:
            origin, status, options = item.origin, item.status, request.options
            if intake.must_be_heard_again(current(self._settings), item, options):
                _forget_speech(item)
            # Other speakers are no reason to ask the model the same again.
            regrouped = options.speakers != origin.options.speakers and not status.incomplete
            if status.state == "done" and not regrouped:
                item.answers.unlink(missing_ok=True)
            item.origin_file.write(replace(origin, options=options))
            item.status_file.write(Status(title=status.title, seconds=status.seconds))

    def correct(self, request: Correction) -> None:
        with self.queue.halted(request.id) as item, files.locked(item.lock):
            scrub = _leaves_no_copy(item, request)
            desk.commit(self._library, item, request)
            changes.settle(item, partial(self._index.update, scrub=scrub))

    def cancel(self, number: int) -> None:
        with self.queue.halted(number) as item:
            if (status := item.status).state in FINAL_STATES:
                raise BadInput(f"item {number} is already {status.state}")
            item.status_file.write(replace(status, state="cancelled"))

    def delete(self, number: int) -> None:
        with self.queue.halted(number) as item:
            self._library.delete(item)
            self._library.sweep()  # a killed backup or strike may have left a copy
            self._index.forget(number)


def _leaves_no_copy(item: Item, request: Correction) -> bool:
    """Then the index must lose the words too. A point of the model's stays in the edits, to stay deleted."""
    deleted = (
        finding_with(item.minutes.read(), request.finding) if isinstance(request, DeleteFinding) else None
    )
    return isinstance(request, Strike) or bool(deleted and deleted[1].edited)


def _forget_speech(item: Item) -> None:
    if not audio_file(item):
        raise BadInput(
            f"the audio of item {item.id} is gone, so it cannot be transcribed in another language"
        )
    for path in sorted(item.folder.glob("speech*")):
        path.unlink()
