"""An item's way from its source to its minutes. Every stage resumes from what is in the folder."""

from msgspec.structs import replace

from aime_appliance import files, intake
from aime_appliance.errors import BadInput, Damaged
from aime_appliance.library import changes
from aime_appliance.library.edits import Edits
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.library.recording import Recording
from aime_appliance.records import Transcript
from aime_appliance.reports.words import words_in
from aime_appliance.sources import transcripts
from aime_appliance.speech import language
from aime_appliance.speech.glossary import corrector
from aime_appliance.worker.corrections import again, striking
from aime_appliance.worker.corrections.draft import Draft
from aime_appliance.worker.listening import Listening
from aime_appliance.worker.minuting import Minuting
from aime_appliance.worker.reading import Reading
from aime_appliance.worker.run import Run


class Pipeline:
    def __init__(self, run: Run) -> None:
        self._run, self._item, settings = run, run.item, run.settings
        origin = self._item.origin
        self._kind = origin.kind
        self._recording = Recording(self._item)
        self._options = intake.in_force(settings, origin.options, origin.kind)
        self._library = Library(settings)
        self._edits = self._item.edits.read() or Edits()
        self._reading = Reading(run, self._options) if self._kind == "document" else None
        terms = [] if self._reading else Glossary(self._library).terms()  # print is not misheard
        self._correct = corrector(terms)
        self._minuting = Minuting(run, self._options)
        self._so_far: Transcript | None = None
        self._source_models: list[str] = []
        self._notices: list[str] = []

    def finish(self) -> None:
        if self._reading:
            transcript, self._notices = self._reading.transcript(), self._reading.notices
        else:
            transcript = self._read() if self._kind == "transcript" else self._listen()
        transcript = self._publish(transcript)
        self._run.update(notices=self._notices)
        if not transcript.passages:
            raise BadInput("no speech was heard in it")
        if self._options.analyse:
            self._analyse(transcript)
        else:
            self._run.update(state="done", incomplete=bool(self._reading and self._reading.gaps))

    def _read(self) -> Transcript:
        passages = transcripts.read(self._item.source)
        pinned = self._options.language
        spoken = language.code(pinned) if pinned else language.detect(" ".join(p.text for p in passages))
        self._run.update(seconds=max((p.end for p in passages if p.end is not None), default=None))
        return Transcript(spoken, passages)

    def _listen(self) -> Transcript:
        listening = Listening(self._run, self._options)
        if not self._item.transcribed.path.exists():
            with self._minuting.reading_along(lambda: self._so_far):
                listening.to_the_end(self._publish)
        self._source_models, self._notices = listening.models, self._item.transcribed.read() or []
        return listening.transcript()

    def _publish(self, transcript: Transcript) -> Transcript:
        passages = [replace(passage, text=self._correct(passage.text)) for passage in transcript.passages]
        heard = self._kind in ("recording", "audio")
        self._so_far = transcript = again.corrected(
            replace(transcript, passages=passages), self._edits, heard
        )
        if not self._item.minutes.path.exists():
            self._item.transcript.write(transcript)
        else:
            self._replace_under_the_minutes(transcript)
        return transcript

    def _replace_under_the_minutes(self, transcript: Transcript) -> None:
        try:
            draft = Draft(self._item)
        except Damaged:  # a redo is the way to mend that
            self._item.minutes.path.unlink()
            return self._item.transcript.write(transcript)
        if (draft.language, draft.passages) != (transcript.language, transcript.passages):
            again.take_over(draft, transcript)
            with files.locked(self._item.lock):
                with changes.staging(self._library, self._item) as change:
                    draft.save(change.staged)
                changes.settle(self._item, Index(self._library).update)
        return None

    def _analyse(self, transcript: Transcript) -> None:
        written = self._minuting.minutes(transcript, self._notices)
        if self._reading:
            written = self._reading.accounted_for(written)
        minutes = again.revised(written, transcript, self._edits)
        untitled = self._item.origin.name if self._reading else words_in(minutes.language)["title"]
        self._item.minutes.write(
            replace(
                minutes,
                id=self._item.id,
                title=minutes.title or untitled,
                gaps=striking.in_order(self._recording.gaps + minutes.gaps + self._edits.struck),
                models=self._source_models + minutes.models,
            )
        )
        self._item.notes.path.unlink(missing_ok=True)
        self._run.update(
            state="done", title=minutes.title or None, notices=self._notices, incomplete=bool(minutes.gaps)
        )
