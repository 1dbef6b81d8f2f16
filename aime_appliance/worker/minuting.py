"""The analysis of one item, joined to the models, the glossary and the item's folder."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from msgspec.structs import replace

from aime_appliance.analysis import genre, preset
from aime_appliance.analysis.documents.report import Report, board_seconds, focus
from aime_appliance.analysis.minutes import CHUNK_TOKENS, Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import AimeError, Cancelled, Damaged, explained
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
RECENT_ITEMS = 20


class Minuting:
    def __init__(self, run: Run, options: Options) -> None:
        self._run, self._options = run, options
        self._terms = Glossary(Library(run.settings)).terms()
        self._answers = Answers(run)
        self._recording = Recording(run.item)
        self._chosen = options.preset or run.settings.preset
        self._pages = 0  # of a document, those that the LLM reads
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
        is_document = self._run.item.origin.kind == "document"
        minutes, untranslated = self._report(transcript) if is_document else self._minutes(transcript)
        if untranslated:
            notices.append("some lines stay as spoken: their translation did not pass the checks")
        stats = self._answers.stats(time.monotonic() - self._run.started)
        return replace(minutes, models=self._answers.models, stats=stats)

    def _minutes(self, transcript: Transcript) -> tuple[Minutes, int]:
        analysis = self._analysis(self._chosen or self._picked(transcript))
        if self._run.settings.llm_url:
            self._answers.ask_ahead(
                analysis.requests(transcript), lambda done: self._run.progress(0.7 * done)
            )
        minutes = analysis.minutes(
            transcript, self._language(transcript), self._progress, self._recording.marks
        )
        return minutes, analysis.untranslated

    def _report(self, transcript: Transcript) -> tuple[Minutes, int]:
        """The `preset` setting is for what is spoken."""
        options, kind = self._options, (self._options.report_type or "").strip().casefold()
        if not options.preset and kind in preset.names(self._run.settings.presets_folder):
            options = replace(options, preset=kind, report_type=None)
        writer = self._writer(options.preset or genre.of(transcript), focus(options))
        report = Report(transcript, options, writer, self._answers.ask)
        self._pages = len(report.pages)
        self._run.expect(report.board_seconds * self._pace())
        if self._run.settings.llm_url:
            self._answers.ask_ahead(report.requests, lambda done: self._progress(0.63 * done))
        return report.minutes(self._language(transcript), self._progress), report.untranslated

    def _pace(self) -> float:
        """This machine's seconds for one of the board's, by the last item that was mostly the LLM's work."""
        for item in islice(Library(self._run.settings), RECENT_ITEMS):
            with suppress(Damaged):
                minutes = item.minutes.read() if item.origin.kind in ("document", "transcript") else None
                if minutes and minutes.stats.llm_calls > 1 and minutes.stats.prompt_tokens:
                    stats = minutes.stats
                    return stats.seconds / board_seconds(stats.prompt_tokens, stats.generated_tokens)
        return 1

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
        self._run.progress(max(fraction, self._run.job.fraction or 0), self._pages)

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
