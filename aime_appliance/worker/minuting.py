"""The analysis of one item, joined to the models, the glossary and the item's folder."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from aime_appliance.analysis import preset
from aime_appliance.analysis.minutes import Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import AimeError, Cancelled, explained
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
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
        terms = Glossary(Library(run.settings)).terms()
        self._answers = Answers(run)
        self._preset = options.preset or preset.DEFAULT
        hints = [term.term for term in terms if not term.sounds_like]
        prompts = preset.load(self._preset)
        writer = Writer(
            self._answers.ask, prompts, run.settings.llm_context, options.task, hints, corrector(terms)
        )
        self._analysis = Analysis(writer)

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
        written = language.code(self._options.output_language or transcript.language)
        minutes = self._analysis.minutes(transcript, written, self._preset, self._run.progress)
        if self._analysis.untranslated:
            notices.append("some lines stay as spoken: their translation did not pass the checks")
        stats = self._answers.stats(time.monotonic() - self._run.started)
        return replace(minutes, models=self._answers.models, stats=stats)

    def _read_along(self, so_far: Callable[[], Transcript | None], ended: threading.Event) -> None:
        rest = LOOK_SECONDS
        while not ended.wait(rest):
            try:
                if transcript := so_far():
                    self._analysis.read_ahead(transcript)
                rest = LOOK_SECONDS
            except Cancelled:
                return
            except AimeError as error:
                log.warning("item %d: notes are put off: %s", self._run.item.id, explained(error))
                rest = RETRY_SECONDS
