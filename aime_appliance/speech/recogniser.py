"""The words of a piece, in the language in which they were spoken."""

from collections import Counter
from statistics import fmean

from msgspec.structs import replace

from aime_appliance.errors import ModelFailed, ModelMissing
from aime_appliance.protocol.speech import IdentifyLanguage, Recognise, RecogniseAs, Word
from aime_appliance.speech import language
from aime_appliance.speech.sound import Ask, Samples, Span, joined, levelled, total, without

HOLE = 1.0  # seconds of speech without words that are worth a second try
SURE = 0.85  # mean confidence of Parakeet's words
UNSURE = 0.6
SENTENCE_WORDS = 4
FITS = 0.05  # a text may be in any language that is this likely beside the likeliest
STRANGER = 0.03  # the odds of a language that the meeting has not had, against its main one
SETTLED_WORDS = 8


class Recogniser:
    def __init__(self, ask: Ask, pinned: str | None, whisper: bool, notices: list[str]) -> None:
        self._ask = ask
        self._pinned = pinned
        self._whisper = whisper
        self._notices = notices
        self._second_opinions = True
        self.spoken: Counter[str] = Counter()  # words so far, by language

    @property
    def main(self) -> str | None:
        settled = [code for code, words in self.spoken.most_common(1) if words >= SETTLED_WORDS]
        return self._pinned or next(iter(settled), None)

    def recognise(self, audio: Samples, piece: Span, speech: list[Span]) -> tuple[list[Word], str | None]:
        """The words, and their language unless there are too few to tell."""
        sound = levelled(audio, piece)
        if self._whisper or (self.main and self.main not in language.PARAKEET):
            spoken = self._pinned or self._identify(sound)[0]
            if self._whisper or spoken not in language.PARAKEET:
                return _moved(self._by_whisper(sound, spoken), piece), spoken
        words = self._by_parakeet(audio, piece, speech)
        if self._second_opinions and self._doubtful(words, total(speech)):
            try:
                spoken, certainty = self._identify(sound)
                if self._is_wrong(words, spoken, certainty):
                    return _moved(self._by_whisper(sound, spoken), piece) or words, spoken
            except (ModelMissing, ModelFailed) as error:
                self._second_opinions = False
                self._notices.append(f"passages in a doubtful language were not checked by Whisper: {error}")
        return words, self._language_of(words)

    def _by_parakeet(self, audio: Samples, piece: Span, speech: list[Span]) -> list[Word]:
        """Parakeet skips sentences where voice or language changes, and hears them if they come alone."""
        words = _moved(self._ask(Recognise(levelled(audio, piece))).words, piece)
        if not words:
            return words
        for gap in without([piece], joined(Span(word.start, word.end) for word in words)):
            if total(span.within(gap) for span in speech) >= HOLE:
                more = _moved(self._ask(Recognise(levelled(audio, gap))).words, gap)
                if more and _confidence(more) >= UNSURE:
                    words += more
        return sorted(words, key=lambda word: word.start)

    def _by_whisper(self, sound: bytes, spoken: str) -> list[Word]:
        return self._ask(RecogniseAs(sound, spoken)).words

    def _doubtful(self, words: list[Word], seconds: float) -> bool:
        if not words:
            return seconds >= 2
        if self.main and _fits(words, self.main):
            return False
        if len(words) < SENTENCE_WORDS:
            return self.main is not None
        return _confidence(words) < SURE

    def _is_wrong(self, words: list[Word], spoken: str, certainty: float) -> bool:
        if spoken not in language.PARAKEET:
            return certainty >= 0.8
        return bool(words) and not _fits(words, spoken)

    def _identify(self, sound: bytes) -> tuple[str, float]:
        """Whisper's guess, weighed with what the meeting has spoken so far."""
        most = max(self.spoken.values(), default=1)
        odds = {
            code: probability * (1 if code == self.main else max(self.spoken[code] / most, STRANGER))
            for code, probability in self._ask(IdentifyLanguage(sound)).probabilities.items()
        }
        best = max(odds, key=odds.__getitem__)
        return best, odds[best] / sum(odds.values())

    def _language_of(self, words: list[Word]) -> str | None:
        if len(words) < SENTENCE_WORDS:
            return None
        odds = language.probabilities(_text(words))
        return max(sorted(language.PARAKEET), key=odds.__getitem__)


def _text(words: list[Word]) -> str:
    return "".join(word.text for word in words).strip()


def _confidence(words: list[Word]) -> float:
    return fmean(word.confidence for word in words)


def _fits(words: list[Word], code: str) -> bool:
    odds = language.probabilities(_text(words))
    return odds[code] >= FITS * max(odds[known] for known in language.PARAKEET)


def _moved(words: list[Word], piece: Span) -> list[Word]:
    spans = [
        Span(min(piece.start + word.start, piece.end), piece.start + word.end).within(piece) for word in words
    ]
    return [replace(word, start=start, end=end) for word, (start, end) in zip(words, spans, strict=True)]
