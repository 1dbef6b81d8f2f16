import os

import pytest

from aime_appliance import config
from aime_appliance.library.items import Library

SHARED_BETWEEN_HOMES = {"AIME_MODELS", "AIME_VOICE_MODEL"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home of its own, and none of the developer's settings."""
    for name in [name for name in os.environ if name.startswith("AIME_")]:
        if name not in SHARED_BETWEEN_HOMES:
            monkeypatch.delenv(name)
    monkeypatch.setenv("AIME_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def settings(home):
    return config.load()


@pytest.fixture
def library(settings):
    return Library(settings)
