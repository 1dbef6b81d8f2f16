import pytest

from aime_appliance import quotes
from aime_appliance.records import Passage

TEXT = (
    "The “ﬁnal” offer of 1,500 euros is unsafe: we can't pay in 10-12 weeks at -5 degrees, 10² or 3 4 times."
)


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ('the "final"  of-\nfer', "The “ﬁnal” offer"),
        ("«final» offer of 1,500\u00a0euros", "ﬁnal” offer of 1,500 euros"),
        ("we can’t pay in 10–12 weeks", "we can't pay in 10-12 weeks"),
    ],
)
def test_a_quote_is_found_however_it_is_typed(quote, found):
    assert TEXT[slice(*quotes.span(quote, TEXT))] == found


@pytest.mark.parametrize(
    "quote",
    [
        "500 euros",
        "offer of 1",
        "of 1.500",
        "safe: we",
        "we can",
        "in 1012 weeks",
        "5 degrees",
        "at 5",
        "102",
        "34",
        " ",
    ],
)
def test_a_changed_sense_is_not_found(quote):
    assert quotes.span(quote, TEXT) is None


def test_a_quote_moves_to_a_neighbouring_page_and_no_further():
    passages = [
        Passage(text=TEXT, page=4, printed_page="129"),
        Passage(text="A red boat.", page=5, described=True),
    ]
    moved = quotes.locate("is unsafe", passages, 5)
    assert (moved.quote, moved.page, moved.printed_page) == ("is unsafe", 4, "129")
    assert quotes.locate("is unsafe", passages, 6) is None
    assert quotes.locate("A red boat.", passages, 5) is None
