"""The page as its owner uses it: in Chromium at phone size, over HTTPS, with the real services."""

import io
import re
import socket
import time
from datetime import datetime, timedelta

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from aime_appliance import config
from aime_appliance.board import wallclock
from aime_appliance.library.phones import web_folder
from aime_appliance.protocol import wire
from aime_appliance.protocol.web import Invite
from aime_appliance.web import names
from aime_appliance.web.certificates import Certificates
from aime_appliance.web.server import serving
from tests.documents.press import HARBOUR, ORCHARD, Press
from tests.speech.sounds import noise
from tests.support import ROOT, wait_until
from tests.web import browser, rig

pytestmark = pytest.mark.timeout(900)
MARKUP = "<b>Zoë</b>"


def tap(page, name, role="button"):
    within = page.locator("dialog") if page.locator("dialog[open]").count() else page
    within.get_by_role(role, name=name, exact=True).first.tap()


def follow(page, name, role="link"):
    """A name or a locator that leads to another screen."""
    with page.expect_navigation():
        tap(page, name, role) if isinstance(name, str) else name.tap()


def open_sheet(page, name, title=None):
    tap(page, name)
    expect(page.locator("dialog[open] h2")).to_have_text(title or name)


def save(page, name="Save"):
    assert browser.barriers(page) == []
    tap(page, name)
    expect(page.locator("dialog")).to_be_hidden()


def submit(page, name):
    assert browser.barriers(page) == []
    follow(page, name, "button")


def is_marked(png):
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int)
    return np.count_nonzero(pixels[..., 0] - pixels[..., 2] > 60) > 1000


def moment_of(link):
    return float(link.get_attribute("href").partition("=")[2])


def heard_at(page):
    return page.evaluate("audio.paused || audio.readyState < 3 || audio.seeking ? 0 : audio.currentTime")


def test_pair_record_watch_stop_listen_rename_download(lan, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("AIME_MIC", str(rig.conversation(tmp_path / "room.wav")))
    monkeypatch.setenv("AIME_MIC_SPEED", "10")
    monkeypatch.setenv("AIME_SILENCE_MINUTES", "600")
    browser.trust(tmp_path, Certificates(web_folder(settings)).authority(names.local_name()))
    with rig.services("recorder", "arbiter", "worker", "web"), browser.phone(tmp_path) as page:
        page.goto(wire.call(settings, "web", Invite()).links[0])
        expect(page.locator("h1")).to_have_text("Paired")
        page.wait_for_load_state()
        page.get_by_text("On Android").tap()
        assert browser.barriers(page) == []
        follow(page, "Open Aime")
        expect(page.locator("h1")).to_have_text("Ready")
        assert browser.barriers(page) == []

        tap(page, "Record")
        expect(page.locator("#heard")).to_contain_text("budget report")
        tap(page, "Mark")
        expect(page.locator(".deck small")).to_have_text("1")
        tap(page, "Pause")
        expect(page.locator("h1")).to_have_text("Paused")
        assert browser.barriers(page) == []
        tap(page, "Resume")
        expect(page.locator("h1")).to_have_text("Recording")
        assert browser.barriers(page) == []
        with page.expect_request("**/stop"):
            tap(page, "Stop")
        page.reload()  # before the answer has come
        follow(page, page.locator("#latest a"))

        page.locator("#minutes .quote").first.wait_for()
        latest = moment_of(page.locator("#transcript a").last)
        quote = max(
            (q for q in page.locator("#minutes .quote").all() if moment_of(q) < latest), key=moment_of
        )
        page.evaluate("heard = []; audio.addEventListener('timeupdate', () => heard.push(audio.currentTime))")
        quote.tap()
        wait_until(lambda: heard_at(page) > moment_of(quote))
        assert min(wait_until(lambda: page.evaluate("heard"))) >= moment_of(quote) - 0.35
        wait_until(lambda: moment_of(page.locator("#transcript [aria-current]")) > moment_of(quote))
        page.evaluate("audio.pause()")
        assert browser.barriers(page) == []

        open_sheet(page, "Speaker 1", "Who is this?")
        tap(page, "Play a sample")
        wait_until(lambda: heard_at(page))
        page.get_by_label("Name", exact=True).fill(MARKUP)
        save(page)
        expect(page.locator("#transcript b").first).to_have_text(MARKUP)

        open_sheet(page, "Share, download and more", page.locator("h1").text_content())
        assert browser.barriers(page) == []
        with page.expect_download() as download:
            tap(page, "Minutes: Text", "link")
        assert download.value.suggested_filename.endswith(".md")
        assert "Zoë" in download.value.path().read_text()
        assert page.faults == []


@pytest.fixture
def page(site, library, tmp_path):
    """Paired by a typed code, in the dark."""
    rig.add_meeting(library, samples=noise(180))
    with browser.phone(
        tmp_path, color_scheme="dark", permissions=["clipboard-read", "clipboard-write"]
    ) as page:
        page.goto(f"{site.local_address}/library")
        page.get_by_label("Code").fill("wrong")
        tap(page, "Pair")
        expect(page.get_by_role("alert")).to_contain_text("This code is wrong")
        assert browser.barriers(page) == []
        page.get_by_label("Code").fill(site.invite().code.lower())
        follow(page, "Pair", "button")
        follow(page, "Library")
        yield page
        assert page.faults == []


def test_search_correct_tick_strike_upload_ask_and_delete(page, library):
    with rig.services("arbiter", "worker"):
        assert browser.barriers(page) == []
        follow(page, "To-dos")
        expect(page.locator(".claim")).to_have_count(1)
        assert browser.barriers(page) == []
        page.get_by_label("Done: Send the design").tap()
        expect(page.get_by_text("No open to-dos.")).to_be_visible()

        follow(page, "All")
        page.get_by_label("Search or ask").press_sequentially("cinnamon")
        expect(page.locator("mark")).to_have_text("cinnamon")
        assert browser.barriers(page) == []
        follow(page, page.locator("mark"))
        expect(page.locator("#transcript [aria-current]")).to_contain_text("cinnamon roll")
        expect(page.locator("#transcript [aria-current]")).to_be_in_viewport()
        open_sheet(page, "Correct this passage")
        page.get_by_label("What was said").fill("Please take a pretzel.")
        save(page)
        expect(page.locator("#transcript")).to_contain_text("pretzel")
        assert browser.barriers(page) == []
        open_sheet(page, "Correct this passage")
        open_sheet(page, "Strike from the record")
        save(page, "Strike for good")
        expect(page.locator("#gaps")).to_contain_text("Struck from the record")
        expect(page.locator("body")).not_to_contain_text("pretzel")

        open_sheet(page, "Edit")
        page.get_by_label("Text").fill(MARKUP)
        save(page)
        expect(page.locator(".claim").first).to_have_text(MARKUP)
        open_sheet(page, "Share, download and more", "Opening of the second bakery")
        tap(page, "Copy")
        expect(page.get_by_text("Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()").startswith("# Opening of the second bakery")
        open_sheet(page, "Delete", "Delete for good?")
        submit(page, "Delete")
        expect(page.get_by_text("Nothing here yet")).to_be_visible()

        open_sheet(page, "Add a file", "Add")
        page.locator("[type=file]").set_input_files(ROOT / "samples/meeting.txt")
        page.get_by_text("Options").tap()
        submit(page, "Upload")
        page.locator("#minutes .claim").first.wait_for()
        expect(page.locator(".work")).to_be_hidden()
        page.locator("#minutes .claim").first.tap()
        expect(page.locator("#transcript [aria-current]")).to_be_in_viewport()
        open_sheet(page, "Share, download and more", page.locator("h1").text_content())
        open_sheet(page, "Write again")
        page.get_by_label("Kind of minutes").select_option("briefing")
        save(page, "Write again")
        wait_until(lambda: (minutes := library[2].minutes.read()) and minutes.preset == "briefing")

        follow(page, "Library")
        page.get_by_label("Search or ask").fill("When does the oven arrive?")
        open_sheet(page, "Ask", "When does the oven arrive?")
        assert browser.barriers(page) == []


def test_a_locked_pdf_its_cited_page_a_comparison_and_a_cross_check(page, library, tmp_path):
    locked = Press().sheet(ORCHARD).sheet(HARBOUR)
    locked.set_encryption("owner", "sésame")
    other = Press().sheet(HARBOUR.replace("4.2", "6.5")).save(tmp_path / "Second draft.pdf")
    with rig.services("arbiter", "worker"):
        open_sheet(page, "Add")
        page.locator("[type=file]").set_input_files([locked.save(tmp_path / "Harbour.pdf"), other])
        tap(page, "Upload")
        expect(page.locator("#upload .problem")).to_contain_text("needs a password")
        page.get_by_label("Password").fill("sésame")
        submit(page, "Upload")
        expect(page.locator("#found .row")).to_have_count(3)
        expect(page.locator("#found .state")).to_have_count(0)

        follow(page, page.locator("#found [href='/items/2']"))
        assert browser.barriers(page) == []
        with page.expect_response(re.compile(r"pages/2\.png")) as shown:
            page.locator(".quote", has_text=re.compile(r"p\.\s2")).first.tap()
        assert is_marked(shown.value.body())
        assert browser.barriers(page) == []
        with page.expect_response(re.compile(r"pages/1\.png")) as shown:
            tap(page, "Previous page")
        assert not is_marked(shown.value.body())
        tap(page, "Close")

        open_sheet(page, "Share, download and more", page.locator("h1").text_content())
        open_sheet(page, "Compare")
        page.locator("[name=items][value='3']").check()
        submit(page, "Compare")
        expect(page.locator("main .row", has_text="6.5")).to_contain_text("4.2 million")
        assert browser.barriers(page) == []
        open_sheet(page, "Share, download and more", page.locator("h1").text_content())
        with page.expect_download() as download:
            tap(page, "Report: Text", "link")
        assert "6.5 million" in download.value.path().read_text()
        tap(page, "Close")

        follow(page, "Library")
        follow(page, "Facts")
        page.get_by_label("Search the facts").fill("sunda")
        expect(page.locator(".claim")).to_have_count(1)
        open_sheet(page, "Check or remove", "Should the shop open on Sundays?")
        open_sheet(page, "Check against sources", "Check claims")
        page.get_by_label("Pasted text").fill(f"Nobody knows whether the shop will open on Sundays. {MARKUP}")
        assert browser.barriers(page) == []
        open_sheet(page, "Go on", "Nothing will leave the box")
        submit(page, "Check claims")
        verdict = page.locator("h2 .verdict").text_content()
        assert browser.barriers(page) == []
        page.go_back()
        expect(page.locator("a.verdict")).to_have_text(verdict)
        assert browser.barriers(page) == []


def test_the_box_its_clock_glossary_settings_and_phones(page, site, monkeypatch):
    given = []
    monkeypatch.setattr(wallclock, "settable", lambda _: True)
    monkeypatch.setattr(wallclock, "set_to", lambda _, seconds: given.append(seconds))
    page.clock.set_system_time(datetime.now() + timedelta(days=100))
    page.on("dialog", lambda question: question.accept())
    follow(page, "Box")
    tap(page, "Use this phone’s time")
    assert round((wait_until(lambda: given)[0] - time.time()) / 86_400) == 100
    open_sheet(page, "Add a term")
    page.get_by_label("Right spelling").fill(MARKUP)
    page.get_by_label("Misheard").fill("so we, zoo")
    save(page)
    expect(page.get_by_text(MARKUP)).to_contain_text("so we, zoo")
    assert browser.barriers(page) == []
    open_sheet(page, "Change the settings", "Settings")
    page.get_by_label("Keep audio").fill("30")
    save(page)
    assert config.path().read_text() == "keep_audio_days = 30\n"
    open_sheet(page, "Pair another device")
    save(page, "Close")
    tap(page, "Remove: Linux, Chrome")
    expect(page.locator("h1")).to_have_text("Pair this device")


def test_it_comes_back_by_itself_even_if_opened_while_the_box_is_away(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("AIME_PORT", str(free.getsockname()[1]))
    with browser.phone(tmp_path, locale="ru-RU") as page:
        with serving(config.load()) as web:
            page.goto(web.site.invite().local_link)
            expect(page.locator("h1")).to_have_text("Неполадка")
            page.evaluate("navigator.serviceWorker.ready")
        expect(page.get_by_role("status")).to_contain_text("Нет связи")
        with serving(config.load()):
            expect(page.get_by_role("status")).to_be_empty()
        page.reload()
        expect(page.locator("h1")).to_have_text("Устройство недоступно")
        assert browser.barriers(page) == []
        with serving(config.load()):
            expect(page.locator("h1")).to_have_text("Неполадка")
