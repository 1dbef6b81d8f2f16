"""The same meeting in the forms that people and programs give it."""

import json
import re
import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from aime_appliance.errors import BadInput
from aime_appliance.sources import transcripts
from aime_appliance.sources.transcripts import parse

TURNS = [
    ("Anna Berg", 3, "We open the shop in May, and the point is this: we need two more bakers by then."),
    ("Jörg", 62, "I will publish the advert by Wednesday. Shall we talk again on Friday at 10:30?"),
    ("Anna Berg", 75, "Yes."),
    ("Wei", 130, "That suits me, as long as the oven has come and somebody has had the time to test it."),
]
SAID = [(name, text) for name, _, text in TURNS]
UNTIMED = [
    "{name}: {text}",
    "{name}:\n{text}\n",
    "[{name}]: {text}",
    "[{name}] {text}",
    "- {name}: {text}",
    "• {name}: {text}",
    "* **{name}:** {text}",
    ">> {name} : {text}",
    "{name}：{text}",
    "{name}\t{text}",
    "| {name} | {text} |",
]
TIMED = [
    "[{long}] {name}: {text}",
    "({short}) {name}: {text}",
    "{long} {name}: {text}",
    "{short} - {name}: {text}",
    "{long}\n{name}: {text}\n",
    "{long} {name}\n{text}",
    "{name} ({long}): {text}",
    "{name} ({long}):\n{text}\n",
    "{name} [{short}] {text}",
    "**{name}** [{long}]: {text}",
    "{name} {long} {text}",
    "{name} {short}\n{text}",
    "{name}   {short}\n{text}\n",
    "{name}\t{short}\n{text}",
    "{long}\t{name}\t{text}",
    "[{long}.000 --> 00:09:00.000]  [{name}]: {text}",
]
TITLES = [
    "",
    "Weekly call\n",
    "Bakery: weekly call\nDate: 4 January 2027, 10:00\n\n",
    "Weekly Call 10:00\n\n",
]


def written(form):
    return "\n".join(
        form.format(
            name=name, text=text, short=f"{at // 60}:{at % 60:02}", long=f"00:{at // 60:02}:{at % 60:02}"
        )
        for name, at, text in TURNS
    )


def said(passages):
    return [(passage.speaker, passage.text) for passage in passages]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("form", UNTIMED)
def test_speakers_without_times(form, title):
    passages = parse(title + written(form))
    assert said(passages) == [(None, line) for line in title.splitlines() if line] + SAID


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("form", TIMED)
def test_speakers_with_times(form, title):
    assert [(p.speaker, p.start, p.text) for p in parse(title + written(form))] == TURNS


def test_zoom_gives_the_time_of_day():
    passages = parse("[Anna] 10:02:11\nGood morning.\n\n[Ben Ito] 10:02:20\nHello.\n")
    assert [(p.speaker, p.start, p.end) for p in passages] == [("Anna", 0, 9), ("Ben Ito", 9, 9.4)]


def test_a_greeting_without_a_full_stop_is_no_title():
    assert said(parse("Anna: Good morning\nBen: Shall we start?\nCarl: Yes."))[0] == ("Anna", "Good morning")


@pytest.mark.parametrize("width", [32, 40, 60, 72])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_hard_wrapped_turns_are_whole(width, gap):
    text = gap.join(textwrap.fill(f"{name}: {text}", width) for name, text in SAID)
    passages = parse(text)
    assert said(passages) == SAID
    assert all(text.split("\n")[p.line - 1].startswith(p.speaker) for p in passages)


def test_long_wrapped_turns_keep_their_speakers():
    turns = [(name, f"{text} " * 11 + text) for name, text in SAID[:2]]
    assert said(parse("\n".join(textwrap.fill(f"{name}: {text}", 70) for name, text in turns))) == turns


@pytest.mark.parametrize(
    "name",
    [
        "ben",
        "ben ito",
        "+49 170 1234567",
        "(555) 010-0199",
        "Anna van der Berg",
        "iPhone von Eva",
        "SPEAKER_02",
    ],
)
def test_someone_who_speaks_once(name):
    assert said(parse(f"Anna: Hello.\n{name}: Hi.\nAnna: Good."))[1] == (name, "Hi.")


@pytest.mark.parametrize(
    "heading",
    [
        "Decision",
        "ACTION",
        "Action item 2",
        "Next steps",
        "Wichtig",
        "Offene Frage",
        "P.S.",
        "I said",
        "- Oven",
        "Решение",
    ],
)
def test_a_heading_is_no_speaker_however_often_it_comes(heading):
    line = f"{heading}: We open in May."
    assert said(parse(f"Anna: Hello.\n{line}\nBen: Hi.\n{line}")) == [
        ("Anna", "Hello."), ("Anna", line), ("Ben", "Hi."), ("Ben", line)
    ]  # fmt: skip


@pytest.mark.parametrize(
    "cue",
    [
        "Anna: Ready?\nBen: Yes.",
        "- Anna: Ready?\n- Ben: Yes.",
        "Anna: Ready? Ben: Yes.",
        "<v Anna>Ready?</v><v Ben>Yes.</v>",
    ],
)
def test_two_speakers_in_one_cue(cue):
    last = "<v Ben>Go on." if "<v" in cue else "Ben: Go on."
    passages = parse(f"WEBVTT\n\n00:01.000 --> 00:02.000\n{cue}\n\n00:03.000 --> 00:04.000\n{last}")
    assert said(passages) == [("Anna", "Ready?"), ("Ben", "Yes."), ("Ben", "Go on.")]


@pytest.mark.parametrize("mark", ["\u2028", "\u2029", "\f", "\v", "\x85"])
def test_only_newlines_count_as_lines(mark):
    passages = parse(f"Anna: One{mark}two.{mark}Ben: Three.\nAnna: Four.")
    assert [(p.line, p.speaker, p.text) for p in passages] == [
        (1, "Anna", "One two."), (1, "Ben", "Three."), (2, "Anna", "Four.")
    ]  # fmt: skip


STRAYS = [
    "See you at  10:30",
    "Lunch 12:30",
    "10:00 --> 11:00",
    "10:00 --> 11:00 lunch",
    "5 --> 6",
    "10:30 suits me",
]


@pytest.mark.parametrize("stray", [*STRAYS, "00:00:01.000 --> 00:00:02.000"])
@pytest.mark.parametrize("place", range(1, 5))
def test_a_stray_time_is_text(stray, place):
    lines = written("{name}: {text}").split("\n")
    passages = parse("\n".join([*lines[:place], stray, *lines[place:]]))
    assert said(passages) == [*SAID[:place], (SAID[place - 1][0], " ".join(stray.split())), *SAID[place:]]


def test_a_time_said_within_a_turn_is_text():
    passages = parse("Anna 0:03\nThe plan is\nLunch 12:30\nand a walk.\nBen 0:09\nGood.\nAnna 0:12\nThanks.")
    assert said(passages)[0] == ("Anna", "The plan is Lunch 12:30 and a walk.")


def test_what_stands_above_or_between_cues_is_kept():
    cues = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nThis is cue {n}.\n\nAnd more.\n\n" for n in (1, 2, 3)
    )
    texts = [passage.text for passage in parse(f"We open in May.\n\n{cues}")]
    assert texts == ["We open in May.", *(f"This is cue {n}. And more." for n in (1, 2, 3))]


FRAMES = [
    *UNTIMED,
    *TIMED,
    "{text}",
    "",
    "Decision: {text}",
    "{text} {short}",
    "{text}  {short}",
    "{text} --> {text}",
    "{short} --> {short}",
    "\n{long},000 --> {long},900\n{text}",
    "\n7\n{long},000 --> {long},900\n{name}: {text}\n",
    "{long}.000 --> {long}.900\n<v {name}>{text}",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(FRAMES), min_size=1, max_size=3).flatmap(
        lambda frames: st.lists(
            st.tuples(st.sampled_from(frames), st.integers(1, 14), st.sampled_from([".", ""]), st.booleans()),
            min_size=1,
            max_size=12,
        )
    ),
    st.sampled_from(["", "WEBVTT\n\n"]),
)
def test_no_word_is_ever_lost(lines, header):
    """In any mix of forms. Only a title above the first time may go, so a sentence comes first."""
    text = "w0x0 begins.\n"
    for number, (frame, count, stop, capital) in enumerate(lines, 1):
        words = " ".join(f"{'W' if capital else 'w'}{number}x{at}" for at in range(count)) + stop
        name = ["Anna", "Ben Ito"][number % 2]
        text += frame.format(name=name, text=words, short=f"0:{number:02}", long=f"00:00:{number:02}") + "\n"
    try:
        passages = parse(header + text)
    except BadInput as error:
        assert "has a time that cannot be read" in str(error)  # noqa: PT017 (a refusal loses nothing)
        return
    found = " ".join(f"{passage.speaker} {passage.text}" for passage in passages)
    assert set(re.findall(r"[wW]\d+x\d+", found)) == set(re.findall(r"[wW]\d+x\d+", text))


@pytest.mark.parametrize("head", [None, ("Time", "Speaker", "Text")])
def test_a_word_table(tmp_path, head):
    document = docx.Document()
    document.add_heading("Weekly call")
    table = document.add_table(0, 3)
    for row in filter(None, [head, *((f"{at // 60}:{at % 60:02}", name, text) for name, at, text in TURNS)]):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(tmp_path / "file")
    assert [(p.speaker, p.start, p.text) for p in transcripts.read(tmp_path / "file")] == TURNS


def test_a_table_of_figures_has_no_speakers():
    assert said(parse("Rent\t3000\nFlyers\t1200")) == [(None, "Rent 3000"), (None, "Flyers 1200")]


def test_tracked_changes_are_read_as_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("We open in ")._element
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>May.</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>June.</w:t></w:r></w:ins>"))
    document.save(tmp_path / "file")
    assert transcripts.read(tmp_path / "file")[0].text == "We open in June."


def test_json_of_whisper_cpp():
    segment = {
        "timestamps": {"from": "00:00:01,500"},
        "offsets": {"from": 1500, "to": 4000},
        "text": " Hello.",
    }
    (passage,) = parse(json.dumps({"transcription": [segment | {"speaker": "0"}]}))
    assert (passage.start, passage.end, passage.speaker, passage.text) == (1.5, 4, "Speaker 0", "Hello.")


def test_json_with_values_that_are_not_numbers_or_characters():
    text = """{"segments": [{"start": 1, "end": 2, "text": "One.", "avg_logprob": NaN},
        {"start": NaN, "end": Infinity, "text": "Two \\ud83d."}]}"""
    assert [(p.start, p.end, p.text) for p in parse(text)] == [(1, 2, "One."), (2, 2, "Two \ufffd.")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\\rtf1\\ansi Anna: Hello.\\par}", "this is RTF"),
        ("\n<!DOCTYPE html><p>Anna: Hello.", "this is HTML"),
        ("<p>Anna: Hello.</p>", "this is HTML"),
        ('<?xml version="1.0"?><tt/>', "this is XML"),
        ('{"name": "aime"}', "no `segments`"),
        ('{"segments": [\n{"text": "Hel', "broken in line 2"),
        ("a\n" * (transcripts.MAX_LINES + 1), "200,000 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_transcript_is_named(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text)


@pytest.mark.parametrize("piece", ["*", "-", "a", "a ", "[", "(", "1:", "\t|", "A. ", "<v "])
def test_an_endless_line_is_read_without_endless_backtracking(piece):
    assert len(parse(piece * 200_000 + "x")) == 1
