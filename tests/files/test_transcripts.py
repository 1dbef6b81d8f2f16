import json

import docx
import pytest

from aime_appliance.errors import BadInput
from aime_appliance.records import Passage, Transcript
from aime_appliance.reports import transcripts as reports
from aime_appliance.sources import transcripts
from aime_appliance.sources.kinds import kind_of

TIMED = [
    Passage(speaker="Jörg Weiß", text="Grüße & schöne Tage für alle.", start=1.5, end=4.0),
    Passage(speaker="Anna", text="Heute um 10:30 geht es weiter.", start=3604.25, end=3607.0),
]
ZOOM = """WEBVTT

1
00:00:01.500 --> 00:00:04.000
Jörg Weiß: Grüße & schöne Tage für alle.

2
01:00:04.250 --> 01:00:07.000
Anna: Heute um 10:30 geht es weiter.
"""
TEAMS = """WEBVTT

NOTE recorded on Monday

5f0c-11/15-0
00:01.500 --> 00:04.000 align:start
<v Jörg Weiß>Grüße &amp; schöne
Tage für alle.</v>

5f0c-11/16-0
01:00:04.250 --> 01:00:07.000
<v Anna>Heute um <i>10:30</i> geht es weiter.</v>
"""
SRT = ZOOM.removeprefix("WEBVTT\n\n").replace(".500", ",500").replace(".000", ",000").replace(".250", ",250")
WHISPER = json.dumps(
    {
        "segments": [
            {"id": 0, "start": p.start, "end": p.end, "speaker": p.speaker, "text": f" {p.text}"}
            for p in TIMED
        ]
    },
    ensure_ascii=False,
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        assert kind_of(tmp_path / "file") == "transcript"
        return transcripts.read(tmp_path / "file")

    return read


@pytest.mark.parametrize("text", [ZOOM, TEAMS, SRT, WHISPER])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_timed_formats_however_they_were_saved(read, text, encoding, line_end):
    assert read(text.replace("\n", line_end), encoding) == TIMED


@pytest.mark.parametrize(
    "text", [SRT.replace("\n", "\n\n"), SRT.replace("\n\n", "\n"), f"My meeting\n\n{SRT}"]
)
def test_blank_lines_and_a_title_change_nothing(read, text):
    assert read(text) == TIMED


@pytest.mark.parametrize("form", ["srt", "vtt", "json"])
def test_what_is_written_is_read_back(read, form):
    assert read(reports.render(Transcript("de", TIMED), form, "x")) == TIMED


def test_utf8_is_never_taken_for_another_encoding(read):
    assert read("Schön. " + "栏趶代兼" * 4)[0].text == "Schön. " + "栏趶代兼" * 4


GERMAN = "Jörg: Wir müssen das Büro bis März räumen.\nAnna: Schön, dann grüßen wir die Nachbarn.\n"
RUSSIAN = "Анна: Начнём с бюджета на этот год.\nБорис: Я согласен, денег мало.\n"
ENGLISH = "Anna: It’s late – the “new” oven isn’t here yet.\nBen: We’ll open in May, won’t we?\n"
TURKISH = "Ayşe: Yarın toplantıda bütçeyi görüşeceğiz. Çalışanların ücretleri değişmeyecek.\n"
POLISH = "Łukasz: Jutro omówimy budżet. Proszę przygotować zestawienie wydatków i świadczeń.\n"
JAPANESE = "田中: 明日の会議では予算について話し合います。資料を準備してください。\n"
SAVED_AS = {
    GERMAN: ["cp1252", "mac-roman", "cp850"],
    ENGLISH: ["cp1252", "mac-roman"],
    RUSSIAN: ["cp1251", "koi8-r", "cp866"],
    TURKISH: ["cp1254"],
    POLISH: ["cp1250", "iso8859-2"],
    JAPANESE: ["cp932"],
}


@pytest.mark.parametrize("text", SAVED_AS, ids=range(len(SAVED_AS)))
def test_legacy_encodings(read, text):
    assert {name: read(text, name) for name in SAVED_AS[text]} == dict.fromkeys(SAVED_AS[text], read(text))


def test_the_zeros_that_a_crash_leaves_at_the_end(read):
    assert read(GERMAN + "\0" * 500) == read(GERMAN)


@pytest.mark.parametrize("text", [GERMAN * 9, RUSSIAN * 9, "Anna: It’s late, isn’t it?\n" * 9], ids=range(3))
@pytest.mark.parametrize("byte", [b"\x81", b"\x92", b"\xe4", b"\xff"])
def test_one_bad_byte_garbles_nothing_else(tmp_path, text, byte):
    (tmp_path / "bad").write_bytes(text.encode() + b"Ben: Fine " + byte + b" then.")
    with pytest.raises(
        BadInput, match=f"bad is UTF-8 but for a character in line {len(text.splitlines()) + 1}"
    ):
        transcripts.read(tmp_path / "bad")


def test_rttm():
    line = reports.render(Transcript("de", TIMED), "rttm", "a b").splitlines()[0]
    assert line == "SPEAKER a_b 1 1.500 2.500 <NA> <NA> Jörg_Weiß <NA> <NA>"


@pytest.mark.parametrize(
    ("paragraphs", "start"),
    [
        (["0:0:2.90 --> 0:0:4.0\nAnna\nHello there.", "0:0:4.0 --> 0:0:5.0\nBen\nHi."], 2.09),
        (["Weekly call", "4 January 2027, 10:00am", "\nAnna   0:03\nHello there.", "\nBen   0:04\nHi."], 3),
    ],
)
def test_both_word_layouts_of_teams(tmp_path, paragraphs, start):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(tmp_path / "file")
    first, second = transcripts.read(tmp_path / "file")
    assert (first, second.speaker) == (
        Passage(speaker="Anna", text="Hello there.", start=start, end=4),
        "Ben",
    )


def test_speaker_lines_keep_their_numbers(read):
    text = "Планёрка\nДата: 4 января\n\nАнна: Начнём с бюджета на этот год.\n"
    text += "Вот в чём дело: денег мало.\nАННА: Что скажете?\nБорис:\nЯ согласен."
    assert [(p.line, p.speaker) for p in read(text, "cp1251")] == [
        (1, None), (2, None), (4, "Анна"), (5, "Анна"), (6, "Анна"), (8, "Борис")
    ]  # fmt: skip


def test_plain_prose_has_no_speakers(read):
    passages = read("We met at noon.\nWarning: the pump leaks.\nIt will be fixed.")
    assert [(p.speaker, p.text) for p in passages][1] == (None, "Warning: the pump leaks.")


def test_an_unreadable_time_is_named(read):
    with pytest.raises(BadInput, match="line 6"):
        read(SRT.replace("01:00:07,000", "soon"))


def test_a_file_past_the_limit_is_refused(read):
    with pytest.raises(BadInput, match="20 MB"):
        read("word " * (transcripts.MAX_MB * 2**18))
