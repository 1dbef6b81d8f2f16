"""Corrections take effect by code alone, and come back after a new analysis."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.edits import Edits
from aime_appliance.library.index import Index
from aime_appliance.protocol.corrections import (
    SECTIONS,
    AddFinding,
    DeleteFinding,
    EditFinding,
    EditSummary,
    FixPassage,
    RenameSpeaker,
    Strike,
)
from aime_appliance.records import Finding, Passage, Todo, Transcript
from aime_appliance.sources import transcripts
from aime_appliance.worker.corrections import again, names
from tests.worker.office import cite, minutes_of


def texts(findings):
    return [finding.text for finding in findings]


def test_a_name_reaches_participants_owners_quotes_texts_and_the_index(office, library):
    office.do(RenameSpeaker, "speaker 2", "  Will\n")
    office.do(RenameSpeaker, "Speaker 3", "speaker 1")
    minutes = office.minutes
    assert (minutes.participants, minutes.todos[0].owner) == (["Speaker 1", "Will"], "Will")
    assert minutes.overview.endswith("Will sends the contract.")
    assert [todo.owner for todo in Index(library).todos(owner="Will")] == ["Will"]
    office.do(RenameSpeaker, "Will", r"J\1örg")
    assert office.minutes.todos[0].owner == r"J\1örg"
    assert texts(office.minutes.open_questions) == ["Will the roof be repaired?"]


def test_a_fixed_word_is_put_right_in_all_that_rests_on_it(office):
    office.do(FixPassage, office.passage(0), "Good morning. We decided to rent the new warehouse in May.")
    office.do(FixPassage, office.passage(1), "I will send the contract to the landlord by Monday.", "Carla")
    minutes = office.minutes
    assert texts(minutes.decisions) == ["The new warehouse is rented in May."]
    assert minutes.decisions[0].evidence[0].quote == "We decided to rent the new warehouse in May."
    assert minutes.title.startswith("Warehouse in May")
    assert "March" not in minutes.overview
    [todo] = minutes.todos
    assert (todo.text, todo.owner, todo.due) == ("Send the contract by Monday.", "Carla", "Monday")
    assert "Carla" in minutes.participants


@pytest.mark.parametrize(
    ("said", "decisions"),
    [
        ("Good morning. We decided not to rent the new warehouse in March.", 1),
        ("Good morning. We decided to rent the new warehouse.", 1),
        ("Good morning.", 0),
    ],
)
def test_a_fix_that_changes_the_sense_leaves_only_what_was_said(office, said, decisions):
    office.do(FixPassage, office.passage(0), said)
    assert texts(office.minutes.decisions) == [said.removeprefix("Good morning. ")] * decisions
    assert "March" not in office.minutes.overview


def test_findings_are_added_edited_moved_ticked_and_deleted(office):
    office.do(EditFinding, office.finding("todos"), text="Send the contract by Friday.", done=True, due="")
    for _ in range(2):
        office.do(AddFinding, "todos", "Buy a battery", owner="speaker 3", passages=[office.passage(3)])
    office.do(EditFinding, office.finding("open_questions"), text="Ask about the roof", section="todos")
    office.do(DeleteFinding, office.finding("key_points"))
    todos = office.minutes.todos
    assert [(t.text, t.owner, t.due, t.done, t.edited, len(t.evidence)) for t in todos] == [
        ("Send the contract by Friday.", "Speaker 2", None, True, False, 1),
        ("Buy a battery", "Speaker 3", None, False, True, 1),
        ("Ask about the roof", None, None, False, True, 1),
    ]
    assert (len(office.minutes.key_points), office.minutes.open_questions) == (1, [])


def test_bad_and_outdated_requests_change_nothing(office):
    old = office.passage(1)
    office.do(FixPassage, old, "I will send the lease to the landlord by Friday.")
    before = (office.passages, office.minutes)
    for error, kind, *arguments in [
        (NotFound, Strike, [office.passage(0), old]),
        (NotFound, DeleteFinding, "0" * 12),
        (NotFound, RenameSpeaker, "Nobody", "Anna"),
        (BadInput, Strike, []),
        (BadInput, RenameSpeaker, "Speaker 1", " \x00\u200b"),
        (BadInput, RenameSpeaker, "Speaker 1", "x" * 81),
        (BadInput, FixPassage, office.passage(0), ""),
        (BadInput, EditFinding, office.finding("decisions"), None, None, None, True),
        (BadInput, EditSummary, ""),
    ]:
        with pytest.raises(error):
            office.do(kind, *arguments)
    assert (office.passages, office.minutes) == before


def test_revisions_find_their_findings_in_minutes_that_are_worded_and_sorted_anew(office):
    office.do(EditFinding, office.finding("todos"), done=True)
    office.do(EditFinding, office.finding("todos"), owner="Anna")
    office.do(EditFinding, office.finding("decisions"), text="We move in spring.")
    office.do(DeleteFinding, office.finding("key_points"))
    office.do(AddFinding, "open_questions", "Who pays?")
    office.do(EditSummary, "Moving")
    said = office.passages
    anew = minutes_of(
        said,
        key_points=[Finding("Rent a new warehouse", cite(said[0]))],
        decisions=[Finding("Dismissal: Ingeborg is being dismissed for embezzlement", cite(said[2]))],
        todos=[Todo("Phone the landlord", cite(said[1])), Todo("The contract gets sent", cite(said[1]))],
        open_questions=[],
    )
    minutes = again.revised(anew, office.item.transcript.read(), office.item.edits.read())
    assert [(t.text, t.owner, t.done) for t in minutes.todos] == [
        ("Phone the landlord", None, False),
        ("Send the contract by Friday.", "Anna", True),
    ]
    assert (minutes.key_points, texts(minutes.decisions)) == ([], ["We move in spring."])
    assert (minutes.title, texts(minutes.open_questions)) == ("Moving", ["Who pays?"])


def test_a_deleted_finding_stays_away_in_another_language(office):
    office.do(DeleteFinding, office.finding("open_questions"))
    asked = [Finding("Починят ли крышу?", cite(office.passages[4]))]
    anew = minutes_of(office.passages, language="ru", open_questions=asked)
    assert again.revised(anew, office.item.transcript.read(), office.item.edits.read()).open_questions == []


def grouped(labels):
    return [Passage(text="x", speaker=f"Speaker {n}", start=at, end=at + 1) for at, n in enumerate(labels)]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("222111333", "Anna Anna Anna Ben Ben Ben 3 3 3"),
        ("114222333", "Anna Anna 4 Ben Ben Ben 3 3 3"),
        ("111111222", "1 1 1 1 1 1 2 2 2"),
    ],
)
def test_names_follow_their_voices_and_a_mixed_group_gets_none(labels, expected):
    first = grouped("111222333")
    namings = [
        replace(names.naming(f"Speaker {n}", first), name=name) for n, name in ((1, "Anna"), (2, "Ben"))
    ]
    result = again.corrected(Transcript("en", grouped(labels)), Edits(namings), heard=True)
    assert " ".join(p.speaker.removeprefix("Speaker ") for p in result.passages) == expected


def test_a_merge_under_a_label_takes_in_nobody_else():
    first = grouped("112233")
    namings = [replace(names.naming(f"Speaker {n}", first), name="Speaker 2") for n in (2, 3)]
    result = again.corrected(Transcript("en", grouped("123344")), Edits(namings), heard=True)
    assert [p.speaker[-1] for p in result.passages] == list("152222")


@pytest.mark.parametrize("seed", range(6))
def test_after_any_corrections_quotes_hold_and_a_redo_gives_the_same_transcript(office, seed):
    chance, people = random.Random(seed), ["Anna", "Ben", "Speaker 1", "Speaker 2", "Юля"]
    for _ in range(10):
        at = chance.randrange(len(office.passages))
        words = office.passages[at].text.split()
        words[chance.randrange(len(words))] = chance.choice(["not", "Tuesday.", "40", "roof"])
        section = chance.choice(SECTIONS)
        with suppress(NotFound):
            office.do(
                *chance.choice(
                    [
                        (RenameSpeaker, chance.choice(people), chance.choice(people)),
                        (RenameSpeaker, office.passages[at].speaker, chance.choice(people)),
                        (FixPassage, office.passage(at), " ".join(words)),
                        (FixPassage, office.passage(at), None, chance.choice(people)),
                        (AddFinding, section, f"Note {at}", None, None, [office.passage(at)]),
                        (Strike, [office.passage(at)]) if len(office.passages) > 2 else (EditSummary, "T"),
                    ]
                )
            )
    source = Transcript("en", transcripts.read(office.item.source))
    assert again.corrected(source, office.item.edits.read(), heard=False).passages == office.passages
