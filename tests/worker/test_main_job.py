"""From audio to minutes."""

import json
import re

import pytest

from tests.support import ROOT, aime

SECTIONS = ("key_points", "decisions", "todos", "open_questions")


@pytest.mark.models
@pytest.mark.timeout(900)
def test_the_sample_through_real_models(monkeypatch):
    """The model is too small to word anything well, so this asks only what code guarantees for any."""
    monkeypatch.setenv("AIME_LLM", "smollm2-135m")
    monkeypatch.setenv("AIME_THREADS", "1")  # on a busy machine, llama.cpp's threads spin for each other
    run = aime("process", ROOT / "samples/meeting.ogg", "--format", "json")
    assert run.returncode in (0, 3), run.stderr
    minutes = json.loads(run.stdout)
    assert bool(minutes["gaps"]) == (run.returncode == 3)
    assert (minutes["language"], len(minutes["participants"])) == ("en", 4)
    assert minutes["title"]
    assert minutes["stats"]["generated_tokens"] > 0
    assert "smollm2-135m" in minutes["models"]

    segments = json.loads(aime("show", 1, "--transcript", "--format", "json").stdout)["segments"]
    said = {segment["start"]: segment for segment in segments}
    findings = [finding for section in SECTIONS for finding in minutes[section]]
    assert findings
    for finding in findings:
        assert finding["evidence"]
        for piece in finding["evidence"]:
            assert piece["quote"] in said[piece["start"]]["text"]
            assert piece["speaker"] == said[piece["start"]]["speaker"]

    words = set(
        re.findall(r"\w+", " ".join(f"{part['speaker']} {part['text']}" for part in segments).lower())
    )
    for todo in minutes["todos"]:
        assert words.issuperset(re.findall(r"\w+", f"{todo['owner'] or ''} {todo['due'] or ''}".lower()))
