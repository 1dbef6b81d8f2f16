"""Title and overview. The model sees only checked notes, and may add nothing to them."""

from contextlib import suppress

from aime_appliance.analysis import checks
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.reduce import reduced
from aime_appliance.analysis.replies import Statement, split_sentences
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import ContextOverflow

BUDGET_TOKENS = 900
SUBJECT_WORDS, MAX_TITLE_WORDS = 7, 14
MAX_SENTENCES = 4
MAX_NOTES_A_SENTENCE = 5


class Summary:
    def __init__(self, notes: list[Note], tongue: Tongue, writer: Writer) -> None:
        subjects = [note for note in notes if note.kind != "todo"]  # tasks would crowd out what it was about
        self._texts = [note.text for note in (subjects if len(subjects) > 2 else notes) if note.text]
        self._decided = [note.text for note in notes if note.text and note.kind == "decision"]
        self._terms = {text: tongue.terms(text) for text in self._texts}
        self._source = " ".join(self._texts)
        self._tongue, self._writer = tongue, writer
        self._budget = min(BUDGET_TOKENS, writer.room)

    def write(self) -> tuple[str, str]:
        """Without a title that can be trusted it is empty. Without such an overview, notes stand in."""
        written = self._ask(self._writer.preset.summary, reduced(self._texts, self._budget, self._merge))
        titles = (text.strip('"“”„«» .') for label, text in written if label == "title")
        title = next(filter(self._is_title, titles), "")
        overview = self._faithful(written) or _spread(
            self._decided if len(self._decided) > 1 else self._texts
        )
        return title.capitalize() if title.isupper() else title, " ".join(overview)

    def _ask(self, template: str, lines: list[str]) -> list[Statement]:
        max_tokens = 140 if self._tongue.code == "en" else 200
        with suppress(ContextOverflow):
            return self._writer.write(template, "\n".join(lines), self._tongue, max_tokens) or []
        return []

    def _merge(self, batch: list[str]) -> str:
        sentences = self._faithful(self._ask(self._writer.preset.merge, batch)) or _spread(batch)
        while len(sentences) > 1 and tokens(" ".join(sentences)) > self._budget // 3:
            sentences.pop()
        return " ".join(sentences)

    def _faithful(self, written: list[Statement]) -> list[str]:
        said = (sentence for label, text in written if label != "title" for sentence in split_sentences(text))
        whole = (sentence for sentence in dict.fromkeys(said) if sentence.endswith((".", "!", "。")))
        return list(filter(self._follows, whole))[:MAX_SENTENCES]

    def _follows(self, sentence: str) -> bool:
        """From the few notes that are nearest to it."""
        nearest: list[str] = []
        missing = self._tongue.terms(sentence)
        while len(nearest) < MAX_NOTES_A_SENTENCE:
            best = max(self._texts, key=lambda text: len(missing & self._terms[text]))
            if not missing & self._terms[best]:
                break
            nearest.append(best)
            missing -= self._terms[best]
        supported = bool(nearest) and checks.supported(
            sentence, " ".join(nearest), self._source, self._tongue
        )
        return supported and not self._claims_a_decision_falsely(sentence)

    def _claims_a_decision_falsely(self, sentence: str) -> bool:
        tongue = self._tongue
        if not (claim := tongue.cue("claim", sentence)):
            return False
        claimed = (
            tongue.stems(sentence[claim.end() :]) - tongue.wording or tongue.stems(sentence) - tongue.wording
        )
        return not self._decided or len(claimed & tongue.stems(" ".join(self._decided))) < len(claimed) * 0.6

    def _is_title(self, title: str) -> bool:
        """A title names a subject. One that states something is checked like a sentence."""
        tongue, length = self._tongue, len(title.split())
        telling = tongue.stems(title) - tongue.wording
        # A German compound has no stem of its own in the notes; it is checked as a name.
        on_subject = tongue.code == "de" or 2 * len(telling & tongue.stems(self._source)) >= len(telling)
        if not (telling and on_subject and length <= MAX_TITLE_WORDS):
            return False
        if length > SUBJECT_WORDS or tongue.cue("negation", title) or tongue.cue("claim", title):
            return self._follows(title)
        return checks.invents_nothing(title, self._source, tongue)


def _spread(texts: list[str]) -> list[str]:
    """From the beginning, the middle and the end."""
    return list(dict.fromkeys(texts[len(texts) * step // 6] for step in (1, 3, 5)))
