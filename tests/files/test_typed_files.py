"""Presets, and lists of claims and terms, as people type and save them."""

import docx
import pytest

from aime_appliance.analysis import preset
from aime_appliance.errors import BadInput
from aime_appliance.library.glossary import Glossary
from aime_appliance.records import Term
from aime_appliance.sources import lists
from tests.support import aime

PRESET = """conversation: true
notes: |
  Gespräch:
  {text}
sections:
  todos:
    heading: Zusagen für später
    cue: risk
"""
CLAIMS = ["The rent is 900 euros.", "Die Küche öffnet im Mai, später als früher."]


def loaded(folder, text, name="mine.yaml"):
    folder.mkdir()
    (folder / name).write_text(text)
    return preset.load("Mine.yaml", folder)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (PRESET.replace("  ", "\t"), "mine.yaml"),
        (PRESET.replace(" ", "\N{NO-BREAK SPACE}"), "mine.yaml"),
        (PRESET.replace("true", "Yes").replace("risk", "RISK"), "mine.yaml"),
        (PRESET, "Mine.yaml.txt"),
    ],
    ids=["tabs", "copied from a web page", "keywords", "Notepad's ending"],
)
def test_a_preset_is_the_same_however_it_was_typed(tmp_path, typed, name):
    assert loaded(tmp_path / "typed", typed, name) == loaded(tmp_path / "clean", PRESET)


def test_a_list_that_is_only_named_has_its_defaults(tmp_path):
    assert loaded(tmp_path / "typed", f"{PRESET}  decisions:\n").sections["decisions"] == preset.Section()


def test_a_missing_preset_is_told_where_it_belongs(tmp_path):
    with pytest.raises(BadInput, match=f"go into {tmp_path}"):
        preset.load("mine", tmp_path)


@pytest.mark.parametrize(
    "form",
    [
        "{}\n{}",
        "\n\n{}\r\n\r\n{}\r\n",
        "# To check\n\n- {}\n- [ ] {}\n---",
        "Claims of 4 January\n1. {}\n2) {}",
        "From the lease:\n\x1b[32m{}\x1b[0m\nFrom the letter:\n•\t{}",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_claims_are_the_same_however_they_were_listed(tmp_path, form, encoding):
    (tmp_path / "claims").write_text(form.format(*CLAIMS), encoding)
    assert lists.claims(tmp_path / "claims") == CLAIMS


@pytest.mark.parametrize(
    "claims", [["1. Mai ist ein Feiertag", "Es regnet"], ["The rent is 900 euros", "It is due in May"]]
)
def test_a_date_is_no_mark_and_a_claim_without_a_stop_no_title(tmp_path, claims):
    (tmp_path / "claims").write_text("\n".join(claims))
    assert lists.claims(tmp_path / "claims") == claims


def test_claims_in_a_word_file(tmp_path):
    document = docx.Document()
    for claim in CLAIMS:
        document.add_paragraph(claim, "List Bullet")
    document.save(tmp_path / "claims.docx")
    assert lists.claims(tmp_path / "claims.docx") == CLAIMS


@pytest.mark.parametrize(("text", "cause"), [("\n", "lists nothing"), (r"{\rtf1 The rent}", "this is RTF")])
def test_what_is_no_list_of_claims_is_named(tmp_path, text, cause):
    (tmp_path / "claims").write_text(text)
    with pytest.raises(BadInput, match=cause):
        lists.claims(tmp_path / "claims")


TERMS = [Term("Jörg Weiß", ["York Vice", "Jorg wise"]), Term("C++")]


@pytest.mark.parametrize(
    "text",
    [
        "Jörg Weiß: York Vice, Jorg wise\nC++\n",
        "# Our names\r\n\r\nJörg Weiß = York Vice; Jorg wise;\r\nTools:\r\nC++",
        "Term\tSounds like\nJörg Weiß\tYork Vice\tJorg wise\nC++\t\t\n\t\t\n",
        "Glossary\n•\tJörg Weiß: York Vice, Jorg wise\n•\tC++",
    ],
    ids=["as listed", "with headings", "from a spreadsheet", "with a title and bullets"],
)
def test_terms_are_the_same_however_they_were_listed(tmp_path, text):
    (tmp_path / "terms").write_text(text, "utf-16")
    assert lists.terms(tmp_path / "terms") == TERMS


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Smith, John", "line 2: is 'Smith, John' one term"), ("Ben: amy", "stands for 'Aime'")],
)
def test_a_faulty_list_of_terms_adds_none(library, tmp_path, line, cause):
    (tmp_path / "terms").write_text(f"Aime: Amy\n{line}")
    run = aime("glossary", "import", tmp_path / "terms")
    assert (run.returncode, cause in run.stderr, Glossary(library).terms()) == (2, True, [])


def test_what_the_glossary_prints_can_be_imported(library, tmp_path, monkeypatch):
    Glossary(library).add_all(TERMS)
    (tmp_path / "terms").write_text(listed := aime("glossary").stdout)
    monkeypatch.setenv("AIME_HOME", str(tmp_path / "another home"))
    assert aime("glossary", "import", tmp_path / "terms").stdout == listed == aime("glossary").stdout
