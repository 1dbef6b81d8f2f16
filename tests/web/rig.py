"""A library to look at, the services behind the page, and ways to call it."""

import os
import ssl
import time
from contextlib import ExitStack, contextmanager

import httpx
import numpy as np

from aime_appliance import config
from aime_appliance.library.phones import Phones
from aime_appliance.library.recording import BLOCK_SAMPLES, Event, Recording, sealed
from aime_appliance.records import (
    Evidence,
    Finding,
    Gap,
    Minutes,
    Origin,
    Passage,
    Status,
    Todo,
    Transcript,
)
from tests.doubles import llm
from tests.speech.sounds import noise, save, silence, tone
from tests.support import ROOT, running

LINES = [line.split(": ", 1) for line in (ROOT / "samples/meeting.txt").read_text().splitlines()]
PASSAGE_SECONDS = 4


def client(address, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    options.setdefault("verify", ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))  # the default loads every root
    return httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=120, **options)


def paired(address):
    return client(address, Phones(config.load()).add("test"))


def passages(count=None):
    sentences = [(who, part) for who, text in LINES for part in text.replace(". ", ".|").split("|")]
    return [
        Passage(text=text, speaker=who, start=n * float(PASSAGE_SECONDS), end=(n + 0.9) * PASSAGE_SECONDS)
        for n in range(count or len(sentences))
        for who, text in [sentences[n % len(sentences)]]
    ]


def minutes_of(spoken, title):
    def quote(words):
        found = next((passage for passage in spoken if words in passage.text), spoken[0])
        return [Evidence(quote=found.text, speaker=found.speaker, start=found.start, end=found.end)]

    return Minutes(
        title=title,
        language="en",
        preset="meeting",
        overview="The oven comes two weeks late, so the opening moves. Flyers replace a radio campaign.",
        participants=list(dict.fromkeys(passage.speaker for passage in spoken)),
        decisions=[
            Finding("The bakery opens on 20 May.", quote("we have decided"), marked=True),
            Finding("The launch is advertised with flyers.", quote("go with the flyers")),
        ],
        todos=[
            Todo("Send the design to the printer", quote("the printer"), owner="Martin", due="Friday"),
            Todo("Publish the job advert", quote("job advert"), owner="John", due="Wednesday", done=True),
        ],
        key_points=[Finding("62,000 of 80,000 euros are spent.", quote("eighty thousand"))],
        open_questions=[Finding("Should the shop open on Sundays?", quote("open on Sundays"))],
        gaps=[Gap(reason="microphone unplugged", start=15.7, end=16.0)],
        models=["a stand-in"],
    )


def add_meeting(library, title="Opening of the second bakery", spoken=None, samples=None):
    """A finished recording, without the work."""
    spoken = spoken or passages()
    item = library.add(Origin(kind="recording", name="Recording", created=time.time()))
    if samples is not None:
        blocks = samples.reshape(-1, BLOCK_SAMPLES)
        Recording(item).blocks.write_bytes(b"".join(sealed(b.tobytes(), n) for n, b in enumerate(blocks)))
        Recording(item).events.append(Event("stop", len(blocks) / 10))
    item.transcript.write(Transcript("en", spoken))
    item.minutes.write(minutes_of(spoken, title))
    item.status_file.write(Status(state="done", title=title, seconds=spoken[-1].end))
    return item


def conversation(path, sentences=24):
    """Two voices that the stand-in engines hear as words, in a room that is never quite silent."""
    parts = []
    for sentence in range(sentences):
        for word in range(7):
            parts += [tone(0.1 * ((sentence + word) % 11 + 1), (150, 420)[sentence % 2]), silence(0.1)]
        parts.append(silence(0.9))
    samples = np.concatenate(parts)
    return save(path, samples + noise(len(samples) / 16_000, level=20))


@contextmanager
def services(*names):
    """The real ones, with stand-in models."""
    with ExitStack() as stack:
        os.environ["AIME_LLM_URL"] = stack.enter_context(llm.serving()).url
        stack.callback(os.environ.pop, "AIME_LLM_URL")
        yield {
            name: stack.enter_context(running(name, "tests.doubles.arbiter" if name == "arbiter" else None))
            for name in names
        }
