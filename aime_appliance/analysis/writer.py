"""The model as the analysis sees it: prompts go in, clean statements come out."""

import itertools
import re
from collections.abc import Callable

from rapidfuzz import fuzz, process

from aime_appliance.analysis import replies
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.preset import Preset
from aime_appliance.analysis.replies import Statement
from aime_appliance.analysis.tongue import WORD, Tongue
from aime_appliance.errors import BadInput, ContextOverflow, ModelFailed
from aime_appliance.protocol.models import Complete, Completion

Ask = Callable[[Complete], Completion]
_PLACEHOLDER = re.compile(r"\{(text|language|count)\}")
REPLY_TOKENS = 320
MAX_HINTS = 8
# No preset changes this. Asked whether a quote "supports" a claim, small models nearly always say no.
CHECKER = "You check minutes."
CHECK = "Premise: {}\nHypothesis: {}\n\nDoes the premise entail the hypothesis? Answer yes or no."


class Writer:
    def __init__(
        self,
        ask: Ask,
        preset: Preset,
        context: int,
        task: str | None,
        hints: list[str],
        correct: Callable[[str], str],
    ) -> None:
        self.preset = preset
        self.failure: ModelFailed | None = None
        self.answered = False
        self._ask = ask
        plain_task = _PLACEHOLDER.sub(r"\1", task or "")
        self.focus = f"\nPay special attention to this: {plain_task}" if task else ""
        self._hints = hints
        self._correct = correct
        self.room = int(
            (context - REPLY_TOKENS - tokens(preset.system + preset.notes + preset.labels + self.focus)) * 0.8
        )
        if self.room < 250:
            raise BadInput(f"a context of {context} tokens leaves no room for the text beside the task")

    def hints_for(self, text: str) -> list[str]:
        """Only terms that resemble something in the text: a model repeats what it is shown."""
        words = WORD.findall(text) if self._hints else []
        heard = list({word.lower() for word in (*words, *map(" ".join, itertools.pairwise(words)))})
        alike = (
            term
            for term in self._hints
            if process.extractOne(term.lower(), heard, scorer=fuzz.ratio, score_cutoff=65)
        )
        return list(itertools.islice(alike, MAX_HINTS))

    def request(self, template: str, text: str, tongue: Tongue, max_tokens: int, count: int = 0) -> Complete:
        values = {"text": text, "language": tongue.name, "count": str(count)}
        system, prompt = (
            _PLACEHOLDER.sub(lambda found: values[found[1]], part.strip())
            for part in (self.preset.system, template)
        )
        if hints := self.hints_for(text):
            prompt += f"\nThese terms are spelt like this: {', '.join(hints)}"
        reducing = template in (self.preset.merge, self.preset.summary)
        return Complete(system, prompt, min(max_tokens, REPLY_TOKENS), reducing)

    def objects(self, said: str, claim: str) -> bool:
        """Only a clear no counts: the claim has passed code's checks."""
        try:
            reply = self._ask(Complete(CHECKER, CHECK.format(said, claim), 1))
        except (ModelFailed, ContextOverflow):
            return False
        return WORD.findall(reply.text.lower()) == ["no"]

    def write(
        self, template: str, text: str, tongue: Tongue, max_tokens: int, count: int = 0
    ) -> list[Statement] | None:
        """None if the model says that there is nothing to note. A failed request gives no statements."""
        try:
            reply = self._ask(self.request(template, text, tongue, max_tokens, count))
        except ModelFailed as failure:
            self.failure = failure
            return []
        self.answered = True
        if replies.says_nothing_to_note(reply.text):
            return None
        instructions = (self.preset.system + template).lower()
        return [
            Statement(label, self._correct(tongue.recast("without_tics", words)))
            for label, words in replies.statements(reply.text, reply.truncated)
            if words.lower().rstrip(".") not in instructions
        ]
