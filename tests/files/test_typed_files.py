"""Presets and lists of claims, as people type and save them."""

import docx
import pytest

from aime_appliance.analysis import preset
from aime_appliance.errors import BadInput
from aime_appliance.sources import claim_list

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
    assert claim_list.read(tmp_path / "claims") == CLAIMS


@pytest.mark.parametrize(
    "claims", [["1. Mai ist ein Feiertag", "Es regnet"], ["The rent is 900 euros", "It is due in May"]]
)
def test_a_date_is_no_mark_and_a_claim_without_a_stop_no_title(tmp_path, claims):
    (tmp_path / "claims").write_text("\n".join(claims))
    assert claim_list.read(tmp_path / "claims") == claims


def test_claims_in_a_word_file(tmp_path):
    document = docx.Document()
    for claim in CLAIMS:
        document.add_paragraph(claim, "List Bullet")
    document.save(tmp_path / "claims.docx")
    assert claim_list.read(tmp_path / "claims.docx") == CLAIMS


@pytest.mark.parametrize(("text", "cause"), [("\n", "holds no claims"), (r"{\rtf1 The rent}", "this is RTF")])
def test_what_is_no_list_of_claims_is_named(tmp_path, text, cause):
    (tmp_path / "claims").write_text(text)
    with pytest.raises(BadInput, match=cause):
        claim_list.read(tmp_path / "claims")
