"""One meeting: a thread carries the microphone's samples to the tape, and marks what is missing."""

import threading
from contextlib import closing

from aime_appliance.config import Settings
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Lease, Recording, State, boot_id, uptime
from aime_appliance.recorder.alsa import MicrophoneFault
from aime_appliance.recorder.meter import Meter
from aime_appliance.recorder.microphone import Microphone, Stream
from aime_appliance.recorder.tape import Tape

RETRY_SECONDS = 0.25
RESTARTED = "the recorder was restarted"


class Meeting:
    """The microphone is open only in the state `recording`. Callers take turns; none waits for the disk."""

    def __init__(
        self, settings: Settings, microphone: Microphone, run: str, existing: Recording | None = None
    ) -> None:
        self._settings = settings
        self._microphone = microphone
        self._owner = boot_id(), run
        self._halting = threading.Event()
        self._thread: threading.Thread | None = None
        self._started = uptime()
        self.heard_at = self._started  # when the tape last reached the present
        self.state: State = "recording"
        self.meter = Meter()
        self.marks = len(existing.marks) if existing else 0
        self.microphone_fault: str | None = None
        lease = Lease(*self._owner, self._started, self._started, 0, self.state)
        self.tape = Tape(Library(settings), lease, existing)

    @property
    def limit(self) -> str | None:
        """The reason to stop, once one is reached. A pause that was forgotten runs into the hours."""
        minutes, hours = self._settings.silence_minutes, self._settings.max_hours
        if self.meter.silent_seconds >= 60 * minutes:
            return f"nothing was heard for {minutes:g} minutes"
        if max(self.tape.seconds, uptime() - self._started) >= 3600 * hours:
            return f"it reached the limit of {hours:g} hours"
        return None

    def start(self, stream: Stream) -> None:
        self._started = uptime()
        self.tape.note("start")
        self._listen(stream)

    def go_on(self, lease: Lease) -> None:
        """Take over from a recorder that died."""
        self._started = lease.started
        if lease.state == "paused":
            self.state = "paused"
            self.renew()
            return
        self.tape.note("gap", RESTARTED)
        self.tape.fill_to(lease.seconds + (uptime() - lease.renewed) * self._microphone.speed)
        self._listen(None, in_gap=True)

    def pause(self) -> None:
        self._halt("paused")
        self.tape.note("pause")

    def resume(self) -> None:
        self.tape.note("audio")
        self._listen(None)

    def mark(self) -> None:
        self.marks += 1
        self.tape.note("mark")

    def stop(self, reason: str = "") -> None:
        self._halt("stopped")
        self.tape.note("stop", reason)

    def leave(self) -> None:
        """The recorder is going down. Unless the meeting was stopped, the next one may go on with it."""
        self._halt(self.state)
        self.tape.release(close=self.state == "stopped")

    def renew(self) -> None:
        self.tape.renew(Lease(*self._owner, self._started, uptime(), self.tape.seconds, self.state))

    def _halt(self, state: State) -> None:
        self.state = state
        self.renew()  # first of all, so that a kill from here on never turns the microphone back on
        self._halting.set()
        if self._thread:
            self._thread.join()
        self.microphone_fault = None
        self.tape.finish_block()

    def _listen(self, stream: Stream | None, in_gap: bool = False) -> None:
        self.state, self.meter, self.heard_at = "recording", Meter(), uptime()
        self.renew()
        self._halting.clear()
        self._thread = threading.Thread(target=self._capture, args=(stream, in_gap), daemon=True)
        self._thread.start()

    def _capture(self, stream: Stream | None, in_gap: bool) -> None:
        while True:
            try:
                with closing(stream or self._microphone.open(self._started)) as opened:
                    if in_gap:
                        self._pass_time()
                    for block in opened:
                        if in_gap:
                            in_gap, self.microphone_fault = False, None
                            self.tape.note("audio")
                        self.tape.append(block.tobytes())
                        self.heard_at = uptime()
                        self.meter.hear(block)
                        if self._finished():
                            return
            except MicrophoneFault as fault:
                stream, self.microphone_fault = None, self.microphone_fault or str(fault)
                if in_gap:
                    self._halting.wait(RETRY_SECONDS)
                else:
                    in_gap = True
                    self.tape.note("gap", str(fault))
                self._pass_time()
                if self._finished():
                    return

    def _pass_time(self) -> None:
        """Silence stands for what was missed, so that times in the meeting stay true."""
        missed = min(uptime() - self.heard_at, 60 * self._settings.silence_minutes) * self._microphone.speed
        self.heard_at = uptime()
        self.tape.fill_to(self.tape.seconds + missed)
        self.meter.miss(missed)

    def _finished(self) -> bool:
        return bool(self.limit) or self._halting.is_set()
