"""An item's way from its source to its minutes. Every stage resumes from what is in the folder."""

import time
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from aime_appliance.errors import BadInput
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.records import SAMPLE_RATE, Transcript
from aime_appliance.reports.words import words_in
from aime_appliance.sources import audio, recording, transcripts
from aime_appliance.speech import language
from aime_appliance.speech.glossary import corrector
from aime_appliance.speech.sound import Samples
from aime_appliance.speech.transcriber import Transcriber
from aime_appliance.worker.minuting import Minuting
from aime_appliance.worker.run import Run

PUBLISH_SECONDS = 3


class Pipeline:
    def __init__(self, run: Run) -> None:
        self._run, self._item, settings = run, run.item, run.settings
        origin = self._item.origin
        self._kind = origin.kind
        self._recording = Recording(self._item)
        self._options = replace(
            origin.options,
            language=origin.options.language or settings.language or None,
            output_language=origin.options.output_language or settings.output_language or None,
        )
        self._correct = corrector(Glossary(Library(settings)).terms())
        self._minuting = Minuting(run, self._options)
        self._so_far: Transcript | None = None
        self._speech_models: list[str] = []
        self._notices: list[str] = []

    def finish(self) -> None:
        transcript = self._read() if self._kind == "transcript" else self._transcribe()
        self._run.update(notices=self._notices)
        if not transcript.passages:
            raise BadInput("no speech was heard in it")
        if self._options.analyse:
            self._analyse(transcript)
        else:
            self._run.update(state="done")

    def _read(self) -> Transcript:
        passages = transcripts.read(self._item.source)
        pinned = self._options.language
        spoken = language.code(pinned) if pinned else language.detect(" ".join(p.text for p in passages))
        self._run.update(seconds=max((p.end for p in passages if p.end is not None), default=None))
        return self._publish(Transcript(spoken, passages))

    def _transcribe(self) -> Transcript:
        speech = Transcriber(
            self._item.folder, self._run.ask_twice, self._options, self._run.settings.recogniser
        )
        self._speech_models = speech.models
        if not self._item.transcribed.path.exists():
            self._run.enter("transcribing" if self._recording.closed else "recording")
            with self._minuting.reading_along(lambda: self._so_far):
                self._listen(speech)
            if reason := self._recording.stop_reason:
                speech.notices.append(f"the recording stopped by itself: {reason}")
            self._run.update(seconds=round(speech.position / SAMPLE_RATE, 1))
            self._item.transcribed.write(speech.notices)
        self._notices = self._item.transcribed.read() or []
        return self._publish(speech.transcript())

    def _listen(self, speech: Transcriber) -> None:
        if self._kind == "recording":
            length, blocks = None, recording.follow(self._item, speech.position)
        else:
            length = audio.probe(self._item.source)
            blocks = audio.read(self._item.source, speech.position, speech.notices.append)
        published, is_behind = 0.0, False

        def watched(blocks: Iterable[Samples]) -> Iterator[Samples]:
            nonlocal published, is_behind
            for block in blocks:
                self._run.checkpoint()
                if (
                    is_behind
                    and time.monotonic() - published > PUBLISH_SECONDS
                    and not self._recording.closed
                ):
                    self._publish(speech.transcript())
                    published, is_behind = time.monotonic(), False
                yield block

        for seconds in speech.run(watched(blocks)):
            is_behind = True
            if self._recording.closed:
                self._run.enter("transcribing")
                if length := length or self._recording.seconds:
                    self._run.progress(seconds / length)

    def _publish(self, transcript: Transcript) -> Transcript:
        passages = [replace(passage, text=self._correct(passage.text)) for passage in transcript.passages]
        self._so_far = replace(transcript, passages=passages)
        self._item.transcript.write(self._so_far)
        return self._so_far

    def _analyse(self, transcript: Transcript) -> None:
        minutes = self._minuting.minutes(transcript, self._notices)
        title = minutes.title or words_in(minutes.language)["title"]
        self._item.minutes.write(
            replace(
                minutes,
                id=self._item.id,
                title=title,
                gaps=sorted(self._recording.gaps + minutes.gaps, key=lambda gap: gap.start or 0),
                models=self._speech_models + minutes.models,
            )
        )
        self._item.notes.path.unlink(missing_ok=True)
        self._run.update(
            state="done", title=minutes.title or None, notices=self._notices, incomplete=bool(minutes.gaps)
        )
