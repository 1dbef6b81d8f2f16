import pytest

from aime_appliance import intake
from aime_appliance.records import Options
from aime_appliance.worker.reading import Reading
from aime_appliance.worker.run import Run
from tests.documents.press import Press
from tests.support import running


@pytest.fixture
def press():
    return Press()


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "document.pdf"


@pytest.fixture
def arbiter(home):
    with running("arbiter", "tests.doubles.arbiter"):
        yield


@pytest.fixture
def read(settings):
    """Import a file, or take an item again, and read it as the worker does."""

    def read(file, password=None, settings=settings, **options):
        options = Options(**options)
        item = (
            file if hasattr(file, "id") else intake.add(settings, file, file.name, options, password=password)
        )
        reading = Reading(Run(item, settings, "import"), options)
        transcript = reading.transcript()
        reading.item, reading.language, reading.passages = item, transcript.language, transcript.passages
        reading.texts = [passage.text for passage in transcript.passages]
        return reading

    return read
