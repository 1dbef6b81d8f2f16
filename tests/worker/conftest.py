import pytest

from tests.analysis.harness import filler
from tests.doubles.llm import serving
from tests.worker.office import TALK, Office


@pytest.fixture
def llm(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("AIME_LLM_URL", server.url)
        yield server


@pytest.fixture
def meeting(tmp_path):
    path = tmp_path / "Jour fixe.txt"
    path.write_text(
        "Anna: We decided to rent the new warehouse in March.\n"
        "Ben: I will send the contract to the landlord by Friday.\n"
        "Anna: The Amy recorder needs a much larger heat sink.\n"
    )
    return path


@pytest.fixture
def long_meeting(tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("\n".join(filler(250)))
    return path


@pytest.fixture
def talk(tmp_path):
    path = tmp_path / "talk.txt"
    path.write_text(TALK)
    return path


@pytest.fixture
def office(settings, library, talk):
    return Office.with_talk(settings, library, talk)
