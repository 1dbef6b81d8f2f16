"""The model as a judge that answers in one word, or in one sentence."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import msgspec

from aime_appliance.analysis import replies
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.protocol.models import Complete, Completion

Ask = Callable[[Complete], Completion]
WORD_TOKENS = 3
SENTENCE_TOKENS = 70


@cache
def _prompts() -> dict[str, str]:
    return msgspec.yaml.decode((files(__package__) / "prompts.yaml").read_bytes(), type=dict[str, str])


def choice(reply: str) -> str:
    """The one word of a judgement, or nothing."""
    found = re.match(r"\W*(?:answer\W+)?(true|false|unknown|yes|no)\b", reply.lower())
    return found[1] if found else ""


class Model:
    """`judge` may keep its answers, since they hold none of a source's words. `write` must not."""

    def __init__(self, write: Ask, judge: Ask | None = None) -> None:
        self._write, self._judge = write, judge or write
        self.unusable = 0  # answers that were none of the choices

    def bears_out(self, evidence: str, claim: str) -> bool:
        return self._word("claim", evidence, claim) == "true"

    def contradicts(self, evidence: str, claim: str) -> bool:
        return self._word("contradiction", evidence, claim) == "yes"

    def sentence(self, prompt: str, limit: int = SENTENCE_TOKENS, **parts: str) -> str | None:
        reply = self._write(_request(prompt, limit, **parts))
        text = " ".join(statement.text for statement in replies.statements(reply.text, reply.truncated)[:2])
        return None if re.search(r"\bNONE\b", reply.text) else text or None

    def translated(self, text: str, source: Tongue, target: Tongue) -> str | None:
        """None unless the numbers and a negation have come through."""
        if source.code == target.code:
            return text
        found = self.sentence("translation", 2 * tokens(text) + 10, text=text, language=target.name)
        if not found or source.numbers(text, lone_ones=False) != target.numbers(found, lone_ones=False):
            return None
        comparable = source.has_cues and target.has_cues
        negated = bool(source.cue("negation", text)), bool(target.cue("negation", found))
        return None if comparable and negated[0] != negated[1] else found

    def _word(self, prompt: str, evidence: str, claim: str) -> str:
        found = choice(self._judge(_request(prompt, WORD_TOKENS, text=evidence, claim=claim)).text)
        self.unusable += not found
        return found


def _request(prompt: str, limit: int, **parts: str) -> Complete:
    prompts = _prompts()
    return Complete(
        prompts.get(f"{prompt}-system", prompts["system"]), prompts[prompt].format(**parts), limit
    )
