"""Sources from outside the library. Each is fetched once, and then read from the cross-check's folder."""

import hashlib
import time
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from aime_appliance import files, intake
from aime_appliance.errors import AimeError, BadInput, Cancelled, Unavailable
from aime_appliance.library import pointers
from aime_appliance.library.item import Item
from aime_appliance.protocol import fetcher, wire
from aime_appliance.protocol.fetcher import Fetch, Fetched, Search
from aime_appliance.protocol.knowledge import Source
from aime_appliance.records import Options, Origin, Status, Transcript
from aime_appliance.service import current
from aime_appliance.sources.kinds import kind_of
from aime_appliance.speech import language
from aime_appliance.worker.across.parts import Part
from aime_appliance.worker.pipeline import Pipeline
from aime_appliance.worker.run import Run

R = TypeVar("R")


class Outside:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._searches = files.Journal(run.item.folder / "searches.jsonl", tuple[str, list[str]])

    def found_for(self, claim: str) -> list[str]:
        key = hashlib.sha256(claim.encode()).hexdigest()
        if (urls := dict(self._searches).get(key)) is None:
            self._searches.append((key, urls := self._call(Search(claim))))
        return urls

    def fetched(self, url: str) -> Source:
        return self._read(Source(title=url, url=url), lambda: self._call(Fetch(url)))

    def pasted(self, text: str, number: int) -> Source:
        return self._read(Source(title=f"Text {number}"), lambda: Fetched("", content=text.encode()))

    def _call(self, request: wire.Request[R]) -> R:
        settings = current(self._run.settings)
        fetcher.permit(settings)
        return wire.call(settings, "fetcher", request, abandoned=self._run.abandoned)

    def _read(self, source: Source, obtain: Callable[[], Fetched]) -> Source:
        """One that cannot be read costs only its own column."""
        part = pointers.holder(self._run.item, source)
        try:
            if not part.origin_file.path.exists():
                _store(part, obtain())
            if part.status.state != "done":
                Pipeline(Part(self._run, part)).finish()
        except (Cancelled, Unavailable):
            raise
        except AimeError as error:
            return replace(source, problem=str(error))
        return replace(source, title=part.origin.name or source.title)


def _store(part: Item, fetched: Fetched) -> None:
    if not (fetched.content or fetched.passages):
        raise BadInput("it holds no text")
    part.folder.mkdir(parents=True, exist_ok=True)
    if fetched.passages:
        spoken = language.detect(" ".join(passage.text for passage in fetched.passages))
        part.transcript.write(Transcript(spoken, fetched.passages))
        part.status_file.write(Status(state="done"))
    else:
        files.write(part.source, fetched.content)
    kind = "transcript" if fetched.passages else kind_of(part.source)
    options = Options(analyse=False, language=intake.AUTO)
    part.origin_file.write(Origin(kind=kind, name=fetched.title, created=time.time(), options=options))
