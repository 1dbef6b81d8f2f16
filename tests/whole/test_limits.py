"""Input past a limit of docs/limits.md is refused with its cause, in little memory and time."""

import io
import os
import resource
import shutil
import struct
import zipfile
from types import SimpleNamespace

import docx
import pytest
from PIL import Image

from aime_appliance import intake
from aime_appliance.errors import AimeError, BadInput
from aime_appliance.library import glossary, tables
from aime_appliance.records import Options
from tests.support import aime

MOST_MB, MOST_CPU_SECONDS = 700, 10


def sparse(path, head, size):
    path.write_bytes(head)
    os.truncate(path, size)


def long_wav(path):
    size = 25 * 3600 * 8000
    form = struct.pack("<4sIHHIIHH", b"fmt ", 16, 1, 1, 8000, 8000, 1, 8)
    head = struct.pack("<4sI4s", b"RIFF", size + 36, b"WAVE") + form + struct.pack("<4sI", b"data", size)
    sparse(path, head, size + len(head))


def word_file(path, body):
    docx.Document().save(empty := io.BytesIO())
    with (
        zipfile.ZipFile(empty) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + body))


FILES = {
    "a huge text": (lambda path: sparse(path, b"Anna: Hello.\n" * 400, 2**33), "20 MB"),
    "many lines": (lambda path: path.write_text("A: b\n" * 4_000_000), "200,000 lines"),
    "many segments": (
        lambda path: path.write_text("[" + '{"text":"a"},' * 300_000 + '{"text":"a"}]'),
        "200,000",
    ),
    "many speakers": (
        lambda path: path.write_text("".join(f"Speaker {n}: Yes.\n" for n in range(501))),
        "500 speakers",
    ),
    "deep JSON": (lambda path: path.write_text('{"segments":' + "[" * 5_000_000), "not a Whisper transcript"),
    "a swelling Word file": (lambda path: word_file(path, b" " * 101 * 2**20), "100 MB"),
    "many paragraphs": (lambda path: word_file(path, b"<w:p/>" * 5_000_000), "1,000,000 XML tags"),
    "a deep Word file": (
        lambda path: word_file(path, b"<w:p>" * 50_000 + b"</w:p>" * 50_000),
        "damaged Word",
    ),
    "long audio": (long_wav, "24 hours"),
    "a huge PDF": (lambda path: sparse(path, b"%PDF-1.7\n", 2**33), "2 GB"),
    "a huge picture": (lambda path: Image.new("1", (11_000, 10_000)).save(path, "PNG"), "megapixels"),
}
LAUGHS = "a0: &a0 {x: y}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{{', '.join(f'k{k}: *a{n}' for k in range(200))}}}\n" for n in range(6)
)
SAVED = {
    "large settings": ("config.toml", "#" * 2**21, "1 MB"),
    "deep settings": ("config.toml", "mic = " + "[" * 100_000, "config.toml"),
    "a large preset": ("presets/mine.yaml", "#" * 2**21, "64000 bytes"),
    "a deep preset": ("presets/mine.yaml", "notes: " + "[" * 2000, "mine.yaml"),
    "a preset that multiplies": ("presets/mine.yaml", LAUGHS, "mine.yaml"),
}


def refusal(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MB * 2**20, resource.RLIM_INFINITY))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, resource.RLIM_INFINITY))

    run = aime(*arguments, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert (run.returncode, run.stderr.count("\n")) == (2, 1), run.stderr[-500:]
    assert len(run.stderr) < 500
    return run.stderr


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(name, tmp_path, library):
    make, cause = FILES[name]
    make(tmp_path / "file")
    assert cause in refusal("transcribe", tmp_path / "file")
    assert not library.ids()
    (tmp_path / "file").unlink()


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_file_past_a_limit(name, home, tmp_path):
    path, content, cause = SAVED[name]
    (home / "presets").mkdir(parents=True)
    (home / path).write_text(content)
    (tmp_path / "talk.txt").write_text("Anna: Hello.")
    assert cause in refusal("process", tmp_path / "talk.txt", "--preset", "mine")


def test_a_full_glossary_can_still_be_changed(library):
    library.create()
    book = glossary.Glossary(library)
    rows = ({"key": f"t{n}", "term": f"t{n}", "sounds_like": []} for n in range(glossary.MOST_TERMS))
    with tables.writing(book.path) as table:
        table.insert_multiple(rows)
    with pytest.raises(BadInput, match="10,000 terms"):
        book.add("another")
    book.add("t1", [f"s{n}" for n in range(50)])
    with pytest.raises(BadInput, match="50 sound-alikes"):
        book.add("t1", ["another"])


def test_an_import_leaves_the_reserve_free(settings, library, tmp_path, monkeypatch):
    (tmp_path / "talk.txt").write_text("Anna: Hello.")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=10**11, free=500 * 10**6 + 5))
    with pytest.raises(AimeError, match="no room for talk"):
        intake.add(settings, tmp_path / "talk.txt", "talk.txt", Options())
    assert not library.ids()
