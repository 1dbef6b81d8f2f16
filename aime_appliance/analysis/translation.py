"""Checked sentences in another language. Code cannot read a translation, so it checks the way back."""

from aime_appliance.analysis import checks
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Writer


def translated(text: str, source: Tongue, target: Tongue, writer: Writer) -> str | None:
    """None if the translation does not hold."""
    if source is target or not text:
        return text
    there = _translation(text, target, writer)
    if not there or there == text or target.numbers(there, lone_ones=False) - source.numbers(text):
        return None
    back = _translation(there, source, writer)
    stems = source.stems(text)
    same_sense = len(stems & source.stems(back)) >= len(stems) * 0.4
    same_polarity = bool(source.cue("negation", text)) == bool(source.cue("negation", back))
    return there if same_sense and same_polarity and checks.invents_nothing(back, text, source) else None


def _translation(text: str, target: Tongue, writer: Writer) -> str:
    written = writer.write(writer.preset.translate, text, target, 2 * tokens(text) + 20) or []
    return " ".join(statement.text for statement in written)
