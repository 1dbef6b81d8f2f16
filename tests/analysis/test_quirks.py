"""Whatever a small model answers, nothing invented and no debris reaches the minutes."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aime_appliance.analysis import preset
from aime_appliance.analysis.chunks import tokens
from aime_appliance.errors import ModelFailed
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Term
from tests.analysis.harness import filler, findings, minutes_of, noting, texts, wording
from tests.doubles.llm import copyist

MEETING = [
    "Anna: The new warehouse costs forty thousand euros a year.",
    "Ben: The roof of the old warehouse does not keep out the rain.",
    "Anna: So we decided to rent the new warehouse in March.",
    "Ben: I will send the contract to the landlord by Friday.",
]
POINT = "The new warehouse costs 40,000 euros a year."
TODO = "Send the contract to the landlord by Friday."


def test_prose_instead_of_notes_is_salvaged():
    minutes = minutes_of(
        MEETING, noting(f"Okay! That was a fascinating conversation. {POINT} Anything else?")
    )
    assert texts(minutes.key_points) == [POINT]
    assert not minutes.gaps


def test_broken_json_does_not_leak():
    broken = f'{POINT}\n```json\n{{"summary": "The roof, "todos": [{{"x": ]}}\n```'
    minutes = minutes_of(MEETING, lambda _: broken)
    assert POINT in texts(minutes.key_points)
    assert not re.search(r'[{}\[\]`"]|json', wording(minutes))


def test_todos_as_objects_are_flattened():
    minutes = minutes_of(MEETING, noting(json.dumps({"todos": [{"aufgabe": TODO, "wer": "Anna"}]})))
    assert [(todo.text, todo.owner, todo.due) for todo in minutes.todos] == [(TODO, "Ben", "Friday")]


def test_null_and_object_debris_in_lists_is_dropped():
    reply = json.dumps({"key_points": ["null", None, "[object Object]", "?", POINT]})
    assert texts(minutes_of(MEETING, noting(reply)).key_points) == [POINT]


def test_an_echo_of_the_instructions_is_no_answer():
    minutes = minutes_of(MEETING, lambda prompt: prompt.partition("\n\n")[2])
    assert not re.search("agreed on|someone|unanswered|subject|label", wording(minutes))
    assert minutes.gaps


def test_prompts_hold_no_example_and_a_phantom_task_is_dropped():
    prompts = preset.load("meeting")
    assert not re.search(r"(?i)example|e\.g\.|such as", repr(prompts))
    minutes = minutes_of(MEETING, noting("TODO: Order a new compressor.", f"FACT: {POINT}"))
    assert "compressor" not in wording(minutes)


def test_an_invented_compound_gives_way_to_the_quote():
    said = "Die Aufnahme läuft über zwei getrennte Kanäle im Studio."
    model = noting("FACT: Die Audio-Dualeintragung läuft über zwei getrennte Kanäle.")
    assert texts(minutes_of([f"Anna: {said}"], model, "de").key_points) == [said]


def test_a_chunk_gets_one_more_try():
    replies = iter(["}{", POINT, ""])
    minutes = minutes_of(MEETING, lambda _: next(replies))
    assert (texts(minutes.key_points), minutes.gaps) == ([POINT], [])


def test_typographic_quotes_and_trailing_commas_are_repaired():
    minutes = minutes_of(MEETING, noting(f"{{„kernpunkte“: [“{POINT}”,], “todos”: [“{TODO}”,],}}"))
    assert (texts(minutes.key_points), texts(minutes.todos)) == ([POINT], [TODO])


def test_no_prompt_is_long_and_the_instruction_comes_last():
    prompts = []
    minutes_of(filler(1500), prompts=prompts, context=16384)
    assert max(tokens(request.prompt) for request in prompts) < 1300
    assert all("plant" not in request.prompt.rpartition("\n\n")[2] for request in prompts)


def test_placeholders_are_neither_shown_nor_kept():
    assert not re.search(r"\.\.\.|…|<", repr(preset.load("meeting")))
    minutes = minutes_of(MEETING, noting("DECISION: ...", POINT, summary="TITLE: ...\nOVERVIEW: <summary>"))
    assert not re.search(r"\.\.\.|<", wording(minutes))


@pytest.mark.parametrize(
    ("lie", "invented"),
    [
        ("The new warehouse costs 50,000 euros a year.", "50"),
        ("The new warehouse costs ninety thousand euros a year.", "ninety"),
        ("The new warehouse in Lisbon costs 40,000 euros a year.", "Lisbon"),
        ("Peter will send the contract to the landlord.", "Peter"),
        ("Send the contract to the landlord by Monday.", "Monday"),
        ("We decided to rent the new warehouse in May.", "May"),
        ("We decided not to rent the new warehouse.", "not to rent"),
        ("The roof of the old warehouse keeps out the rain.", "keeps out"),
        ("The new warehouse warehouse warehouse costs euros.", "warehouse warehouse"),
        ("The new warehouse costs euros, see http://example.org/x.", "http"),
    ],
)
@pytest.mark.parametrize("label", ["FACT", "DECISION", "TODO", "OPEN"])
def test_a_fluent_lie_reaches_nothing(lie, invented, label):
    minutes = minutes_of(MEETING, noting(f"{label}: {lie}", summary=f"TITLE: {lie}\nOVERVIEW: {lie}"))
    assert invented not in wording(minutes)


def test_a_loop_that_ran_into_the_limit_counts_once():
    reply = Completion(f"FACT: {POINT}\n" * 40 + "FACT: The roof of the old", 1, 1, True, "mock")
    assert texts(minutes_of(MEETING, lambda _: reply).key_points) == [POINT]


@pytest.mark.parametrize("reply", ["", "None", "I cannot help with that.", "{", "la " * 3000])
def test_nothing_usable_is_a_gap(reply):
    minutes = minutes_of(MEETING, lambda _: reply)
    assert [(gap.line, gap.last_line) for gap in minutes.gaps] == [(1, 4)]
    assert all(finding.text.lower() in finding.evidence[0].quote.lower() for finding in findings(minutes))


def test_a_model_that_never_answers_is_a_failure():
    def broken(_):
        raise ModelFailed("it crashed")

    with pytest.raises(ModelFailed):
        minutes_of(MEETING, broken)


WORDS = [*" ".join(line.partition(": ")[2] for line in MEETING).split(), "\nFACT:", "\nDECISION:", "\nTITLE:"]
POISON = ["Zorbax", "731", "{", '"]', "null", "<b>", "Tuesday", "twelve", "Иванов", "\x00", "```"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS + POISON), max_size=40))
def test_no_mix_of_true_words_and_poison_gets_through(words):
    written = wording(minutes_of(MEETING, lambda _: " ".join(words)))
    assert not [poison for poison in POISON if poison in written]


def test_the_glossary_corrects_the_model_too():
    model = noting("FACT: The Amy recorder needs a larger heat sink.")
    lines = ["Anna: The Aime recorder needs a much larger heat sink."]
    minutes = minutes_of(lines, model, terms=[Term("Aime", ["Amy"])])
    assert texts(minutes.key_points) == ["The Aime recorder needs a larger heat sink."]


def test_a_term_without_sound_alikes_is_a_hint_only_where_it_may_be_meant():
    prompts = []
    minutes_of(
        ["Anna: The cubernetes cluster needs more memory."],
        copyist,
        prompts=prompts,
        terms=[Term("Kubernetes"), Term("Zorbax")],
    )
    assert "Kubernetes" in prompts[0].prompt
    assert "Zorbax" not in prompts[0].prompt
