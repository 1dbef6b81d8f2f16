"""A report on a document: the common analysis, on the pages that bear on the task, and then the critic."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec.structs import replace

from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.documents import advice
from aime_appliance.analysis.documents.critic import Critic
from aime_appliance.analysis.documents.relevance import Subject, chosen_pages, is_content
from aime_appliance.analysis.minutes import Analysis
from aime_appliance.analysis.replies import split_sentences
from aime_appliance.analysis.tongue import tongue
from aime_appliance.analysis.translation import translated
from aime_appliance.analysis.writer import Ask, Writer
from aime_appliance.errors import BadInput
from aime_appliance.protocol.models import Complete
from aime_appliance.records import Finding, Gap, Minutes, Options, Pages, Passage, Transcript

F = TypeVar("F", bound=Finding)
NOT_READ = "not read, as other pages bear more on the task"
MOST_POINTS = 12
MOST_OTHERS = 8  # in each of the other lists
MOST_ANSWERS = 3
MOST_ASIDES = 2  # points with no word of a task that has its answers
BEARING = 2  # a quote and its paragraph each score about 1 if they suit a part of the task best
MOST_DESCRIPTIONS = 10
# The board reads and writes so many tokens a second. Summing up and the critic add a quarter.
READING, WRITING, AFTERWARDS = 55, 5, 1.25


def focus(options: Options) -> str:
    """All that was asked, for the prompts."""
    kind = options.report_type and f"Kind of report: {options.report_type}"
    facts = options.fact_criteria and f"Facts to collect: {options.fact_criteria}"
    return "\n".join(filter(None, (options.task, kind, facts)))


def board_seconds(prompt_tokens: float, generated_tokens: float) -> float:
    return prompt_tokens / READING + generated_tokens / WRITING


class Report:
    def __init__(self, transcript: Transcript, options: Options, writer: Writer, ask: Ask) -> None:
        self._ask = ask
        self._options, self._writer, self._tongue = options, writer, tongue(transcript.language)
        self._request = " ".join(filter(None, (options.task, options.fact_criteria)))
        self._described = [passage for passage in transcript.passages if passage.described]
        self._passages = passages = [p for p in transcript.passages if not p.described and is_content(p)]
        self._subject = self._subject_of(passages)
        every = {passage.page or 0 for passage in passages}
        self.pages = every if options.all_pages else chosen_pages(passages, self._subject)
        self._unread = sorted(every - self.pages)
        self._read = replace(transcript, passages=[p for p in passages if p.page in self.pages])
        self._analysis = Analysis(writer, all_points=bool(self._subject))
        self.requests: list[Complete] = self._analysis.requests(self._read)
        self.untranslated = 0

    @property
    def board_seconds(self) -> float:
        read = sum(tokens(request.system + request.prompt) for request in self.requests)
        return AFTERWARDS * board_seconds(read, sum(request.max_tokens for request in self.requests))

    def minutes(self, language: str, progress: Callable[[float], None]) -> Minutes:
        drafted = self._drafted(language, lambda fraction: progress(0.9 * fraction))
        critic = Critic(self._passages, self._tongue, self._writer, language != self._tongue.code)

        def checked(findings: list[F]) -> list[F]:
            """The critic may put a quote in place of a sentence that was already translated."""
            return [self._translated(finding, language) for finding in critic.checked(findings)]

        # An author's advice, cut down to an order, would lose its conditions.
        advised_by_the_author = [replace(todo, text=todo.evidence[0].quote) for todo in drafted.todos]
        points = self._ranked(checked(drafted.key_points))
        decisions, questions = (
            checked(self._thinned(f)) for f in (drafted.decisions, drafted.open_questions)
        )
        todos = checked(self._thinned(advised_by_the_author))
        others = [*decisions, *todos, *questions]
        progress(0.9)
        missed = critic.checked(
            list(critic.missed(points, self._subject, self._request, self._ask, self.pages))
        )
        points = self._ranked(points, [self._translated(f, language, worded_too=True) for f in missed])
        asked = focus(self._options)
        advised = advice.is_asked_for(asked)
        recommended = advice.recommendations(points + others, asked, tongue(language), self._writer)
        self.untranslated += self._analysis.untranslated
        return replace(
            drafted,
            overview=self._overview(drafted, points, critic.overruled, language),
            key_points=points,
            decisions=decisions,
            todos=todos,
            open_questions=questions,
            recommendations=list(recommended) if advised else [],
            headings=drafted.headings
            | {"recommendations": advice.HEADINGS.get(language, advice.HEADINGS["en"])},
            grounded=self._grounded(critic),
            gaps=drafted.gaps + list(_not_read(self._unread, self.pages)),
            pages=Pages(count=0, unread=self._unread, descriptions=self._descriptions(points)),
        )

    def _subject_of(self, passages: list[Passage]) -> Subject:
        """A task whose words the document mostly lacks may be in another language."""
        subject = Subject(self._request, passages, self._tongue)
        if not subject or subject.found_share > 0.5:
            return subject
        template, limit = self._writer.preset.translate, 2 * tokens(self._request) + 20
        written = self._writer.write(template, self._request, self._tongue, limit) or []
        return Subject(" ".join([self._request, *(s.text for s in written)]), passages, self._tongue)

    def _drafted(self, language: str, progress: Callable[[float], None]) -> Minutes:
        try:
            return self._analysis.minutes(self._read, language, progress)
        except BadInput:
            if not self._described:
                raise BadInput("it has too little text for a report") from None
        return Minutes(  # a picture, of which there is only the description
            title="",
            language=language,
            preset=self._writer.preset.name,
            overview="",
            participants=[],
            key_points=[],
            decisions=[],
            todos=[],
            open_questions=[],
            gaps=[],
        )

    def _score(self, finding: Finding) -> float:
        return max(map(self._subject.score_of, finding.evidence), default=0)

    def _ranked(self, points: list[Finding], first: Sequence[Finding] = ()) -> list[Finding]:
        """What bears most on the task comes first. The rest only fills the list up."""
        if not self._subject:
            return points
        quoted = {(finding.evidence[0].page, finding.evidence[0].quote) for finding in first}
        rest = [p for p in points if (p.evidence[0].page, p.evidence[0].quote) not in quoted]
        rest.sort(key=self._score, reverse=True)
        if len(first) + sum(map(self._bears_on_the_task, rest)) >= MOST_ANSWERS:
            del rest[sum(self._score(point) > 0 for point in rest) + MOST_ASIDES :]
        kept = [*{finding.text: finding for finding in first}.values(), *rest[:MOST_POINTS]]
        return sorted(kept, key=self._score, reverse=True)[: max(MOST_POINTS, len(first) + 3)]

    def _thinned(self, findings: list[F]) -> list[F]:
        """Those that bear on the task, or else some from every part."""
        if self._subject:
            return sorted(filter(self._bears_on_the_task, findings), key=self._score, reverse=True)[
                : MOST_OTHERS // 2
            ]
        return findings[:: len(findings) // (MOST_OTHERS + 1) + 1]

    def _bears_on_the_task(self, finding: Finding) -> bool:
        return self._score(finding) >= BEARING

    def _translated(self, finding: F, language: str, worded_too: bool = False) -> F:
        quote = finding.evidence[0].quote
        if "\t" in quote or not (worded_too or finding.text == quote):
            return finding
        text = translated(finding.text, self._tongue, tongue(language), self._writer)
        self.untranslated += text is None
        return replace(finding, text=text or finding.text)

    def _overview(self, drafted: Minutes, points: list[Finding], overruled: list[str], language: str) -> str:
        """It opens with the answers to the task, and repeats nothing that the critic took back."""
        terms = tongue(language).terms
        answers = [
            point.text
            for point in points
            if self._subject
            and self._bears_on_the_task(point)
            and point.text.endswith(".")
            and "\t" not in point.evidence[0].quote
        ][:MOST_ANSWERS]
        barred = [terms(text) for text in (*overruled, *answers, *(todo.text for todo in drafted.todos))]
        sentences = [
            sentence
            for sentence in split_sentences(drafted.overview)
            if not any(len(terms(sentence) & other) >= 0.8 * len(other) for other in barred)
        ]
        if answers:
            return " ".join([*answers, *sentences[: len(answers) == 1]])
        return " ".join(sentences) or (points[0].text if points else "")

    def _grounded(self, critic: Critic) -> float | None:
        written = self._analysis.written
        upheld = self._analysis.upheld + critic.upheld - len(critic.overruled)
        return round(max(upheld, 0) / (written + critic.written), 3) if written + critic.written else None

    def _descriptions(self, points: list[Finding]) -> list[Passage]:
        cited = {evidence.page for finding in points for evidence in finding.evidence}
        nearest = sorted(self._described, key=lambda p: (p.page not in cited, p.page not in self.pages))
        return sorted(nearest[:MOST_DESCRIPTIONS], key=lambda passage: passage.page or 0)


def _not_read(unread: list[int], read: set[int]) -> Iterator[Gap]:
    for was_read, run in groupby(sorted([*unread, *read]), read.__contains__):
        first, *rest = run
        if not was_read:
            yield Gap(reason=NOT_READ, page=first, last_page=rest[-1] if rest else None)
