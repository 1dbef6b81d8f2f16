import numpy as np
import pytest

from aime_appliance.speech.speakers import MOST_GROUPS, Speakers, unit


def talk(turns, seed=0):
    """Labels for (person, seconds) turns. Prints are noisier the shorter they are, as real ones."""
    chance, speakers = np.random.default_rng(seed), Speakers()
    room = unit(chance.normal(size=192))
    voices = unit(unit(chance.normal(size=(20, 192))) + 0.6 * room)
    for person, seconds in turns:
        chance_part = unit(chance.normal(size=192)) * np.sqrt(0.2 + 1.2 / seconds)
        speakers.add(unit(voices[person] + chance_part).astype(np.float32), seconds)
    return speakers


@pytest.mark.parametrize("turns", [30, 300, 3000])
@pytest.mark.parametrize("people", [1, 2, 3, 5, 8])
def test_the_count_does_not_grow_with_the_meeting(people, turns):
    lengths = np.random.default_rng(turns).uniform(1, 6, turns)
    labels = talk([(turn % people, seconds) for turn, seconds in enumerate(lengths)]).labels()
    assert len(set(labels)) == people
    assert labels == [labels[turn % people] for turn in range(turns)]


def test_someone_who_speaks_once_in_a_long_meeting_is_kept():
    turns = [(turn % 2, 4) for turn in range(3 * MOST_GROUPS)]
    labels = talk([(2, 6), (2, 6), *turns]).labels()
    assert labels.count(labels[0]) == 2


def test_stray_sounds_are_no_speakers_and_take_no_place():
    speakers = talk([(turn % 2, 4) for turn in range(20)] + [(stray, 1.2) for stray in range(2, 12)])
    for count in (None, 2):
        labels = speakers.labels(count)
        assert len(set(labels)) == 2
        assert labels[0] != labels[1]


def test_a_given_count_splits_what_sounds_alike():
    assert len(set(talk([(0, 4)] * 10).labels(2))) == 2


def test_speech_heard_only_in_crosstalk_gets_a_speaker():
    speakers = Speakers()
    for vector in np.eye(2, dtype=np.float32):
        speakers.add(vector, 0)
    assert sorted(speakers.labels(2)) == [0, 1]


def test_short_remarks_alone_still_get_a_speaker():
    assert talk([(0, 0.4), (0, 0.3)]).labels() == [0, 0]


def test_a_speakers_laughter_is_not_another_speaker():
    speakers, (voice, other) = Speakers(), np.eye(2, dtype=np.float32)
    for vector in [voice] * 50 + [unit(voice + 1.7 * other)] * 3:
        speakers.add(vector, 4)
    assert set(speakers.labels()) == {0}
