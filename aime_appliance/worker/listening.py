"""An item's audio as a transcript, while it is being recorded or afterwards."""

import time
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from aime_appliance import intake
from aime_appliance.errors import Damaged
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.library.voices import Voices
from aime_appliance.records import SAMPLE_RATE, Options, Transcript
from aime_appliance.sources import audio, recording
from aime_appliance.speech import acquaintances
from aime_appliance.speech.sound import Samples
from aime_appliance.speech.transcriber import Transcriber
from aime_appliance.worker.corrections import names
from aime_appliance.worker.run import Run

PUBLISH_SECONDS = 3


class Listening:
    """Every transcribed stretch is on the disk, so a second run does only what is left."""

    def __init__(self, run: Run, options: Options) -> None:
        self._run, self._item = run, run.item
        self._recording = Recording(run.item)
        self._speech = Transcriber(run.item.folder, run.ask_twice, options, run.settings.recogniser)

    @property
    def models(self) -> list[str]:
        return self._speech.models

    def to_the_end(self, publish: Callable[[Transcript], object]) -> None:
        """While the meeting goes on, `publish` is given the transcript so far."""
        run, speech = self._run, self._speech
        run.enter("transcribing" if self._recording.closed else "recording")
        if is_import := self._item.origin.kind == "audio":
            length = audio.probe(self._item.source)
            blocks = audio.read(self._item.source, speech.position, speech.notices.append)
        else:
            length, blocks = None, recording.follow(self._item, speech.position)
        for seconds in speech.run(self._publishing(blocks, publish)):
            if is_import:
                intake.check_length(seconds)  # not every file states its length
            if self._recording.closed:
                run.enter("transcribing")
                if length := length or self._recording.seconds:
                    run.progress(seconds / length)
        if reason := self._recording.stop_reason:
            speech.notices.append(f"the recording stopped by itself: {reason}")
        run.update(seconds=round(speech.position / SAMPLE_RATE, 1))
        self._item.transcribed.write(speech.notices)

    def transcript(self) -> Transcript:
        """With the names of the voices that were remembered."""
        transcript = self._speech.transcript()
        try:
            known = Voices(Library(self._run.settings)).samples()
        except Damaged:  # no reason to go without minutes
            known = []
        found = acquaintances.recognised(self._item, transcript.passages, known)
        return replace(transcript, passages=names.renamed(transcript.passages, found))

    def _publishing(
        self, blocks: Iterable[Samples], publish: Callable[[Transcript], object]
    ) -> Iterator[Samples]:
        published_at, published_up_to = 0.0, self._speech.position
        for block in blocks:
            self._run.checkpoint()
            is_due = (
                self._speech.position > published_up_to and time.monotonic() - published_at > PUBLISH_SECONDS
            )
            if is_due and not self._recording.closed:
                publish(self.transcript())
                published_at, published_up_to = time.monotonic(), self._speech.position
            yield block
