"""Voice prints into speakers, in the same memory for any length of meeting."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Group = tuple[Vectors, float]  # the sum of its prints, weighted by their seconds, and those seconds

SAME_VOICE = 0.62  # the cosine between two long samples of one person is higher, of two people lower
NEAR_VOICE = 0.45
HALF_NOISE_SECONDS = 1.0  # a print of this much speech is half voice and half chance
SHORTEST_PRINT = 1.0  # seconds; shorter ones are given to a speaker, but found none
LEAST_SPEECH = 2.5  # seconds that it takes to count as a speaker
MOST_GROUPS = 200


class Speakers:
    def __init__(self) -> None:
        self._prints: list[Vectors] = []
        self._seconds: list[float] = []
        self._groups: list[Group] = []

    def add(self, vector: Vectors, seconds: float) -> int:
        self._prints.append(vector)
        self._seconds.append(max(seconds, 0.1))
        if seconds >= SHORTEST_PRINT:
            self._groups.append((vector * seconds, seconds))
        if len(self._groups) > MOST_GROUPS:
            self._groups = _merged(self._groups, MOST_GROUPS // 2)
        return len(self._prints) - 1

    def labels(self, count: int | None = None) -> list[int]:
        """A speaker for each print. `count` is the number of speakers, if it is known."""
        if not self._prints:
            return []
        groups = self._groups
        if len(groups) < (count or 1):
            longest = np.argsort(self._seconds)[-MOST_GROUPS:]
            groups = [(self._prints[at] * self._seconds[at], self._seconds[at]) for at in longest]
        centres = unit(np.stack([vector for vector, _ in _speakers(groups, count)]))
        return [int(np.argmax(centres @ vector)) for vector in self._prints]


def _speakers(groups: list[Group], count: int | None) -> list[Group]:
    found = sorted(_merged(groups, count or 1, SAME_VOICE), key=lambda group: -group[1])
    # Coughs and crosstalk resemble nobody, so they must not take a speaker's place.
    speakers = [
        group
        for rank, group in enumerate(found)
        if rank < (count or 1) or (group[1] >= LEAST_SPEECH and not _is_offshoot(group, found[:rank]))
    ]
    return _merged(speakers, count) if count else speakers


def _is_offshoot(group: Group, others: list[Group]) -> bool:
    """Over an hour, someone's laughs and whispers add up to a small group near their own."""
    return any(
        seconds >= 10 * group[1] and unit(vector) @ unit(group[0]) >= NEAR_VOICE for vector, seconds in others
    )


def _merged(groups: list[Group], count: int, down_to: float = -np.inf) -> list[Group]:
    """Join the two most alike groups, until `count` are left or none are as alike as `down_to`."""
    sums = np.stack([vector for vector, _ in groups])
    seconds = np.array([seconds for _, seconds in groups])
    points = _corrected(sums, seconds)
    likeness = np.einsum("id,jd->ij", points, points)
    np.fill_diagonal(likeness, -np.inf)
    alive = np.ones(len(groups), bool)
    while alive.sum() > count and likeness.max() > down_to:
        kept, gone = np.unravel_index(likeness.argmax(), likeness.shape)
        sums[kept] += sums[gone]
        seconds[kept] += seconds[gone]
        points[kept] = _corrected(sums[[kept]], seconds[[kept]])[0]
        alive[gone] = False
        likeness[kept] = likeness[:, kept] = np.where(alive, np.einsum("id,d", points, points[kept]), -np.inf)
        likeness[gone] = likeness[:, gone] = likeness[kept, kept] = -np.inf
    return list(zip(sums[alive], seconds[alive].tolist(), strict=True))


def _corrected(sums: Vectors, seconds: NDArray[np.float64]) -> Vectors:
    """Chance lowers the cosines of short samples. Undo that, so that one threshold suits all lengths."""
    return (unit(sums) * np.sqrt(1 + HALF_NOISE_SECONDS / seconds)[:, None]).astype(np.float32)


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))
