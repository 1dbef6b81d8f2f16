"""The commands, through the real worker and arbiter, with a scripted LLM server."""

import json
import threading

import pytest
from click.testing import CliRunner
from fpdf import FPDF

from aime_appliance import config
from aime_appliance.cli.main import aime as commands
from aime_appliance.errors import AimeError, BadInput
from aime_appliance.library import results, studies
from aime_appliance.protocol import wire
from aime_appliance.protocol.corrections import Strike, correct, passage_key
from aime_appliance.protocol.knowledge import Order
from aime_appliance.protocol.worker import Delete
from tests.across.stock import add, files_holding
from tests.doubles import internet, llm
from tests.support import running, wait_until

RENT = "The monthly rent for Zanzibar is {} euros."
PAY = "Salaries are paid at the end of each month."


def judge(prompt):
    """True if the claim is there word for word. It echoes the text, as a bad model might."""
    text, _, claim = prompt.partition("\n\nClaim: ")
    if claim:
        return ("TRUE " if claim.partition("\n")[0] in text else "UNKNOWN ") + text
    return RENT.format(900) if "Question:" in prompt else "YES"


def run(*arguments, status=0):
    """Standard output, or the message of the error that gives this exit status."""
    result = CliRunner().invoke(commands, list(map(str, arguments)))
    if isinstance(result.exception, AimeError):
        assert result.exception.exit_status == status, result.exception
        return result.stderr + str(result.exception)
    assert result.exit_code == status, (result.exception, result.output)
    return result.stdout


def data(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options))


@pytest.fixture
def model(monkeypatch):
    with llm.serving(judge) as server:
        monkeypatch.setenv("AIME_LLM_URL", server.url)
        monkeypatch.setenv("AIME_LLM_MODEL", "mock")
        with running("arbiter"):
            yield server


@pytest.fixture
def two(library):
    first = add(
        library, f"Anna: {RENT.format(900)}", f"Ben: {PAY}", title="Spring", decisions=[RENT.format(900)]
    )
    return first, add(
        library, f"Ben: {PAY}", f"Anna: {RENT.format(950)}", "Ben: Dogs may visit the office.", title="Autumn"
    )


def test_search_todos_and_facts_as_people_and_scripts_read_them(library):
    assert (run("search", "rent"), data("todos"), data("facts", "--stats")["total"]) == (
        "Nothing was found.\n",
        [],
        0,
    )
    add(library, "Anna: I will \x1b[2Jpay the rent.", title="Spring", todos=[("pay the rent", "Anna", False)])
    assert run("search", "Rents").splitlines()[1:] == [
        "  To-dos, line 1: pay the rent",
        "  Anna, line 1: I will  [2Jpay the rent.",
    ]
    assert run("todos", "--owner", "anna").splitlines()[1:] == ["    1  [ ] pay the rent (Anna)"]
    (fact,) = data("facts", "re", "--tag", "todo")
    assert f"{fact['id']}  pay the rent  [todo, open]" in run("facts")
    assert "1  item 1: Spring" in run("facts", "--stats")
    assert "no item 9" in run("search", "rent", "--item", 9, status=2)


def test_ask_compare_and_crosscheck_and_what_is_left_after_a_strike_and_a_delete(
    library, settings, model, two
):
    with running("worker"):
        answer = data("ask", "What is the rent for Zanzibar?")
        assert (answer["text"], [(e["item"], e["line"]) for e in answer["evidence"]]) == (
            RENT.format(900),
            [(1, 1)],
        )
        assert run("ask", "Where is the key?") == "Nothing was found on that.\n"

        compared = data("compare", 1, 2)
        ((first, second),) = (pair.values() for pair in compared["conflicts"])
        assert [(q["item"], q["line"], q["quote"]) for q in first + second] == [
            (1, 1, RENT.format(900)),
            (2, 2, RENT.format(950)),
        ]
        assert (len(compared["agreements"]), compared["only"][0][0]["quote"]) == (
            1,
            "Dogs may visit the office.",
        )
        assert f"“{RENT.format(950)}”" in run("show", compared["id"])

        (fact,) = data("facts")
        checked = data("crosscheck", PAY, "Whales sing.", "--fact", fact["id"], "--source", 2)
        assert [claim["verdict"] for claim in checked["claims"]] == [
            "supported",
            "inconclusive",
            "contradicted",
        ]
        assert [(f["id"], f["crosscheck"]) for f in data("facts", "--verdict", "contradicted")] == [
            (fact["id"], 4)
        ]
        assert [check["source"] for check in data("crosscheck", fact["id"])["claims"][0]["checks"]] == [0]

        correct(settings, Strike(2, [passage_key(two[1].transcript.read().passages[1])]))
        assert data("facts")[0]["verdict"] is None
        after = json.loads(run("show", compared["id"], "--format", "json"))
        assert (after["conflicts"], len(after["agreements"]), after["withdrawn"]) == ([], 1, 1)

        run("facts", "--delete", fact["id"])
        assert (data("facts"), two[0].minutes.read().decisions) == ([], [])
        wire.call(settings, "worker", Delete(1))
        assert "Zanzibar" not in run("show", checked["id"])
        assert (
            files_holding(library.folder.parent, "zanzibar") == files_holding(library.folder, "spring") == []
        )


def test_files_are_read_once_and_a_killed_check_asks_nothing_twice(library, settings, model, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text(f"Anna: {RENT.format(900)}\nBen: {PAY}\n")
    (listed := tmp_path / "claims.txt").write_bytes(
        f"\ufeff1. {PAY}\r\n\r\n2. {RENT.format(900)}\r\n".encode()
    )
    with running("worker") as worker:
        result = data("crosscheck", "--claims", listed, "--source", notes)
        assert [claim["verdict"] for claim in result["claims"]] == ["supported"] * 2
        assert data("crosscheck", "Whales sing.", "--source", notes)["sources"] == result["sources"]
        model.prompts.clear()
        release = threading.Event()
        model.answer = lambda prompt: judge(prompt) if PAY in prompt or release.wait(60) else 500
        order = Order(items=[1], claims=[PAY, RENT.format(900)])
        item = studies.crosscheck(settings, library, order)
        wait_until(lambda: len(model.prompts) == 2)
        worker.kill()
    release.set()
    assert studies.crosscheck(settings, library, order).id == item.id
    with running("worker"):
        wait_until(lambda: item.status.state == "done")
    assert results.result(item).claims[1].verdict == "supported"
    assert sum(PAY in prompt for prompt in model.prompts) == 1


def test_outside_sources_are_off_shown_first_and_then_read(library, model, monkeypatch):
    with internet.serving() as site:
        site.pages["/rent"] = internet.html(f"<title>Listing</title><p>{RENT.format(950)}")
        pdf = FPDF()
        pdf.add_page()
        pdf.set_font("helvetica")
        pdf.text(20, 100, RENT.format(900))
        site.pages["/notes"] = 200, {}, bytes(pdf.output())
        site.pages["/search"] = (
            200,
            {},
            b'{"results": [{"url": "http://site.test/notes"}, {"url": "http://inside.test/rent"}]}',
        )
        order = ("crosscheck", RENT.format(900), "--source", "http://site.test/rent", "--research")
        assert "outside_sources" in run(*order, "--yes", status=2)
        for name, value in {
            "OUTSIDE_SOURCES": "true",
            "SEARCH_SERVICE": "searxng",
            "SEARCH_URL": "search.test",
        }.items():
            monkeypatch.setenv(f"AIME_{name}", value)
        refusal = run(*order, status=2)
        assert f"to search.test: {RENT.format(900)}" in refusal
        assert "to site.test: http://site.test/rent" in refusal
        assert (site.seen, library.ids()) == ([], [])

        monkeypatch.setenv("MOCK_INTERNET_PORT", str(site.server_port))
        with running("fetcher", "tests.doubles.internet"), running("worker"):
            result = data(*order, "--text", PAY, "--yes")
            assert [source["title"] for source in result["sources"]] == [
                "Listing",
                "Text 1",
                "notes",
                "http://inside.test/rent",
            ]
            assert "not on the public internet" in result["sources"][3]["problem"]
            (claim,) = result["claims"]
            assert [check["outcome"] for check in claim["checks"]] == [
                "contradicts",
                "inconclusive",
                "supports",
                "inconclusive",
            ]
            assert (claim["verdict"], claim["checks"][0]["evidence"][0]["url"]) == (
                "disputed",
                "http://site.test/rent",
            )
            assert f"## Disputed: {RENT.format(900)}" in run("redo", result["id"])
            assert sorted(seen.path.partition("?")[0] for seen in site.seen) == ["/notes", "/rent", "/search"]
            assert "status 404" in run(
                "crosscheck", PAY, "--source", "http://site.test/gone", "--yes", status=1
            )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", 1], "2 to 10"),
        (["compare", 1, 1], "different sources"),
        (["compare", 1, 9], "no item 9"),
        (["compare", 1, "missing.pdf"], "no such file"),
        (["compare", 1, 3], "one language"),
        (["crosscheck", " ", "--source", 1], "1 to 100 claims"),
        (["crosscheck", "x" * 501], "500 characters"),
        (["crosscheck", "--fact", "1-000000000000"], "no fact"),
        (["facts", "--verdict", "maybe"], "choose from"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_queued(library, two, arguments, cause):
    add(library, "Guten Tag.", language="de")
    assert cause in run(*arguments, status=2)
    assert library.ids() == [3, 2, 1]


def test_the_page_cannot_send_what_nobody_agreed_to(library, monkeypatch):
    monkeypatch.setenv("AIME_OUTSIDE_SOURCES", "true")
    with pytest.raises(BadInput, match="not been agreed"):
        studies.crosscheck(config.load(), library, Order(claims=[PAY], urls=["http://site.test/"]))
