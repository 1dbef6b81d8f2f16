import io
import os
import pty
import random
import re
import subprocess

import pytest
from PIL import Image

from aime_appliance.errors import BadInput
from aime_appliance.records import Gap
from aime_appliance.sources import kinds
from aime_appliance.sources.pdf import damage, file
from aime_appliance.sources.pdf.file import Locked, PdfFile
from tests.documents.press import HARBOUR, LIBRARY, ORCHARD, by_hand
from tests.support import AIME, aime

PASSWORD = "Sesam öffne"


@pytest.fixture
def locked(press, pdf):
    from fpdf.enums import EncryptionMethod

    press.set_encryption("owner", PASSWORD, EncryptionMethod.RC4)
    return press.sheet(HARBOUR).save(pdf)


@pytest.fixture
def three_pages(press, pdf):
    return press.sheet(HARBOUR).sheet(ORCHARD).sheet(LIBRARY).save(pdf)


def test_a_locked_pdf_needs_its_password_which_is_not_kept(locked, read, library, home):
    for password, message in (None, "needs a password"), ("wrong", "does not open"):
        with pytest.raises(Locked, match=message):
            read(locked, password)
    assert not library.ids()
    assert read(locked, PASSWORD).texts == [HARBOUR]
    assert not any(b"Sesam" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_the_password_is_asked_for_on_a_terminal_and_named_without_one(locked):
    refused = aime("transcribe", locked, stdin=subprocess.DEVNULL)
    assert (refused.returncode, "--password" in refused.stderr) == (2, True)
    ours, theirs = pty.openpty()
    command = [AIME, "transcribe", locked]
    with subprocess.Popen(command, stdin=theirs, stdout=-1, stderr=-1, start_new_session=True) as process:
        asked = b""
        while b"Password" not in asked:
            asked += (more := os.read(process.stderr.fileno(), 999))
            assert more
        os.write(ours, f"{PASSWORD}\n".encode())
        assert HARBOUR.encode() in process.communicate()[0]


def test_a_pdf_that_only_forbids_copying_is_read(press, pdf, read):
    press.set_encryption("owner", permissions=0)
    reading = read(press.sheet(HARBOUR).save(pdf))
    assert (reading.texts, reading.gaps) == ([HARBOUR], [])


def test_a_page_with_wiped_content_is_named(three_pages, read):
    content = bytearray(three_pages.read_bytes())
    second = [found.end() for found in re.finditer(rb"\nstream\n", content)][1]
    content[second + 60 : second + 100] = bytes(40)
    three_pages.write_bytes(content)
    reading = read(three_pages)
    assert [p.text for p in reading.passages if p.page != 2] == [HARBOUR, LIBRARY]
    assert (reading.gaps, reading.pages.unreadable) == ([Gap(reason="the page is damaged", page=2)], [2])
    done = aime("transcribe", three_pages)
    assert (done.returncode, LIBRARY in done.stdout, "page 2" in done.stderr) == (3, True, True)


def test_a_file_that_is_cut_off_gives_what_is_left(pdf, read):
    content = by_hand(pdf, b"BT /F 12 Tf 70 700 Td (The first page is all that arrived.) Tj ET").read_bytes()
    listed = content.replace(b"/Count 1/Kids[3 0 R]", b"/Count 3/Kids[3 0 R 8 0 R 9 0 R]")
    pdf.write_bytes(listed.partition(b"xref")[0])
    reading = read(pdf)
    assert reading.texts == ["The first page is all that arrived."]
    assert reading.gaps == [Gap(reason="the page is damaged", page=2, last_page=3)]
    pdf.write_bytes(
        b"%PDF-1.4\n" + content[content.index(b"3 0 obj") : content.index(b"xref")] + b"6 0 obj <</Ty"
    )
    reading = read(pdf)
    assert reading.texts == ["The first page is all that arrived."]
    assert reading.gaps == [Gap(reason="the file is cut off", page=2)]


def test_no_damage_stops_the_search_for_it(three_pages):
    whole, chance = three_pages.read_bytes(), random.Random(3)
    assert damage.Skeleton(three_pages).hurt(3) == []
    for _ in range(200):
        at, size = chance.randrange(1, 2500), chance.randrange(1, 400)
        three_pages.write_bytes(
            whole[:at] + chance.choice([b"", bytes(size), chance.randbytes(size)]) + whole[at + size :]
        )
        assert set(damage.Skeleton(three_pages).hurt(3)) <= {1, 2, 3}
        assert damage.mended(three_pages)[0].endswith(b"%%EOF\n")


def test_a_crash_of_pdfium_costs_no_page(three_pages):
    with PdfFile(three_pages) as document:
        document._child[0].kill()
        assert [page.source for page in document.read(1, 3)] == ["text"] * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"%PDF-1.7\nnothing more", "no pages"), (b"\x89PNG\r\n\x1a\n" + bytes(50), "picture is damaged")],
)
def test_a_file_with_nothing_to_read_is_refused(pdf, read, library, content, message):
    pdf.write_bytes(content)
    with pytest.raises(BadInput, match=message):
        read(pdf)
    assert not library.ids()


def test_blank_pages_are_nothing_to_work_on(press, pdf, read):
    with pytest.raises(BadInput, match="no text"):
        read(press.sheet().sheet().save(pdf))


def test_limits(three_pages, pdf, monkeypatch):
    monkeypatch.setattr(file, "MOST_PAGES", 2)
    with pytest.raises(BadInput, match="3 pages are over the limit"):
        PdfFile(three_pages)
    os.truncate(pdf, file.MOST_BYTES + 1)
    with pytest.raises(BadInput, match="limit of 2 GB"):
        PdfFile(pdf)
    Image.new("1", (11_000, 10_000)).save(pdf, "PNG")
    with pytest.raises(BadInput, match="100 megapixels"):
        PdfFile(pdf)


def test_documents_are_known_by_their_content(three_pages, tmp_path, read):
    other = tmp_path / "attachment.txt"
    other.write_bytes(b"\xef\xbb\xbf\r\n" + three_pages.read_bytes())
    assert read(other).texts == [HARBOUR, ORCHARD, LIBRARY]
    other.write_text("Anna: Such a file starts with %PDF-1.7 and goes on.\n")
    assert kinds.kind_of(other) == "transcript"
    for form in "PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP":
        Image.new("RGB", (9, 9)).save(content := io.BytesIO(), form)
        assert kinds.is_picture(content.getvalue())
