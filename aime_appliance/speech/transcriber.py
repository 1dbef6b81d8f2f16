"""Audio in, passages out: a stretch at a time, each stored before the next begins."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import numpy as np
from msgspec import Struct

from aime_appliance.errors import ModelMissing
from aime_appliance.files import Journal
from aime_appliance.protocol.speech import PrintVoice
from aime_appliance.protocol.wire import Request
from aime_appliance.records import SAMPLE_RATE, Options, Passage, Transcript
from aime_appliance.speech import language
from aime_appliance.speech.recogniser import Recogniser
from aime_appliance.speech.sentences import sentences
from aime_appliance.speech.sound import Ask, Samples, Span, inside, levelled, total
from aime_appliance.speech.speakers import Speakers
from aime_appliance.speech.turns import Stretch

R = TypeVar("R")
OWN_PRINT = 2.0  # seconds; a voice that says less in a piece is judged by all that it says around it


class Print(Struct, frozen=True):
    vector: bytes  # float16
    seconds: float


class Said(Struct, frozen=True):
    start: float
    end: float
    text: str
    print: int | None


class Step(Struct):
    """What one stretch added. `position` is the sample at which the next begins."""

    position: int
    said: list[Said] = []
    prints: list[Print] = []
    words: dict[str, int] = {}  # by language
    models: list[str] = []
    notices: list[str] = []


class Transcriber:
    def __init__(self, folder: Path, ask: Ask, options: Options, recogniser: str) -> None:
        self.position = 0
        self.models: list[str] = []
        self.notices: list[str] = []
        self._ask_arbiter = ask
        self._count = options.speakers
        self._has_voice_model = True
        self._step = Step(0)
        self._said: list[tuple[Said, int | None]] = []
        self._speakers = Speakers()
        pinned = language.code(options.language) if options.language else None
        self._recogniser = Recogniser(self._ask, pinned, recogniser == "whisper", self.notices)
        self._journal = Journal(folder / "speech.jsonl", Step)
        for step in self._journal:
            self._take(step)

    def run(self, blocks: Iterable[Samples]) -> Iterator[float]:
        """Transcribe blocks that begin at `position`, and yield the seconds that are done."""
        audio, stretch = np.zeros(0, np.int16), Stretch(self._ask)
        blocks, ended = iter(blocks), False
        while len(audio) or not ended:
            if len(audio) < stretch.needs and not ended:
                block = next(blocks, None)
                ended = block is None
                if block is not None:
                    audio = np.concatenate([audio, block])
                continue
            last = ended and len(audio) <= stretch.needs
            stretch.listen(audio)
            pieces, seconds = stretch.pieces(audio, last=last)
            if done := round(seconds * SAMPLE_RATE):
                self._transcribe(audio, stretch, pieces, done)
                audio, stretch = audio[done:], Stretch(self._ask)
                yield self.position / SAMPLE_RATE

    def transcript(self, speakers: int | None = None) -> Transcript:
        labels = self._speakers.labels(speakers or self._count)
        names: dict[int, str] = {}
        passages = []
        for said, index in self._said:
            name = None if index is None else names.setdefault(labels[index], f"Speaker {len(names) + 1}")
            passages.append(Passage(start=said.start, end=said.end, text=said.text, speaker=name))
        main = self._recogniser.main or language.detect(" ".join(passage.text for passage in passages))
        return Transcript(main, passages)

    def _ask(self, request: Request[R], /) -> R:
        reply = self._ask_arbiter(request)
        if (model := getattr(reply, "model", "")) not in self.models:
            self.models.append(model)
            self._step.models.append(model)
        return reply

    def _transcribe(self, audio: Samples, stretch: Stretch, pieces: list[Span], done: int) -> None:
        step, offset = self._step, self.position / SAMPLE_RATE
        step.position = self.position + done
        step.said, step.prints, step.words = [], [], {}
        printed: dict[tuple[Span, ...], int | None] = {}
        for piece in pieces:
            words, spoken = self._recogniser.recognise(audio, piece, inside(stretch.speech, piece))
            if spoken:
                step.words[spoken] = step.words.get(spoken, 0) + len(words)
            for span, text, voice in sentences(words, stretch.voices, piece):
                sample = _sample(stretch, voice, piece)
                if sample not in printed:
                    printed[sample] = self._print(audio, sample)
                start, end = (round(offset + second, 2) for second in span)
                step.said.append(Said(start, end, text, printed[sample]))
        self._journal.append(step)
        self._take(step)
        self._step = Step(0)

    def _print(self, audio: Samples, sample: tuple[Span, ...]) -> int | None:
        if not self._has_voice_model:
            return None
        try:
            vector = self._ask(PrintVoice(levelled(audio, *sample))).vector
        except ModelMissing as error:
            self._has_voice_model = False
            self._step.notices.append(f"speakers are not told apart: {error}")
            return None
        self._step.prints.append(Print(np.array(vector, "<f2").tobytes(), round(total(sample), 2)))
        return len(self._step.prints) - 1

    def _take(self, step: Step) -> None:
        self.position = step.position
        indices = [
            self._speakers.add(np.frombuffer(vector.vector, "<f2").astype(np.float32), vector.seconds)
            for vector in step.prints
        ]
        self._said += [(said, None if said.print is None else indices[said.print]) for said in step.said]
        self._recogniser.spoken.update(step.words)
        self.models += [model for model in step.models if model not in self.models]
        self.notices += [notice for notice in step.notices if notice not in self.notices]


def _sample(stretch: Stretch, voice: int, piece: Span) -> tuple[Span, ...]:
    """The speech by which a voice in a piece is known."""
    alone = stretch.alone(voice)
    if total(here := inside(alone, piece)) >= OWN_PRINT:
        return tuple(here)
    return tuple(alone if total(alone) >= 0.3 else stretch.voices[voice])
