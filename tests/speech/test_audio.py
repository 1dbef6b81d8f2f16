import socket
import tracemalloc

import av
import numpy as np
import pytest

from aime_appliance.errors import BadInput
from aime_appliance.records import SAMPLE_RATE
from aime_appliance.sources import audio
from tests.speech.sounds import load, noise, save, silence, tone

SOUND = tone(8, 440) + noise(8)
FORMS = {
    "wav": ("wav", "pcm_s16le", 44_100),
    "24 bits": ("wav", "pcm_s24le", 48_000),
    "float": ("wav", "pcm_f32le", 96_000),
    "8 bits": ("wav", "pcm_u8", 8_000),
    "aiff": ("aiff", "pcm_s16be", 44_100),
    "flac": ("flac", "flac", 48_000),
    "mp3": ("mp3", "libmp3lame", 44_100),
    "opus": ("ogg", "libopus", 48_000),
    "webm": ("webm", "libopus", 48_000),
    "m4a, index first": ("ipod", "aac", 44_100, {"movflags": "faststart"}),
    "m4a, index last": ("ipod", "aac", 44_100),
    "3gp": ("3gp", "amr"),
    "amr": ("amr", "amr"),
    "aac": ("adts", "aac", 44_100),
    "mp3 without a header": ("mp3", "libmp3lame", 44_100, {"write_xing": "0"}),
    "webm without a duration": ("webm", "libopus", 48_000, {"live": "1"}),
}
STATE_THEIR_LENGTH = list(FORMS)[:10]


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE / len(samples)


@pytest.mark.parametrize("name", ["memo", "memo.txt", "memo.mp3"])
@pytest.mark.parametrize("form", FORMS)
def test_content_decides_the_format(tmp_path, form, name):
    path = save(tmp_path / name, SOUND, *FORMS[form])
    samples = load(path)
    assert len(samples) / SAMPLE_RATE == pytest.approx(8, abs=0.1)
    assert pitch(samples) == pytest.approx(440, abs=2)
    assert audio.probe(path) == (None if "duration" in form else pytest.approx(8, abs=0.5))


@pytest.mark.parametrize("start", [0, 1, 16_000, 50_001, len(SOUND) - 1])
def test_own_format_passes_unchanged_from_any_sample(tmp_path, start):
    assert np.array_equal(load(save(tmp_path / "a", SOUND), start), SOUND[start:])


@pytest.mark.parametrize(
    "gains", [(1, 1), (1, -1), (-1, 0.5), (0, 1), (0, 1, 0, 0), (0, 0, 1, -1), (0, 0, 0, 0, 0, 0, 0, 1)]
)
def test_no_channel_is_lost_or_cancelled(tmp_path, gains):
    samples = load(save(tmp_path / "a", np.outer(gains, SOUND)))
    assert samples.std() == pytest.approx(SOUND.std(), rel=0.02)


def test_two_people_on_a_channel_each_are_both_heard(tmp_path):
    spectrum = np.abs(np.fft.rfft(load(save(tmp_path / "a", [tone(1, 300), tone(1, 500, level=2000)]))))
    assert spectrum[300] / spectrum[500] == pytest.approx(4, rel=0.05)


def test_rate_and_channels_may_change_on_the_way(tmp_path):
    first = save(tmp_path / "a", tone(2, 440), "adts", "aac", 44_100)
    second = save(tmp_path / "b", [tone(2, 440)] * 2, "adts", "aac", 22_050)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    samples = load(first)
    assert len(samples) / SAMPLE_RATE == pytest.approx(4, abs=0.2)
    assert pitch(samples[-SAMPLE_RATE:]) == pytest.approx(440, abs=2)


@pytest.mark.parametrize("form", STATE_THEIR_LENGTH)
def test_a_file_that_breaks_off_gives_its_start_and_says_so(tmp_path, form):
    path = save(tmp_path / "a", SOUND, *FORMS[form])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    notices = []
    assert 3 < sum(map(len, audio.read(path, notice=notices.append))) / SAMPLE_RATE < 6
    assert len(notices) == 1
    assert "cut short: its audio breaks off at 0:0" in notices[0]
    with pytest.raises(BadInput, match="cut short"):
        load(path)


@pytest.mark.parametrize("size", [0, 0x7FFFF024, 0xFFFFFFFF])
def test_a_wav_that_was_written_to_a_pipe_is_whole(tmp_path, size):
    path = save(tmp_path / "a", SOUND)
    content = bytearray(path.read_bytes())
    for place in (4, content.index(b"data") + 4):
        content[place : place + 4] = size.to_bytes(4, "little")
    path.write_bytes(content)
    assert np.array_equal(load(path), SOUND)


@pytest.mark.parametrize("form", ["flac", "opus", "m4a, index last"])
def test_damage_in_the_middle_is_passed_and_named(tmp_path, form):
    path = save(tmp_path / "a", SOUND, *FORMS[form])
    content = bytearray(path.read_bytes())
    middle, length = len(content) // 2, len(content) // 10
    content[middle : middle + length] = bytes(length)
    path.write_bytes(content)
    notices = []
    assert sum(map(len, audio.read(path, notice=notices.append))) / SAMPLE_RATE == pytest.approx(8, abs=0.1)
    assert notices == ["the file is damaged: parts of its audio cannot be read"]


def test_a_second_track_is_named(tmp_path):
    one = save(tmp_path / "one", SOUND, *FORMS["webm"])
    with av.open(one) as source, av.open(tmp_path / "two", "w", format="matroska") as file:
        tracks = [file.add_stream_from_template(source.streams.audio[0]) for _ in range(2)]
        for count, packet in enumerate(packet for packet in source.demux() if packet.size):
            packet.stream = tracks[count >= 300]
            file.mux(packet)
    notices = []
    assert list(audio.read(tmp_path / "two", notice=notices.append))
    assert notices == ["the file has 2 audio tracks, and only the main one was read"]


def silent_film(path):
    with av.open(path, "w", format="mp4") as file:
        stream = file.add_stream("mpeg4", rate=1, width=16, height=16)
        file.mux(stream.encode(av.VideoFrame(16, 16, "yuv420p")) + stream.encode(None))


def cut_to(size, *form):
    return lambda path: path.write_bytes(save(path, SOUND, *form).read_bytes()[:size])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_bytes(np.random.default_rng(1).bytes(50_000)), "not audio or video"),
        (lambda path: path.write_text("Dear Anna,\nthis is a letter.\n"), "not audio or video"),
        (silent_film, "no audio track"),
        (cut_to(20), "cut short"),
        (cut_to(78), "audio is empty"),
        (cut_to(30_000, *FORMS["m4a, index last"]), "cut short"),
    ],
)
def test_a_file_without_audio_is_refused_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "a")
    with pytest.raises(BadInput, match=cause):
        audio.probe(tmp_path / "a")


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.aac\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\n{folder}/other.aac\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\nhttp://127.0.0.1:{port}/a.aac\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_nothing_else(tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "other.aac", SOUND, *FORMS["aac"])
    with socket.create_server(("127.0.0.1", 0)) as server:
        path = tmp_path / "list.m3u8"
        path.write_text(playlist.format(folder=tmp_path, port=server.getsockname()[1]))
        with pytest.raises(BadInput):
            audio.probe(path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_reading_holds_little_of_the_file(tmp_path):
    path = save(tmp_path / "a", silence(600), "flac", "flac")
    tracemalloc.start()
    length = sum(map(len, audio.read(path)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == 600 * SAMPLE_RATE
    assert peak < 2e6
