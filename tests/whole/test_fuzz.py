"""Our parsers, given good input with seeded damage. FUZZ_ROUNDS and FUZZ_SEED take them further."""

import io
import os
import random
import socket
import struct
from contextlib import suppress
from functools import reduce
from operator import or_

import msgspec
import pytest

from aime_appliance import config
from aime_appliance.analysis import preset, replies
from aime_appliance.errors import BadInput
from aime_appliance.library.recording import BLOCK_BYTES, STORED_BYTES, read_blocks, sealed, whole_blocks
from aime_appliance.protocol import corrections, models, speech, wire, worker
from aime_appliance.records import Options, Passage
from aime_appliance.sources import transcripts
from tests.support import ROOT

ROUNDS, SEED = int(os.environ.get("FUZZ_ROUNDS", "300")), os.environ.get("FUZZ_SEED", "")
PIECES = [
    *"\n\r\t\0 :,.-\"'[]{}()<>*#&!|%\\\ufeff\u2028\x85²٣İß",
    "\n\n", " --> ", "00:", "99:99", "-1", "1e999", "9" * 30, "9" * 5000, "NaN", "null", "true", "<v ",
    "&#0;", "&#xD800;", "\\ud800", "\\u0000", "2027-13-45", "0x", "!!int ", "!!bool ", "{text}", "<think>",
]  # fmt: skip
TRANSCRIPTS = [
    "Jour fixe\n\nAnna: We rent it.\nBen (Sales): Fine,\nby Friday.\nAnna: Good.\n",
    "1\n00:00:01,000 --> 00:00:02,500\n<i>Anna: Hi.</i>\n\n2\n00:00:03,000 --> 00:00:04,000\n- Yes.\n- No.\n",
    "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000 align:start\n<v Anna>Hello &amp; welcome.</v>\n",
    "[00:00:01] Anna: Hello.\n[00:00:05] Ben: Hi.\n[00:01:05] Anna: Bye.\n",
    "Anna  0:01\nHello.\n\nBen  0:05\nHi there.\n\nAnna  1:02:03\nBye.\n",
    'start,end,speaker,text\n0.5,2,Anna,"Hello, all."\n2,3.5,Ben,Hi.\n',
    "start\tend\ttext\n0\t2000\tHello.\n2000\t3500\tHi.\n",
    '{"segments": [{"start": 0.5, "end": 2, "speaker": "Anna", "text": "Hi."}, {"text": "Hi.", "line": 2}]}',
    '{"transcription": [{"offsets": {"from": 0, "to": 900}, "speaker": 1, "text": " Hello."}]}',
]
REPLIES = [
    "TITLE: The lease\nOVERVIEW: It is signed.\n**Decisions:**\n- We rent it.\n1. Ben calls (todo)\n",
    '<think>hm</think>```json\n{"decisions": ["We rent it."], "todos": [{"text": "Call", "due": 3}]}\n```',
]
REQUESTS = [
    wire.Ping(),
    worker.Jobs(3),
    worker.Redo(12, Options(language="de", speakers=3, task="Kosten „netto“")),
    corrections.Strike(2**40, ["ab", "ß"]),
    corrections.EditFinding(1, "key", text="Звонок", done=True, section="todos"),
    models.Complete("system", "prompt", 50),
    speech.PrintVoice(bytes(range(256))),
]
KNOWN = reduce(or_, map(type, REQUESTS))


@pytest.fixture
def chance(request):
    return random.Random(request.node.name + SEED)


def damaged(chance, samples, pieces=PIECES):
    for _ in range(ROUNDS):
        data = chance.choice(samples)
        for _ in range(chance.randint(1, 5)):
            at, other = chance.randint(0, len(data)), chance.choice(samples)
            borrowed = other[chance.randrange(len(other)) :][: chance.randint(0, 40)]
            inserted = chance.choice([chance.choice(pieces), borrowed, data[:0]]) * chance.choice(
                [1, 1, 1, 3]
            )
            data = data[:at] + inserted + data[at + chance.choice([0, 0, 1, 2, 10]) :]
        yield data


def test_a_transcript_is_refused_or_gives_passages_that_can_be_stored(chance):
    read = 0
    for text in damaged(chance, TRANSCRIPTS):
        with suppress(BadInput):
            passages = transcripts.parse(text)
            read += bool(passages)
            assert msgspec.json.decode(msgspec.json.encode(passages), type=list[Passage]) == passages
            for passage in passages:
                assert passage.text.strip()
                assert passage.line or 0 <= passage.start <= (passage.end or passage.start)
    assert read > ROUNDS / 2


def test_any_reply_gives_clean_statements(chance):
    found = [
        s for reply in damaged(chance, REPLIES) for s in replies.statements(reply, chance.random() < 0.5)
    ]
    assert len(found) > ROUNDS
    assert all(text.isprintable() and text.strip() and "{" not in text for _, text in found)


def test_a_preset_loads_or_its_file_is_named(chance, tmp_path):
    samples = [path.read_text() for path in sorted((ROOT / "aime_appliance/analysis/presets").iterdir())]
    for text, _ in zip(damaged(chance, samples), range(ROUNDS // 4), strict=False):
        (tmp_path / "mine.yaml").write_text(text)
        try:
            assert "{text}" in preset.load("mine", tmp_path).notes
        except BadInput as error:
            assert "mine.yaml" in str(error)  # noqa: PT017


def test_settings_load_or_their_file_is_named(chance, home):
    home.mkdir()
    for text in damaged(chance, ['# mine\nlanguage = "de"\nthreads = 2\nmax_hours = 1.5\nlan = "on"\n']):
        config.path().write_text(text)
        try:
            assert 0 < config.load().max_hours <= 24
        except BadInput as error:
            assert "config.toml" in str(error)  # noqa: PT017


def received(data):
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            theirs.sendall(data)
        return wire.receive(ours, KNOWN)


def sent(message):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        wire.send(ours, message)
        return theirs.recv(2**16)


@pytest.mark.parametrize("message", REQUESTS, ids=lambda message: type(message).__name__)
def test_a_message_arrives_whole_or_as_a_hang_up(message):
    data = sent(message)
    assert received(data) == message
    for cut in range(len(data)):
        with pytest.raises(ConnectionError):
            received(data[:cut])


def test_a_damaged_message_is_refused_or_is_a_request(chance):
    pieces = [bytes([byte]) for byte in range(256)] + [
        b"\x91" * 5000,
        b"\xdd\xff\xff\xff\xff",
        b"\xdf\x7f\xff\xff\xff",
    ]
    for body in damaged(chance, [sent(message)[4:] for message in REQUESTS], pieces):
        with suppress(BadInput):
            message = received(struct.pack("!I", len(body)) + body)
            assert received(sent(message)) == message


def test_damage_to_a_recording_costs_only_the_blocks_that_it_touches(chance):
    blocks = [chance.randbytes(BLOCK_BYTES) for _ in range(8)]
    whole = b"".join(sealed(block, index) for index, block in enumerate(blocks))
    for _ in range(ROUNDS):
        data = bytearray(whole[: chance.randint(0, len(whole))])
        for _ in range(chance.randint(0, 3)):
            at, size = chance.randint(0, len(data)), chance.choice([1, 512, 4096, STORED_BYTES])
            at = chance.choice([at, at // STORED_BYTES * STORED_BYTES])
            data[at : at + size] = chance.choice([bytes(size), chance.randbytes(size), whole[:size]])
        spans = [slice(index * STORED_BYTES, (index + 1) * STORED_BYTES) for index in range(len(blocks))]
        expected = [b if data[span] == whole[span] else None for b, span in zip(blocks, spans, strict=True)]
        while expected and expected[-1] is None:
            expected.pop()
        file = io.BytesIO(data)
        assert list(read_blocks(file, 0, whole_blocks(file))) == [b or bytes(BLOCK_BYTES) for b in expected]
