"""Faults that people have met in other transcribers, on the real models."""

import re
from functools import cache
from importlib import import_module

import jiwer
import numpy as np
import pytest
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.engines import catalogue
from aime_appliance.protocol.speech import IdentifyLanguage
from aime_appliance.records import SAMPLE_RATE
from tests.speech.sounds import load, noise, save, silence, spoken, tone
from tests.support import ROOT

pytestmark = pytest.mark.models
SCRIPT = [line.split(": ", 1) for line in (ROOT / "samples/meeting.txt").read_text().splitlines()]
FIRST, SECOND = "The report must be ready by Friday.", "We will meet again next week in the office."
GERMAN = "Der Bericht muss bis Freitag fertig sein."
LOANWORDS = "Wir haben das Meeting verschoben, weil das Update für die Software noch nicht fertig ist."
RUSSIAN = "Сегодня мы обсуждаем бюджет на следующий год."


@cache
def engine(role):
    settings = replace(config.load(), threads=1)
    model = next(model for model in catalogue.installed(role, settings) if not model.npu)
    module, name = model.engine.split(":")
    return getattr(import_module(module), name)(catalogue.location(model, settings), settings)


@pytest.fixture(scope="module", autouse=True)
def _unload():
    yield
    engine.cache_clear()


def ask(request):
    return engine(request.role)(request)


@cache
def sample():
    return load(ROOT / "samples/meeting.ogg")


def english(text):
    return spoken(text, "en-us")


def in_turn(*parts, pause=0.4):
    return np.concatenate([piece for part in parts for piece in (part, silence(pause))])


def plain(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def text_of(transcriber):
    return plain(" ".join(passage.text for passage in transcriber.transcript().passages))


def music(seconds):
    chance = np.random.default_rng(0)
    fade = np.exp(-np.arange(SAMPLE_RATE // 2) / 3000)
    notes = 220 * 2 ** (chance.choice([0, 2, 4, 5, 7, 9, 12], seconds * 2) / 12)
    chords = [sum(tone(0.5, note * ratio, 2500) for ratio in (0.5, 1, 1.25, 1.5, 2)) * fade for note in notes]
    return np.concatenate(chords).astype(np.int16)


def test_the_sample_has_its_words_and_its_speakers(transcribe):
    transcriber = transcribe(sample(), ask)
    transcript = transcriber.transcript()
    assert jiwer.wer(plain(" ".join(text for _, text in SCRIPT)), text_of(transcriber)) < 0.08
    assert transcript.language == "en"
    names = {name: f"Speaker {number}" for number, name in enumerate(dict(SCRIPT), 1)}
    assert {passage.speaker for passage in transcript.passages} == set(names.values())
    for phrase in ("twentieth of May. Clara", "send the", "job advert", "send it to the bank", "One more"):
        (name,) = [name for name, text in SCRIPT if phrase in text]
        said = [passage.speaker for passage in transcript.passages if phrase.split(". ")[-1] in passage.text]
        assert said[0] == names[name]


@pytest.mark.parametrize(
    "between",
    [silence(60), tone(60, 50, 3000) + tone(60, 150, 1000), music(60)],
    ids=["zeros", "hum", "music"],
)
def test_a_minute_without_speech_gives_no_words_and_loses_none(transcribe, between):
    transcriber = transcribe(in_turn(english(FIRST), between, english(SECOND)), ask)
    assert text_of(transcriber) == plain(f"{FIRST} {SECOND}")
    assert transcriber.transcript().passages[-1].start == pytest.approx(63.5, abs=1)


def test_a_repeated_phrase_comes_three_times_and_what_follows_is_kept(transcribe):
    samples = in_turn(*[english(FIRST)] * 3, silence(40), english(SECOND))
    assert text_of(transcribe(samples, ask)) == plain(f"{FIRST} " * 3 + SECOND)


def test_short_noisy_russian_remarks_stay_russian(transcribe):
    samples = in_turn(
        *(spoken(text, "ru+f3") for text in (RUSSIAN, "Нет.", "Конечно.", "Да, хорошо.")), pause=1.5
    )
    transcriber = transcribe(samples + noise(len(samples) / SAMPLE_RATE), ask)
    assert len(transcriber.transcript().passages) >= 3
    assert not re.search("[a-z]", text_of(transcriber))
    assert transcriber.transcript().language == "ru"


def test_german_with_loanwords_stays_german(transcribe):
    transcriber = transcribe(in_turn(spoken(LOANWORDS, "de"), spoken(GERMAN, "de")), ask)
    assert jiwer.wer(plain(f"{LOANWORDS} {GERMAN}"), text_of(transcriber)) < 0.15
    assert transcriber.transcript().language == "de"


def test_turns_in_three_languages_each_keep_theirs(transcribe):
    turns = [spoken(GERMAN, "de"), spoken(RUSSIAN, "ru+f3"), english(FIRST), spoken(GERMAN, "de")]
    text = text_of(transcribe(in_turn(*turns), ask))
    assert re.search(f"{plain(GERMAN)} .*на следующий год {plain(FIRST)} {plain(GERMAN)}", text)


def test_whisper_tells_the_language():
    probabilities = ask(IdentifyLanguage(sample()[: 5 * SAMPLE_RATE].tobytes())).probabilities
    assert probabilities["en"] > 0.9


def test_whisper_by_choice(transcribe):
    transcriber = transcribe(in_turn(english(FIRST), english(SECOND)), ask, "whisper", language="en")
    assert text_of(transcriber) == plain(f"{FIRST} {SECOND}")
    assert not any("parakeet" in model for model in transcriber.models)


def test_minutes_of_noise_add_no_speaker(transcribe):
    two_voices = sample()[: 30 * SAMPLE_RATE]
    transcript = transcribe(np.concatenate([noise(120, 1500), two_voices]), ask).transcript()
    assert {passage.speaker for passage in transcript.passages} == {"Speaker 1", "Speaker 2"}
    assert transcript.passages[0].start == pytest.approx(120.5, abs=0.5)


@pytest.mark.parametrize(
    ("gains", "form"),
    [
        ([0, 1, 0, 0], ()),
        ([1, -1], ()),
        ([0.002], ()),
        ([1], ("ipod", "aac", 44_100)),
        ([1], ("amr", "amr")),
        ([1], ("3gp", "amr")),
        ([1], ("webm", "libopus", 48_000, {"live": "1"})),
    ],
    ids=["input 2 of 4", "inverted", "very quiet", "m4a", "amr", "3gp", "webm"],
)
def test_awkward_files_give_the_words(transcribe, tmp_path, gains, form):
    path = save(tmp_path / "memo.doc", np.outer(gains, english(FIRST)), *form)
    assert text_of(transcribe(load(path), ask)) == plain(FIRST)
