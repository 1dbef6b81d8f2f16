"""The model's check of each reworded item against its quotes."""

import pytest

from tests.analysis.harness import filler, findings, minutes_of, texts, wording

SAID = "Ben: Um the the harbour pump leaks, so the cellar valve stays shut."
STITCHED = "The cellar pump leaks at the harbour valve."


def checking(verdict, *notes):
    return lambda prompt: verdict if prompt.startswith("Premise:") else "\n".join(notes)


def test_the_check_sees_the_quotes_and_the_note_and_nothing_else():
    prompts = []
    minutes_of([*filler(3), SAID], checking("Yes", STITCHED), prompts=prompts)
    [check] = [request for request in prompts if request.prompt.startswith("Premise:")]
    assert check.prompt.splitlines()[:2] == [
        "Premise: the harbour pump leaks, so the cellar valve stays shut.",
        f"Hypothesis: {STITCHED}",
    ]
    assert check.max_tokens == 1


@pytest.mark.parametrize(("verdict", "stands"), [("Yes", True), ("No", False), (" no.", False), ("Hm", True)])
def test_true_words_joined_wrongly_go_if_the_model_says_no(verdict, stands):
    assert (STITCHED in wording(minutes_of([SAID], checking(verdict, STITCHED)))) == stands


@pytest.mark.parametrize(
    ("language", "said", "note"),
    [
        ("en", "Um if the the harbour pump leaks oil, we stop.", "The harbour pump leaks oil."),
        ("en", "Um the the ferry will probably leave the harbour.", "The ferry will leave the harbour."),
        ("de", "Äh wenn die Pumpe im Hafen Öl verliert, stoppen wir.", "Die Pumpe im Hafen verliert Öl."),
        ("ru", "Э-э если насос в порту теряет масло, мы встанем.", "Насос в порту теряет масло."),
    ],
)
def test_a_reservation_is_not_dropped(language, said, note):
    assert note not in texts(findings(minutes_of([f"Ben: {said}"], checking("Yes", note), language)))


@pytest.mark.parametrize(
    "note",
    [
        "The harbour pump leaks 40 litres.",
        "The harbour pump leaks since Monday.",
        "The harbour pump of Siemens leaks.",
        "The harbour pump does not leak.",
    ],
)
def test_a_yes_cannot_admit_what_code_has_refused(note):
    assert note not in wording(minutes_of([SAID], checking("Yes", note)))


def test_a_refused_wording_gives_way_to_the_speakers_own():
    lines = ["Anna: Um okay so let's just go for the the steel case then, I guess.", "Ben: Yeah, it lasts."]
    minutes = minutes_of(lines, checking("No", "We decided on a case of steel."))
    assert texts(findings(minutes)) == texts(minutes.decisions) == ["We will go for the steel case."]


def test_padding_from_elsewhere_is_cut_off():
    lines = ["Ben: Um the harbour pump is far too loud at night.", *filler(12), "Ben: Um it um saves power."]
    minutes = minutes_of(lines, checking("Yes", "The harbour pump is too loud at night, but saves power."))
    assert "The harbour pump is too loud at night." in texts(minutes.key_points)


def test_what_nobody_promised_is_not_written_as_what_will_be():
    said = "Ben: Um I like the the idea of a steel case for the pump."
    minutes = minutes_of([said], checking("Yes", "The pump will have a steel case."))
    assert texts(findings(minutes)) == ["Proposed: The pump should have a steel case."]


@pytest.mark.parametrize(("reply", "decided"), [("Yeah, that is the plan.", True), ("No, too heavy.", False)])
def test_a_summing_up_question_is_decided_by_its_answer(reply, decided):
    minutes = minutes_of(["Anna: Um so we're going for the steel case?", f"Ben: {reply}"], checking("Yes"))
    quotes = [[evidence.quote for evidence in decision.evidence] for decision in minutes.decisions]
    assert quotes == ([["Um so we're going for the steel case?", reply]] if decided else [])


def test_a_sum_of_money_is_noted_though_the_model_overlooks_it():
    lines = [
        *["Anna: Um the the pump hums."] * 3,
        "Ben: Um and the the new pump um costs nine hundred euros, so that's that.",
        "Anna: Um maybe the the valve costs ten euros.",
    ]
    minutes = minutes_of(lines, checking("Yes", "TOPIC: Pump"))
    assert texts(findings(minutes)) == ["The new pump costs nine hundred euros."]


def test_an_open_question_is_not_put_to_the_check():
    said = "Ben: Um the question is whether the the landlord pays for the roof of it."
    minutes = minutes_of([said], checking("No", "Does the landlord pay for the roof?"))
    assert texts(minutes.open_questions) == ["Does the landlord pay for the roof?"]


def test_a_quote_that_stands_for_itself_brings_no_others():
    lines = ["Ben: The harbour pump leaks at night.", "Ben: The cellar valve stays shut."]
    minutes = minutes_of(lines, checking("No", "The harbour pump leaks at the cellar valve at night."))
    assert [[e.quote for e in point.evidence] for point in minutes.key_points] == [[lines[0][5:]]]


def test_an_open_question_that_the_model_words_badly_stands_as_spoken():
    said = "The question is whether the landlord pays part of it."
    minutes = minutes_of([f"Ben: {said}"], checking("Yes", "Is the owner willing to cover the cost?"))
    assert texts(minutes.open_questions) == [said]
