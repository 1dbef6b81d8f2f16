import socket
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest

from aime_appliance.errors import AimeError, BadInput, NotFound
from aime_appliance.files import Journal
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import Library
from aime_appliance.protocol import wire
from aime_appliance.records import Origin, Term
from aime_appliance.speech.glossary import corrector

ORIGIN = Origin(kind="transcript", name="x", created=0)


def test_ids_are_unique_and_never_reused(library):
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda _: library.add(ORIGIN).id, range(16))) == list(range(1, 17))
    library.delete(library[16])
    assert library.add(ORIGIN).id == 17
    (library.folder / "counter").write_bytes(b"")
    assert library.add(ORIGIN).id == 18


def test_a_newer_format_is_refused(library, settings):
    library.create()
    (library.folder / "format").write_text("99")
    with pytest.raises(AimeError, match="newer Aime"):
        Library(settings)


def test_a_sweep_spares_scratch_in_use(library):
    with library.scratch() as busy:
        left = busy.parents[1] / "killed"
        left.mkdir()
        library.sweep()
        assert (busy.exists(), left.exists()) == (True, False)


def test_a_journal_torn_anywhere_keeps_its_whole_records(tmp_path):
    journal = Journal(tmp_path / "journal", Term)
    journal.append(Term("один"))
    first = journal.path.read_bytes()
    for cut in range(len(first)):
        journal.path.write_bytes(first + first[:cut])
        journal.append(Term("two"))
        assert list(journal) == [Term("один"), Term("two")]


@pytest.mark.parametrize("data", [struct.pack("!I", 2**31), struct.pack("!I", 2) + b"\xc1\xc1"])
def test_a_bad_message_is_no_hang_up(data):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(data)
        with pytest.raises(BadInput):
            wire.receive(ours, wire.Ping)


def test_the_glossary_merges_and_refuses_a_clash(library):
    glossary = Glossary(library)
    glossary.add("aime", ["Amy"])
    glossary.add(" Aime ", ["aim me"])
    with pytest.raises(BadInput, match="already stands for 'Aime'"):
        glossary.add("Emmy", ["AMY"])
    assert glossary.terms() == [Term("Aime", ["Amy", "aim me"])]
    glossary.remove("AIME")
    with pytest.raises(NotFound):
        glossary.remove("Aime")


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("amy, Amy's dreamy Amygdala", "Aime, Aime's dreamy Amygdala"),
        ("we aim  me at see plus plus", r"we Aime at C++ \1"),
        ("the Rock 5 is a rock", "the Rock 5 is a Rock 5"),
        ("Эми и эмиссия", "Aime и эмиссия"),
    ],
)
def test_sound_alikes_are_replaced_as_whole_words_and_only_once(heard, meant):
    terms = [
        Term("Aime", ["Amy", "aim me", "эми"]),
        Term(r"C++ \1", ["see plus plus"]),
        Term("Rock 5", ["rock"]),
    ]
    correct = corrector(terms)
    assert correct(heard) == correct(meant) == meant
