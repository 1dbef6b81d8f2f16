"""Chunks go to a server side by side, as many as it takes."""

import threading

import pytest

from aime_appliance.config import Settings
from aime_appliance.engines import lan
from aime_appliance.errors import BadInput, LlmUnreachable
from aime_appliance.protocol.models import Complete, CompleteAll
from tests.doubles.llm import serving


def requests(count):
    return CompleteAll([Complete("", str(number), 5) for number in range(count)])


def client(server, **changes):
    return lan.LanServer(None, Settings(home="", llm_url=server.url, llm_model="small", **changes))


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(lan, "PAUSES", (0,) * len(lan.PAUSES))


def test_rounds_grow_by_one_and_halve_when_the_server_is_busy():
    widths = [4, 5, 6, 3, 4]
    # A request is answered only once all of its round are there, so a narrower round would time out.
    gates = [
        (round_, gate)
        for round_, gate in enumerate(map(threading.Barrier, widths))
        for _ in range(gate.parties)
    ]

    def answer(prompt):
        round_, gate = gates.pop(0)
        first = gate.wait(30) == 0
        return 429 if round_ == 2 and first else f"answer {prompt}"

    with serving(answer) as server:
        replies = client(server)(requests(sum(widths) - 1))
    assert [reply.text for reply in replies] == [f"answer {number}" for number in range(21)]
    assert not gates


def test_one_failure_costs_one_answer():
    with serving(lambda prompt: 500 if prompt == "1" else "fine") as server:
        assert [reply and reply.text for reply in client(server)(requests(3))] == ["fine", None, "fine"]


def test_retries_are_capped():
    with serving(lambda _: 503) as server, pytest.raises(LlmUnreachable, match="stays busy"):
        client(server)(requests(10))
    assert len(server.prompts) == 4 + 2 + 1 + 1 + 1 + 1


def test_the_reduce_goes_to_its_own_model():
    with serving(lambda _: "fine") as server:
        ask = client(server, llm_reduce_model="large")
        ask(Complete("", "notes", 5))
        ask(Complete("", "summary", 5, reducing=True))
        assert server.models == ["small", "large"]
        with pytest.raises(BadInput, match="llm_reduce_model is refused"):
            client(server, llm_reduce_model="large:cloud")
