"""OCR is the real Tesseract, behind the real arbiter."""

import jiwer
import pytest
from msgspec.structs import replace
from PIL import Image

from aime_appliance import config
from aime_appliance.arbiter import choice
from aime_appliance.engines import tesseract
from aime_appliance.errors import Cancelled, ModelFailed, ModelMissing
from aime_appliance.protocol.sight import DescribePicture, ReadPicture
from aime_appliance.sources.pdf.citation import page_image
from aime_appliance.sources.pdf.file import PdfFile
from aime_appliance.worker.run import Run
from tests.documents.press import GERMAN, HARBOUR, LIBRARY, ORCHARD, RUSSIAN, garbled, marked_box, printed
from tests.doubles.llm import serving
from tests.support import running


def text_on(reading, page):
    return " ".join(p.text for p in reading.passages if p.page == page and not p.described)


def descriptions(reading):
    return [(passage.page, passage.text) for passage in reading.passages if passage.described]


def test_scans_in_three_languages_and_four_rotations(press, pdf, read, arbiter):
    texts = [HARBOUR, GERMAN, RUSSIAN, ORCHARD]
    for turns, text in enumerate(texts):
        press.photograph(printed(text).rotate(90 * turns + 0.7, Image.BICUBIC, expand=True, fillcolor=255))
    reading = read(press.sheet(LIBRARY).save(pdf), analyse=False)
    for page, text in enumerate([*texts, LIBRARY], 1):
        assert jiwer.wer(text, text_on(reading, page)) <= 0.05
    assert (reading.pages.scanned, reading.gaps, reading.models) == ([1, 2, 3, 4], [], ["tesseract"])
    left, top, right, bottom = marked_box(page_image(reading.item, 2, "Der Gemeinderat hat beschlossen"))
    assert 0.1 < left < right < 0.45
    assert 0.15 < top < bottom < 0.3


def test_garbled_layers_stamped_scans_and_pictures_go_through_ocr(press, pdf, read, arbiter, tmp_path):
    assert read(garbled(pdf, HARBOUR)).texts == [HARBOUR]
    press.photograph(printed(ORCHARD)).put(["Scanned on the office copier"], 70, 190)
    assert ORCHARD in read(press.save(pdf)).texts
    ink = Image.merge(
        "LA", [Image.new("L", (strip := printed(LIBRARY)).size), strip.point(lambda level: 255 - level)]
    )
    ink.save(tmp_path / "transparent.png")
    assert read(tmp_path / "transparent.png").texts == [LIBRARY]


def test_without_ocr_a_scan_is_named_and_read_later(press, pdf, read, monkeypatch):
    press.sheet(HARBOUR).photograph(printed(ORCHARD)).save(pdf)
    with monkeypatch.context() as patch:
        patch.setenv("TESSDATA_PREFIX", str(pdf.parent))
        with running("arbiter", "tests.doubles.arbiter"):
            reading = read(pdf)
        with pytest.raises(ModelMissing):
            tesseract.Tesseract(pdf, None)
    assert (reading.texts, reading.pages.unreadable) == ([HARBOUR], [2])
    assert "apt install tesseract-ocr" in reading.gaps[0].reason
    with running("arbiter", "tests.doubles.arbiter"):
        assert read(reading.item).texts == [HARBOUR, ORCHARD]


def test_large_pictures_are_described_up_to_the_cap(press, pdf, read, arbiter, settings):
    press.sheet(HARBOUR).colour("red").colour("green", 400, 400, 40)
    press.sheet(ORCHARD).colour("blue").sheet(LIBRARY).colour("green").save(pdf)
    reading = read(pdf, settings=replace(settings, pictures_per_chunk=2))
    assert descriptions(reading) == [
        (1, "The picture shows a red area."),
        (2, "The picture shows a blue area."),
    ]
    assert (reading.pages.described, reading.gaps) == ([1, 2], [])
    assert "pictures_per_chunk" in reading.notices[0]
    assert not descriptions(read(pdf, analyse=False))


def test_a_deep_scan_on_a_server_falls_back_to_text_and_leaves_a_failing_server_alone(
    press, pdf, read, monkeypatch
):
    for _ in range(8):
        press.sheet(HARBOUR)
    answers = iter(["A page on a harbour. It has a map. It has a map."])
    with serving(lambda prompt: next(answers, 500)) as server:
        monkeypatch.setenv("AIME_VISION_URL", server.url)
        with running("arbiter", "tests.doubles.arbiter"):
            reading = read(press.save(pdf), settings=config.load(), deep_scan=True)
    assert server.prompts[0][0]["image_url"]["url"].startswith("data:image/jpeg;base64,/9j/")
    assert len(server.prompts) == 1 + choice.FAILURES_IN_A_ROW
    assert descriptions(reading) == [(1, "A page on a harbour. It has a map.")]
    assert reading.texts.count(HARBOUR) == 8
    assert "the vision server failed" in reading.notices[0]
    assert "left alone" in reading.notices[1]


def test_a_server_that_was_left_alone_gets_another_try():
    now = 0
    breaker = choice.Breaker(lambda: now)
    for expected in ["down$"] * choice.FAILURES_IN_A_ROW + ["left alone"]:
        with pytest.raises(ModelFailed, match=expected), breaker.trying():
            raise ModelFailed("down")
    now += choice.REST_SECONDS
    with breaker.trying():
        pass
    with pytest.raises(ModelFailed, match=r"down$"), breaker.trying():
        raise ModelFailed("down")


def test_resuming_repeats_no_page(press, pdf, read, arbiter, library, monkeypatch):
    press.photograph(printed(ORCHARD))
    for number in range(99):
        press.sheet(f"{HARBOUR} This is sheet {number}.")
    press.colour("red").save(pdf)
    done, ask, read_pages, progress = [], Run.ask, PdfFile.read, Run.progress
    monkeypatch.setattr(Run, "ask", lambda run, request: done.append(type(request)) or ask(run, request))
    monkeypatch.setattr(PdfFile, "read", lambda pdf, *span: done.append(span) or read_pages(pdf, *span))
    for stop in 0.64, 0.5:  # after two batches of text; between the scan and the picture

        def stopping(run, fraction, pages, stop=stop):
            if fraction == stop:
                raise Cancelled("cancelled")

        done.clear()
        monkeypatch.setattr(Run, "progress", stopping)
        with pytest.raises(Cancelled):
            read(pdf)
    assert set(done) == {(65, 96), (97, 100), ReadPicture}
    done.clear()
    monkeypatch.setattr(Run, "progress", progress)
    reading = read(pdf)
    assert done == [DescribePicture]
    assert [passage.page for passage in reading.passages] == [*range(1, 101), 100]
    assert library.ids() == [1]


@pytest.mark.models
def test_the_real_vision_model_sees_the_picture(press, pdf, read, monkeypatch, settings, tmp_path):
    (models := tmp_path / "models").mkdir()
    (models / "smolvlm-256m").symlink_to(settings.models_folder / "smolvlm-256m")
    monkeypatch.setenv("AIME_MODELS", str(models))
    monkeypatch.setattr("aime_appliance.worker.reading.PICTURE_TOKENS", 30)
    press.sheet(HARBOUR).image(Image.new("RGB", (90, 30), "red"), 70, 400, 450, 150)
    with running("arbiter"):
        reading = read(press.save(pdf))
    assert "red" in descriptions(reading)[0][1].lower().split()
    assert reading.models == ["smolvlm-256m"]
