"""A comparison or a cross-check as a report."""

from collections.abc import Iterator
from itertools import groupby

from aime_appliance.protocol.knowledge import Citation, Comparison, Crosscheck, Source
from aime_appliance.reports import formats
from aime_appliance.reports.outline import Block, place
from aime_appliance.reports.words import Words, words_in

AGREEMENTS_SHOWN = 15


def render(result: Comparison[Citation] | Crosscheck[Citation], form: str) -> bytes:
    if form == "json":
        return formats.as_json(result)
    words = words_in(result.language)
    is_comparison = isinstance(result, Comparison)
    blocks = [Block("title", words["comparison" if is_comparison else "crosscheck"])]
    blocks += [_introduced(position, source, words) for position, source in enumerate(result.sources)]
    blocks += _compared(result, words) if isinstance(result, Comparison) else _checked(result, words)
    if result.withdrawn:
        blocks.append(Block("footer", words["withdrawn"].format(result.withdrawn)))
    return formats.render(blocks, form, result.language)


def _letter(position: int) -> str:
    return chr(ord("A") + position % 26) + (str(position // 26 + 1) if position >= 26 else "")


def _introduced(position: int, source: Source, words: Words) -> Block:
    where = words["item"].format(source.item) if source.item else source.url
    facts = [source.title, where if where != source.title else None, source.problem]
    return Block("about", f"{_letter(position)}: {' · '.join(filter(None, facts))}")


def _quoted(quote: list[Citation], words: Words, letter: str = "") -> Iterator[Block]:
    """Paragraphs that follow each other on a page read as one quote."""
    for where, pieces in groupby(quote, lambda piece: (piece.speaker, place(piece, words))):
        text = words["quoted"].format(" ".join(piece.quote for piece in pieces))
        yield Block("quote", text, source=", ".join(filter(None, [letter, *where])))


def _compared(result: Comparison[Citation], words: Words) -> Iterator[Block]:
    letters = {source.item: _letter(position) for position, source in enumerate(result.sources)}

    def named(quote: list[Citation]) -> str:
        return ", ".join(filter(None, [letters[quote[0].item], place(quote[0], words)]))

    def more(count: int) -> list[Block]:
        return [Block("text", words["more"].format(count))] if count else []

    for name in ("conflicts", "differences", "agreements"):
        pairs = getattr(result, name)
        shown = pairs[:AGREEMENTS_SHOWN] if name == "agreements" else pairs
        yield Block("heading", words[name])
        if not pairs:
            yield Block("text", words["none"])
        for pair in shown:
            yield Block("item", f"{named(pair.first)} – {named(pair.second)}")
            for quote in (pair.first, pair.second):
                yield from _quoted(quote, words, letters[quote[0].item])
        yield from more(result.left_out.get(name, 0) + len(pairs) - len(shown))
    for item, quotes in groupby(result.only, lambda quote: quote[0].item):
        yield Block("heading", words["only"].format(letters[item]))
        for quote in quotes:
            yield from (block._replace(style="item") for block in _quoted(quote, words))
    yield from more(result.left_out.get("only", 0))


def _checked(result: Crosscheck[Citation], words: Words) -> Iterator[Block]:
    for claim in result.claims:
        yield Block("heading", f"{words[claim.verdict]}: {claim.text}")
        if not claim.checks:
            yield Block("text", words["no sources"])
        for check in claim.checks:
            source = result.sources[check.source]
            outcome = source.problem or words[check.outcome].lower()
            yield Block("item", f"{_letter(check.source)} · {source.title}: {outcome}")
            yield from _quoted(check.evidence, words)
