"""A question to the library. It is answered at once, and nothing of it is stored."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from aime_appliance.analysis.across import answer
from aime_appliance.analysis.across.model import Model
from aime_appliance.analysis.across.text import Text, language_of
from aime_appliance.analysis.tongue import Tongue, tongue
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, Damaged, NotFound
from aime_appliance.library import pointers
from aime_appliance.library.index import Index
from aime_appliance.library.items import Library
from aime_appliance.library.listing import listed
from aime_appliance.protocol import wire
from aime_appliance.protocol.knowledge import Answer, Ask, Source
from aime_appliance.protocol.models import Complete, Completion
from aime_appliance.records import Transcript
from aime_appliance.service import Abandoned

LONGEST_QUESTION = 500
PASSAGES = 60
NEIGHBOURS = range(-1, 4)
OTHER_LANGUAGES = 2


def ask(settings: Settings, request: Ask, abandoned: Abandoned) -> Answer:
    def complete(prompt: Complete) -> Completion:
        return wire.call(settings, "arbiter", replace(prompt, priority="waiting"), abandoned=abandoned)

    return answered(Library(settings), request, Model(complete))


def answered(library: Library, request: Ask, model: Model) -> Answer:
    question = " ".join(request.question.split())
    if not 0 < len(question) <= LONGEST_QUESTION:
        raise BadInput(f"a question has 1 to {LONGEST_QUESTION} characters")
    for wording, language in _wordings(question, Index(library).languages(request.item), model):
        transcripts, texts = _related(library, answer.keywords(wording, language), request.item)
        if found := answer.answer(wording, language, texts, model):
            source = Source(found.item, listed(library[found.item]).title)
            passages = transcripts[found.item].passages
            quotes = [pointers.cited(passages[at], first, last, source) for at, first, last in found.quotes]
            return Answer(question, True, found.text, quotes)
    return Answer(question, False, None, [])


def _wordings(question: str, languages: list[str], model: Model) -> Iterator[tuple[str, Tongue]]:
    """As it was asked, and then in the library's other languages."""
    asked = language_of(question, languages[0] if languages else "en")
    yield question, asked
    for other in [tongue(code) for code in languages if code != asked.code][:OTHER_LANGUAGES]:
        if translated := model.translated(question, asked, other):
            yield translated, other


def _related(
    library: Library, words: list[str], only: int | None
) -> tuple[dict[int, Transcript], dict[int, Text]]:
    wanted: dict[int, set[int]] = defaultdict(set)
    transcripts = {}
    for number, position in Index(library).related(words, item=only, limit=PASSAGES):
        wanted[number] |= {position + step for step in NEIGHBOURS}
    for number in wanted:
        with suppress(NotFound, Damaged):
            if transcript := library[number].transcript.read():
                transcripts[number] = transcript
    return transcripts, {number: Text(found, wanted[number]) for number, found in transcripts.items()}
