"""The round of tasks at the end of a meeting."""

import pytest

from tests.analysis.harness import minutes_of, noting

OPENING = [
    "Head Gardener: The hedges along the drive look fine.",
    "Catering Manager: The kitchen was cleaned today.",
    "Anna: Um so here are the the tasks for the next meeting.",
]


def todos(*lines):
    return [(todo.owner, todo.text, todo.due) for todo in minutes_of([*OPENING, *lines], noting()).todos]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (
            "Um Clara gets the seating plan, and the wine list is for Martin.",
            [("Clara", "Work on the seating plan.", None), ("Martin", "Work on the wine list.", None)],
        ),
        (
            "The HG is going to prepare the rose beds, and catering, you'll be checking the menu.",
            [
                ("Head Gardener", "Prepare the rose beds.", None),
                ("Catering Manager", "Check the menu.", None),
            ],
        ),
        (
            "Um the two of you, Clara and Martin, have to work together on the invitations.",
            [("Clara, Martin", "Work together on the invitations.", None)],
        ),
        (
            "Um Clara will book the band by Friday, and Martin will order the chairs.",
            [("Clara", "Book the band by Friday.", "Friday"), ("Martin", "Order the chairs.", None)],
        ),
        (
            "Um Clara will order 5 50-litre drums, napkins, candles and more chairs.",
            [("Clara", "Order 5 50-litre drums, napkins, candles and more chairs.", None)],
        ),
        (
            "Um by Friday, Clara will book the band, and Martin will order the chairs tomorrow.",
            [("Clara", "Book the band.", "Friday"), ("Martin", "Order the chairs tomorrow.", "tomorrow")],
        ),
        ("And um you're gonna be working on the guest list.", [(None, "Work on the guest list.", None)]),
    ],
)
def test_each_task_goes_to_whoever_was_called_before_it(said, expected):
    assert todos(f"Anna: {said}") == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["Anna: Um Clara is the wedding planner."],
        ["Anna: Um you can find the guest list in the folder."],
        ["Anna: Um if the hall is free, Clara will book the band."],
        ["Anna: Um Clara will not book the band."],
        ["Anna: Um you have to book the band.", "Head Gardener: No, I am away."],
    ],
)
def test_naming_someone_gives_no_task(lines):
    assert todos(*lines) == []
