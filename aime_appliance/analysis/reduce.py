"""Shrink any number of partial summaries, level by level, until they fit one prompt."""

from collections.abc import Callable, Iterator

from aime_appliance.analysis.chunks import tokens
from aime_appliance.errors import AimeError

MAX_LEVELS = 4


def reduced(parts: list[str], budget: int, merge: Callable[[list[str]], str]) -> list[str]:
    for _ in range(MAX_LEVELS):
        if _size(parts) <= budget:
            return parts
        *full, rest = _batches(parts, budget)
        # The last batch may still grow. It waits for the next level, unless nothing else shrinks.
        merged = [merge(batch) for batch in full]
        merged += rest if _size(merged + rest) < _size(parts) and len(full) < 3 else [merge(rest)]
        if _size(merged) >= _size(parts):
            raise AimeError("the summaries have stopped shrinking; try another model")
        parts = merged
    if _size(parts) > budget:
        raise AimeError(f"the summaries do not fit after {MAX_LEVELS} levels of merging; raise llm_context")
    return parts


def _size(parts: list[str]) -> int:
    return sum(map(tokens, parts))


def _batches(parts: list[str], budget: int) -> Iterator[list[str]]:
    batch: list[str] = []
    for part in parts:
        if tokens(part) > budget:
            raise AimeError(
                f"one part of {tokens(part)} tokens cannot fit a merge of {budget}; raise llm_context"
            )
        if _size([*batch, part]) > budget:
            yield batch
            batch = []
        batch.append(part)
    yield batch
