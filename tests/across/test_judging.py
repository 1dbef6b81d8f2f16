"""The guarantees that code carries, with models that agree to everything, to nothing, or make things up."""

import pytest

from aime_appliance.analysis.across import answer, claims, comparison, figures
from aime_appliance.analysis.across.model import Model
from aime_appliance.analysis.across.text import Text
from aime_appliance.analysis.tongue import tongue
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Passage, Transcript
from tests.across.stock import transcript

FILLER = {
    "en": ["Welcome to the quarterly review.", "Parking spaces remain scarce.", "The canteen reopens soon."],
    "de": ["Willkommen zur Sitzung.", "Parkplätze bleiben knapp.", "Die Kantine öffnet bald."],
    "ru": ["Добро пожаловать на заседание.", "Парковок мало.", "Столовая скоро откроется."],
}


class Scripted(Model):
    def __init__(self, claim="TRUE", contradiction="YES", sentence="NONE"):
        self.prompts = []

        def ask(request):
            self.prompts.append(request.prompt)
            reply = (
                claim
                if "Claim:" in request.prompt
                else contradiction
                if "contradict" in request.prompt
                else sentence
            )
            return Completion(reply, 1, 1, truncated=False, model="scripted")

        super().__init__(ask)


def checked(claim, lines, model, language="en"):
    source = transcript(FILLER[language] + lines, language)
    outcome, spans = claims.check(claim, Text(source), model)
    return outcome, [source.passages[at].text[first:last] for at, first, last in spans]


ALTERED = [
    ("en", "The new server costs 500 euros.", "The new server costs 600 euros."),
    ("en", "The new server costs five hundred euros.", "The new server costs 50 euros."),
    ("en", "The new server costs 500 euros.", "The new server costs 500 dollars."),
    ("en", "The release is planned for Friday.", "The release is planned for Monday."),
    ("en", "Anna leads the migration project.", "Peter leads the migration project."),
    ("en", "We signed the contract with Acme.", "We signed the contract with Globex."),
    ("en", "The board approved the merger.", "The board has not approved the merger."),
    ("en", "The board did not approve the merger.", "The board did approve the merger."),
    ("en", "The office moves from Bonn to Berlin.", "The office moves from Berlin to Bonn."),
    (
        "en",
        "The team has 10 people and meets for 15 minutes.",
        "The team has 15 people and meets for 10 minutes.",
    ),
    ("de", "Der neue Server kostet 500 Euro.", "Der neue Server kostet 5.000 Euro."),
    ("de", "Der Vorstand genehmigt die Fusion nicht.", "Der Vorstand genehmigt die Fusion."),
    ("de", "Das Projekt leitet Frau Weber.", "Das Projekt leitet Frau Schulz."),
    ("de", "Die Lieferung der Geräte kommt im März.", "Die Lieferung der Geräte kommt im April."),
    ("ru", "Новый сервер стоит 500 рублей.", "Новый сервер стоит 700 рублей."),
    ("ru", "Совет одобрил слияние компаний.", "Совет не одобрил слияние компаний."),
    ("ru", "Новым проектом руководит Анна.", "Новым проектом руководит Ольга."),
]


@pytest.mark.parametrize(("language", "said", "altered"), ALTERED)
def test_an_altered_claim_is_never_supported_whatever_the_model_says(language, said, altered):
    assert checked(said, [said], Scripted(), language) == ("supports", [said])
    assert checked(altered, [said], Scripted(), language)[0] != "supports"
    assert checked(altered, [said], Scripted(claim="UNKNOWN"), language) == ("contradicts", [said])


def test_the_model_must_agree_too():
    said = ["The new server costs 500 euros."]
    assert checked(said[0], said, Scripted(claim="UNKNOWN")) == ("inconclusive", [])
    assert checked("The new server costs 600 euros.", said, Scripted("UNKNOWN", "NO")) == ("inconclusive", [])
    assert checked(said[0], said, garbled := Scripted(claim="Well, I")) == ("inconclusive", [])
    assert garbled.unusable == 1


def test_what_a_source_is_silent_on_is_not_contradicted():
    said = ["The new server runs in the basement."]
    assert (
        checked("The new server was bought secondhand.", said, Scripted(claim="FALSE"))[0] == "inconclusive"
    )
    assert checked("Whales are mammals.", said, model := Scripted()) == ("inconclusive", [])
    assert model.prompts == []


def test_a_question_and_a_description_support_nothing():
    assert (
        checked("The server costs 500 euros.", ["The server costs 500 euros?"], Scripted())[0]
        == "inconclusive"
    )
    described = Text(Transcript("en", [Passage(text="The server costs 500 euros.", page=1, described=True)]))
    assert claims.check("The server costs 500 euros.", described, Scripted()).outcome == "inconclusive"


def test_wordings_that_mean_the_same_are_supported():
    only = ["Only Anna can cancel the order."]
    assert checked("Nobody but Anna can cancel the order.", only, Scripted()) == ("supports", only)
    they = ["Sprints give the rhythm. They last one month."]
    assert checked("Sprints last one month.", they, Scripted()) == ("supports", they)


def test_what_is_taken_back_later_is_not_supported():
    lines = ["Anna: The launch is in May.", "Ben: Hello again.", "Anna: The launch is in June instead."]
    model = Scripted()
    model.bears_out = lambda evidence, _: "May" in evidence
    assert checked("The launch is in May.", lines, model) == (
        "inconclusive",
        ["The launch is in June instead."],
    )


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("Der neue Server kostet 500 Euro.", "supports"),
        ("Der neue Server kostet 600 Euro.", "inconclusive"),
        ("Der neue Server kostet nicht 500 Euro.", "inconclusive"),
    ],
)
def test_a_translation_counts_only_with_its_numbers_and_negation(claim, outcome):
    said = "The new server costs 500 euros."
    assert checked(claim, [said], Scripted(sentence=said))[0] == outcome


DIALOGUE = [
    "Ben: What does the new server cost?",
    "Anna: Um, five hundred euros.",
    "Ben: The printer is not broken.",
]


@pytest.mark.parametrize(
    ("question", "reply", "found"),
    [
        ("What does the server cost?", "The server costs 500 euros.", ("The server costs 500 euros.", 2)),
        ("What does the server cost?", "The server costs 900 euros.", None),
        ("What does the server cost?", "The server costs a fortune in gold.", None),
        ("What does the server cost?", "NONE", None),
        ("What does the server cost?", "The text does not say what the server costs.", None),
        ("What does the server from Dell cost?", "It costs 500 euros.", None),
        ("Is the printer broken?", "Yes, the printer is broken.", (None, 1)),
        ("Is the printer broken?", "NONE", (None, 1)),
        ("When is the flight?", "The flight is on Friday.", None),
    ],
)
def test_an_answer_says_no_more_than_its_quotes(question, reply, found):
    texts = {7: Text(transcript(FILLER["en"] + DIALOGUE))}
    result = answer.answer(question, tongue("en"), texts, Scripted(sentence=reply))
    assert (result and (result.text, len(result.quotes))) == found


@pytest.mark.parametrize(
    ("question", "met", "not_met"),
    [
        ("How long may it last?", "It is a 15-minute event.", "It has 15 members."),
        ("Wie lange dauert es?", "Höchstens zwei Wochen.", "Es kostet zwei Euro."),
        ("Сколько времени это займёт?", "Около трёх месяцев.", "Около трёх человек."),
        ("When does it open?", "On the twentieth of May.", "It may open late."),
        ("Bis wann?", "Bis Freitag.", "Bis dann."),
        ("How much does it cost?", "About $90.", "About 90 people."),
        ("Сколько человек?", "Их пятнадцать.", "Их много."),
    ],
)
def test_a_question_knows_the_kind_of_figure_that_answers_it(question, met, not_met):
    assert [figures.parsed(question).is_met_by(text) for text in (met, not_met)] == [True, False]
    assert not figures.parsed("What happens when it rains?").figure


def test_the_model_is_shown_a_date_that_stands_apart_from_its_subject():
    said = ["Anna: We plan the opening of our shop.", *FILLER["en"] * 2, "Ben: So we open on 20 June."]
    model = Scripted(sentence="The shop opens on 20 June.")
    found = answer.answer("When does the shop open?", tongue("en"), {1: Text(transcript(said))}, model)
    assert [span.passage for span in found.quotes] == [len(said) - 1]


def compared(first, second, model):
    sources = [transcript(lines) for lines in (first, second)]
    found = comparison.compare(list(map(Text, sources)), [set(), set()], model, lambda _: None)

    def words(quote):
        return " ".join(sources[quote.source].passages[at].text[a:b] for at, a, b in quote.spans)

    pairs = {relation: [tuple(map(words, pair)) for pair in pairs] for relation, pairs in found.pairs.items()}
    return pairs | {"only": [list(map(words, quotes)) for quotes in found.only]}


def test_a_comparison_sorts_what_both_say_and_what_only_one_does():
    same, pets, leave = (
        "Salaries are paid at the end of each month.",
        "Dogs may visit the office.",
        "Holidays need written approval.",
    )
    rent = ("The monthly rent amounts to 900 euros.", "The monthly rent amounts to 950 euros.")
    keys = (
        "Visitors collect badges at reception.",
        "Hosts phone down to reception, then fetch visitors personally from the lobby.",
    )
    model = Scripted(claim="UNKNOWN")
    found = compared([pets, same, keys[0], rent[0]], [same, keys[1], rent[1], leave], model)
    assert found == {
        "agreements": [(same, same)],
        "conflicts": [rent],
        "differences": [keys],
        "only": [[pets], [leave]],
    }
    assert all("rent" in prompt for prompt in model.prompts)


@pytest.mark.parametrize(("said", "altered"), [pair[1:] for pair in ALTERED if pair[0] == "en"])
def test_altered_sentences_never_agree(said, altered):
    found = compared([*FILLER["en"], said], [*FILLER["en"], altered], Scripted())
    assert set(found["agreements"]) == {(same, same) for same in FILLER["en"]}


def test_the_model_is_asked_a_bounded_number_of_times():
    def lines(price):
        return [f"Article {n} of kind {n + 1000} weighs {price + n} grams in total." for n in range(150)]

    model = Scripted(claim="UNKNOWN")
    found = compared(lines(5000), lines(7000), model)
    assert len(model.prompts) <= 2 * comparison.JUDGED_PAIRS
    assert len(found["conflicts"] + found["differences"]) == 150


def test_changed_figures_come_first_even_in_a_short_row():
    before = ["Staff may park behind the main building on weekdays.", "Rent\t900", *FILLER["en"]]
    after = ["Staff and guests may park behind the main building on weekdays.", "Rent\t950", *FILLER["en"]]
    assert compared(before, after, Scripted("UNKNOWN"))["conflicts"] == [(before[1], after[1])]
    assert compared(before, after, Scripted())["differences"] == [
        (before[1], after[1]),
        (before[0], after[0]),
    ]


def test_one_exchanged_word_may_be_a_conflict_but_a_connective_or_a_renaming_is_none():
    case = [f"The case of the remote control is made of {stuff}." for stuff in ("rubber", "titanium")]
    owner = [f"{word}, the owner remains fully accountable." for word in ("However", "Regardless")]
    duties = ("signs every purchase order", "opens the morning shift", "answers customer letters")
    renamed = [[f"The {role} {duty}." for duty in duties] for role in ("chief", "manager")]
    sides = [[case[side], owner[side], *renamed[side]] for side in (0, 1)]
    assert compared(*sides, Scripted("UNKNOWN"))["conflicts"] == [tuple(case)]
