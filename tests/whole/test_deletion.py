"""After `delete`, no byte in the home holds the item's words: not the index, the logs or a study of it."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from aime_appliance.cli.main import aime as commands
from aime_appliance.library.index import Index
from aime_appliance.library.recording import Recording
from tests.documents.press import Press
from tests.doubles import llm
from tests.recorder import rig
from tests.support import ROOT, wait_until
from tests.web.rig import paired
from tests.worker.office import files_with

RENT = "The monthly rent for the {} warehouse is {} euros."


def echo(prompt):
    """Verdicts come with all of the text, as from a bad model."""
    return f"TRUE {prompt}" if "Claim: " in prompt else llm.copyist(prompt)


def run(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)))
    assert result.exit_code in (0, 3), (result.exception, result.output)
    return result.stdout


@pytest.fixture
def phone(home, tmp_path, monkeypatch):
    """Of a running Aime whose log and temporary files lie in its home, where they are searched too."""
    (home / "tmp").mkdir(parents=True)
    monkeypatch.setenv("AIME_MIC", str(rig.write_wav(tmp_path / "room.wav", rig.words(600))))
    monkeypatch.setenv("AIME_MIC_SPEED", "20")
    with llm.serving(echo) as server, (home / "journal").open("w") as journal:
        monkeypatch.setenv("AIME_LLM_URL", server.url)
        with subprocess.Popen(
            [sys.executable, "-m", "tests.doubles.serve", "serve"],
            cwd=ROOT,
            env=os.environ | {"AIME_PORT": "0", "TMPDIR": str(home / "tmp")},
            stdout=subprocess.PIPE,
            stderr=journal,
            text=True,
        ) as serve:
            try:
                yield paired(serve.stdout.readline().split()[-1])
            finally:
                serve.terminate()


def test_every_kind_of_item_goes_without_a_trace(phone, home, library, tmp_path):
    def newest():
        return library.ids()[0]

    def delete(number, *words):
        for word in words:
            assert files_with(home, word), f"{word} was never there"
            phone.get("/api/search", params={"q": word}).raise_for_status()
        for path in ("minutes.pdf", "minutes.docx"):
            phone.get(f"/api/items/{number}/{path}").raise_for_status()
        run("delete", number)
        assert not files_with(home, *words)

    def study(number, word):
        """One of each kind quotes the item, and outlives it."""
        assert word in run("compare", kept, number).lower()
        return newest()

    (tmp_path / "kept.txt").write_text(f"Anna: {RENT.format('old', 900)}\nBen: Dogs may visit the office.\n")
    run("process", tmp_path / "kept.txt")
    kept = newest()

    path = tmp_path / "Xylophon.txt"
    path.write_text(f"Speaker 1: {RENT.format('Zanzibar', 950)}\nBen: Dogs may visit the office.\n")
    run("process", path)
    text = newest()
    run("speakers", "rename", text, 1, "Ingeborg")
    run("fix", text, 2, "Quokkas may visit the office.")
    run("points", "add", text, "todo", "Call Ozymandias")
    run("ask", "What is the rent for Zanzibar?")
    comparison = study(text, "zanzibar")
    fact = Index(library).facts("Zanzibar")[0].id
    assert "Zanzibar" in run("crosscheck", "--fact", fact, "--source", text, "--source", kept)
    check = newest()
    delete(text, "zanzibar", "xylophon", "ingeborg", "quokka", "ozymandias")
    assert "zanzibar" not in (run("show", comparison) + run("show", check)).lower()

    Press().sheet(RENT.format("Timbuktu", 970)).output(tmp_path / "lease.pdf")
    upload = phone.post("/api/items?name=Marzipan.pdf", content=(tmp_path / "lease.pdf").read_bytes()).json()
    wait_until(lambda: library[upload["id"]].status.state == "done")
    phone.get(f"/api/items/{upload['id']}/pages/1.png?quote=Timbuktu").raise_for_status()
    study(upload["id"], "timbuktu")
    delete(upload["id"], "timbuktu", "marzipan")

    run("crosscheck", "Wombats sleep all day.", "--text", "Wombats sleep all day in Patagonia.")
    delete(newest(), "wombat", "patagonia")

    run("process", rig.write_wav(tmp_path / "call.wav", rig.words(12)))
    heard = newest()
    study(heard, "budget")
    delete(heard, "budget", "friday")

    recorded = library[phone.post("/api/record/start").json()["id"]]
    rig.recorded(12)
    phone.post("/api/record/stop").raise_for_status()
    wait_until(lambda: recorded.status.state == "done" and Recording(recorded).flac.exists())
    comparison = study(recorded.id, "budget")
    delete(recorded.id, "budget", "friday", "fLaC")

    run("delete", comparison)
    assert not files_with(home, f"items {kept} and {recorded.id}")
    assert "old warehouse" in run("search", "warehouse")
