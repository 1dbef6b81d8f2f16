"""Puts a meeting on the disk. Its callers never wait for the disk, and its writes never wait for a sync."""

import errno
import fcntl
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import msgspec

from aime_appliance import files
from aime_appliance.errors import AimeError
from aime_appliance.library import recording
from aime_appliance.library.items import Library
from aime_appliance.library.recording import BLOCK_BYTES, STORED_BYTES, Event, EventKind, Lease, Recording
from aime_appliance.records import SAMPLE_RATE, Origin

SYNC_SECONDS = 1.0
LEASE_BYTES = 512  # it is rewritten in place, which needs no free space
DISK_FULL = "the disk is full"
Step = Callable[[], object]


class Tape:
    """Two threads work through two lists of steps. The first fault of the disk is kept in `fault`."""

    def __init__(self, library: Library, lease: Lease, existing: Recording | None = None) -> None:
        self.recording = existing
        self.fault: str | None = None
        self._blocks = round(existing.seconds * SAMPLE_RATE) // recording.BLOCK_SAMPLES if existing else 0
        self._written = self._synced = self._blocks
        self._partial = b""
        self._audio = self._lease = -1
        self._writes: queue.SimpleQueue[Step | None] = queue.SimpleQueue()
        self._syncs: queue.SimpleQueue[Step | None] = queue.SimpleQueue()
        self._writes.put(partial(self._open, library, lease))
        self._syncer = threading.Thread(target=self._sync_all, daemon=True)
        self._syncer.start()
        threading.Thread(target=self._write_all, daemon=True).start()

    @property
    def seconds(self) -> float:
        return (self._blocks * BLOCK_BYTES + len(self._partial)) / 2 / SAMPLE_RATE

    @property
    def unsynced_seconds(self) -> float:
        return (self._blocks - self._synced) * BLOCK_BYTES / 2 / SAMPLE_RATE

    def append(self, pcm: bytes) -> None:
        pcm = self._partial + pcm
        whole = len(pcm) - len(pcm) % BLOCK_BYTES
        self._partial = pcm[whole:]
        for start in range(0, whole, BLOCK_BYTES):
            self._writes.put(partial(self._write, self._blocks, pcm[start : start + BLOCK_BYTES]))
            self._blocks += 1

    def fill_to(self, seconds: float) -> None:
        while (missing := round((seconds - self.seconds) * SAMPLE_RATE)) > 0:
            self.append(bytes(min(2 * missing, BLOCK_BYTES)))

    def finish_block(self) -> None:
        self.append(bytes(-len(self._partial) % BLOCK_BYTES))

    def note(self, kind: EventKind, reason: str = "") -> None:
        self._after_writes(partial(self._note, Event(kind, round(self.seconds, 2), reason)))

    def renew(self, lease: Lease) -> None:
        self._writes.put(lambda: os.pwrite(self._lease, _encoded(lease), 0))

    def safe(self) -> threading.Event:
        """Set once all that was handed over so far is on the disk, or has failed."""
        done = threading.Event()
        self._after_writes(self._sync)
        self._after_writes(done.set)
        return done

    def release(self, *, close: bool) -> None:
        """Let go of the files. Without `close`, the next recorder may go on with them."""
        self._after_writes(self._sync)
        self._after_writes(partial(self._release, close))
        self._writes.put(None)

    def released(self, wait_seconds: float = 0) -> bool:
        self._syncer.join(wait_seconds)
        return not self._syncer.is_alive()

    def _after_writes(self, step: Step) -> None:
        self._writes.put(partial(self._syncs.put, step))

    def _write_all(self) -> None:
        while step := self._writes.get():
            with self._keeping_faults():
                step()
        self._syncs.put(None)

    def _sync_all(self) -> None:
        due = time.monotonic()
        while True:
            try:
                step = self._syncs.get(timeout=max(due - time.monotonic(), 0))
            except queue.Empty:
                step, due = self._sync, time.monotonic() + SYNC_SECONDS
            if not step:
                return
            with self._keeping_faults():
                step()

    @contextmanager
    def _keeping_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            self.fault = self.fault or (DISK_FULL if full else f"the disk failed: {error.strerror}")
        except AimeError as error:
            self.fault = self.fault or str(error)

    def _open(self, library: Library, lease: Lease) -> None:
        if self.recording:
            self._hold(self.recording.item.folder)
            os.ftruncate(self._audio, self._written * STORED_BYTES)
            return
        with library.scratch() as draft:  # the item appears with its lease already held
            self._hold(draft)
            os.pwrite(self._lease, _encoded(lease), 0)
            origin = Origin(kind="recording", name="Recording", created=time.time())
            files.Document(draft / "origin.json", Origin).write(origin)
            self.recording = Recording(library.adopt(draft))

    def _hold(self, folder: os.PathLike[str]) -> None:
        self._lease = os.open(f"{folder}/{recording.LEASE}", os.O_RDWR | os.O_CREAT, 0o666)
        fcntl.flock(self._lease, fcntl.LOCK_EX)
        self._audio = os.open(f"{folder}/{recording.BLOCKS}", os.O_RDWR | os.O_CREAT, 0o666)

    def _write(self, index: int, pcm: bytes) -> None:
        if os.pwrite(self._audio, recording.sealed(pcm, index), index * STORED_BYTES) < STORED_BYTES:
            raise OSError(errno.ENOSPC, DISK_FULL)
        self._written = index + 1

    def _sync(self) -> None:
        if (written := self._written) > self._synced:
            os.fdatasync(self._audio)
            self._synced = written

    def _note(self, event: Event) -> None:
        if self.recording:
            self.recording.events.append(event)

    def _release(self, close: bool) -> None:
        try:
            if close and self.recording:
                self.recording.close()
        finally:
            for descriptor in (self._audio, self._lease):
                if descriptor >= 0:
                    os.close(descriptor)


def _encoded(lease: Lease) -> bytes:
    return msgspec.json.encode(lease).ljust(LEASE_BYTES)
