"""Run an item's pipeline to an end state, and give up on one that keeps crashing the worker."""

import errno
import logging

from msgspec import Struct

from aime_appliance.errors import AimeError, Cancelled, Damaged, explained
from aime_appliance.files import Document
from aime_appliance.library import space
from aime_appliance.library.recording import Recording
from aime_appliance.records import STUDIES, Failure
from aime_appliance.worker.across import studies
from aime_appliance.worker.minuting import RETRY_SECONDS
from aime_appliance.worker.pipeline import Pipeline
from aime_appliance.worker.run import Run

log = logging.getLogger(__name__)

MAX_CRASHES = 3


class Attempt(Struct, frozen=True):
    """On disk while the work runs. Finding it there means that the last worker died."""

    crashes: int
    journal_bytes: int


def attempt(run: Run) -> None:
    marker = Document(run.item.folder / "attempt.json", Attempt)
    try:
        _outlast_the_recording(run)
        if run.item.status.state != "done":
            _count_crashes(run, marker)
            if run.item.origin.kind in STUDIES:
                studies.finish(run)
            else:
                Pipeline(run).finish()
    except Cancelled:
        pass
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise AimeError(f"the disk is full: {space.REMEDY}") from None  # the item waits for room
        failure = explained(error)
        log.error("item %d failed: %s", run.item.id, failure)
        run.update(state="failed", failure=Failure(type(failure).__name__, str(failure)))
    finally:
        marker.path.unlink(missing_ok=True)


def _outlast_the_recording(run: Run) -> None:
    """No fault is final while the meeting goes on."""
    recording = Recording(run.item)
    while not recording.close_if_abandoned():
        try:
            return Pipeline(run).finish()
        except Exception as error:
            if isinstance(error, Cancelled):
                raise
            log.warning("item %d: %s", run.item.id, explained(error))
            run.held_up(explained(error))
        for _ in range(RETRY_SECONDS):
            run.checkpoint(rest=0 if recording.closed else 1)
    return None


def _count_crashes(run: Run, marker: Document[Attempt]) -> None:
    """Only crashes at one spot add up, so that power cuts on the way never cost a long meeting."""
    journal_bytes = sum(path.stat().st_size for path in run.item.folder.glob("*.jsonl"))
    try:
        last = marker.read()
    except Damaged:
        last = None
    crashes = 0 if not last else last.crashes + 1 if last.journal_bytes == journal_bytes else 1
    if crashes >= MAX_CRASHES:
        raise AimeError(f"the worker crashed {MAX_CRASHES} times on this item")
    marker.write(Attempt(crashes, journal_bytes))
