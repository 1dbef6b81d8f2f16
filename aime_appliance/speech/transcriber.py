"""Audio in, passages out: a stretch at a time, each stored before the next begins."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from aime_appliance.errors import ModelMissing
from aime_appliance.files import Journal
from aime_appliance.protocol.speech import PrintVoice
from aime_appliance.protocol.wire import Request
from aime_appliance.records import SAMPLE_RATE, Options, Passage, Transcript
from aime_appliance.speech import language
from aime_appliance.speech.recogniser import Recogniser
from aime_appliance.speech.sentences import ENDINGS, Sentence, sentences
from aime_appliance.speech.sound import Ask, Samples, Span, inside, levelled, quietest, total
from aime_appliance.speech.speakers import SHORTEST_PRINT, Speakers, unit
from aime_appliance.speech.turns import Stretch

R = TypeVar("R")
NO_VOICES = "speakers are not told apart"


class Print(Struct, frozen=True):
    vector: bytes  # float16
    seconds: float
    model: str = ""


class Said(Struct, frozen=True):
    start: float
    end: float
    text: str
    print: Print | None


class Step(Struct):
    """What one stretch added. `position` is the sample at which the next begins."""

    position: int
    said: list[Said] = []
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
        self._said: list[tuple[Passage, int | None]] = []
        self._speakers = Speakers()
        pinned = language.code(options.language) if options.language else None
        self._recogniser = Recogniser(self._ask, pinned, recogniser == "whisper", self._notice)
        # Whisper costs the same for any piece, so where one language is given, it gets long ones.
        self._long_pieces = self._recogniser.only_whisper and pinned is not None
        self._journal = Journal(folder / "speech.jsonl", Step)
        for step in self._journal:
            self._take(step)
        for passage, _ in self._said:
            self._recogniser.learn(passage.text)

    def run(self, blocks: Iterable[Samples]) -> Iterator[float]:
        """Transcribe blocks that begin at `position`, and yield the seconds that are done."""
        audio, stretch = np.zeros(0, np.int16), Stretch(self._ask, self._long_pieces)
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
            if seconds:
                done = self._transcribe(audio, stretch, pieces, seconds)
                audio, stretch = audio[done:], Stretch(self._ask, self._long_pieces)
                yield self.position / SAMPLE_RATE

    def transcript(self, speakers: int | None = None) -> Transcript:
        labels = self._speakers.labels(speakers or self._count)
        names: dict[int, str] = {}
        passages = []
        for passage, index in self._said:
            name = None if index is None else names.setdefault(labels[index], f"Speaker {len(names) + 1}")
            passages.append(replace(passage, speaker=name))
        main = self._recogniser.main or language.detect(" ".join(passage.text for passage in passages))
        return Transcript(main, passages)

    def _ask(self, request: Request[R], /) -> R:
        reply = self._ask_arbiter(request)
        if (model := getattr(reply, "model", "")) not in self.models:
            self.models.append(model)
            self._step.models.append(model)
        return reply

    def _notice(self, message: str) -> None:
        self._step.notices.append(message)

    def _transcribe(self, audio: Samples, stretch: Stretch, pieces: list[Span], seconds: float) -> int:
        """Store a step, and return the samples that it covers."""
        step, offset = self._step, self.position / SAMPLE_RATE
        found: list[Sentence] = []
        for piece in pieces:
            words = self._recogniser.recognise(audio, piece, inside(stretch.speech, piece), offset)
            said = sentences(words, stretch.voices, piece)
            if stretch.was_forced and _breaks_off(said, piece):
                start = said.pop().span.start
                seconds = quietest(audio, Span(start - 0.3, start + 0.15))
                said[-1] = said[-1]._replace(span=said[-1].span.within(Span(0, seconds)))
            for sentence in said:
                self._recogniser.learn(sentence.text)
            found += said
        done = round(seconds * SAMPLE_RATE)
        step.position = self.position + done
        prints = self._prints(audio, stretch, found)
        for (span, text, _), voice in zip_longest(found, prints):
            step.said.append(Said(round(offset + span.start, 2), round(offset + span.end, 2), text, voice))
        self._journal.append(step)
        self._take(step)
        self._step = Step(0)
        return done

    def _prints(self, audio: Samples, stretch: Stretch, found: list[Sentence]) -> list[Print]:
        """A print for each sentence, since the segmentation often takes two people for one."""
        if not self._has_voice_model:
            return []
        vectors, lengths = [], []
        for span, _, voice in found:
            alone = inside(stretch.alone(voice), span)
            sample = alone if total(alone) >= 0.25 else [span]
            try:
                reply = self._ask(PrintVoice(levelled(audio, *sample)))
            except ModelMissing as error:
                self._has_voice_model = False
                self._notice(f"{NO_VOICES}: {error}")
                return []
            vectors.append(np.array(reply.vector) * max(total(alone), 0.1))
            lengths.append(total(alone))
        prints = []
        for sentence, vector, seconds in zip(found, vectors, lengths, strict=True):
            # What a short remark lacks is made up from what its voice says around it.
            around = sum(v for other, v in zip(found, vectors, strict=True) if other.voice == sentence.voice)
            blend = unit(vector + max(SHORTEST_PRINT - seconds, 0) * unit(np.asarray(around)))
            prints.append(Print(blend.astype("<f2").tobytes(), round(seconds, 2), reply.model))
        return prints

    def _take(self, step: Step) -> None:
        self.position = step.position
        for said in step.said:
            index = None
            if said.print:
                vector = np.frombuffer(said.print.vector, "<f2").astype(np.float32)
                index = self._speakers.add(vector, said.print.seconds)
            self._said.append((Passage(start=said.start, end=said.end, text=said.text), index))
        self.models += [model for model in step.models if model not in self.models]
        self.notices += [notice for notice in step.notices if notice not in self.notices]


def _breaks_off(said: list[Sentence], piece: Span) -> bool:
    """Whether the last sentence is unfinished, and short enough to be heard again with its end."""
    return (
        len(said) > 1
        and not said[-1].text.endswith(ENDINGS)
        and said[-1].span.start > piece.start + piece.seconds / 3
    )
