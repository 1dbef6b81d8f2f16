import json

import pytest

from aime_appliance.analysis import preset
from aime_appliance.analysis.documents import advice, relevance
from aime_appliance.analysis.documents.critic import Critic
from aime_appliance.analysis.documents.report import NOT_READ, Report, focus
from aime_appliance.analysis.tongue import tongue
from aime_appliance.analysis.writer import Writer
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Evidence, Finding, Gap, Options, Passage, Transcript
from tests.documents.press import HARBOUR, LIBRARY, ORCHARD, by_poppler
from tests.doubles.llm import serving
from tests.support import aime

COST = "The work costs 4.2 million euros and is not covered by the present budget."
SUNDAYS = "The town library opens on Sundays from next spring."


class Model:
    """It answers by a word of the prompt's instruction. Its notes are about the library alone."""

    def __init__(self, **answers):
        self.answers, self.prompts = {"TOPIC": f"TOPIC: Town library\n{SUNDAYS}"} | answers, []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        return next((answer for word, answer in self.answers.items() if word in prompt), "NONE")

    def asked(self, word):
        return [prompt for prompt in self.prompts if word in prompt]

    def report(self, *pages, **options):
        def ask(request):
            return Completion(self(request.prompt), 1, 1, False, "model")

        passages = [
            Passage(text=text, page=n) for n, page in enumerate(pages, 1) for text in page.split("\n")
        ]
        options = Options(**options)
        writer = Writer(ask, preset.load("article"), 4096, focus(options), [], str)
        return Report(Transcript("en", passages), options, writer, ask).minutes("en", lambda _: None)


def cited(findings):
    return [(finding.text, [evidence.page for evidence in finding.evidence]) for finding in findings]


def test_a_report_from_the_command_line(press, pdf, monkeypatch):
    for number, text in enumerate([LIBRARY, HARBOUR], 126):
        press.sheet(text).put([str(number)], 290, 800)
    model = Model(recommendations="Find the 4.2 million euros that the work costs.", Yes="Yes")
    with serving(lambda prompt: model(prompt.replace("recommendations of", ""))) as server:
        monkeypatch.setenv("AIME_LLM_URL", server.url)
        asked = ["--task", "What does the work cost?", "--report-type", "Review and advice"]
        done = aime("process", press.sheet().save(pdf), *asked, "--format", "json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["overview"].startswith(COST)
    assert report["key_points"][0]["evidence"] == [
        {"page": 2, "printed_page": "127", "quote": COST, "speaker": None}
    ]
    assert COST in by_poppler(pdf, 2)
    assert report["recommendations"][0]["evidence"][0]["quote"] == COST
    assert "Kind of report: Review and advice" in model.asked("TOPIC")[0]
    shown = aime("show", 1).stdout
    assert all(line in shown for line in ("p. 2 (printed as 127)", "100% of the", "Without text: p. 3"))


@pytest.mark.parametrize(
    ("verdict", "repair", "finding"),
    [
        ("No", "", None),
        (
            "Yes",
            "The authority will deepen the northern channel.",
            "The authority will deepen the northern channel.",
        ),
        ("Yes", "The authority will not deepen the northern channel.", HARBOUR.partition(" The work")[0]),
        ("Yes", "Bananas are yellow.", HARBOUR.partition(" The work")[0]),
    ],
)
def test_a_missed_passage_gets_one_judgement_and_at_most_one_repair(verdict, repair, finding):
    model = Model(Answer=verdict, State=repair)
    report = model.report(LIBRARY, HARBOUR, task="What happens to the channel?")
    assert (len(model.asked("Answer")), len(model.asked("State"))) == (1, verdict == "Yes")
    assert [point.text for point in report.key_points if "channel" in point.text] == [finding] * bool(finding)
    assert report.grounded == (1 if repair in ("", finding) else 0.5)
    assert not report.recommendations


def test_what_is_already_cited_costs_no_judgement():
    model = Model()
    assert model.report(LIBRARY, HARBOUR, task="Sundays").key_points[0].text == SUNDAYS
    assert not model.asked("Answer")


def test_each_part_of_a_task_is_looked_for_and_rows_share_a_judgement():
    rows = "\n".join(f"Crane {name}\tQuay\t{tons}" for name, tons in [("Ada", 40), ("Bob", 55), ("Cleo", 70)])
    model = Model(Answer="Yes")
    report = model.report(
        LIBRARY, f"Name\tPlace\tTons\n{rows}", ORCHARD, fact_criteria="cranes, apple harvest"
    )
    assert {"Name: Crane Cleo; Place: Quay; Tons: 70", ORCHARD.partition(" Prices")[0]} <= {
        p.text for p in report.key_points
    }
    assert len(model.asked("Answer")) == 2
    assert any("Name | Place | Tons" in prompt for prompt in model.asked("Answer"))
    by_its_head = model.report(LIBRARY, f"Name\tPlace\tTons\n{rows}", task="How many tons?").key_points
    assert [point.text[-8:] for point in by_its_head[:3]] == ["Tons: 40", "Tons: 55", "Tons: 70"]


@pytest.mark.parametrize("task", ["When does the library open?", "Wann öffnet die Bücherei?"])
def test_a_long_document_is_read_where_it_bears_on_the_task(monkeypatch, task):
    monkeypatch.setattr(relevance, "LONG_TOKENS", 500)
    pages = [ORCHARD] * 12 + [LIBRARY] + [HARBOUR] * 7
    model = Model(Translate="When does the library open?")
    report = model.report(*pages, task=task)
    assert report.gaps == [
        Gap(reason=NOT_READ, page=1, last_page=12),
        Gap(reason=NOT_READ, page=14, last_page=20),
    ]
    assert (len(report.pages.unread), cited(report.key_points)) == (19, [(SUNDAYS, [13])])
    assert not model.asked("harvest")
    for options in {"task": task, "all_pages": True}, {"task": "Fasse das Dokument zusammen"}, {}:
        assert not model.report(*pages, **options).pages.unread


def test_a_question_for_a_figure_is_answered_by_figures_and_not_padded():
    answers = [
        f"The {name} event is limited to {n} hours." for n, name in enumerate(("blue", "red", "last"), 2)
    ]
    decoys = ["The last long winter was a long time ago for us.", "The ferry is 30 years old by now."]
    model = Model(
        Answer="Yes", TOPIC="\n".join(f"{text.partition('. ')[0]}." for text in (LIBRARY, ORCHARD, HARBOUR))
    )
    report = model.report(LIBRARY, ORCHARD, HARBOUR, *decoys, *answers, task="How long may each event last?")
    texts = [point.text for point in report.key_points]
    assert (set(texts[:3]), len(texts) <= 5, set(decoys) & set(texts)) == (set(answers), True, set())


def test_a_statement_stitched_from_two_subjects_is_taken_back():
    stitched = "Growers in the valley report that two further librarians will be hired."
    report = Model(TOPIC=stitched, TITLE=f"OVERVIEW: {stitched}").report(ORCHARD, LIBRARY)
    assert stitched not in [report.overview, *(point.text for point in report.key_points)]
    assert report.grounded == 0


def test_the_critic_moves_drops_and_trims_quotes():
    passages = [
        Passage(text="Costs and Benefits", page=1),
        Passage(text=f"(a) {COST}", page=2, printed_page="ii"),
        Passage(text="A ship lies in the harbour.", page=2, described=True),
    ]

    def checked(text, quote, page):
        finding = Finding(text, [Evidence(quote=quote, speaker=None, page=page)])
        return Critic(passages, tongue("en"), None).checked([finding])

    right = [Finding(COST, [Evidence(quote=COST, speaker=None, page=2, printed_page="ii")])]
    assert checked(COST, COST.replace("million", "mil-\nlion"), 3) == right
    assert checked(f"(a) {COST}", f"(a) {COST}", 1)[0].evidence[0].quote == COST
    assert checked(COST.replace(" not", ""), COST, 1) == right
    for quote, page in (
        (COST, 4),
        (COST.replace("4.2", "2.4"), 2),
        (passages[2].text, 2),
        (passages[0].text, 1),
    ):
        assert checked("Something.", quote, page) == []


def test_a_finding_that_begins_with_a_pronoun_gets_its_subject():
    text = "Ships must wait. The lock opens at dawn.  It closes after two hours."
    finding = Finding("It closes after two hours.", [Evidence(quote=text[-26:], speaker=None, page=1)])
    (checked,) = Critic([Passage(text=text, page=1)], tongue("en"), None).checked([finding])
    assert checked.text == checked.evidence[0].quote == text.removeprefix("Ships must wait. ")


def test_recommendations_come_only_when_asked_for_and_invent_nothing():
    written = (
        "Announce that the library opens on Sundays.\nOpen the library on Sundays for 9 hours.\nBuy a boat."
    )
    report = Model(reader=written).report(LIBRARY, task="What should we do about Sundays?")
    assert cited(report.recommendations) == [("Announce that the library opens on Sundays.", [1])]
    assert advice.is_asked_for("Bericht mit Empfehlungen")
    assert not advice.is_asked_for("A summary without any recommendations")
