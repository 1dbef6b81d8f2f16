"""Does a statement say no more than its source? Decided by code alone."""

import re

from aime_appliance.analysis.tongue import WORD, Tongue, folded

NEW_WORD_SHARE = 0.25
_CLAUSE_END = re.compile(r"[,;:.!?]\s+|\s[-–—]\s|\s(?:but|because|so|and|aber|sondern|weil|und|но|а|и)\s")


def supported(
    text: str, evidence: str, context: str, tongue: Tongue, new_words: float = NEW_WORD_SHARE
) -> bool:
    """Names, numbers, dates and negations must agree with the evidence. Other words may lie around it."""
    said = tongue.stems(f"{evidence} {context}")
    clauses = [tongue.stems(clause) - tongue.wording for clause in _CLAUSE_END.split(text)]
    return (
        invents_nothing(text, evidence, tongue)
        and all(len(stems - said) <= new_words * len(stems) for stems in clauses)
        and _negations_agree(text, evidence, tongue)
    )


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
