"""From audio to minutes."""

import json

import pytest

from tests.analysis.harness import SECTIONS
from tests.support import ROOT, aime


@pytest.mark.models
@pytest.mark.timeout(900)
def test_the_sample_through_real_models(monkeypatch):
    monkeypatch.setenv("AIME_LLM", "smollm2-135m")  # too small to word anything, so the checks carry it
    run = aime("process", ROOT / "samples/meeting.ogg", "--format", "json")
    assert run.returncode in (0, 3), run.stderr
    minutes = json.loads(run.stdout)
    assert len(minutes["participants"]) == 4
    assert minutes["stats"]["generated_tokens"] > 0
    assert any("May" in decision["text"] for decision in minutes["decisions"])
    owners = {todo["due"]: todo["owner"] for todo in minutes["todos"]}
    assert len({owners["Friday"], owners["Wednesday"], owners["next Monday"]}) == 3
    segments = json.loads(aime("show", 1, "--transcript", "--format", "json").stdout)["segments"]
    said = {segment["start"]: segment["text"] for segment in segments}
    evidence = [piece for section in SECTIONS for item in minutes[section] for piece in item["evidence"]]
    assert all(piece["quote"] in said[piece["start"]] for piece in evidence)
