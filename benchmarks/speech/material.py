"""Long recordings made from a data folder's clips, and ways to run Aime on them and score it."""

import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import jiwer
import numpy as np

from aime_appliance.records import SAMPLE_RATE
from aime_appliance.sources import audio

AIME = str(Path(sys.executable).with_name("aime"))
PAUSE = np.zeros(int(0.4 * SAMPLE_RATE), np.int16)


class Clip(NamedTuple):
    path: Path
    speaker: str
    text: str


def clips(data: Path, language: str) -> list[Clip]:
    folder = data / "speech" / language
    with (folder / "transcripts.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Clip(folder / row["file"], row["speaker"], row["text"]) for row in rows]


def alternating(data: Path) -> list[Clip]:
    """English, German and Russian in turn, 25 clips of each."""
    picked = [random.Random(0).sample(clips(data, language), 25) for language in ("en", "de", "ru")]
    return [clip for group in zip(*picked, strict=True) for clip in group]


def taking_turns(data: Path, voices: int, seed: int = 0) -> Iterator[Clip]:
    """An endless conversation between some of the five speakers who have the most English clips."""
    by_speaker: dict[str, list[Clip]] = {}
    for clip in clips(data, "en"):
        by_speaker.setdefault(clip.speaker, []).append(clip)
    by_speaker.pop("unknown", None)
    chance = random.Random(seed)
    chosen = chance.sample(sorted(by_speaker.values(), key=len)[-5:], voices)
    while True:
        for turns in zip(*(chance.sample(own, len(own)) for own in chosen), strict=False):
            yield from turns


def samples(path: Path) -> np.ndarray:
    return np.concatenate(list(audio.read(path, notice=lambda _: None)))


def joined(parts: Iterable[Clip], minutes: float = np.inf) -> Iterator[np.ndarray]:
    """The clips with pauses between them, up to the one that passes `minutes`."""
    length = 0
    for clip in parts:
        yield (block := np.concatenate([samples(clip.path), PAUSE]))
        length += len(block)
        if length >= minutes * 60 * SAMPLE_RATE:
            return


@contextmanager
def saved(blocks: Iterable[np.ndarray]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "recording.wav")
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            for block in blocks:
                file.writeframes(block.tobytes())
        yield path


@contextmanager
def transcribing(path: Path, *options: str) -> Iterator[tuple[subprocess.Popen[bytes], Path]]:
    """`aime transcribe` in a home of its own, and the file that takes its JSON."""
    with tempfile.TemporaryDirectory() as home:
        result, log = Path(home, "result.json"), Path(home, "log")
        command = [AIME, "transcribe", str(path), "--format", "json", *options]
        with result.open("wb") as out, log.open("wb") as err:
            process = subprocess.Popen(command, stdout=out, stderr=err, env=os.environ | {"AIME_HOME": home})
        with process:
            yield process, result
        if process.returncode:
            sys.exit(log.read_text())


def transcribe(path: Path, *options: str) -> list[dict]:
    with transcribing(path, *options) as (process, result):
        process.wait()
        text = result.read_text()
    return json.loads(text)["segments"]


def words(text: str) -> str:
    """Without case and punctuation. Numbers and fillers are left as they are."""
    text = re.sub(r"['’]", "", text.lower().replace("ё", "е").replace("ß", "ss"))
    return " ".join(re.findall(r"[^\W_]+", text))


def word_errors(references: list[str], results: list[str]) -> str:
    found = jiwer.process_words([*map(words, references)], [*map(words, results)])
    count = found.hits + found.substitutions + found.deletions
    return (
        f"{found.wer:.1%} of {count} words "
        f"({found.substitutions} wrong, {found.deletions} missing, {found.insertions} added)"
    )


def text_of(segments: list[dict]) -> str:
    return " ".join(segment["text"] for segment in segments)


def data_folder() -> Path:
    if len(sys.argv) < 2:
        sys.exit("give the data folder as the first argument")
    return Path(sys.argv[1])
