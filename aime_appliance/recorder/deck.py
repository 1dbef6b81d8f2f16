"""The recorder's rules: what start, stop, pause and mark do, and when it stops or warns by itself."""

import logging
import threading
from contextlib import closing, suppress

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput
from aime_appliance.library import space
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording, uptime
from aime_appliance.protocol.recorder import RecorderStatus
from aime_appliance.recorder.meeting import Meeting
from aime_appliance.recorder.meter import Meter
from aime_appliance.recorder.microphone import Microphone
from aime_appliance.recorder.tape import DISK_FULL, Tape
from aime_appliance.records import SAMPLE_RATE

log = logging.getLogger(__name__)

CONTINUE_SECONDS = 5
MUTE_SECONDS = 5
SLOW_DISK_SECONDS = 10
HUNG_SECONDS = 10
FAULT_SECONDS = 30  # a start that failed shows for this long


class Deck:
    """Commands come from any thread. Each returns an event that is set once its effect is on the disk."""

    def __init__(self, settings: Settings, microphone: Microphone, run: str) -> None:
        self._settings = settings
        self._microphone = microphone
        self._run = run
        self._lock = threading.RLock()
        self._meeting: Meeting | None = None
        self._last_tape: Tape | None = None
        self._stopped_at = 0.0
        self._stop_reason: str | None = None
        self._refusal, self._refused_at = "", 0.0
        self._microphone_name = microphone.find()
        self._hours_left = space.hours_left(settings)

    @property
    def live(self) -> Meeting | None:
        meeting = self._meeting
        return meeting if meeting and meeting.state != "stopped" else None

    def adopt(self, settings: Settings) -> None:
        """The reserve applies at once, and the limits from the next meeting on."""
        self._settings = settings

    def recover(self) -> None:
        """Go on with the meeting that this run's last recorder left, and close any other that is open."""
        for item in Library(self._settings):
            recording = Recording(item)
            with suppress(OSError):  # one damaged item must not keep the box from recording
                if recording.close_if_abandoned(self._run):
                    continue
                lease = recording.read_lease()
                if lease and lease.run == self._run and not self._meeting:
                    self._meeting = Meeting(self._settings, self._microphone, self._run, recording)
                    self._meeting.go_on(lease)
                    log.info("meeting %d goes on", item.id)

    def start(self) -> threading.Event:
        with self._lock:
            if self.live:
                return self.resume()
            try:
                if space.hours_left(self._settings) <= 0:
                    raise AimeError(f"{DISK_FULL}: {space.REMEDY}")
                stream = self._microphone.open()
            except AimeError as error:
                self._refusal, self._refused_at = f"cannot record: {error}", uptime()
                raise AimeError(self._refusal) from None
            self._refusal, self._stop_reason = "", None
            self._meeting = self._meeting or Meeting(self._settings, self._microphone, self._run)
            self._meeting.start(stream)
            return self._meeting.tape.safe()

    def stop(self) -> threading.Event | None:
        with self._lock:
            if meeting := self.live:
                meeting.stop()
                self._stopped_at = uptime()
            return self._meeting.tape.safe() if self._meeting else None

    def pause(self) -> threading.Event:
        with self._lock:
            if (meeting := self._required()).state == "recording":
                meeting.pause()
            return meeting.tape.safe()

    def resume(self) -> threading.Event:
        with self._lock:
            if (meeting := self._required()).state == "paused":
                meeting.resume()
            return meeting.tape.safe()

    def mark(self) -> threading.Event:
        with self._lock:
            (meeting := self._required()).mark()
            return meeting.tape.safe()

    def listen(self) -> float:
        with self._lock:
            if meeting := self.live:
                return meeting.meter.level_db
            meter, samples = Meter(), 0
            with closing(self._microphone.open()) as stream:
                for block in stream:
                    meter.hear(block)
                    if (samples := samples + len(block)) >= SAMPLE_RATE:
                        break
            return meter.level_db

    def look_around(self) -> None:
        """Once a second."""
        self._microphone_name = self._microphone.find()
        self._hours_left = space.hours_left(self._settings)
        with self._lock:
            if not (meeting := self._meeting):
                return
            meeting.renew()
            if reason := self._reason_to_end(meeting):
                self._stop_reason = reason
                if self.live:
                    meeting.stop(reason)
                self._close(meeting)

    def close_if_due(self) -> None:
        with self._lock:
            if self._meeting and not self.live and uptime() - self._stopped_at >= CONTINUE_SECONDS:
                self._close(self._meeting)

    def leave(self) -> None:
        with self._lock:
            if meeting := self._meeting:
                meeting.leave()
                self._meeting, self._last_tape = None, meeting.tape
            if self._last_tape:
                self._last_tape.released(wait_seconds=60)

    @property
    def tape(self) -> Tape | None:
        """Of the present meeting, or else the last."""
        meeting = self._meeting
        return meeting.tape if meeting else self._last_tape

    @property
    def hung(self) -> bool:
        """A slow disk is no reason: a restart would lose the audio that waits for it."""
        meeting = self.live
        return bool(meeting and meeting.state == "recording" and uptime() - meeting.heard_at > HUNG_SECONDS)

    @property
    def deaf(self) -> bool:
        """Recording, but no sound reaches the tape."""
        meeting = self.live
        return bool(meeting and self._hearing_fault(meeting))

    @property
    def unready(self) -> bool:
        disk_failed = self.tape and self.tape.fault and self.tape.fault == self._stop_reason
        return bool(disk_failed or self._idle_fault() or self._hours_left < space.WARN_HOURS)

    def status(self) -> RecorderStatus:
        meeting, tape = self.live, self.tape
        recording = bool(meeting and meeting.state == "recording")
        return RecorderStatus(
            state="recording" if recording else "paused" if meeting else "ready",
            id=tape.recording.item.id if tape and tape.recording else None,
            open=bool(self._meeting),
            seconds=round(tape.seconds, 1) if tape else 0.0,
            marks=meeting.marks if meeting else 0,
            microphone=self._microphone_name,
            microphone_fault=None if self._microphone_name else self._microphone.missing,
            level_db=round(meeting.meter.level_db, 1) if meeting and recording else None,
            hours_left=round(max(self._hours_left, 0), 1),
            stop_reason=self._stop_reason,
            warnings=self.warnings(),
        )

    def warnings(self) -> list[str]:
        meeting = self.live
        found = [self._hearing_fault(meeting) if meeting else self._idle_fault()]
        if self._hours_left < space.WARN_HOURS:
            found.append(f"the disk is {'nearly ' if self._hours_left > 0 else ''}full: {space.REMEDY}")
        if meeting and meeting.tape.unsynced_seconds > SLOW_DISK_SECONDS * self._microphone.speed:
            found.append("the disk is slow: a power cut now would lose more than the last seconds")
        if self._stop_reason:
            found.append(f"the last recording stopped by itself: {self._stop_reason}")
        return [warning for warning in found if warning]

    def _hearing_fault(self, meeting: Meeting) -> str | None:
        if meeting.state != "recording":
            return None
        muted = meeting.meter.dead_seconds >= MUTE_SECONDS
        return meeting.microphone_fault or ("the microphone is muted or silent" if muted else None)

    def _idle_fault(self) -> str | None:
        if self._refusal and uptime() - self._refused_at < FAULT_SECONDS:
            return self._refusal
        return None if self._microphone_name else self._microphone.missing

    def _reason_to_end(self, meeting: Meeting) -> str | None:
        if meeting.tape.recording and not meeting.tape.recording.item.folder.exists():
            return "it was deleted"
        full = DISK_FULL if self.live and self._hours_left <= 0 else None
        return meeting.tape.fault or meeting.limit or full

    def _close(self, meeting: Meeting) -> None:
        meeting.leave()
        self._last_tape, self._meeting = meeting.tape, None

    def _required(self) -> Meeting:
        if meeting := self.live:
            return meeting
        raise BadInput("nothing is being recorded")
