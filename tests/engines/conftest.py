import pytest

from tests.engines.server import Server


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(Server(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def no_models(tmp_path, monkeypatch):
    """An empty models' folder in place of the real one."""
    monkeypatch.setenv("AIME_MODELS", str(tmp_path / "models"))
    monkeypatch.delenv("AIME_VOICE_MODEL", raising=False)
    return tmp_path / "models"
