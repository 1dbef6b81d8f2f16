"""The words of a piece, in the language in which they were spoken."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from statistics import fmean

from msgspec.structs import replace

from aime_appliance.errors import ModelFailed, ModelMissing
from aime_appliance.protocol.speech import IdentifyLanguage, Recognise, RecogniseAs, Word
from aime_appliance.speech import language
from aime_appliance.speech.sound import Ask, Samples, Span, inside, levelled, total, without

HOLE = 1.0  # seconds of speech without words that are worth a second try
SURE, UNSURE, GUESSED = 0.85, 0.6, 0.3  # the recogniser's confidence in its words
SENTENCE_WORDS = 4
MOST_WORDS_A_SECOND = 6  # with more, Whisper is making them up
FITS = 0.1  # a text may be in any language that is this likely beside the likeliest
STRANGER = 0.03  # the least odds of another language against the main one
CERTAIN = 0.8  # what it takes to believe in a new language
TELLING_SECONDS = 2.0  # of speech, for Whisper to make out a language that nothing else points to
TELLING_BYTES = 50  # of text, to tell its language


class Recogniser:
    def __init__(self, ask: Ask, pinned: str | None, whisper: bool, notice: Callable[[str], None]) -> None:
        self._ask = ask
        self._pinned = pinned
        self._notice = notice
        self._has_whisper = True
        self._spoken: Counter[str] = Counter()  # the text so far, by language
        self._untold = ""
        self.only_whisper = whisper or (pinned is not None and pinned not in language.PARAKEET)

    @property
    def main(self) -> str | None:
        return self._pinned or max(self._spoken, key=self._spoken.__getitem__, default=None)

    def learn(self, text: str) -> None:
        """Take note of the language of a finished passage."""
        self._untold += f" {text}"
        size = len(self._untold.encode())
        is_first_sign = not self._spoken and max(language.probabilities(self._untold).values()) >= CERTAIN
        if size >= TELLING_BYTES or is_first_sign:
            self._spoken[language.detect(self._untold)] += size
            self._untold = ""

    def recognise(self, audio: Samples, piece: Span, speech: list[Span], offset: float) -> list[Word]:
        """`offset` is the place of the audio in the recording."""
        sound = levelled(audio, piece)
        if self.only_whisper:
            spoken = self._pinned or self._identify(sound, offset + piece.end)[0]
            return _moved(self._ask(RecogniseAs(sound, spoken, offset + piece.end)).words, piece)
        words = self._by_parakeet(audio, piece, speech)
        if self._has_whisper and self._is_doubtful(words, total(speech)):
            try:
                if right := self._language_to_redo_in(words, sound):
                    redone = _moved(self._ask(RecogniseAs(sound, right)).words, piece)
                    if _is_better(redone, words, piece):
                        return redone
                    if len(words) < SENTENCE_WORDS:
                        return []  # neither could make the remark out
            except (ModelMissing, ModelFailed) as error:
                self._has_whisper = False
                self._notice(f"passages in a doubtful language were not checked by Whisper: {error}")
        return _without_guesses(words)

    def _by_parakeet(self, audio: Samples, piece: Span, speech: list[Span]) -> list[Word]:
        """Parakeet skips sentences where voice or language changes, and hears them if they come alone."""
        words = _moved(self._ask(Recognise(levelled(audio, piece))).words, piece)
        for gap in without([piece], [Span(word.start, word.end) for word in words]) if words else []:
            if total(inside(speech, gap)) >= HOLE:
                more = _moved(self._ask(Recognise(levelled(audio, gap))).words, gap)
                if more and _confidence(more) >= UNSURE:
                    words += more
        return sorted(words, key=lambda word: word.start)

    def _is_doubtful(self, words: list[Word], seconds: float) -> bool:
        if self.main and self.main not in language.PARAKEET:
            return True
        if not words:
            return seconds >= TELLING_SECONDS
        if self.main and _fits(words, self.main):
            return len(words) >= SENTENCE_WORDS and seconds >= TELLING_SECONDS and _confidence(words) < UNSURE
        if len(words) < SENTENCE_WORDS:
            return self.main is not None or (seconds >= HOLE and _confidence(words) < UNSURE)
        return _confidence(words) < SURE

    def _language_to_redo_in(self, words: list[Word], sound: bytes) -> str | None:
        spoken, certainty = self._identify(sound)
        if spoken != self.main and certainty < CERTAIN:
            # A whole sentence that Parakeet heard well is more likely a real turn than drift.
            if not self.main or (len(words) >= SENTENCE_WORDS and _confidence(words) >= UNSURE):
                return None
            spoken = self.main
        if spoken in language.PARAKEET and (not words or _fits(words, spoken)):
            return None
        return spoken

    def _identify(self, sound: bytes, clip_seconds: float = 0) -> tuple[str, float]:
        """Whisper's guess and how certain it is, weighed with what the meeting has spoken so far."""
        heard = self._ask(IdentifyLanguage(sound, clip_seconds)).probabilities
        odds = {code: heard[code] * self._expected(code) for code in heard if code in language.WHISPER}
        best = max(odds, key=odds.__getitem__)
        return best, odds[best] / sum(odds.values())

    def _expected(self, code: str) -> float:
        """The odds of a language against the main one. They fall as the meeting goes on without it."""
        if self._pinned:
            return 1 if code == self._pinned else STRANGER
        most = max(self._spoken.values(), default=0)
        return max((self._spoken[code] + TELLING_BYTES / 2) / (most + TELLING_BYTES / 2), STRANGER)


def _confidence(words: list[Word]) -> float:
    return fmean(word.confidence for word in words)


def _is_better(redone: list[Word], words: list[Word], piece: Span) -> bool:
    """Told the wrong language, Whisper makes up a fluent sentence in it, but with little confidence."""
    if not 0 < len(redone) <= MOST_WORDS_A_SECOND * piece.seconds:
        return False
    return len(words) < SENTENCE_WORDS or _confidence(redone) >= min(_confidence(words), UNSURE)


def _fits(words: list[Word], code: str) -> bool:
    text = "".join(word.text for word in words).strip()
    if code in language.NOT_LATIN and text.isascii() and any(map(str.isalpha, text)):
        return False
    odds = language.probabilities(text)
    # Drift is nearly always into English, so less evidence is asked for that.
    return odds[code] >= max(FITS * max(odds[known] for known in language.PARAKEET), odds["en"] / 2)


def _without_guesses(words: list[Word]) -> list[Word]:
    """Over crosstalk Parakeet makes up stock phrases, with no confidence in any of their words."""
    runs = [(guessed, list(run)) for guessed, run in groupby(words, lambda word: word.confidence < GUESSED)]
    return [word for guessed, run in runs if not (guessed and len(run) >= SENTENCE_WORDS) for word in run]


def _moved(words: list[Word], piece: Span) -> list[Word]:
    def place(second: float) -> float:
        return min(piece.start + second, piece.end)

    return [replace(word, start=place(word.start), end=place(word.end)) for word in words]
