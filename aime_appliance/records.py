"""The values that pass between Aime's parts and lie in the library."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, field

SAMPLE_RATE = 16_000  # all audio inside Aime is mono, signed 16-bit, at this rate

Kind = Literal["recording", "audio", "transcript", "document", "comparison", "crosscheck"]
State = Literal["recording", "queued", "transcribing", "reading", "analysing", "done", "failed", "cancelled"]
FINAL_STATES: tuple[State, ...] = ("done", "failed", "cancelled")
STUDIES: tuple[Kind, ...] = ("comparison", "crosscheck")  # their result stands in for minutes


class Placed(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something with a place: seconds in timed sources, or a 1-based line of text or page of a PDF."""

    start: float | None = None
    end: float | None = None
    line: int | None = None
    page: int | None = None
    printed_page: str | None = None  # where it differs from the position in the file


def place_of(placed: Placed) -> dict[str, Any]:
    """As keywords, to give another record the same place."""
    return {name: getattr(placed, name) for name in Placed.__struct_fields__}


class Passage(Placed, frozen=True, kw_only=True):
    text: str
    speaker: str | None = None
    described: bool = False  # a model's words about a picture: never quoted


def speakers_of(passages: Iterable[Passage]) -> list[str]:
    """In the order in which they first speak."""
    return list(dict.fromkeys(passage.speaker for passage in passages if passage.speaker))


class Evidence(Placed, frozen=True, kw_only=True):
    """A contiguous piece of one passage, cut out by code."""

    quote: str
    speaker: str | None


class Gap(Placed, frozen=True, kw_only=True):
    """A part that was not recorded or not analysed."""

    reason: str
    last_line: int | None = None
    last_page: int | None = None


class Transcript(Struct, frozen=True):
    language: str
    passages: list[Passage]


class Term(Struct, frozen=True):
    term: str
    sounds_like: list[str] = []


class Finding(Struct, frozen=True):
    text: str
    evidence: list[Evidence]
    marked: bool = False  # someone marked this moment
    edited: bool = False  # the user wrote the text


class Todo(Finding, frozen=True, kw_only=True):
    owner: str | None = None
    due: str | None = None
    done: bool = False


class Tokens(Struct, frozen=True):
    prompt_tokens: int = 0
    generated_tokens: int = 0


class Stats(Struct, frozen=True):
    llm_calls: int = 0
    prompt_tokens: int = 0
    generated_tokens: int = 0
    seconds: float = 0.0
    after_stop: Tokens | None = None


class Pages(Struct, frozen=True, kw_only=True):
    """How a document's pages were read, by their positions in the file."""

    count: int
    scanned: list[int] = []  # through OCR
    described: list[int] = []  # by the vision model, in whole or part
    descriptions: list[Passage] = []  # never evidence
    blank: list[int] = []
    unreadable: list[int] = []
    unread: list[int] = []  # not given to the LLM, as less relevant to the task


class Minutes(Struct, frozen=True, kw_only=True):
    id: int = 0
    title: str
    language: str
    preset: str
    overview: str
    participants: list[str]
    key_points: list[Finding]
    decisions: list[Finding]
    todos: list[Todo]
    open_questions: list[Finding]
    gaps: list[Gap]
    headings: dict[str, str] = {}  # the preset's own, by the name of the list
    recommendations: list[Finding] = []
    pages: Pages | None = None
    grounded: float | None = None  # the share of the model's statements that a checked quote backs
    models: list[str] = []
    stats: Stats = field(default_factory=Stats)


class Options(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the user asked of one item."""

    analyse: bool = True
    language: str | None = None
    output_language: str | None = None
    speakers: int | None = None
    preset: str | None = None
    task: str | None = None
    deep_scan: bool = False
    report_type: str | None = None
    fact_criteria: str | None = None
    all_pages: bool = False


class Origin(Struct, frozen=True, kw_only=True):
    """Where an item came from. `created` is wall-clock time, which may be wrong: ids give the order."""

    kind: Kind
    name: str
    created: float
    options: Options = field(default_factory=Options)
    sha256: str | None = None


class Failure(Struct, frozen=True):
    kind: str
    message: str


class Status(Struct, frozen=True, kw_only=True):
    """How far the worker has come with an item."""

    state: State = "queued"
    title: str | None = None
    seconds: float | None = None
    failure: Failure | None = None
    notices: list[str] = []
    incomplete: bool = False  # done, with a part not analysed
