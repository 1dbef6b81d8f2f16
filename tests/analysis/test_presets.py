import pytest

from aime_appliance.analysis import genre, preset
from aime_appliance.analysis.minutes import Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import BadInput
from aime_appliance.protocol.models import Completion
from aime_appliance.records import Passage, Transcript
from tests.analysis.harness import SECTIONS, minutes_of, texts, transcript

SAID = {
    "en": {
        "step": "Unplug the pump from the wall socket.",
        "warning": "Never touch the hot boiler.",
        "requirement": "The sensor must survive frost.",
        "risk": "The old firmware crashes in winter.",
        "advice": "Experts recommend yearly inspections.",
        "conclusion": "In summary, old pumps waste energy.",
        "change": "From now on the canteen serves breakfast.",
    },
    "de": {
        "step": "Ziehen Sie den Stecker der Pumpe.",
        "warning": "Niemals den heißen Kessel berühren.",
        "requirement": "Der Sensor muss Frost überstehen.",
        "risk": "Die alte Firmware stürzt im Winter ab.",
        "advice": "Fachleute empfehlen jährliche Kontrollen.",
        "conclusion": "Alte Pumpen verschwenden folglich Energie.",
        "change": "Ab sofort bietet die Kantine Frühstück an.",
    },
    "ru": {
        "step": "Отключите насос от розетки.",
        "warning": "Никогда не трогайте горячий котёл.",
        "requirement": "Датчик должен выдерживать мороз.",
        "risk": "Старая прошивка даёт сбой зимой.",
        "advice": "Специалисты рекомендуют ежегодный осмотр.",
        "conclusion": "Таким образом, старые насосы тратят энергию.",
        "change": "Отныне столовая подаёт завтрак.",
    },
}
OWN = """\
notes: |
  Interview:
  {text}

  List {count} quotes {as they fell}. Begin a promise with TODO:.
sections:
  todos:
    heading: Zusagen für später
"""


@pytest.mark.parametrize("language", SAID)
@pytest.mark.parametrize(
    ("name", "decisions", "todos", "open_questions"),
    [
        ("meeting", [], [], []),
        ("briefing", ["change"], [], []),
        ("article", ["conclusion"], ["advice"], []),
        ("technical", [], ["requirement"], ["risk"]),
        ("tutorial", ["warning"], ["step"], []),
    ],
)
def test_each_preset_takes_something_else_from_one_text(language, name, decisions, todos, open_questions):
    said = SAID[language]
    minutes = minutes_of([f"Anna: {sentence}" for sentence in said.values()], language=language, kind=name)
    expected = [[said[cue] for cue in cues] for cues in (decisions, todos, open_questions)]
    assert [texts(getattr(minutes, section)) for section in SECTIONS[1:]] == expected
    assert minutes.preset == name


@pytest.mark.parametrize("language", SAID)
@pytest.mark.parametrize(
    ("name", "speakers", "cues"),
    [
        ("meeting", ["Anna", "Ben"], ["step", "warning"]),
        ("briefing", ["Anna", "Anna"], ["change", "advice"]),
        ("tutorial", ["Anna", "Anna"], ["step", "warning"]),
        ("technical", [None, None], ["requirement", "risk"]),
        ("article", [None, None], ["advice", "conclusion"]),
    ],
)
def test_a_preset_is_picked(language, name, speakers, cues):
    passages = [
        Passage(speaker=who, text=SAID[language][cue]) for who, cue in zip(speakers, cues, strict=True)
    ]
    assert genre.of(Transcript(language, passages)) == name


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("interview.yaml", OWN.encode()),
        ("Interview.YML", OWN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("interview.yaml", f"# Mine\n\n{OWN}".replace("notes:", "Notes:").encode("utf-16")),
    ],
)
def test_an_owners_preset_needs_only_its_prompt(tmp_path, file, content):
    (tmp_path / file).write_bytes(content)
    said, prompts = "The bakery sponsors the school fair.", []

    def ask(request):
        prompts.append(request.prompt)
        return Completion(f"TODO: {said}", 1, 1, False, "mock")

    writer = Writer(ask, preset.load("Interview", tmp_path), 4096, "{text} fairs", [], str)
    minutes = Analysis(writer).minutes(transcript([f"Anna: {said}"]), "en", lambda _: None)
    assert (texts(minutes.todos), minutes.headings) == ([said], {"todos": "Zusagen für später"})
    assert "{as they fell}" in prompts[0]
    assert prompts[0].count(said) == 1
    assert "interview" in preset.names(tmp_path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "name: value"),
        ("notes: Sum it up.", "lacks {text}"),
        ("count: 3", "notes"),
        ("notes: '{text}'\ncuont: 3", "cuont"),
        ("notes: '{text}'\nsections: {todos: {cue: luck}}", "no cue 'luck'"),
        ("notes: Text: {text}", "line 1"),
        ("#" * 70_000, "larger than"),
    ],
    ids=range(7),
)
def test_a_faulty_preset_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "mine.yaml").write_text(content)
    with pytest.raises(BadInput, match=rf"mine\.yaml.*{cause}"):
        preset.load("mine", tmp_path)
