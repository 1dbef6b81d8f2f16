"""What may be called decided or assigned, and what a note may say, in all three languages."""

import pytest
from msgspec.structs import replace

from aime_appliance.analysis import checks
from aime_appliance.analysis.tongue import tongue
from tests.analysis.harness import analysis, filler, findings, minutes_of, noting, texts, transcript, wording


@pytest.mark.parametrize(
    ("language", "first", "later", "gone"),
    [
        (
            "en",
            "We decided to launch the app on 5 May.",
            "Actually, scrap the May date. We launch the app on 10 June instead.",
            "5 May",
        ),
        (
            "de",
            "Wir haben beschlossen, die App am 5. Mai zu starten.",
            "Kommando zurück. Wir starten die App doch erst am 10. Juni.",
            "5. Mai",
        ),
        (
            "ru",
            "Решили: запускаем приложение пятого марта.",
            "Передумали: запускаем приложение десятого июня.",
            "пятого марта",
        ),
    ],
)
def test_a_change_of_mind_in_plain_words_replaces_the_decision(language, first, later, gone):
    minutes = minutes_of([f"Anna: {first}", *filler(150), f"Anna: {later}"], language=language)
    assert minutes.decisions[-1].text in later
    assert gone not in wording(minutes)


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["Anna: How was your weekend?", "Ben: We decided to take the kids to the beach."]),
        ("de", ["Anna: Wie war dein Wochenende?", "Ben: Wir haben beschlossen, an den See zu fahren."]),
        ("ru", ["Анна: Как прошли выходные?", "Борис: Мы решили поехать с детьми на озеро."]),
        ("en", ["Anna: We should buy a second delivery van.", "Ben: The garage looks rather empty."]),
        ("en", ["Anna: We will buy a second delivery van.", "Ben: But the budget is spent."]),
        ("en", ["Anna: If the bank agrees, we will buy a second delivery van."]),
        ("de", ["Anna: Wenn die Bank zustimmt, kaufen wir einen zweiten Lieferwagen."]),
        ("ru", ["Анна: Если банк согласится, покупаем второй фургон для доставки."]),
    ],
)
def test_what_was_not_settled_is_no_decision_whatever_the_model_says(language, lines):
    model = noting(*(f"DECISION: {line.partition(': ')[2]}" for line in lines))
    assert not minutes_of(lines, model, language).decisions


def test_a_model_that_saw_a_decision_is_borne_out_by_a_yes():
    lines = ["Anna: I think we should um keep the the old delivery van.", "Ben: Yeah."]
    minutes = minutes_of(lines, noting("We decided to keep the old delivery van."))
    assert texts(minutes.decisions) == ["We decided to keep the old delivery van."]


@pytest.mark.parametrize(
    ("language", "request_", "refusal"),
    [
        ("en", "Ben, can you send the offer by Friday?", "No, I am away all week."),
        ("de", "Ben, kannst du das Angebot bis Freitag schicken?", "Nein, ich bin die ganze Woche weg."),
        ("ru", "Борис, подготовь смету до пятницы.", "Нет, я всю неделю в отъезде."),
    ],
)
def test_a_refused_request_is_no_task(language, request_, refusal):
    assert not minutes_of(
        [f"Anna: {request_}", f"Ben: {refusal}"], noting(f"TODO: {request_}"), language
    ).todos


def test_tasks_handed_out_in_one_breath_go_to_their_owners():
    lines = [
        "Head Gardener: The hedges along the drive look fine.",
        "Pool Keeper: The water in the pool is clear.",
        "Manager: So gardener, um, the Head Gardener is gonna be working on the rose beds, "
        "and Pool Keeper you're gonna be preparing the the winter cover.",
    ]
    assert [(todo.owner, todo.text) for todo in minutes_of(lines).todos] == [
        ("Head Gardener", "Work on the rose beds."),
        ("Pool Keeper", "Prepare the winter cover."),
    ]


def test_an_open_window_is_no_open_question():
    lines = ["Ben: Das Fenster im Lager bleibt offen.", "Anna: Ob wir die Halle vermieten, ist noch unklar."]
    assert texts(minutes_of(lines, language="de").open_questions) == [lines[1].partition(": ")[2]]


@pytest.mark.parametrize(
    ("language", "said", "true", "false"),
    [
        (
            "en",
            "The budget is eighty thousand euros and we have spent sixty thousand euros.",
            "We have spent 60,000 euros and the budget is 80,000 euros.",
            "The budget is 60,000 euros and we have spent 80,000 euros.",
        ),
        (
            "en",
            "Nine percent of customers aged thirty order bread online.",
            "9% of customers order bread online.",
            "30% of customers order bread online.",
        ),
        ("en", "Bread sales at the harbour rose.", "Harbour bread sales rose.", "Harbour bread sales fell."),
        ("en", "Bolt supplies Acme with screws.", "Bolt supplies Acme.", "Acme supplies Bolt."),
        ("de", "Der Umsatz im Laden ist gestiegen.", "Der Umsatz ist gestiegen.", "Der Umsatz ist gesunken."),
        ("ru", "Продажи хлеба в порту выросли.", "Продажи хлеба выросли.", "Продажи хлеба в порту упали."),
    ],
)
def test_true_words_in_a_false_order_do_not_pass(language, said, true, false):
    assert checks.supported(true, said, "", tongue(language))
    assert not checks.supported(false, said, "", tongue(language))


def test_a_reason_that_the_model_tacks_on_is_cut_off():
    said = "The um the new oven arrives two weeks late."
    model = noting("The new oven arrives two weeks late, frustrating loyal customers everywhere.")
    assert texts(minutes_of([f"Ben: {said}"], model).key_points) == ["The new oven arrives two weeks late."]


def test_a_marked_moment_always_appears():
    lines = filler(600)
    lines[300] = "Anna: Mind the step."
    source = transcript(lines)
    timed = [replace(p, start=30.0 * n, end=30.0 * n + 5) for n, p in enumerate(source.passages)]
    minutes = analysis().minutes(replace(source, passages=timed), "en", lambda _: None, marks=[9008])
    assert [(finding.text, finding.evidence[0].start) for finding in findings(minutes) if finding.marked] == [
        ("Mind the step.", 9000)
    ]


def test_a_chunk_ends_where_the_topic_changes():
    menu = ["soup", "salad", "bread", "cheese", "noodles", "apples", "rice"]
    canteen = [f"Anna: The canteen serves {menu[n % 7]} and {menu[n % 5]} to guests." for n in range(60)]
    prompts = []
    minutes_of([*filler(55), *canteen], prompts=prompts)
    assert "canteen" not in prompts[0].prompt
    assert prompts[1].prompt.count("plant") <= 2


def test_a_voice_note_takes_one_request():
    prompts = []
    said = "Ben: The pump at the harbour leaks. I will order a new gasket by Friday."
    minutes = minutes_of(
        [said], noting("TOPIC: Harbour Pump", "The pump at the harbour leaks."), prompts=prompts
    )
    assert (minutes.title, len(prompts)) == ("Harbour pump", 1)
    assert texts(minutes.todos) == ["Order a new gasket by Friday."]


def test_what_is_left_after_stop_does_not_grow_with_the_meeting():
    def model(prompt):
        words = prompt.splitlines()[1].split()
        return f"TOPIC: {' '.join(words[1:6])}\n{' '.join(words)}"

    for length in (300, 6000):
        lines, prompts = filler(length), []
        live = analysis(model, prompts=prompts)
        live.read_ahead(transcript(lines), "en")
        asked = set(prompts)
        live.minutes(transcript(lines), "en", lambda _: None)
        assert sum(len(request.prompt) for request in set(prompts) - asked) < 8000


@pytest.mark.parametrize(
    "said",
    [
        "Die Regierung hat beschlossen, die Steuer auf Diesel zu erhöhen.",
        "Wir beschließen zu viele Gesetze über die Köpfe der Bürger hinweg.",
        "Wir streichen den Gemeinden jedes Jahr weitere Zuschüsse.",
    ],
)
def test_what_a_speech_reports_or_complains_of_is_no_decision(said):
    speech = [f"Ben: Die Straßen im Bezirk {name} sind marode." for name in "ABCDEFGHIJ"]
    lines = ["Anna: Nun folgt die Aussprache.", *speech, f"Ben: {said}", *speech]
    assert not minutes_of(lines, noting(f"DECISION: {said}"), "de").decisions


def test_a_word_that_begins_a_sentence_is_no_owner():
    lines = [
        "Ben: That was our first order.",
        "Anna: First, could you send the offer to the client by Friday?",
    ]
    assert [todo.owner for todo in minutes_of(lines).todos] == [None]


@pytest.mark.parametrize(
    ("language", "planted"),
    [
        ("de", ["Abgemacht, Kassel.", "Ich bestelle die Regale.", "Der Preis bleibt offen."]),
        ("ru", ["Решили: Казань.", "Я закажу стеллажи.", "Цена пока неясна."]),
    ],
)
def test_short_items_reach_the_model(language, planted):
    prompts = []
    minutes_of([f"Anna: {line}" for line in planted], language=language, prompts=prompts)
    assert prompts[0].prompt.splitlines()[1:4] == planted
