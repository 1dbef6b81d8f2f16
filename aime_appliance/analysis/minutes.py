"""One analysis for any length: read in chunks, spot, word, judge, merge, sum up."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from aime_appliance.analysis import findings, notes, tasks
from aime_appliance.analysis.chunks import Sentence, chunks, sentences_of
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Note, Reading
from aime_appliance.analysis.people import called
from aime_appliance.analysis.preset import Kind
from aime_appliance.analysis.summary import Summary
from aime_appliance.analysis.tongue import tongue
from aime_appliance.analysis.translation import translated
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import BadInput
from aime_appliance.protocol.models import Complete
from aime_appliance.records import Evidence, Finding, Gap, Minutes, Passage, Todo, Transcript

CHUNK_TOKENS = 1200
SHORT_NOTE_TOKENS = 200  # up to here, the items say it all and nothing is summed up
FLOOR_SHARE = 0.7  # of a chunk's words, from which on one person presents
MAX_PRESENTERS = 4
NOT_ANALYSED = {
    "en": "not analysed: the model gave no usable answer",
    "de": "nicht ausgewertet: das Modell gab keine brauchbare Antwort",
    "ru": "не проанализировано: модель не дала пригодного ответа",
}


class Analysis:
    """Feed it a transcript as often as that grows. It reads each chunk once."""

    def __init__(self, writer: Writer, all_points: bool = False) -> None:
        self.untranslated = 0
        self._all_points = all_points
        self._writer = writer
        self._passages: list[Passage] = []
        self._language = ""
        self._sentences: list[Sentence] = []
        self._readings: dict[range, Reading] = {}

    @property
    def written(self) -> int:
        return sum(reading.written for reading in self._readings.values())

    @property
    def upheld(self) -> int:
        """Of the statements that the model has written, those that passed the checks."""
        return sum(bool(note.text) for note in _taken(self._readings))

    def requests(self, transcript: Transcript) -> list[Complete]:
        """The first request for each chunk, for a server that can take them side by side."""
        asked = (notes.question(chunk, self._sentences, self._writer) for chunk in self._chunks(transcript))
        return [self._writer.request(*question) for question in asked if question.text]

    def read_ahead(self, transcript: Transcript, language: str, marks: Sequence[float] = ()) -> Minutes:
        """Do all that the rest of the meeting cannot change, and return the notes so far."""
        readings = {chunk: self._read(chunk) for chunk in self._chunks(transcript)[:-1]}
        talk = Discourse(self._sentences, self._passages)
        found = findings.standing(_taken(readings), talk, marks, self._writer, ended=False)
        if found:
            self._summary(readings, found).merge_ahead()
        return self._minutes("", "", found, talk, readings, language)

    def minutes(
        self,
        transcript: Transcript,
        language: str,
        progress: Callable[[float], None],
        marks: Sequence[float] = (),
    ) -> Minutes:
        parts = self._chunks(transcript)
        self._refuse_a_mere_trial()
        readings: dict[range, Reading] = {}
        for chunk in parts:
            progress(0.7 * len(readings) / len(parts))
            readings[chunk] = self._read(chunk)
        progress(0.7)
        if self._writer.failure and not self._writer.answered:
            raise self._writer.failure
        talk = Discourse(self._sentences, self._passages)
        found = findings.standing(_taken(readings), talk, marks, self._writer, ended=True)
        progress(0.9)
        title = overview = ""
        if found:
            summary, spoken = self._summary(readings, found), _main_language(found)
            short = sum(sentence.cost for sentence in self._sentences) <= SHORT_NOTE_TOKENS
            title, overview = summary.without_the_model() if short else summary.write()
            if len(readings) == 1:  # the one chunk's topic was written with everything in view
                title = summary.without_the_model()[0] or title
            lines = [(text, spoken) for text in (overview, *self._presentations(readings, talk, spoken))]
            lines += [(note.text or "", note.tongue.code) for note in findings.highlights(found, talk)]
            title = self._translated(title, spoken, language)
            overview = " ".join(self._translated(*part, language) for part in dict.fromkeys(lines) if part[0])
        self.untranslated = 0
        return self._minutes(title, overview, found, talk, readings, language)

    def _minutes(
        self,
        title: str,
        overview: str,
        found: list[Note],
        talk: Discourse,
        readings: dict[range, Reading],
        language: str,
    ) -> Minutes:
        preset = self._writer.preset
        found = found if self._all_points else findings.shortlist(found, talk)
        worded = [(note, self._translated(note.text or "", note.tongue.code, language)) for note in found]

        def section(kind: Kind) -> list[Finding]:
            return [Finding(text, self._evidence(n), n.marked) for n, text in worded if n.kind == kind]

        def todo(note: Note, text: str) -> Todo:
            owner, due = tasks.who_and_when(note, talk) if preset.conversation else (None, None)
            return Todo(text, self._evidence(note), note.marked, owner=owner, due=due)

        return Minutes(
            title=title,
            language=language,
            preset=preset.name,
            headings=preset.headings(language),
            overview=overview,
            participants=talk.speakers,
            key_points=section("point"),
            decisions=section("decision"),
            todos=[todo(note, text) for note, text in worded if note.kind == "todo"],
            open_questions=section("question"),
            gaps=list(self._gaps([span for read in readings.values() for span in read.unread], language)),
        )

    def _chunks(self, transcript: Transcript) -> list[range]:
        known = [passage.text for passage in self._passages]
        if transcript.language != self._language or known != [
            p.text for p in transcript.passages[: len(known)]
        ]:
            self._language, self._passages, self._sentences, self._readings = transcript.language, [], [], {}
        for index in range(len(self._passages), len(transcript.passages)):
            if not transcript.passages[index].described:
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

    def _summary(self, readings: dict[range, Reading], found: list[Note]) -> Summary:
        spoken = _main_language(found)
        own = [
            r
            for chunk, r in readings.items()
            if self._sentences[chunk[len(chunk) // 2]].tongue.code == spoken
        ]
        found = [note for note in found if note.tongue.code == spoken]
        if len(readings) > 2:
            course = [r.topic or next((note.text for note in r.notes if note.text), "") for r in own]
        else:
            course = [r.topic for r in own] + [note.text or "" for note in found if note.kind == "point"]
        topics = [reading.topic for reading in own if reading.topic]
        return Summary(list(filter(None, course)), topics, found, tongue(spoken), self._writer)

    def _presentations(self, readings: dict[range, Reading], talk: Discourse, language: str) -> list[str]:
        """Who held the floor, and on what. The model never sees the speakers."""
        topics: dict[str, str] = {}
        for chunk, reading in readings.items():
            words = Counter[str | None]()
            for index in chunk:
                words[talk.speaker(index)] += self._sentences[index].cost
            speaker, share = words.most_common(1)[0]
            named = notes.is_an_outcome(reading.topic, tongue(language))
            if speaker and named and share >= max(FLOOR_SHARE * words.total(), CHUNK_TOKENS / 3):
                topics.setdefault(speaker, reading.topic)
        phrase = tongue(language).phrases.get("presented")
        if not phrase or len(talk.speakers) < 2 or len(topics) > MAX_PRESENTERS:
            return []
        return [
            phrase.format(who=called(who, tongue(language)), topic=topic) for who, topic in topics.items()
        ]

    def _translated(self, text: str, source: str, target: str) -> str:
        translation = translated(text, tongue(source), tongue(target), self._writer)
        self.untranslated += translation is None
        return translation or text

    def _evidence(self, note: Note) -> list[Evidence]:
        """A bare "Agreed." proves a decision to code, but is no quote to read."""
        cited = sorted(i for i in note.evidence if i == note.evidence[0] or self._sentences[i].quotable)
        quoted = ((s.text, self._passages[s.passage]) for s in (self._sentences[index] for index in cited))
        return [
            Evidence(
                quote=quote,
                speaker=p.speaker,
                start=p.start,
                end=p.end,
                line=p.line,
                page=p.page,
                printed_page=p.printed_page,
            )
            for quote, p in quoted
        ]

    def _gaps(self, unread: list[range], language: str) -> Iterator[Gap]:
        joined: list[range] = []
        for span in unread:
            touches = joined and span.start <= joined[-1].stop
            joined.append(range(joined.pop().start if touches else span.start, span.stop))
        for span in joined:
            first, last = (self._passages[self._sentences[index].passage] for index in (span[0], span[-1]))
            yield Gap(
                reason=NOT_ANALYSED.get(language, NOT_ANALYSED["en"]),
                start=first.start,
                end=last.end,
                line=first.line,
                last_line=last.line,
                page=first.page,
                last_page=last.page,
            )


def _taken(readings: dict[range, Reading]) -> list[Note]:
    return [note for reading in readings.values() for note in reading.notes]


def _main_language(found: list[Note]) -> str:
    return Counter(note.tongue.code for note in found).most_common(1)[0][0]
