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


def summarise(notes: list[Note], tongue: Tongue, writer: Writer) -> tuple[str | None, str]:
    """The title is None if the model gave none that can be trusted."""
    texts = [note.text for note in notes if note.text]
    decided = [note.text for note in notes if note.text and note.kind == "decision"]
    budget = min(BUDGET_TOKENS, writer.room)

    def ask(template: str, lines: list[str]) -> list[Statement]:
        with suppress(ContextOverflow):
            return writer.write(template, "\n".join(lines), tongue, 140 if tongue.code == "en" else 200) or []
        return []

    def faithful(written: list[Statement]) -> list[str]:
        said = [sentence for label, text in written if label != "title" for sentence in split_sentences(text)]
        return [sentence for sentence in dict.fromkeys(said) if _follows(sentence, texts, decided, tongue)][
            :MAX_SENTENCES
        ]

    def merge(batch: list[str]) -> str:
        return " ".join(_within(faithful(ask(writer.preset.merge, batch)) or _spread(batch), budget // 3))

    written = ask(writer.preset.summary, reduced(texts, budget, merge))
    titles = (text.strip('"“”„«» .') for label, text in written if label == "title")
    title = next((title for title in titles if _is_title(title, texts, decided, tongue)), None)
    return title, " ".join(faithful(written) or _spread(decided if len(decided) > 1 else texts))


def _spread(texts: list[str]) -> list[str]:
    """From the beginning, the middle and the end."""
    return list(dict.fromkeys(texts[len(texts) * step // 6] for step in (1, 3, 5)))


def _within(texts: list[str], budget: int) -> list[str]:
    return texts if len(texts) == 1 or tokens(" ".join(texts)) <= budget else _within(texts[:-1], budget)


def _follows(sentence: str, texts: list[str], decided: list[str], tongue: Tongue) -> bool:
    """From the few notes that are nearest to it. What it calls decided must be among the decisions."""
    stems = tongue.stems(sentence) - tongue.wording
    if claim := tongue.cue("claim", sentence):
        claimed = (
            tongue.stems(sentence if tongue.code == "de" else sentence[claim.end() :]) - tongue.wording
            or stems
        )
        if len(claimed & tongue.stems(" ".join(decided))) < len(claimed) * 0.6:
            return False
    nearest: list[str] = []
    missing = stems | tongue.numbers(sentence, lone_ones=False)
    terms = {text: tongue.stems(text) | tongue.numbers(text, lone_ones=False) for text in texts}
    while (
        len(nearest) < 5 and missing & terms[best := max(terms, key=lambda text: len(missing & terms[text]))]
    ):
        nearest.append(best)
        missing -= terms[best]
    complete = sentence.endswith((".", "!", "。")) and len(stems) > 1
    return complete and checks.supported(sentence, " ".join(nearest), " ".join(texts), tongue)


def _is_title(title: str, texts: list[str], decided: list[str], tongue: Tongue) -> bool:
    """A title names a subject. One as long as a sentence is checked like a sentence."""
    telling, source = tongue.stems(title) - tongue.wording, " ".join(texts)
    known = tongue.code == "de" or telling <= tongue.stems(source)  # German compounds are checked as names
    if not (telling and known and len(title.split()) <= MAX_TITLE_WORDS):
        return False
    states = len(title.split()) > SUBJECT_WORDS or tongue.cue("negation", title) or tongue.cue("claim", title)
    return (
        _follows(f"{title}.", texts, decided, tongue)
        if states
        else checks.invents_nothing(title, source, tongue)
    )
