"""What code can tell about a claim and a quote on its subject, whatever a model thinks of them."""

import re
from collections.abc import Iterator
from itertools import combinations, groupby, pairwise

from aime_appliance.analysis import checks
from aime_appliance.analysis.across.text import Text
from aime_appliance.analysis.tongue import WORD, Tongue, folded

LONGEST_RIVAL = 4  # words
_TOKEN = re.compile(rf"{WORD.pattern}|\d+(?:[.,]\d+)*")
_ONLY = {
    "en": (r"(?i)\b(?:nobody|no one|nothing|none) (?:but|except|other than)\b", "only"),
    "de": (r"(?i)\b(?:niemand|nichts|keiner) (?:außer|anderes? als)\b", "nur"),
    "ru": (r"(?i)\b(?:никто|ничто),? кроме (.+?),? не\b", r"только \1"),
}
_INDEFINITE = r"\b(?:[Kk]?[Ee]in|[Kk]ein|[Jj]ed|[Vv]iel)(?:e[mnrs]?)? (?:[a-zäöüß]+ )?"


def plainly(claim: str, language: Tongue) -> str:
    """Without an idle negation: "nobody but Anna" denies nothing about Anna."""
    return re.sub(*_ONLY[language.code], claim) if language.code in _ONLY else claim


def names_agree(claim: str, evidence: str, language: Tongue, source: Text) -> bool:
    return checks.invents_nothing(only_names_capitalised(claim, language, source), evidence, language)


def follows(claim: str, evidence: str, language: Tongue, source: Text) -> bool:
    """The claim's numbers, names, dates and negations are those of the evidence, and in their places."""
    plain = only_names_capitalised(claim, language, source)
    sound = _but_for_its_words(plain, evidence, language)
    return sound and not _crossed(claim, evidence, language) and not _other_amount(claim, evidence, language)


def clashes(claim: str, evidence: str, language: Tongue) -> bool:
    """A figure, date, direction or negation differs, or two things have changed places."""
    lower = claim.lower()
    same_things = checks.invents_nothing(lower, evidence, language)
    return (
        (same_things and not _but_for_its_words(lower, evidence, language))
        or rival_figures(claim, evidence, language)
        or _other_amount(claim, evidence, language)
        or _crossed(claim, evidence, language)
    )


def replaced(claim: str, evidence: str, language: Tongue, loosely: bool = False) -> list[tuple[str, ...]]:
    """The claim's own words, if the evidence has others in each one's place: "a wider / narrower set"."""
    ours, theirs = _roots(claim, language), _roots(evidence, language)
    stretches = list(_stretches(theirs, _content(evidence, language) - set(ours)))
    missing = list(_missing(ours, set(theirs), content := _content(claim, language)))

    def has_rival(first: int, last: int) -> bool:
        if last == len(ours) and not content.issuperset(ours[first:]):
            return False  # a whole new predicate only adds to what was said
        inside = first > 0 and last < len(ours)
        reach = 1 if inside else 2
        before, after = ours[max(first - reach, 0) : first], ours[last : last + reach]
        enough = any if loosely and inside and len(missing) == 1 else all
        return bool(before or after) and any(
            enough(
                (
                    theirs[max(start - len(before), 0) : start] == before,
                    theirs[end : end + len(after)] == after,
                )
            )
            for start, end in stretches
        )

    return [tuple(ours[slice(*run)]) for run in missing] if all(has_rival(*run) for run in missing) else []


def in_order(claim: str, evidence: str, language: Tongue) -> float:
    """The share of the claim's pairs of words that the evidence has too. Scattered words tell less."""
    ours, theirs = (set(pairwise(_roots(text, language))) for text in (claim, evidence))
    return len(ours & theirs) / (len(ours) or 1)


def only_names_capitalised(claim: str, language: Tongue, source: Text) -> str:
    """Every capital passes for a name, unless the source shows that the word is none."""

    def judged(word: re.Match[str]) -> str:
        if word[0].isupper() or (word.start() and language.code != "de"):
            return word[0]
        stem = language.stem(word[0])
        uses = " ".join(source.lines[at].text for at in source.holding.get(stem, [])[:50])
        is_common = any(
            use.islower() and language.root(use) == language.root(word[0]) for use in WORD.findall(uses)
        )
        if language.code == "de":
            is_common = is_common or bool(re.search(_INDEFINITE + re.escape(word[0]), f"{claim} {uses}"))
        return word[0].lower() if is_common else word[0]

    return WORD.sub(judged, claim)


def _but_for_its_words(claim: str, evidence: str, language: Tongue) -> bool:
    """A claim is in its author's words, and the model judges those. So it serves as its own context."""
    return checks.supported(claim, evidence, claim, language)


def _roots(text: str, language: Tongue) -> list[str]:
    return [word if word[0].isdigit() else language.root(word) for word in _TOKEN.findall(folded(text))]


def _content(text: str, language: Tongue) -> set[str]:
    return {language.root(word) for word in WORD.findall(text) if language.is_content(word)}


def _missing(ours: list[str], theirs: set[str], content: set[str]) -> Iterator[tuple[int, int]]:
    at = 0
    for is_missing, group in groupby(ours, lambda root: root not in theirs):
        run = list(group)
        if is_missing and content.intersection(run):
            yield at, at + len(run)
        at += len(run)


def _stretches(roots: list[str], rivals: set[str]) -> Iterator[tuple[int, int]]:
    for start in range(len(roots)):
        for end in range(start + 1, min(start + LONGEST_RIVAL, len(roots)) + 1):
            if rivals.intersection(roots[start:end]):
                yield start, end


def rival_figures(first: str, second: str, language: Tongue) -> bool:
    """Each has a number that the other lacks, or each a month or a day."""
    both_ways = ((first, second), (second, first))
    numbers = (language.numbers(one, lone_ones=False) - language.numbers(other) for one, other in both_ways)
    dates = (
        _content(one, language) & language.calendar - _content(other, language) for one, other in both_ways
    )
    return all(numbers) or all(dates)


def _other_amount(claim: str, evidence: str, language: Tongue) -> bool:
    """The evidence has the claim's number, but for something else: "10 people, 15 minutes"."""
    units = _content(claim, language) - language.calendar
    ours, theirs = (
        {
            (unit, language.numbers(n))
            for n, unit in pairwise(_roots(text, language))
            if n[0].isdigit() and unit in units
        }
        for text in (claim, evidence)
    )
    return any(unit == other for unit, _ in ours - theirs for other, _ in theirs - ours)


def _crossed(claim: str, evidence: str, language: Tongue) -> bool:
    """Two words have swapped their neighbours: "from Bonn to Berlin", "from Berlin to Bonn"."""
    telling = _content(claim, language)
    ours, theirs = (set(pairwise(_roots(text, language))) for text in (claim, evidence))
    new = [pair for pair in ours - theirs if pair[1] in telling or pair[1][0].isdigit()]
    return any({(a, y), (b, x)} <= theirs - ours for (a, x), (b, y) in combinations(new, 2))
