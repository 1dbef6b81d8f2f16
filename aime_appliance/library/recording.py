"""A recording's files: its audio, what happened during it, and the lease that keeps it open."""

import fcntl
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec
from msgspec import Struct

from aime_appliance import files
from aime_appliance.library.item import Item
from aime_appliance.records import SAMPLE_RATE, Gap

BLOCK_SAMPLES = SAMPLE_RATE // 10
BLOCK_BYTES = 2 * BLOCK_SAMPLES
STORED_BYTES = BLOCK_BYTES + 4
RESTART_SECONDS = 60  # a recorder that is back within this time goes on with its meeting
INTERRUPTED = "the recorder was interrupted"
LEASE = "recording.lease"
BLOCKS = "audio.blocks"
State = Literal["recording", "paused", "stopped"]
EventKind = Literal["start", "audio", "gap", "mark", "pause", "stop"]


class Event(Struct, frozen=True, omit_defaults=True):
    """`audio` ends a gap or a pause. `start` follows a `stop` if the meeting was continued."""

    kind: EventKind
    at: float
    reason: str = ""


class Lease(Struct, frozen=True):
    """Who is recording. Times are `uptime()`, so they mean something only in the same boot."""

    boot: str
    run: str
    started: float
    renewed: float
    seconds: float  # recorded by the time of renewal
    state: State

    def resumable(self, run: str | None) -> bool:
        """By the recorder of that run, or else by any: one that has just come back gets a moment more."""
        seconds = RESTART_SECONDS if run else RESTART_SECONDS + 5
        recent = self.boot == boot_id() and uptime() - self.renewed <= seconds
        return recent and self.state != "stopped" and run in (None, self.run)


def boot_id() -> str:
    return Path("/proc/sys/kernel/random/boot_id").read_text().strip()


def uptime() -> float:
    """Seconds that no setting of the date can move."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def sealed(pcm: bytes, index: int) -> bytes:
    """A block as stored. Its checksum starts from its index, so it is valid only in its own place."""
    return pcm + zlib.crc32(pcm, index).to_bytes(4, "little")


class Recording:
    def __init__(self, item: Item) -> None:
        self.item = item
        self.blocks = item.folder / BLOCKS
        self.flac = item.folder / "audio.flac"
        self.lease = item.folder / LEASE
        self.events = files.Journal(item.folder / "recording.jsonl", Event)

    @property
    def closed(self) -> bool:
        return not self.lease.exists()

    @property
    def seconds(self) -> float:
        try:
            with self.blocks.open("rb") as file:
                return whole_blocks(file) * BLOCK_SAMPLES / SAMPLE_RATE
        except FileNotFoundError:
            last = self.last_event
            return last.at if last else 0.0

    @property
    def gaps(self) -> list[Gap]:
        """Lost time is filled with silence. A pause is left out of the audio, so its gap has no length."""
        events = [event for event in self.events if event.kind != "mark"]
        gaps = []
        for event, following in zip(events, [*events[1:], None], strict=False):
            if event.kind == "gap":
                end = following.at if following else max(event.at, self.seconds)
                gaps.append(Gap(reason=event.reason, start=event.at, end=end))
            elif event.kind in ("pause", "stop") and following and following.kind != "stop":
                reason = "paused" if event.kind == "pause" else "stopped and continued"
                gaps.append(Gap(reason=reason, start=event.at, end=event.at))
            elif event.reason == INTERRUPTED and not following:
                gaps.append(Gap(reason=event.reason, start=event.at, end=event.at))
        return gaps

    @property
    def marks(self) -> list[float]:
        return [event.at for event in self.events if event.kind == "mark"]

    @property
    def last_event(self) -> Event | None:
        """The last one that changed the recording's state."""
        return next((event for event in reversed(list(self.events)) if event.kind != "mark"), None)

    @property
    def stop_reason(self) -> str | None:
        """Why it stopped by itself. None while it runs, and if a person stopped it."""
        last = self.last_event
        return (last.reason or None) if last and last.kind == "stop" else None

    def close_if_abandoned(self, run: str | None = None) -> bool:
        """Close it if no recorder holds it and none can come back to it. Say whether it is closed.

        A recorder names its run, as no recorder of another run will come back after it.
        """
        with suppress(FileNotFoundError, BlockingIOError), self.lease.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            lease = self.read_lease()
            if not self.closed and not (lease and lease.resumable(run)):
                self.close()
        return self.closed

    def read_lease(self) -> Lease | None:
        try:
            return msgspec.json.decode(self.lease.read_bytes(), type=Lease)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return None

    def close(self) -> None:
        """For whoever holds the lease's lock. It needs no free space."""
        last, lease = self.last_event, self.read_lease()
        if not last or last.kind != "stop":
            reason = "" if lease and lease.state == "stopped" else INTERRUPTED
            with suppress(OSError):
                self.events.append(Event("stop", self.seconds, reason))
        with suppress(OSError):
            files.sync(self.blocks)  # a killed recorder may have left its last second in memory
        self.lease.unlink(missing_ok=True)
        files.sync(self.item.folder)


def whole_blocks(file: BinaryIO) -> int:
    """How many blocks there are, without a tail that a power cut tore."""
    count = file.seek(0, 2) // STORED_BYTES
    while count and _block(file, count - 1) is None:
        count -= 1
    return count


def read_blocks(file: BinaryIO, first: int, count: int) -> Iterator[bytes]:
    """A block that the disk has damaged reads as silence, so that all later times stay right."""
    return (_block(file, index) or bytes(BLOCK_BYTES) for index in range(first, first + count))


def _block(file: BinaryIO, index: int) -> bytes | None:
    file.seek(index * STORED_BYTES)
    stored = file.read(STORED_BYTES)
    return stored[:BLOCK_BYTES] if stored == sealed(stored[:BLOCK_BYTES], index) else None
