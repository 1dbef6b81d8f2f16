import os
import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.index import Index, store
from aime_appliance.records import Passage, Status, Transcript
from tests.across.stock import add, files_holding, transcript


@pytest.fixture
def index(library):
    return Index(library)


def marked(hits):
    return [hit.text[first:last] for hit in hits for first, last in hit.marks]


@pytest.mark.parametrize(
    ("language", "said", "typed"),
    [
        ("en", "policies", "POLICY"),
        ("en", "planned", "planning"),
        ("en", "café", "cafe"),
        ("en", "ﬁnance", "finance"),
        ("en", "12,500", "12500"),
        ("en", "бюджету", "Бюджет"),
        ("de", "Häusern", "haus"),
        ("de", "Beschluss", "BESCHLÜSSE"),
        ("de", "Straße", "strasse"),
        ("de", "Müller", "Mueller"),
        ("de", "Mu\u0308ller", "müller"),
        ("de", "Haushaltsplanung", "Haushalt"),
        ("de", "Werbebudgets", "Budget"),
        ("ru", "бюджетом", "БЮДЖЕТА"),
        ("ru", "отчёт", "отчета"),
        ("ru", "рынка", "рынок"),
        ("ru", "Иваном", "Ивана"),
        ("ru", "канала", "каналом"),
        ("ru", "servers", "server"),
        ("fr", "chevaux", "cheval"),
    ],
)
def test_case_and_inflection_do_not_matter(library, index, language, said, typed):
    add(library, f"xx {said} yy", "Something else.", language=language)
    assert marked(index.search(typed)) == [said]


def test_a_short_word_finds_no_longer_one(library, index):
    add(library, "The planet is round.", "We have a plan.")
    assert [hit.line for hit in index.search("plan")] == [2]


def test_hits_name_their_place_and_the_newest_item_comes_first(library, index):
    add(library, "Anna: The budget is small.", title="Old")
    add(library, "Ben: Hello.", *["Ben: Our budget grows."] * 9, title="Budget talks")
    found = [(hit.item, hit.part, hit.speaker, hit.line) for hit in index.search("budget")]
    assert found == [
        (2, "title", None, None),
        (2, "passage", "Ben", 2),
        (2, "passage", "Ben", 3),
        (1, "passage", "Anna", 1),
    ]
    assert len(index.search("budget", item=2)) == 10


def test_words_of_different_passages_find_the_item_that_has_them_all(library, index):
    add(library, "What about the lease?", "It ends in March.")
    add(library, "The lease is fine.")
    add(library, "March is cold.")
    assert [(hit.item, hit.line) for hit in index.search("lease march")] == [(1, 1), (1, 2)]
    assert index.search("lease march", item=2) == index.search("lease zebra") == []


def test_a_long_passage_is_cut_around_the_words(library, index):
    add(library, "filler " * 300 + "the secret budget " + "filler " * 300)
    (hit,) = index.search("budget secret")
    assert marked([hit]) == ["secret", "budget"]
    assert len(hit.text) < 250


def test_a_description_is_never_shown_as_a_passage(library, index):
    add(library).transcript.write(Transcript("en", [Passage(text="A red chart.", page=2, described=True)]))
    assert [(hit.part, hit.page) for hit in index.search("chart")] == [("description", 2)]


def test_nothing_typed_is_query_syntax(library, index):
    add(library, "Cats AND dogs, NOT birds.", "Only cats.", decisions=["Only cats"])
    assert [hit.line for hit in index.search("cats NOT birds")] == [1]
    assert [hit.line for hit in index.search('"dogs* (cats:')] == [1]
    assert index.search("cats OR zebras") == index.search("¶fact¶") == index.search("***") == []
    inode = (library.folder / "index/index.sqlite").open("rb")

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(
        st.text(
            st.sampled_from("\"'*^:(){}+-, \0§¶½ﷺ⑴ıİẞ中\u0301aя") | st.characters(codec="utf-8"), min_size=1
        )
    )
    def anything(typed):
        assert isinstance(
            index.search(f"{typed[:25]}?") + index.facts(typed[:25]) + index.todos(owner=typed[:25]), list
        )

    with inode:
        anything()
        assert os.fstat(inode.fileno()).st_nlink == 1, "a query failed, and the index was dropped"


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda index: index.search("  "), BadInput),
        (lambda index: index.search("word " * 33), BadInput),
        (lambda index: index.search("word", limit=0), BadInput),
        (lambda index: index.search("word", item=7), NotFound),
        (lambda index: index.facts(tags=("colour",)), BadInput),
        (lambda index: index.fact("1-nonsense"), NotFound),
    ],
)
def test_bad_requests_are_refused(index, call, error):
    with pytest.raises(error):
        call(index)


def test_it_follows_folders_that_changed_behind_its_back(library, index):
    first, second = add(library, "Apples."), add(library, "Apples and quinces.")
    assert len(index.search("apples")) == 2
    first.transcript.write(transcript(["Pears."]))
    shutil.rmtree(second.folder)
    assert (index.search("apples"), len(index.search("pears"))) == ([], 1)
    assert files_holding(library.folder, "quince") == []


def test_a_damaged_file_costs_only_its_own_words(library, index):
    add(library, "Apples.", decisions=["Apples"]).transcript.path.write_bytes(b"")
    add(library, "Apples.").origin_file.path.write_bytes(b"{")
    assert [(hit.item, hit.part) for hit in index.search("apples")] == [(2, "passage"), (1, "decisions")]


def test_any_zeroed_page_and_any_other_ruin_heals(library, index):
    for number in range(3):
        add(
            library,
            *(f"Apple number {number} {line} " + "pad " * 30 for line in range(30)),
            decisions=["Apple"],
        )
    expected, path = (index.search("apple"), index.facts("app")), library.folder / "index/index.sqlite"
    whole = path.read_bytes()
    zeroed = [whole[:at] + bytes(4096) + whole[at + 4096 :] for at in range(0, len(whole), 4096)]
    for ruin in [*zeroed, b"", b"not a database" * 100, whole[: len(whole) // 2]]:
        path.write_bytes(ruin)
        assert (index.search("apple"), index.facts("app")) == expected
    path.write_bytes(zeroed[0])
    index.update(library[1])
    assert index.search("apple") == expected[0]


def test_removed_words_leave_no_trace_in_any_file(library, index):
    chance = random.Random(5)
    secrets = ["".join(chance.choices("bcdfghjklmnpqrtvwxz", k=14)) for _ in range(12)]
    items = []
    for secret in secrets:
        lines = [" ".join(f"w{chance.randrange(3000)}" for _ in range(12)) for _ in range(60)]
        items.append(add(library, *lines[:30], f"The word is {secret}.", *lines[30:]))
        index.update(items[-1])
    for turn, (item, secret) in enumerate(chance.sample(list(zip(items, secrets, strict=True)), 12)):
        assert library.folder / "index/index.sqlite" in files_holding(library.folder, secret[4:])
        if turn % 2:
            library.delete(item)
            index.forget(item.id)
        else:
            kept = [passage for passage in item.transcript.read().passages if secret not in passage.text]
            item.transcript.write(Transcript("en", kept))
            item.source.unlink()
            index.update(item)
        assert files_holding(library.folder, secret[4:]) == []


def test_a_strike_also_scrubs_what_an_earlier_correction_left(library, index):
    item = add(library, "The word is xylophone.")
    item.source.unlink()
    index.update(item)
    item.transcript.write(transcript(["The word is flute."]))
    index.update(item, scrub=False)
    assert files_holding(library.folder, "xylophon")
    index.update(item)
    assert files_holding(library.folder, "xylophon") == []


def test_finishing_an_item_does_not_rewrite_the_file(library, index):
    item = add(library, "A draft.")
    item.status_file.write(Status(state="transcribing"))
    assert index.search("draft")
    with (library.folder / "index/index.sqlite").open("rb") as before:
        item.transcript.write(transcript(["The final words."]))
        item.status_file.write(Status(state="done"))
        assert index.search("draft") == []
        assert os.fstat(before.fileno()).st_nlink == 1


@pytest.mark.parametrize("fault", [KeyboardInterrupt, sqlite3.OperationalError, OSError])
def test_scrubbing_that_is_cut_off_or_finds_the_disk_full_leaves_no_words(library, index, monkeypatch, fault):
    add(library, "Apples.")
    index.update(item := add(library, "The word is xylophone."))
    library.delete(item)

    def failing(*_):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(store.Store, "_scrub", failing)
        if fault is KeyboardInterrupt:
            with pytest.raises(fault):
                index.forget(item.id)
        else:
            index.forget(item.id)
            assert files_holding(library.folder, "xylophon") == []
    assert len(index.search("apples")) == 1
    assert files_holding(library.folder, "xylophon") == []


def test_readers_and_writers_get_along(library, index):
    add(library, "Apples.")

    def work(number):
        item = add(library, f"Pear {number}.")
        index.update(item)
        library.delete(item)
        index.forget(item.id)
        return len(Index(library).search("apples"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [1] * 8


def test_facts_are_found_by_prefix_and_filtered(library, index):
    add(
        library,
        "Anna: Die Haushaltsplanung steht: 500 Euro.",
        language="de",
        decisions=["Die Haushaltsplanung steht: 500"],
    )
    add(
        library,
        "Ben: Book the room.",
        "Ben: Pay.",
        todos=[("Book the room", "Anna Müller", False), ("Pay", "Ben", True)],
    )
    (fact,) = index.facts("ha")
    assert (fact.item, fact.tags, fact.evidence[0].speaker, fact.evidence[0].line) == (
        1,
        ["decision", "number"],
        "Anna",
        1,
    )
    assert (
        index.facts("haushaltsplanu eur") == index.facts(tags=("Decisions",)) == index.facts(item=1) == [fact]
    )
    assert index.fact(f" {fact.id.upper()}") == fact
    assert index.facts("ha", tags=("todo",)) == []
    counted = index.statistics()
    assert (counted.total, counted.by_tag["todo"], [one.facts for one in counted.by_item]) == (3, 2, [2, 1])


def test_todos_are_the_open_ones_by_owner(library, index):
    item = add(
        library,
        "Book it.",
        todos=[("Book it", "Anna Müller", False), ("Pay", "Ben", True), ("Call Anna", None, False)],
    )
    assert [todo.text for todo in index.todos()] == ["Book it", "Call Anna"]
    assert [todo.text for todo in index.todos(owner="anna") + index.todos(owner="MULLER")] == ["Book it"] * 2
    assert (index.todos(owner="Ben"), len(index.todos(owner="Ben", done=True))) == ([], 1)
    minutes = item.minutes.read()
    item.minutes.write(replace(minutes, todos=[replace(todo, done=True) for todo in minutes.todos]))
    assert index.todos() == []
