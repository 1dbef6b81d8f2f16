"""Any range of an item's audio, as the bytes of a WAV file."""

import io
import random
import wave

import numpy as np
import pytest

from aime_appliance.errors import NotFound
from aime_appliance.library.recording import BLOCK_SAMPLES, Recording, sealed
from aime_appliance.records import SAMPLE_RATE, Origin, Passage, Transcript
from aime_appliance.sources import audio, recording
from aime_appliance.sources.playback import Wav, sample_of
from tests.speech import sounds


@pytest.mark.parametrize("compressed", [False, True])
def test_every_range_of_a_recording_is_exact(library, compressed):
    item, sound = library.add(Origin(kind="recording", name="r", created=0)), sounds.noise(20)
    blocks = enumerate(sound.reshape(-1, BLOCK_SAMPLES))
    Recording(item).blocks.write_bytes(b"".join(sealed(block.tobytes(), at) for at, block in blocks))
    if compressed:
        recording.compress(item)
    wav, chance = Wav(item), random.Random(0)
    whole = b"".join(wav.chunks())
    with wave.open(io.BytesIO(whole)) as file:
        assert (len(whole), file.readframes(file.getnframes())) == (wav.size, sound.tobytes())
    ranges = [sorted(chance.sample(range(wav.size + 9), 2)) for _ in range(12)]
    for first, stop in [(0, 2), (43, 46), (wav.size - 1, None), (wav.size, None), *ranges]:
        assert b"".join(wav.chunks(first, stop)) == whole[first:stop]
    assert b"".join(Wav(item, 19, 99).chunks(44)) == sound[19 * SAMPLE_RATE :].tobytes()


@pytest.mark.parametrize(
    ("container", "codec"),
    [("mp3", "libmp3lame"), ("mp4", "aac"), ("ogg", "libopus"), ("webm", "libopus"), ("wav", "pcm_s16le")],
)
def test_a_jump_into_an_import_lands_on_the_transcripts_time(
    library, tmp_path, container, codec, monkeypatch
):
    sound = np.concatenate([sounds.silence(12), sounds.tone(1), sounds.silence(1)])
    path = sounds.save(tmp_path / "talk", sound, container, codec, rate=48000)
    onset = np.argmax(abs(sounds.load(path)) > 2000)
    wav = Wav(library.add(Origin(kind="audio", name="talk", created=0), path), start=11)
    monkeypatch.delattr(audio, "read")  # the way that decodes all that comes before
    played = np.frombuffer(b"".join(wav.chunks(44)), np.int16)
    assert abs(np.argmax(abs(played) > 2000) + 11 * SAMPLE_RATE - onset) < SAMPLE_RATE / 50


def test_text_has_no_audio(library):
    with pytest.raises(NotFound):
        Wav(library.add(Origin(kind="transcript", name="t", created=0)))


def test_a_speakers_sample_is_short_and_from_their_longest_passage():
    said = [
        Passage(text="x", speaker=s, start=a, end=b) for s, a, b in [("A", 0, 1), ("B", 1, 40), ("A", 40, 60)]
    ]
    assert [sample_of(Transcript("en", said), name) for name in "AC"] == [(40, 48), None]
