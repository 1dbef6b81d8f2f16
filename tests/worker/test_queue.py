"""What may run when, and what a request waits for."""

import threading

import pytest

from aime_appliance import config, files, intake
from aime_appliance.errors import AimeError, BadInput, Cancelled
from aime_appliance.library.listing import listed
from aime_appliance.library.recording import Recording
from aime_appliance.protocol.corrections import RenameSpeaker, Strike
from aime_appliance.protocol.models import Complete
from aime_appliance.protocol.worker import Redo
from aime_appliance.records import Options, Origin
from aime_appliance.worker import queue as queue_module
from aime_appliance.worker import run as run_module
from aime_appliance.worker.minuting import Minuting
from aime_appliance.worker.pipeline import Pipeline
from aime_appliance.worker.run import Run
from aime_appliance.worker.worker import Worker
from tests.support import aime, wait_until
from tests.worker.office import assert_quotes_hold


@pytest.fixture
def runs():
    return []


@pytest.fixture
def worker(settings, runs, monkeypatch):
    """Its work on an item lasts until it is stopped."""

    def attempt(run):
        runs.append(run)
        run.stopping.wait()

    monkeypatch.setattr(queue_module, "attempt", attempt)
    worker = Worker(settings)
    threading.Thread(target=worker.queue.schedule, daemon=True).start()
    yield worker
    worker.queue.close()


def test_a_document_gives_way_to_a_meeting_and_goes_on_with_the_settings_of_then(worker, runs, library):
    document = library.add(Origin(kind="document", name="d", created=0))
    wait_until(lambda: runs)
    meeting = library.add(Origin(kind="recording", name="m", created=0))
    wait_until(lambda: runs[0].stopping.is_set() and len(runs) == 2)
    with files.locked(Recording(meeting).lease), pytest.raises(BadInput, match="being recorded"):
        worker.correct(Strike(meeting.id, ["0"]))
    config.save("output_language", "ru")
    worker.cancel(meeting.id)
    wait_until(lambda: len(runs) == 3)
    assert [run.item.id for run in runs] == [document.id, meeting.id, document.id]
    assert runs[2].settings.output_language == "ru"


def test_each_item_that_waits_says_why(worker, runs, library):
    def causes():
        return {job.id: job.held_up_by for job in worker.queue.jobs(None)}

    for kind in "document", "transcript":
        library.add(Origin(kind=kind, name="x", created=0))
    wait_until(lambda: runs)
    assert causes() == {1: None, 2: "another item goes first"}
    library.add(Origin(kind="recording", name="m", created=0))
    wait_until(lambda: causes() == {1: "a meeting goes first", 2: None, 3: None})


def test_work_that_waits_for_the_arbiter_says_so_and_is_not_hung(settings, library):
    run = Run(library.add(Origin(kind="transcript", name="x", created=0)), settings, "import")

    def ask():
        with pytest.raises(Cancelled):
            run.ask(Complete("", "", 1))

    (asking := threading.Thread(target=ask)).start()
    assert wait_until(lambda: run.job.held_up_by).startswith("the arbiter is not running")
    run._pulse -= run_module.HUNG_SECONDS + 1
    wait_until(lambda: not run.hung)
    run.stopping.set()
    asking.join()


def test_stuck_work_starves_the_watchdog_and_its_item_is_left_untouched(worker, library, monkeypatch):
    stuck, released = [], threading.Event()
    monkeypatch.setattr(queue_module, "attempt", lambda run: (stuck.append(run), released.wait()))
    monkeypatch.setattr(queue_module, "STOP_SECONDS", 0)
    item = library.add(Origin(kind="transcript", name="x", created=0))
    wait_until(lambda: stuck)
    assert worker.healthy()
    stuck[0]._pulse -= run_module.HUNG_SECONDS + 1
    assert not worker.healthy()
    with pytest.raises(AimeError, match="does not stop"):
        worker.delete(item.id)
    assert library.ids() == [item.id]
    monkeypatch.setattr(queue_module, "STOP_SECONDS", 60)
    released.set()
    worker.delete(item.id)
    assert (library.ids(), worker.queue.jobs(None), worker.healthy()) == ([], [], True)


def test_a_correction_interrupts_the_work_on_its_item_which_then_goes_on(office, worker, runs):
    worker.redo(Redo(office.item.id, Options()))
    wait_until(lambda: runs)
    worker.correct(RenameSpeaker(office.item.id, "Speaker 1", "Anna"))
    wait_until(lambda: len(runs) == 2)
    assert ([run.stopping.is_set() for run in runs], office.minutes.participants[0]) == (
        [True, False],
        "Anna",
    )


def test_old_minutes_follow_a_new_transcript_although_the_redo_fails(office, settings, monkeypatch):
    assert aime("glossary", "add", "lease", "contract").returncode == 0
    monkeypatch.setattr(Minuting, "minutes", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Pipeline(Run(office.item, settings, "import")).finish()
    assert office.minutes.todos[0].evidence[0].quote == "I will send the lease to the landlord by Friday."
    assert_quotes_hold(office.item)


def test_an_upload_is_moved_and_its_options_are_put_in_order(settings, library):
    options = Options(language=" German", output_language="Auto", task=" ", preset="Meeting ")
    with library.scratch() as folder:
        (folder / "upload").write_text("Anna: We rent the warehouse.")
        inode = (folder / "upload").stat().st_ino
        item = intake.add(settings, folder / "upload", "Jour fixe.txt", options, move=True)
    assert (item.source.stat().st_ino, item.origin.name) == (inode, "Jour fixe.txt")
    assert item.origin.options == Options(language="de", output_language="auto", preset="meeting")
    config.save("output_language", "ru")
    assert intake.in_force(config.load(), item.origin.options, "transcript").output_language is None


def test_a_file_that_cannot_be_read_costs_only_its_item(worker, runs, library):
    with library.scratch() as folder:
        (folder / "origin.json").mkdir()
        unreadable = library.adopt(folder)
    sound = library.add(Origin(kind="transcript", name="x", created=0))
    wait_until(lambda: runs)
    assert [run.item.id for run in runs] == [sound.id]
    assert (listed(unreadable).state, "origin.json" in listed(unreadable).error) == ("failed", True)
