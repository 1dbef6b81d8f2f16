"""Title and overview. The model sees only checked notes, and may add nothing to them."""

from collections import Counter
from contextlib import suppress

from aime_appliance.analysis import checks
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.reduce import reduced
from aime_appliance.analysis.replies import Statement, split_sentences
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import ContextOverflow

BUDGET_TOKENS = 420
SUBJECT_WORDS, MAX_TITLE_WORDS = 7, 14
MAX_TOPICS = 4
SAME_TOPIC_SHARE = 0.6
MAX_NOTES_A_SENTENCE = 6


class Summary:
    """`course` has a line for each chunk. All must follow from `topics` and the notes that stand."""

    def __init__(
        self, course: list[str], topics: list[str], notes: list[Note], tongue: Tongue, writer: Writer
    ) -> None:
        self._course, self._topics = course, list(dict.fromkeys(topics))
        self._notes = [note.text for note in notes if note.text]
        self._decided = [note.text for note in notes if note.text and note.kind == "decision"]
        self._texts = [*self._topics, *self._notes]
        self._terms = {text: tongue.terms(text) for text in self._texts}
        self._source = ". ".join(self._texts)
        self._tongue, self._writer = tongue, writer
        self._budget = min(BUDGET_TOKENS, writer.room)

    def merge_ahead(self) -> None:
        """Merge the batches that are full, so that the end finds their answers ready."""
        reduced(self._course, self._budget, self._merge)

    def write(self) -> tuple[str, str]:
        """Where the model's words cannot be trusted, the topics stand in."""
        lines = reduced(self._course or self._notes, self._budget, self._merge)
        written = self._ask(self._writer.preset.summary, list(dict.fromkeys(lines)))
        titles = (text.strip('"“”„«» .') for label, text in written if label == "title")
        title, overview = self.without_the_model()
        title = next(filter(self._is_title, titles), title)
        return title.capitalize() if title.isupper() else title, self._faithful(written) or overview

    def without_the_model(self) -> tuple[str, str]:
        mentions = Counter(term for terms in self._terms.values() for term in terms)
        topic = max(self._topics, key=lambda topic: sum(mentions[t] for t in self._terms[topic]), default="")
        if (
            len(self._topics) > 1
            and (topics := self._distinct_topics())
            and (phrase := self._tongue.phrases.get("covered"))
        ):
            overview = phrase.format(topics="; ".join(_spread(topics, MAX_TOPICS)))
        else:
            overview = ""
        return topic[:1].upper() + topic[1:], overview

    def _ask(self, template: str, lines: list[str]) -> list[Statement]:
        max_tokens = 70 if self._tongue.code == "en" else 110
        with suppress(ContextOverflow):
            return self._writer.write(template, "\n".join(lines), self._tongue, max_tokens) or []
        return []

    def _merge(self, batch: list[str]) -> str:
        """Checked against its own batch, so that it stays the same while the meeting goes on."""
        source = ". ".join(batch)
        written = _sentences(self._ask(self._writer.preset.merge, batch))
        sentences = [s for s in written if checks.supported(s, source, "", self._tongue)] or _spread(batch, 3)
        while len(sentences) > 1 and tokens(" ".join(sentences)) > self._budget // 3:
            sentences.pop()
        return " ".join(sentences)

    def _faithful(self, written: list[Statement]) -> str:
        """Figures are left to the items, which have quotes."""
        tongue = self._tongue
        plain = (
            whole
            for whole in _sentences(written)
            if not (tongue.numbers(whole, lone_ones=False) or tongue.cue("about_the_notes", whole))
        )
        ways = ((whole, tongue.without_afterthought(whole)) for whole in plain)
        sound = (sentence for way in ways for sentence in way if self._follows(sentence))
        return next(filter(self._weighs_the_whole, sound), "")

    def _weighs_the_whole(self, sentence: str) -> bool:
        terms = self._tongue.terms(sentence) - self._tongue.harmless
        touched = {shared for topic in self._topics if (shared := terms & self._terms[topic])}
        return len(touched) > 1 or len(self._topics) < MAX_TOPICS

    def _distinct_topics(self) -> list[str]:
        distinct: list[str] = []
        for topic in self._topics:
            telling = self._terms[topic] - self._tongue.harmless
            if (
                telling
                and not self._tongue.cue("housekeeping", topic)
                and all(
                    len(telling & self._terms[other]) < SAME_TOPIC_SHARE * len(telling) for other in distinct
                )
            ):
                distinct.append(topic)
        return distinct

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
            sentence, ". ".join(nearest), self._source, self._tongue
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
        telling = tongue.stems(title) - tongue.harmless
        # A German compound has no stem of its own in the notes; it is checked as a name.
        on_subject = tongue.code == "de" or 2 * len(telling & tongue.stems(self._source)) >= len(telling)
        if not (telling and on_subject and length <= MAX_TITLE_WORDS):
            return False
        if length > SUBJECT_WORDS or tongue.cue("negation", title) or tongue.cue("claim", title):
            return self._follows(title)
        return checks.invents_nothing(title, self._source, tongue)


def _sentences(written: list[Statement]) -> list[str]:
    said = (sentence for label, text in written if label != "title" for sentence in split_sentences(text))
    return [sentence for sentence in dict.fromkeys(said) if sentence.endswith((".", "!", "。"))]


def _spread(texts: list[str], count: int) -> list[str]:
    """Evenly from the beginning to the end."""
    places = (len(texts) * (2 * step + 1) // (2 * count) for step in range(count if texts else 0))
    return list(dict.fromkeys(texts[place] for place in places))
