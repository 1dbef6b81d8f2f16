"""An item's way from its source to its minutes. Every stage resumes from what is in the folder."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from aime_appliance.analysis import preset
from aime_appliance.analysis.minutes import Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import AimeError, BadInput, Cancelled, explained
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.records import SAMPLE_RATE, Transcript
from aime_appliance.reports.outline import words_in
from aime_appliance.sources import audio, recording, transcripts
from aime_appliance.speech import language
from aime_appliance.speech.glossary import corrector
from aime_appliance.speech.sound import Samples
from aime_appliance.speech.transcriber import Transcriber
from aime_appliance.worker.answers import Answers
from aime_appliance.worker.run import Run

log = logging.getLogger(__name__)

PUBLISH_SECONDS = 3
RETRY_SECONDS = 30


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
        terms = Glossary(Library(settings)).terms()
        self._correct = corrector(terms)
        self._answers = Answers(run)
        self._preset = self._options.preset or preset.DEFAULT
        hints = [term.term for term in terms if not term.sounds_like]
        prompts = preset.load(self._preset)
        writer = Writer(
            self._answers.ask, prompts, settings.llm_context, self._options.task, hints, self._correct
        )
        self._analysis = Analysis(writer)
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
            with self._reading_along():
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

    @contextmanager
    def _reading_along(self) -> Iterator[None]:
        """Notes are taken in a thread of their own, so that a slow LLM never holds up the transcript."""
        ended = threading.Event()
        reader = threading.Thread(target=self._read_along, args=(ended.wait,), daemon=True)
        reader.start()
        try:
            yield
        finally:
            ended.set()
            while reader.is_alive():
                reader.join(1)
                self._run.abandoned()

    def _read_along(self, ended_within: Callable[[float], bool]) -> None:
        rest = PUBLISH_SECONDS
        while not ended_within(rest):
            try:
                if self._so_far:
                    self._analysis.read_ahead(self._so_far)
                rest = PUBLISH_SECONDS
            except Cancelled:
                return
            except AimeError as error:
                log.warning("item %d: notes are put off: %s", self._item.id, explained(error))
                rest = RETRY_SECONDS

    def _analyse(self, transcript: Transcript) -> None:
        self._run.enter("analysing")
        written = language.code(self._options.output_language or transcript.language)
        minutes = self._analysis.minutes(transcript, written, self._preset, self._run.progress)
        if self._analysis.untranslated:
            self._notices.append("some lines stay as spoken: their translation did not pass the checks")
        title = minutes.title or words_in(written)["title"]
        self._item.minutes.write(
            replace(
                minutes,
                id=self._item.id,
                title=title,
                gaps=sorted(self._recording.gaps + minutes.gaps, key=lambda gap: gap.start or 0),
                models=self._speech_models + self._answers.models,
                stats=self._answers.stats(time.monotonic() - self._run.started),
            )
        )
        self._run.update(
            state="done", title=minutes.title or None, notices=self._notices, incomplete=bool(minutes.gaps)
        )
