"""A comparison or a cross-check, from its order to its stored result."""

from collections.abc import Iterator
from contextlib import suppress

from aime_appliance import intake
from aime_appliance.analysis.across import answer, claims, comparison
from aime_appliance.analysis.across.comparison import Quote
from aime_appliance.analysis.across.text import Span, Text, language_of
from aime_appliance.errors import AimeError, BadInput, Damaged, NotFound
from aime_appliance.library import pointers, studies
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.library.pointers import Pointer
from aime_appliance.protocol.corrections import findings_of
from aime_appliance.protocol.knowledge import Check, Claim, Comparison, Crosscheck, Pair, Source, verdict_of
from aime_appliance.records import Transcript
from aime_appliance.speech import language
from aime_appliance.worker.across.outside import Outside
from aime_appliance.worker.across.parts import model_for
from aime_appliance.worker.run import Run

LONGEST_LIST = 300
CLOSEST_ITEMS = 3


def finish(run: Run) -> None:
    study = _Comparing(run) if run.item.origin.kind == "comparison" else _Checking(run)
    pointers.stored(run.item).write(study.result())
    if unusable := study.model.unusable:
        study.notices.append(f"{unusable} of the model's answers were of no use, and count as undecided")
    run.update(state="done", notices=study.notices, incomplete=bool(study.notices))


class _Study:
    def __init__(self, run: Run) -> None:
        self._run, self._order = run, studies.ordered(run.item)
        self._library = Library(run.settings)
        self.model = model_for(run)
        self.notices: list[str] = []
        run.enter("reading")

    def _language(self, otherwise: str) -> str:
        origin = self._run.item.origin
        chosen = intake.in_force(self._run.settings, origin.options, origin.kind).output_language
        return language.code(chosen or otherwise)


class _Comparing(_Study):
    def result(self) -> Comparison[Pointer]:
        numbers = self._order.items
        transcripts = [studies.readable(self._library, number) for number in numbers]
        texts = [Text(transcript, pulse=self._run.checkpoint) for transcript in transcripts]
        cited = [set(self._cited(*source)) for source in zip(numbers, transcripts, strict=True)]
        self._run.enter("analysing")
        found = comparison.compare(texts, cited, self.model, self._progress)

        def pointed(quote: Quote) -> list[Pointer]:
            return _pointers(quote.source, transcripts[quote.source], quote.spans)

        pairs = {
            name: [Pair(*map(pointed, pair)) for pair in listed[:LONGEST_LIST]]
            for name, listed in found.pairs.items()
        }
        only = [quote for quotes in found.only for quote in sorted(quotes[: LONGEST_LIST // len(numbers)])]
        left_out = {str(name): len(found.pairs[name]) - len(pairs[name]) for name in pairs}
        left_out["only"] = sum(map(len, found.only)) + found.passed_over - len(only)
        return Comparison(
            id=self._run.item.id,
            language=self._language(transcripts[0].language),
            sources=list(map(Source, numbers)),
            conflicts=pairs["conflicts"],
            differences=pairs["differences"],
            agreements=pairs["agreements"],
            only=list(map(pointed, only)),
            left_out={name: count for name, count in left_out.items() if count},
        )

    def _progress(self, fraction: float) -> None:
        self._run.checkpoint()
        self._run.progress(fraction)

    def _cited(self, number: int, transcript: Transcript) -> Iterator[int]:
        with suppress(Damaged):
            findings = findings_of(self._library[number].minutes.read())
            quotes = [evidence.quote for _, finding in findings for evidence in finding.evidence]
            yield from (at for at, p in enumerate(transcript.passages) if any(q in p.text for q in quotes))


class _Checking(_Study):
    def result(self) -> Crosscheck[Pointer]:
        self._claims = self._standing_claims()
        sources = self._sources()
        self._run.enter("analysing")
        checks: list[list[Check[Pointer]]] = [[] for _ in self._claims]
        total = sum(map(len, sources.values()))
        for position, (source, which) in enumerate(sources.items()):
            transcript = self._transcript(source)
            text = Text(transcript, pulse=self._run.checkpoint)
            for claim in which:
                outcome, spans = claims.check(self._claims[claim].text, text, self.model)
                checks[claim].append(Check(position, outcome, _pointers(position, transcript, spans)))
                self._run.progress(sum(map(len, checks)) / total)
        return Crosscheck(
            id=self._run.item.id,
            language=self._language(language_of(" ".join(claim.text for claim in self._claims), "en").code),
            sources=list(sources),
            claims=[
                Claim("" if claim.fact else claim.text, claim.fact, verdict_of({c.outcome for c in row}), row)
                for claim, row in zip(self._claims, checks, strict=True)
            ],
        )

    def _standing_claims(self) -> list[Claim[Pointer]]:
        """Without the facts that have been changed or deleted since the order."""
        found: list[tuple[str, str | None]] = [(text, None) for text in self._order.claims]
        for name in self._order.facts:
            with suppress(NotFound):
                found.append((Index(self._library).fact(name).text, name))
        if not found:
            raise BadInput("its facts have been changed or deleted")
        return [Claim(text, fact, "inconclusive", []) for text, fact in found]

    def _sources(self) -> dict[Source, list[int]]:
        """Each with the claims that it is read for."""
        order, outside = self._order, Outside(self._run)
        named = [*map(Source, order.items), *map(outside.fetched, order.urls)]
        named += [outside.pasted(text, number) for number, text in enumerate(order.texts, 1)]
        self.notices += [
            f"{source.title} was not read: {source.problem}" for source in named if source.problem
        ]
        sources = {source: list(range(len(self._claims))) for source in named}
        for position, claim in enumerate(self._claims):
            own = map(outside.fetched, outside.found_for(claim.text)) if order.research else []
            for source in own if named or order.research else self._closest(claim):
                if position not in sources.setdefault(source, []):
                    sources[source].append(position)
        if sources and all(source.problem for source in sources):
            raise AimeError(f"no source could be read: {next(iter(sources)).problem}")
        return sources

    def _closest(self, claim: Claim[Pointer]) -> list[Source]:
        """A fact is no check on itself."""
        words = answer.keywords(claim.text, language_of(claim.text, "en"))
        numbers = dict.fromkeys(number for number, _ in Index(self._library).related(words, limit=300))
        others = [number for number in numbers if not (claim.fact or "").startswith(f"{number}-")]
        return list(map(Source, others[:CLOSEST_ITEMS]))

    def _transcript(self, source: Source) -> Transcript:
        holder = pointers.holder(self._run.item, source)
        return (None if source.problem else holder.transcript.read()) or Transcript("en", [])


def _pointers(source: int, transcript: Transcript, spans: list[Span]) -> list[Pointer]:
    passages = transcript.passages
    return [Pointer(source, at, pointers.digest(passages[at]), first, last) for at, first, last in spans]
