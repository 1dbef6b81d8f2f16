"""What is known across items: hits, facts, answers, comparisons and cross-checks."""

from typing import Generic, Literal, TypeVar

from msgspec import Struct

from aime_appliance.protocol.corrections import Section
from aime_appliance.protocol.wire import Request
from aime_appliance.records import Evidence, Placed

Outcome = Literal["supports", "contradicts", "inconclusive"]
Verdict = Literal["supported", "contradicted", "disputed", "inconclusive"]
Q = TypeVar("Q")  # a quote: a pointer on disk, and its words when it is read


class Hit(Placed, frozen=True, kw_only=True):
    item: int
    title: str
    created: float
    part: Literal["title", "overview", "participants", "passage", "description"] | Section
    text: str  # the piece around the words
    marks: list[tuple[int, int]]  # where they stand in `text`, in code points
    speaker: str | None


class Fact(Struct, frozen=True, kw_only=True):
    """One item of someone's minutes."""

    id: str  # stays the same for as long as the text does
    item: int
    title: str
    created: float
    section: Section
    key: str  # what corrections know it by
    text: str
    evidence: list[Evidence]
    tags: list[str]
    owner: str | None = None
    due: str | None = None
    done: bool = False
    verdict: Verdict | None = None
    crosscheck: int | None = None  # the item that gave the verdict


class SourceCount(Struct, frozen=True):
    item: int
    title: str
    facts: int


class Statistics(Struct, frozen=True):
    total: int
    by_tag: dict[str, int]
    by_verdict: dict[str, int]
    by_item: list[SourceCount]


class Citation(Evidence, frozen=True, kw_only=True):
    item: int | None  # None for a source from outside the library
    title: str
    url: str | None = None


class Answer(Struct, frozen=True):
    """No evidence means that nothing was found. No text means that the quotes speak for themselves."""

    question: str
    found: bool
    text: str | None
    evidence: list[Citation]


class Ask(Request[Answer], frozen=True):
    """To the worker. Nothing of it is stored."""

    question: str
    item: int | None = None


class Source(Struct, frozen=True):
    """An item, or else something from outside."""

    item: int | None = None
    title: str = ""
    url: str | None = None
    problem: str | None = None  # why it could not be read


class Pair(Struct, Generic[Q], frozen=True):
    first: list[Q]
    second: list[Q]


class Comparison(Struct, Generic[Q], frozen=True, kw_only=True, tag="comparison", tag_field="kind"):
    id: int
    language: str
    sources: list[Source]
    conflicts: list[Pair[Q]]
    differences: list[Pair[Q]]  # one subject, and one says more or something else
    agreements: list[Pair[Q]]
    only: list[list[Q]]
    left_out: dict[str, int] = {}  # by the name of a list: how many more there are
    withdrawn: int = 0  # results whose passage has since been changed, struck or deleted


class Check(Struct, Generic[Q], frozen=True):
    source: int  # its position in `sources`
    outcome: Outcome
    evidence: list[Q]


class Claim(Struct, Generic[Q], frozen=True):
    text: str
    fact: str | None
    verdict: Verdict
    checks: list[Check[Q]]


class Crosscheck(Struct, Generic[Q], frozen=True, kw_only=True, tag="crosscheck", tag_field="kind"):
    id: int
    language: str
    sources: list[Source]
    claims: list[Claim[Q]]
    withdrawn: int = 0


class Order(Struct, frozen=True, kw_only=True):
    """What to compare, which needs only `items`, or what to check against what."""

    items: list[int] = []
    claims: list[str] = []
    facts: list[str] = []
    urls: list[str] = []  # pages, PDFs, pictures, videos and YouTube's captions
    texts: list[str] = []  # pasted sources
    research: bool = False  # also ask the owner's search service for each claim


def verdict_of(outcomes: set[str]) -> Verdict:
    if "supports" in outcomes:
        return "disputed" if "contradicts" in outcomes else "supported"
    return "contradicted" if "contradicts" in outcomes else "inconclusive"
