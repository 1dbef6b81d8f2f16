"""Wait for an item, with its progress on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from aime_appliance import errors
from aime_appliance.cli.output import tell
from aime_appliance.cli.services import Services
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, Cancelled, Unavailable
from aime_appliance.library.item import Item
from aime_appliance.protocol import wire
from aime_appliance.protocol.worker import Cancel, Job, Jobs
from aime_appliance.records import FINAL_STATES, Status
from aime_appliance.reports.outline import clock

LINE_SECONDS = 15  # between progress lines where stderr is no terminal


def wait_for(item: Item, settings: Settings, services: Services) -> Status:
    """The status of the finished item. Ctrl-C cancels it, and keeps what is done."""
    try:
        return watch(item, settings, services)
    except KeyboardInterrupt:
        with suppress(AimeError):
            wire.call(settings, "worker", Cancel(item.id))
        raise Cancelled(f"cancelled; 'aime redo {item.id}' goes on from here") from None


def watch(item: Item, settings: Settings, services: Services) -> Status:
    with _progress() as show:
        while (status := item.status).state not in FINAL_STATES:
            with suppress(Unavailable):
                jobs = wire.call(settings, "worker", Jobs(waiting_for=item.id))
                show(next((job for job in jobs if job.id == item.id), None))
            services.keep_running()
            time.sleep(0.1)
    if not item.folder.exists():
        raise Cancelled(f"item {item.id} was deleted")
    for notice in status.notices:
        tell(notice)
    return checked(item, status)


def checked(item: Item, status: Status) -> Status:
    if status.state == "cancelled":
        raise Cancelled(f"item {item.id} was cancelled; 'aime redo {item.id}' goes on with it")
    if status.failure:
        error = errors.named(status.failure.kind, status.failure.message)
        hint = f"; 'aime redo {item.id}' tries again" if error.exit_status == 1 else ""
        raise errors.named(status.failure.kind, f"item {item.id}: {error}{hint}")
    return status


def described(job: Job) -> str:
    if job.held_up_by:
        return f"Item {job.id} waits: {job.held_up_by}"
    percent = f" {job.fraction:.0%}" if job.fraction is not None else ""
    left = f", about {clock(job.seconds_left)} left" if job.seconds_left is not None else ""
    pace = f", {pages:.{0 if pages >= 10 else 1}f} pages a minute" if (pages := job.pages_a_minute) else ""
    return f"Item {job.id}: {job.state}{percent}{pace}{left}"


@contextmanager
def _progress() -> Iterator[Callable[[Job | None], None]]:
    on_terminal = sys.stderr.isatty()
    last = time.monotonic() - LINE_SECONDS + 5
    told = ""
    estimated: set[str] = set()  # the stages whose time has been told

    def is_long(job: Job) -> bool:
        return bool(job.held_up_by) or (job.seconds_left or 0) > LINE_SECONDS

    def show(job: Job | None) -> None:
        nonlocal last, told
        if job and on_terminal:
            print(f"\r\x1b[K{described(job)}", end="", file=sys.stderr, flush=True)
        elif job and (
            time.monotonic() - last > LINE_SECONDS or (is_long(job) and job.state not in estimated)
        ):
            last = time.monotonic()
            estimated.update([job.state] if is_long(job) else [])
            if told != (told := described(job)):
                print(told, file=sys.stderr)

    try:
        yield show
    finally:
        if on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr)
