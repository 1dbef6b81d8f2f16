"""Debian's Chromium as a phone. It can reach nothing but this machine."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from aime_appliance.web import names

PATIENCE_MS = 90_000
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {names.local_name()} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True, "locale": "en-GB"}


def trust(user_folder, authority):
    """As installing it on a phone does."""
    store = user_folder / ".pki/nssdb"
    store.mkdir(parents=True)
    certutil = ["certutil", "-d", f"sql:{store}"]
    subprocess.run([*certutil, "-N", "--empty-password"], check=True)
    subprocess.run([*certutil, "-A", "-a", "-n", "Aime", "-t", "C,,"], input=authority, check=True)


@contextmanager
def phone(user_folder, **options):
    """A page. Its `faults` are script errors, what the security policy blocked, and foreign requests."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "the browser tests need Chromium on the PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        environment = os.environ | {"HOME": str(user_folder)}
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS, env=environment)
        page = browser.new_context(**PHONE | options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.faults = faults = []
        own = ("http://127.0.0.1:", f"https://{names.local_name()}:", "data:")
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        yield page
        browser.close()


def barriers(page):
    """What axe finds, whatever its impact, and whether the screen is wider than the phone."""
    page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    wide = page.evaluate("[document.documentElement, ...$$('dialog')].some((e) => e.scrollWidth > 390)")
    return [f"{each['id']}: {each['nodes'][0]['html']}" for each in found] + ["too wide"] * wide
