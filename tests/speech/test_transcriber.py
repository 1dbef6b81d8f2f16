"""The transcriber on stand-in engines: a burst of sound is a word, and a pitch is a voice."""

import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st
from msgspec.structs import replace

from aime_appliance.errors import ModelFailed, ModelMissing
from aime_appliance.protocol.speech import RecogniseAs
from aime_appliance.records import SAMPLE_RATE, Options
from aime_appliance.speech.transcriber import Transcriber
from tests.doubles import engines
from tests.speech.sounds import blocks, silence, tone

PITCHES = [110, 190, 330, 570, 990]
ENGINES = {
    "parakeet": engines.Recogniser,
    "whisper": engines.Recogniser,
    "segmentation": engines.Segmentation,
    "voice": engines.Voice,
}


class Arbiter:
    def __init__(self, missing=(), fails_at=None):
        self.missing, self.fails_at, self.requests = missing, fails_at, []

    def __call__(self, request):
        self.requests.append(request.role)
        self.last = request if isinstance(request, RecogniseAs) else getattr(self, "last", None)
        assert len(request.audio) <= 30 * 2 * SAMPLE_RATE
        if request.role in self.missing:
            raise ModelMissing("run `aime models fetch`")
        if len(self.requests) == self.fails_at:
            raise ModelFailed("it crashed")
        return ENGINES[request.role](Path(request.role), None)(request)


def sentence(voice, words=8, pause=0.7, level=8000):
    word = [tone(0.3, PITCHES[voice], level), silence(0.1)]
    return np.concatenate([*word * words, silence(pause)])


def meeting(voices, turns):
    return np.concatenate([sentence(turn % voices) for turn in range(turns)])


def speakers(transcript):
    return [passage.speaker for passage in transcript.passages]


def word_count(transcriber):
    return sum(len(passage.text.split()) for passage in transcriber.transcript().passages)


@pytest.mark.parametrize("voices", [2, 3, 5])
def test_each_turn_is_a_passage_with_its_speaker_and_times(transcribe, voices):
    transcriber = transcribe(meeting(voices, 15), Arbiter())
    transcript = transcriber.transcript()
    assert speakers(transcript) == [f"Speaker {turn % voices + 1}" for turn in range(15)]
    for turn, passage in enumerate(transcript.passages):
        assert (passage.start, passage.end) == pytest.approx((turn * 3.9, turn * 3.9 + 3.1), abs=0.05)
    assert transcriber.position == len(meeting(voices, 15))
    assert {"segmentation", "parakeet", "voice"} <= set(transcriber.models)


@examples(max_examples=20, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 70), st.sampled_from([0, 0.5, 1, 12])), max_size=5)
)
def test_every_word_comes_once_and_in_order_wherever_the_cuts_fall(tmp_path_factory, turns):
    samples = np.concatenate([silence(0), *(sentence(*turn) for turn in turns)])
    transcriber = Transcriber(tmp_path_factory.mktemp("item"), Arbiter(), Options(), "parakeet")
    list(transcriber.run(blocks(samples)))
    assert word_count(transcriber) == sum(words for _, words, _ in turns)
    times = [time for passage in transcriber.transcript().passages for time in (passage.start, passage.end)]
    assert all(before <= after for before, after in pairwise([0, *times, len(samples) / SAMPLE_RATE + 0.01]))


@pytest.mark.parametrize("length", [0, 1, 100, 60 * SAMPLE_RATE])
def test_silence_asks_no_recogniser(transcribe, length):
    arbiter = Arbiter()
    transcriber = transcribe(np.zeros(length, np.int16), arbiter)
    assert transcriber.transcript().passages == []
    assert transcriber.position == length
    assert set(arbiter.requests) <= {"segmentation"}


def test_a_long_speech_is_not_cut_inside_a_sentence(transcribe):
    arbiter = Arbiter()

    def punctuating(request):
        reply = arbiter(request)
        if request.role != "parakeet":
            return reply
        # A long word ends a sentence, and no pause shows it.
        texts = [" End." if word.end - word.start > 0.5 else " Word" for word in reply.words]
        return replace(reply, words=[replace(w, text=t) for w, t in zip(reply.words, texts, strict=True)])

    speech = np.concatenate([sentence(0, 9, 0), tone(0.6, PITCHES[0]), silence(0.1)] * 12)
    passages = transcribe(speech, punctuating).transcript().passages
    assert [passage.text for passage in passages] == ["Word " * 9 + "End."] * 12


def test_a_soft_voice_between_loud_ones_is_heard(transcribe):
    turns = [sentence(0, level=20_000), sentence(1, level=100), sentence(0, level=20_000)]
    assert speakers(transcribe(np.concatenate(turns), Arbiter()).transcript()) == [
        "Speaker 1",
        "Speaker 2",
        "Speaker 1",
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_given_number_of_speakers_is_honoured(transcribe, count):
    transcriber = transcribe(meeting(3, 12), Arbiter(), speakers=count)
    assert min(count, 3) <= len(set(speakers(transcriber.transcript()))) <= count
    assert len(set(speakers(transcriber.transcript(speakers=2)))) == 2


def test_a_growing_file_is_followed_closely_and_what_appeared_stays(tmp_path, transcribe):
    samples, transcriber = meeting(3, 30), Transcriber(tmp_path, Arbiter(), Options(), "parakeet")
    lags, seen = [], []

    def growing():
        for count, block in enumerate(blocks(samples, 4_800)):
            lags.append(count * 0.3 - transcriber.position / SAMPLE_RATE)
            yield from (block, silence(0))

    for _ in transcriber.run(growing()):
        texts = [(passage.start, passage.text) for passage in transcriber.transcript().passages]
        assert texts[: len(seen)] == seen
        seen = texts
    assert max(lags) <= 10
    assert transcriber.transcript() == transcribe(samples, Arbiter()).transcript()


@pytest.mark.parametrize("fails_at", [1, 12, 13, 14, 25])
def test_after_a_failure_it_resumes_at_the_last_finished_piece(tmp_path, transcribe, fails_at):
    samples, whole, rest = meeting(3, 15), Arbiter(), Arbiter()
    expected = transcribe(samples, whole)
    with pytest.raises(ModelFailed):
        list(Transcriber(tmp_path, Arbiter(fails_at=fails_at), Options(), "parakeet").run(blocks(samples)))
    with (tmp_path / "speech.jsonl").open("ab") as journal:
        journal.write(b'\n{"position": 99999')
    resumed = Transcriber(tmp_path, rest, Options(), "parakeet")
    list(resumed.run(blocks(samples[resumed.position :])))
    assert (resumed.transcript(), resumed.models) == (expected.transcript(), expected.models)
    assert len(rest.requests) <= len(whole.requests) - fails_at + 8


def test_without_a_voice_model_there_are_words_and_a_notice(tmp_path):
    list(Transcriber(tmp_path, Arbiter(missing=["voice"]), Options(), "parakeet").run(blocks(meeting(2, 9))))
    reopened = Transcriber(tmp_path, None, Options(), "parakeet")
    assert speakers(reopened.transcript()) == [None] * 9
    assert reopened.notices == ["speakers are not told apart: run `aime models fetch`"]


@pytest.mark.parametrize(
    ("recogniser", "language", "role"),
    [
        ("parakeet", None, "parakeet"),
        ("parakeet", "English", "parakeet"),
        ("parakeet", "ja", "whisper"),
        ("whisper", None, "whisper"),
        ("whisper", "en", "whisper"),
    ],
)
def test_the_recogniser_follows_the_language_and_the_choice(transcribe, recogniser, language, role):
    arbiter = Arbiter()
    assert word_count(transcribe(meeting(2, 12), arbiter, recogniser, language=language)) == 96
    assert set(arbiter.requests) - {"segmentation", "voice"} == {role}
    if role == "whisper":
        assert arbiter.last.clip_seconds > 40


def test_memory_holds_the_text_but_not_the_audio(tmp_path):
    def peak(minutes):
        folder = tmp_path / str(minutes)
        folder.mkdir()
        transcriber = Transcriber(folder, Arbiter(), Options(), "parakeet")
        tracemalloc.start()
        list(transcriber.run(sentence(turn % 2, 12, 5) for turn in range(minutes * 6)))
        assert len(set(speakers(transcriber.transcript()))) == 2
        result = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return result

    peak(1)  # loads the language model
    assert peak(20) < peak(2) + 0.5e6
