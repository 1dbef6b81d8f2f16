import pytest

from aime_appliance.records import Options
from aime_appliance.speech.transcriber import Transcriber
from tests.speech.sounds import blocks


@pytest.fixture
def transcribe(tmp_path_factory):
    def run(samples, ask, recogniser="parakeet", **options):
        transcriber = Transcriber(tmp_path_factory.mktemp("item"), ask, Options(**options), recogniser)
        list(transcriber.run(blocks(samples)))
        return transcriber

    return run
