"""Meetings back to back, through the real policy on a simulated clock.

`python -m benchmarks.arbiter.meetings [NAME=VALUE]...` changes any field of Scenario.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory

import msgspec

from aime_appliance.arbiter.choice import Chooser
from aime_appliance.arbiter.policy import Job, Policy
from aime_appliance.board.machine import memory_budget_mb
from aime_appliance.config import Settings
from aime_appliance.engines import catalogue
from aime_appliance.protocol.models import Priority, Role
from tests.doubles.rock5 import Rock5

TICK_SECONDS = 0.1


class Scenario(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    gigabytes: int = 8
    meetings: int = 3
    meeting_seconds: int = 3600
    importing: bool = False  # an endless import competes for the LLM and for speech
    piece_seconds: int = 10
    spoken_tokens_a_second: float = 4.5
    # Measured: the mean chunk of the public meetings, and what a real run needed beyond one after Stop.
    chunk_tokens: int = 700
    instruction_tokens: int = 106
    note_tokens: int = 76
    merge_read_tokens: int = 530
    merge_written_tokens: int = 90
    # Published: Qwen3.5-4B on the NPU, cold, and slowed by other work on the A76s; Parakeet on four A76s.
    read_tokens_a_second: float = 55
    written_tokens_a_second: float = 5
    llm_load_seconds: float = 50
    llm_speed_beside_speech: float = 0.25
    parakeet_factor: float = 0.088
    # Assumed, as nobody has published them.
    segmentation_factor: float = 0.01
    voice_factor: float = 0.04
    speech_load_seconds: float = 5
    speech_speed_beside_llm: float = 0.5


@dataclass
class Behind:
    """The worst delays: from a word to its text, from a chunk's end to its notes, from Stop to minutes."""

    transcript: float = 0
    notes: float = 0
    minutes: float = 0
    loads: int = 0
    imported_seconds: float = 0


@dataclass
class Meeting:
    start: float
    heard: float = 0


@dataclass
class Simulation:
    """Each of the worker's threads is a generator that yields once a tick."""

    scenario: Scenario
    now: float = 0
    behind: Behind = field(default_factory=Behind)

    def run(self) -> Behind:
        with TemporaryDirectory() as root:
            settings = Settings(home=root, sysroot=str(Rock5(root, self.scenario.gigabytes).root))
            self.policy = Policy(memory_budget_mb(settings))
        self.chooser = Chooser(lambda role: catalogue.candidates(role, settings), self.policy.budget_mb, True)
        meetings = [Meeting(n * self.scenario.meeting_seconds) for n in range(self.scenario.meetings)]
        threads = [thread(meeting) for meeting in meetings for thread in (self.listen, self.take_notes)]
        background = self.import_files()
        while threads := [thread for thread in threads if next(thread, "ended") != "ended"]:
            if self.scenario.importing:
                next(background)
            for model in self.policy.take_expired(self.now, False):
                self.policy.unloaded(model)
            self.now += TICK_SECONDS
        return self.behind

    def listen(self, meeting: Meeting) -> Iterator[None]:
        while (left := self.scenario.meeting_seconds - meeting.heard) > 0:
            seconds = min(left, self.scenario.piece_seconds)
            while self.now < meeting.start + meeting.heard + seconds:
                yield
            yield from self.transcribe(seconds, "live")
            self.behind.transcript = max(self.behind.transcript, self.now - meeting.start - meeting.heard)
            meeting.heard += seconds

    def take_notes(self, meeting: Meeting) -> Iterator[None]:
        given, noted = self.scenario, 0.0
        while noted < given.meeting_seconds:
            end = min(noted + given.chunk_tokens / given.spoken_tokens_a_second, given.meeting_seconds)
            while meeting.heard < end:
                yield
            tokens = (end - noted) * given.spoken_tokens_a_second + given.instruction_tokens
            yield from self.complete(tokens, given.note_tokens, "live")
            self.behind.notes, noted = max(self.behind.notes, self.now - meeting.start - end), end
        yield from self.complete(given.merge_read_tokens, given.merge_written_tokens, "live")
        self.behind.minutes = max(self.behind.minutes, self.now - meeting.start - given.meeting_seconds)

    def import_files(self) -> Iterator[None]:
        given = self.scenario
        while True:
            for _ in range(round(given.chunk_tokens / given.spoken_tokens_a_second / given.piece_seconds)):
                yield from self.transcribe(given.piece_seconds, "import")
                self.behind.imported_seconds += given.piece_seconds
            yield from self.complete(
                given.chunk_tokens + given.instruction_tokens, given.note_tokens, "import"
            )

    def transcribe(self, seconds: float, priority: Priority) -> Iterator[None]:
        for role in ("segmentation", "voice", "parakeet"):
            yield from self.ask(role, seconds * getattr(self.scenario, f"{role}_factor"), priority)

    def complete(self, read: float, written: float, priority: Priority) -> Iterator[None]:
        seconds = read / self.scenario.read_tokens_a_second + written / self.scenario.written_tokens_a_second
        yield from self.ask("llm", seconds, priority)

    def ask(self, role: Role, seconds: float, priority: Priority) -> Iterator[None]:
        given, policy, llm = self.scenario, self.policy, role == "llm"
        job = Job(self.chooser.candidates(role)[0], priority, self.now)
        policy.waiting.append(job)
        while not (step := policy.take_step(job, self.now)) or step.unload:
            if step:
                policy.unloaded(step.model)
            yield
        if policy.residents[job.model].loaded == self.now:
            seconds += given.llm_load_seconds if llm else given.speech_load_seconds
            self.behind.loads += 1
        while seconds > 0:
            yield
            beside = any(it.busy for model, it in policy.residents.items() if model is not job.model)
            shared_speed = given.llm_speed_beside_speech if llm else given.speech_speed_beside_llm
            seconds -= TICK_SECONDS * (shared_speed if beside else 1)
        policy.finished(job.model, self.now)


if __name__ == "__main__":
    changes = dict(argument.split("=") for argument in sys.argv[1:])
    behind = Simulation(msgspec.convert(changes, Scenario, strict=False)).run()
    print("Simulated:", ", ".join(f"{name} {value:.0f}" for name, value in vars(behind).items()))
