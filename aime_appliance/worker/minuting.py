"""The analysis of one item, joined to the models, the glossary and the item's folder."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from aime_appliance.analysis import genre, preset
from aime_appliance.analysis.minutes import CHUNK_TOKENS, Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import AimeError, Cancelled, explained
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.records import Minutes, Options, Transcript
from aime_appliance.speech import language
from aime_appliance.speech.glossary import corrector
from aime_appliance.worker.answers import Answers
from aime_appliance.worker.run import Run

log = logging.getLogger(__name__)

LOOK_SECONDS = 3
RETRY_SECONDS = 30


class Minuting:
    def __init__(self, run: Run, options: Options) -> None:
        self._run, self._options = run, options
        self._terms = Glossary(Library(run.settings)).terms()
        self._answers = Answers(run)
        self._recording = Recording(run.item)
        self._chosen = options.preset or run.settings.preset
        self._analyses: dict[str, Analysis] = {}

    @contextmanager
    def reading_along(self, so_far: Callable[[], Transcript | None]) -> Iterator[None]:
        """Notes are taken in a thread of their own, so that a slow LLM never holds up the transcript."""
        ended = threading.Event()
        reader = threading.Thread(target=self._read_along, args=(so_far, ended), daemon=True)
        reader.start()
        try:
            yield
        finally:
            ended.set()
            while reader.is_alive():
                reader.join(1)
                self._run.abandoned()

    def minutes(self, transcript: Transcript, notices: list[str]) -> Minutes:
        """The title is empty if there is none to be trusted."""
        self._run.enter("analysing")
        analysis = self._analysis(self._chosen or self._picked(transcript))
        if self._run.settings.llm_url:
            self._answers.ask_ahead(
                analysis.requests(transcript), lambda done: self._run.progress(0.7 * done)
            )
        minutes = analysis.minutes(
            transcript, self._language(transcript), self._progress, self._recording.marks
        )
        if analysis.untranslated:
            notices.append("some lines stay as spoken: their translation did not pass the checks")
        stats = self._answers.stats(time.monotonic() - self._run.started)
        return replace(minutes, models=self._answers.models, stats=stats)

    def _picked(self, transcript: Transcript) -> str:
        """A recording has been read along as a meeting, unless it is no longer than a voice note."""
        long = sum(len(passage.text) for passage in transcript.passages) > 3 * CHUNK_TOKENS
        return preset.DEFAULT if long and self._run.item.origin.kind == "recording" else genre.of(transcript)

    def _analysis(self, name: str) -> Analysis:
        if name not in self._analyses:
            self._analyses[name] = Analysis(self._writer(name, self._options.task))
        return self._analyses[name]

    def _writer(self, name: str, task: str | None) -> Writer:
        settings = self._run.settings
        hints = [term.term for term in self._terms if not term.sounds_like]
        prompts = preset.load(name, settings.presets_folder)
        return Writer(self._answers.ask, prompts, settings.llm_context, task, hints, corrector(self._terms))

    def _language(self, transcript: Transcript) -> str:
        return language.code(self._options.output_language or transcript.language)

    def _progress(self, fraction: float) -> None:
        self._run.progress(max(fraction, self._run.job.fraction or 0))

    def _read_along(self, so_far: Callable[[], Transcript | None], ended: threading.Event) -> None:
        rest, last = LOOK_SECONDS, None
        while not ended.wait(rest):
            try:
                if (transcript := so_far()) and transcript is not last:
                    analysis = self._analysis(self._chosen or preset.DEFAULT)
                    notes = analysis.read_ahead(transcript, self._language(transcript), self._recording.marks)
                    self._run.item.notes.write(replace(notes, id=self._run.item.id))
                rest, last = LOOK_SECONDS, transcript
            except Cancelled:
                return
            except (AimeError, OSError) as error:
                log.warning("item %d: notes are put off: %s", self._run.item.id, explained(error))
                rest = RETRY_SECONDS
