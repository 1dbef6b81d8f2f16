"""What is struck is in no byte of the home and in no sample of the audio, wherever the power is cut."""

import itertools
import os
import shutil
import time

import docx
import numpy as np
import pytest

from aime_appliance.files import Journal
from aime_appliance.library.index import Index
from aime_appliance.library.recording import BLOCK_SAMPLES, Recording, sealed
from aime_appliance.protocol.corrections import AddFinding, DeleteFinding, EditSummary, FixPassage, Strike
from aime_appliance.records import SAMPLE_RATE, Finding, Origin, Passage, Status, Transcript
from aime_appliance.sources import playback, recording, transcripts
from aime_appliance.speech.transcriber import Said, Step
from aime_appliance.worker.upkeep import settled
from tests.speech import sounds
from tests.worker.office import TALK, Office, cite, files_with

SECRET = ("Ingeborg", "embezzl", "dismiss")


def test_nothing_of_it_is_left_and_the_rest_stays(office, library, home):
    office.item.answers.write_text("Ingeborg")
    office.item.notes.write(office.minutes)
    (office.item.folder / ".transcript.json.7.draft").write_text("Ingeborg")
    (library.folder / "scratch/killed/content").mkdir(parents=True)
    (library.folder / "scratch/killed/content/source").write_text("Ingeborg")
    office.do(FixPassage, office.passage(2), "Between us, Ingeborg is being dismissed for fraud.")
    office.do(DeleteFinding, office.finding("key_points"))
    office.do(AddFinding, "todos", "Tell Ingeborg about the fraud")
    office.do(AddFinding, "todos", "Buy milk")
    assert Index(library).search("Ingeborg")
    office.do(Strike, [office.passage(2)])
    assert files_with(home, *SECRET, "fraud") == []
    minutes = office.minutes
    assert (minutes.title, office.item.status.title) == ("Minutes", None)
    assert minutes.overview == "The new warehouse is rented in March. Speaker 2 sends the contract."
    assert [point.text for point in minutes.key_points] == [office.passages[2].text]
    assert [todo.text for todo in minutes.todos] == ["Send the contract by Friday.", "Buy milk"]
    assert [(gap.reason, gap.line) for gap in minutes.gaps] == [("struck", 3)]
    assert transcripts.read(office.item.source) == office.passages
    assert Index(library).search("forklift")


def test_a_paraphrase_that_shares_no_word_with_it_goes_too(settings, library, tmp_path, home):
    far = "Speaker 3: Nothing else has happened so far, as you all know.\n" * 200
    (tmp_path / "talk.txt").write_text(f"{TALK}{far}Speaker 1: The canteen opens at noon.\n")
    said = transcripts.read(tmp_path / "talk.txt")
    points = [
        Finding("After the theft, the forklift needs a battery.", cite(said[3])),
        Finding("Lunch is served from noon.", cite(said[-1])),
    ]
    overview = "An employee was fired. The new warehouse is rented in March. Speaker 3 is investigated."
    changes = {"title": "A sacking", "overview": overview, "key_points": points}
    office = Office.with_talk(settings, library, tmp_path / "talk.txt", **changes)
    Index(library).search("theft")
    office.do(Strike, [office.passage(2)])
    assert files_with(home, "theft", "fired", "sacking") == []
    assert office.minutes.overview == "The new warehouse is rented in March."
    assert [point.text for point in office.minutes.key_points] == [said[3].text, points[1].text]
    assert office.minutes.todos[0].text == "Send the contract by Friday."


def test_the_models_title_stays_if_the_rest_backs_it(settings, library, talk):
    office = Office.with_talk(settings, library, talk, title="Warehouse and forklift")
    office.do(Strike, [office.passage(2)])
    assert office.minutes.title == "Warehouse and forklift"


def test_two_points_that_become_the_same_quote_are_one(settings, library, talk):
    said = transcripts.read(talk)
    points = [Finding(text, cite(said[3])) for text in ("The truck is flat.", "Repairs are dear.")]
    office = Office.with_talk(settings, library, talk, key_points=points)
    office.do(Strike, [office.passage(2)])
    assert [point.text for point in office.minutes.key_points] == [said[3].text]


def test_a_point_of_the_users_own_leaves_no_trace_when_it_is_deleted(office, library, home):
    office.do(AddFinding, "decisions", "Sell the yacht")
    assert Index(library).search("yacht")
    office.do(DeleteFinding, office.finding("decisions", 1))
    assert files_with(home, "yacht") == []


def test_a_title_that_does_not_rest_on_it_stays(office):
    office.do(EditSummary, "Moving house")
    office.do(Strike, [office.passage(2)])
    assert office.minutes.title == office.item.status.title == "Moving house"


def test_a_translation_does_not_give_it_away(settings, library, talk, home):
    said = transcripts.read(talk)
    points = [Finding("После растраты нужна батарея.", cite(said[3]))]
    changes = {"language": "ru", "title": "Увольнение", "overview": "Растрата.", "key_points": points}
    office = Office.with_talk(settings, library, talk, **changes)
    office.do(Strike, [office.passage(2)])
    assert files_with(home, "астрат", "вольнени") == []


def test_a_word_file_keeps_no_packed_copy(settings, library, tmp_path):
    document = docx.Document()
    for line in TALK.splitlines():
        document.add_paragraph(line)
    document.save(tmp_path / "talk.docx")
    office = Office.with_talk(settings, library, tmp_path / "talk.docx")
    office.do(Strike, [office.passage(2)])
    assert b"forklift" in office.item.source.read_bytes()
    assert transcripts.read(office.item.source) == office.passages


def spoken(settings, library, tmp_path, form):
    """Three passages, of which the second is a tone from 3.0 s to 5.0 s, timed a little short."""
    sound = np.concatenate(
        [part for hertz in (200, 900, 200) for part in (sounds.tone(2, hertz), sounds.silence(1))]
    )
    origin = Origin(kind="audio" if form == "mp4" else "recording", name="talk", created=time.time())
    item = library.add(origin, sounds.save(tmp_path / "in", sound, "mp4", "aac") if form == "mp4" else None)
    if form != "mp4":
        blocks = sound.reshape(-1, BLOCK_SAMPLES)
        Recording(item).blocks.write_bytes(b"".join(sealed(b.tobytes(), at) for at, b in enumerate(blocks)))
    if form == "flac":
        recording.compress(item)
    said = [Said(0, 2, "Hello.", None), Said(3.2, 4.8, "Ingeborg goes.", None), Said(6, 8, "Bye.", None)]
    Journal(item.speech, Step).append(Step(len(sound), said))
    item.transcript.write(Transcript("en", [Passage(text=s.text, start=s.start, end=s.end) for s in said]))
    item.status_file.write(Status(state="done", seconds=9))
    return Office(settings, library, item)


def loud_seconds(samples):
    return [
        at for at in range(9) if samples[at * SAMPLE_RATE + 2000 : (at + 1) * SAMPLE_RATE - 2000].std() > 50
    ]


@pytest.mark.parametrize("form", ["blocks", "flac", "mp4"])
def test_its_audio_is_silence_and_all_other_times_hold(settings, library, tmp_path, home, form):
    office = spoken(settings, library, tmp_path, form)
    office.do(Strike, [office.passage(1)])
    [stored] = [path for path in home.rglob("*") if path.name.startswith(("audio", "source"))]
    played = np.frombuffer(b"".join(playback.Wav(office.item).chunks(44)), np.int16)
    for samples in (sounds.load(stored), played):
        assert not samples[3 * SAMPLE_RATE : 5 * SAMPLE_RATE].any()
        assert loud_seconds(samples) == [0, 1, 6, 7]
    assert (len(played), files_with(home, "Ingeborg")) == (9 * SAMPLE_RATE, [])
    assert [said.text for step in Journal(office.item.speech, Step) for said in step.said] == [
        "Hello.",
        "Bye.",
    ]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_crash_at_any_write_leaves_all_of_it_or_none(settings, library, tmp_path, home):
    office = spoken(settings, library, tmp_path, "blocks")
    Index(library).search("Ingeborg")
    shutil.copytree(home, tmp_path / "before")
    outcomes = set()
    for fatal in itertools.count():
        if not (child := os.fork()):
            strike_and_die(office, fatal)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, 9)
        settled(library, office.item)
        library.sweep()
        struck = len(office.passages) == 2
        heard = loud_seconds(np.concatenate(list(recording.follow(office.item))))
        assert heard == ([0, 1, 6, 7] if struck else [0, 1, 3, 4, 6, 7])
        assert bool(files_with(home, "Ingeborg")) != struck
        assert (b"Ingeborg" in office.item.speech.read_bytes()) != struck
        if not status:
            break
        outcomes.add(struck)
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "before", home)
    assert outcomes == {False, True}


def strike_and_die(office, fatal):
    """In a forked process, just before the `fatal`th file is moved or removed."""
    calls = itertools.count()

    def mortal(real):
        return lambda *a, **k: os._exit(9) if next(calls) == fatal else real(*a, **k)

    try:
        os.rename, os.replace, os.unlink = map(mortal, (os.rename, os.replace, os.unlink))
        os.fsync = lambda _: None
        office.do(Strike, [office.passage(1)])
        os._exit(0)
    finally:
        os._exit(1)


def test_of_two_voices_in_one_subtitle_the_right_one_goes_whatever_it_was_fixed_to(
    settings, library, tmp_path, home
):
    cue = "WEBVTT\n\n00:01.000 --> 00:05.000\n<v Anna>We rent the hall.</v>\n<v Ben>Ingeborg goes.</v>\n"
    (tmp_path / "talk.vtt").write_text(cue)
    item = library.add(Origin(kind="transcript", name="talk.vtt", created=0), tmp_path / "talk.vtt")
    item.transcript.write(Transcript("en", said := transcripts.read(item.source)))
    assert [(passage.start, passage.end) for passage in said] == [(1, 5), (1, 5)]
    office = Office(settings, library, item)
    office.do(FixPassage, office.passage(1), "We rent the car.")
    office.do(Strike, [office.passage(1)])
    assert (files_with(home, "Ingeborg"), transcripts.read(item.source)) == ([], said[:1])
