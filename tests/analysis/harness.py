"""The analysis with a function in place of the model."""

import random

import msgspec

from aime_appliance.analysis import preset
from aime_appliance.analysis.minutes import Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Passage, Transcript
from aime_appliance.speech.glossary import corrector
from tests.doubles.llm import copyist

SECTIONS = ("key_points", "decisions", "todos", "open_questions")
PARTS = ["pump", "valve", "filter", "sensor", "cable", "boiler", "turbine", "gasket", "nozzle", "bearing"]
STATES = ["quiet", "rusty", "stable", "noisy", "clean", "worn", "loose", "warm"]
SITES = ["harbour", "cellar", "north", "river", "hill", "airport", "forest"]


def filler(count, seed=0):
    """Lines of a dull report, in which nothing is decided."""
    pick = random.Random(seed).choice
    return [
        f"Ben: The {pick(PARTS)} at the {pick(SITES)} plant looked {pick(STATES)} beside the {pick(PARTS)}."
        for _ in range(count)
    ]


def transcript(lines, language="en"):
    split = (line.split(": ", 1) for line in lines)
    return Transcript(language, [Passage(speaker=s, text=t, line=n) for n, (s, t) in enumerate(split, 1)])


def analysis(model=copyist, prompts=None, context=4096, terms=(), task=None, kind="meeting"):
    def ask(request):
        if prompts is not None:
            prompts.append(request)
        answer = model(request.prompt)
        return answer if isinstance(answer, Completion) else Completion(answer, 1, 1, False, "mock")

    hints = [term.term for term in terms if not term.sounds_like]
    return Analysis(Writer(ask, preset.load(kind), context, task, hints, corrector(list(terms))))


def minutes_of(lines, model=copyist, language="en", written=None, **options):
    source = transcript(lines, language)
    minutes = analysis(model, **options).minutes(source, written or language, lambda _: None)
    for finding in findings(minutes):
        assert finding.evidence
        assert all(e.quote in source.passages[e.line - 1].text for e in finding.evidence)
    return minutes


def noting(*notes, summary=""):
    """A model that gives these notes for every chunk."""
    return lambda prompt: summary if "TITLE:" in prompt else "\n".join(notes)


def findings(minutes):
    return [finding for section in SECTIONS for finding in getattr(minutes, section)]


def texts(section):
    return [finding.text for finding in section]


def wording(minutes):
    """All that the model could have written."""
    owners = [f"{todo.owner} {todo.due}" for todo in minutes.todos]
    return "\n".join([minutes.title, minutes.overview, *texts(findings(minutes)), *owners])


def everything(minutes):
    return msgspec.json.encode(minutes).decode()
