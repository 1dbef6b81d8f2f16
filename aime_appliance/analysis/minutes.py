"""One analysis for any length: read in chunks, judge, merge, sum up."""

from collections.abc import Callable, Iterator

from aime_appliance.analysis import merge, notes, tasks
from aime_appliance.analysis.chunks import Sentence, chunks, sentences_of
from aime_appliance.analysis.judge import judged
from aime_appliance.analysis.notes import Kind, Note, Reading
from aime_appliance.analysis.summary import Summary
from aime_appliance.analysis.tongue import tongue
from aime_appliance.analysis.translation import translated
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import BadInput
from aime_appliance.records import Evidence, Finding, Gap, Minutes, Passage, Todo, Transcript

CHUNK_TOKENS = 900
NOT_ANALYSED = {
    "en": "not analysed: the model gave no usable answer",
    "de": "nicht ausgewertet: das Modell gab keine brauchbare Antwort",
    "ru": "не проанализировано: модель не дала пригодного ответа",
}


class Analysis:
    """Feed it a transcript as often as that grows. It reads each chunk once."""

    def __init__(self, writer: Writer) -> None:
        self.untranslated = 0
        self._writer = writer
        self._passages: list[Passage] = []
        self._language = ""
        self._sentences: list[Sentence] = []
        self._readings: dict[range, Reading] = {}

    def read_ahead(self, transcript: Transcript) -> None:
        """Take notes on all but the last chunk, which may still grow."""
        for chunk in self._chunks(transcript)[:-1]:
            self._read(chunk)

    def minutes(
        self, transcript: Transcript, language: str, preset: str, progress: Callable[[float], None]
    ) -> Minutes:
        parts = self._chunks(transcript)
        self._refuse_a_mere_trial()
        readings: list[Reading] = []
        for chunk in parts:
            progress(len(readings) / (len(parts) + 1))
            readings.append(self._read(chunk))
        progress(len(parts) / (len(parts) + 1))
        if self._writer.failure and not self._writer.answered:
            raise self._writer.failure
        found = self._findings([note for reading in readings for note in reading.notes])
        title, overview = self._summary(found, language)
        worded = [(note, self._translated(note.text or "", note.tongue.code, language)) for note in found]

        def section(kind: Kind) -> list[Finding]:
            return [Finding(text, self._evidence(note)) for note, text in worded if note.kind == kind]

        return Minutes(
            title=title,
            language=language,
            preset=preset,
            overview=overview,
            participants=list(dict.fromkeys(p.speaker for p in self._passages if p.speaker)),
            key_points=section("point"),
            decisions=section("decision"),
            todos=[self._todo(note, text) for note, text in worded if note.kind == "todo"],
            open_questions=section("question"),
            gaps=list(self._gaps([span for reading in readings for span in reading.unread], language)),
        )

    def _chunks(self, transcript: Transcript) -> list[range]:
        if transcript.language != self._language:
            self._language, self._passages, self._sentences, self._readings = transcript.language, [], [], {}
        for index in range(len(self._passages), len(transcript.passages)):
            self._sentences += sentences_of(transcript.passages[index], index, self._language)
        self._passages = transcript.passages
        return list(chunks(self._sentences, min(CHUNK_TOKENS, self._writer.room)))

    def _read(self, chunk: range) -> Reading:
        if chunk not in self._readings:
            self._readings[chunk] = notes.read(chunk, self._sentences, self._writer)
        return self._readings[chunk]

    def _refuse_a_mere_trial(self) -> None:
        said = (
            s.tongue.stems(word) - s.tongue.trial
            for s in self._sentences[:500]
            for word in s.text.split()
            if not s.tongue.numbers(word)
        )
        if len(self._sentences) <= 500 and len(frozenset[str]().union(*said)) < 3:
            raise BadInput("too little was said to write minutes")

    def _findings(self, taken: list[Note]) -> list[Note]:
        found = merge.merged(judged(taken, self._sentences), self._sentences)
        points = merge.weightiest([note for note in found if note.kind == "point"], self._sentences)
        return [note for note in found if note.kind != "point" or note in points]

    def _summary(self, found: list[Note], language: str) -> tuple[str, str]:
        if not found:
            return "", ""
        spoken = [note.tongue.code for note in found]
        main = max(dict.fromkeys(spoken), key=spoken.count)
        in_main = [note for note in found if note.tongue.code == main]
        title, overview = Summary(in_main, tongue(main), self._writer).write()
        return self._translated(title, main, language), self._translated(overview, main, language)

    def _translated(self, text: str, source: str, target: str) -> str:
        translation = translated(text, tongue(source), tongue(target), self._writer)
        self.untranslated += translation is None
        return translation or text

    def _evidence(self, note: Note) -> list[Evidence]:
        quoted = (
            (self._sentences[i].text, self._passages[self._sentences[i].passage]) for i in note.evidence
        )
        return [
            Evidence(quote=quote, speaker=p.speaker, start=p.start, end=p.end, line=p.line)
            for quote, p in quoted
        ]

    def _todo(self, note: Note, text: str) -> Todo:
        owner = tasks.owner(note.evidence, self._sentences, self._passages)
        return Todo(text, self._evidence(note), owner=owner, due=tasks.due(note.evidence, self._sentences))

    def _gaps(self, unread: list[range], language: str) -> Iterator[Gap]:
        joined: list[range] = []
        for span in unread:
            touches = joined and span.start <= joined[-1].stop
            joined.append(range(joined.pop().start if touches else span.start, span.stop))
        for span in joined:
            first, last = (self._passages[self._sentences[index].passage] for index in (span[0], span[-1]))
            reason = NOT_ANALYSED.get(language, NOT_ANALYSED["en"])
            yield Gap(reason=reason, start=first.start, end=last.end, line=first.line, last_line=last.line)
