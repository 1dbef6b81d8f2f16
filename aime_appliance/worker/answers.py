"""The LLM's answers for one item, kept so that resumed work asks nothing twice."""

import hashlib
from collections.abc import Callable

import msgspec
from msgspec import Struct

from aime_appliance.errors import AimeError, ContextOverflow, ModelFailed
from aime_appliance.files import Journal
from aime_appliance.library.recording import Recording
from aime_appliance.protocol.models import Complete, CompleteAll, Completion
from aime_appliance.records import Stats, Tokens
from aime_appliance.worker.run import Run

BATCH = 8  # answers are kept, and a live meeting gets its turn, between batches


class Call(Struct, frozen=True):
    prompt_hash: str
    answer: Completion | None  # None if the request failed
    after_stop: bool


class Answers:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._journal = Journal(run.item.answers, Call)
        self._calls = list(self._journal)
        self._known = {call.prompt_hash: call.answer for call in self._calls if call.answer}
        self._failed: dict[str, AimeError] = {}  # in this run only
        self._recording = Recording(run.item) if run.item.origin.kind == "recording" else None

    def ask(self, request: Complete) -> Completion:
        self._run.checkpoint()
        prompt_hash = _hash(request)
        if prompt_hash in self._failed:
            raise self._failed[prompt_hash]
        if prompt_hash not in self._known:
            try:
                self._known[prompt_hash] = self._run.ask(request)
            except (ModelFailed, ContextOverflow) as failure:
                self._failed[prompt_hash] = failure
                self._keep(prompt_hash, None)
                raise
            self._keep(prompt_hash, self._known[prompt_hash])
        return self._known[prompt_hash]

    def ask_ahead(self, requests: list[Complete], progress: Callable[[float], None]) -> None:
        """Side by side, on a server. What fails there is left to `ask`."""
        new = [request for request in dict.fromkeys(requests) if _hash(request) not in self._known]
        for first in range(0, len(new), BATCH):
            progress(first / len(new))
            batch = new[first : first + BATCH]
            try:
                answers = self._run.ask(CompleteAll(batch))
            except ModelFailed:
                return
            for request, answer in zip(batch, answers, strict=True):
                self._keep(_hash(request), answer)
                if answer:
                    self._known[_hash(request)] = answer

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(answer.model for answer in self._known.values()))

    def stats(self, seconds: float) -> Stats:
        total = _tokens(self._calls)
        after_stop = _tokens([call for call in self._calls if call.after_stop]) if self._recording else None
        return Stats(
            len(self._calls), total.prompt_tokens, total.generated_tokens, round(seconds, 1), after_stop
        )

    def _keep(self, prompt_hash: str, answer: Completion | None) -> None:
        last = self._recording and self._recording.last_event
        self._calls.append(Call(prompt_hash, answer, after_stop=bool(last and last.kind == "stop")))
        self._journal.append(self._calls[-1])


def _hash(request: Complete) -> str:
    return hashlib.sha256(msgspec.json.encode(request)).hexdigest()


def _tokens(calls: list[Call]) -> Tokens:
    answers = [call.answer for call in calls if call.answer]
    return Tokens(sum(a.prompt_tokens for a in answers), sum(a.generated_tokens for a in answers))
