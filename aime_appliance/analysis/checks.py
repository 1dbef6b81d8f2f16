"""Does a statement say no more than its source? Decided by code alone."""

import re
from itertools import combinations, pairwise

from aime_appliance.analysis.tongue import WORD, Tongue, folded

NEW_WORD_SHARE = 0.25  # of all words
NEW_IN_A_CLAUSE = 0.5
_CLAUSE_END = re.compile(r"[,;:.!?]\s+|\s[-–—]\s|\s(?:but|because|so|and|aber|sondern|weil|und|но|а|и)\s")


def supported(
    text: str, evidence: str, context: str, tongue: Tongue, new_words: float = NEW_WORD_SHARE
) -> bool:
    """Names, figures, dates, directions and negations must be the evidence's. Other words may lie near it."""
    said = tongue.stems(f"{evidence} {context}")
    new = tongue.stems(text) - tongue.harmless - said
    clauses = [tongue.stems(clause) for clause in _CLAUSE_END.split(text)]
    return (
        invents_nothing(text, evidence, tongue)
        and len(new) <= new_words * len(tongue.terms(text))
        and all(len(stems & new) <= NEW_IN_A_CLAUSE * len(stems) for stems in clauses)
        and _negations_agree(text, evidence, tongue)
        and _directions_agree(text, evidence, tongue)
        and _figures_agree(text, evidence, tongue)
        and _roles_agree(text, evidence, tongue)
    )


def without_additions(text: str, evidence: str, tongue: Tongue) -> str:
    """A model pads a true beginning with something from elsewhere."""
    said = tongue.terms(evidence)
    for found in reversed(tongue.cues("addition", text)):
        start, added = text[: found.start()], tongue.terms(text[found.end() :]) - tongue.wording
        if len(added & said) > len(added - tongue.harmless - said) or not added - said:
            break
        needed = tongue.cue("loose_ending", start) or (
            "," not in found[0] and tongue.cue("unfinished", start)
        )
        if len(start.split()) > 5 and "," not in " ".join(start.split()[-4:]) and not needed:
            text = f"{start}."
    return text


def invents_nothing(text: str, source: str, tongue: Tongue) -> bool:
    """No number, date or name that the source lacks."""
    if not tongue.numbers(text, lone_ones=False) <= tongue.numbers(source):
        return False
    text, source = text.translate(tongue.signs), source.translate(tongue.signs)
    said = {tongue.root(word) for word in WORD.findall(source)}
    # A capital letter may mark a name, and in German every noun has one: all of them need a source.
    risky = (word for word in WORD.findall(text) if word != word.lower() or tongue.root(word) in tongue.exact)
    return all(_was_said(word, said, tongue) or tongue.numbers(word) for word in risky)


def _was_said(word: str, said: set[str], tongue: Tongue) -> bool:
    """In any inflection. In German also as a part of a compound, or as a compound of what was said."""
    root = tongue.root(word)
    if root in said or (root in tongue.exact and word != "may"):
        return root in said
    if root in tongue.wording_roots or folded(word) in tongue.empty or tongue.cue("common_noun", word):
        return True
    if tongue.code != "de":
        return False
    known = said | tongue.wording_roots
    halves = ((word[:cut], word[cut:]) for cut in range(4, len(word) - 3))
    return any(len(root) > 5 and root in other for other in said) or any(
        {tongue.root(head), tongue.root(head.removesuffix("s"))} & known and tongue.root(tail) in known
        for head, tail in halves
    )


def _directions_agree(text: str, evidence: str, tongue: Tongue) -> bool:
    """No "fell" for "rose"."""
    claimed, said = ({tongue.root(word) for word in WORD.findall(words)} for words in (text, evidence))
    sides = (sides for pair in tongue.opposites for sides in (pair, pair[::-1]))
    return not any(claimed & one and said & other and not said & one for one, other in sides)


def _figures_agree(text: str, evidence: str, tongue: Tongue) -> bool:
    """Each figure keeps its unit, and two figures do not change places."""
    claimed, said = tongue.sequence(text), tongue.sequence(evidence)
    units = {term for term in said if tongue.cue("unit", term)}
    counted = {(one, other) for one, other in pairwise(said) if one[0].isdigit() and other in units}
    for figure, unit in pairwise(claimed):
        in_a_range = any((figure, other) in pairwise(said) for other, its in counted if its == unit)
        if figure[0].isdigit() and unit in units and (figure, unit) not in counted and not in_a_range:
            return False
    figures = [term for term in dict.fromkeys(claimed) if term[0].isdigit() and said.count(term) == 1]
    return all(_keep_their_words(one, other, claimed, said) for one, other in combinations(figures, 2))


def _keep_their_words(one: str, other: str, claimed: list[str], said: list[str]) -> bool:
    def near(figure: str, terms: list[str]) -> dict[str, float]:
        place = terms.index(figure)
        return {term: 1 / abs(index - place) for index, term in enumerate(terms) if index != place}

    def fit(in_claim: str, in_evidence: str) -> float:
        heard = near(in_evidence, said)
        words = (item for item in near(in_claim, claimed).items() if not item[0][0].isdigit())
        return sum(closeness * heard.get(word, 0) for word, closeness in words)

    return fit(one, one) + fit(other, other) >= fit(one, other) + fit(other, one)


def _roles_agree(text: str, evidence: str, tongue: Tongue) -> bool:
    """Two names do not change sides around a word, as in "Anna pays Ben"."""
    names = [tongue.stem(word) for word in WORD.findall(text) if word[0].isupper()]
    claimed, said = tongue.sequence(text), tongue.sequence(evidence)
    triples = set(zip(said, said[1:], said[2:], strict=False))
    return not any(
        first in names and last in names and first != last and (last, verb, first) in triples
        for first, verb, last in set(zip(claimed, claimed[1:], claimed[2:], strict=False)) - triples
    )


def _negations_agree(text: str, evidence: str, tongue: Tongue) -> bool:
    if tongue.cue("negation", text):
        claimed, said = _negated(text, tongue), _negated(evidence, tongue)
        return bool(claimed & said)
    stems = tongue.stems(text) - tongue.wording
    denied = stems & _negated(evidence, tongue) - _affirmed(evidence, tongue)
    return not denied


def _negated(text: str, tongue: Tongue) -> frozenset[str]:
    """German may negate at the end of a clause. Elsewhere a negation reaches forwards."""
    scopes = []
    for clause in _CLAUSE_END.split(text):
        if found := tongue.cue("negation", clause):
            forwards = tongue.code != "de" and tongue.stems(clause[found.end() :])
            scopes.append(clause[found.end() :] if forwards else clause)
    return tongue.stems(" ".join(scopes))


def _affirmed(text: str, tongue: Tongue) -> frozenset[str]:
    return tongue.stems(" ".join(c for c in _CLAUSE_END.split(text) if not tongue.cue("negation", c)))
