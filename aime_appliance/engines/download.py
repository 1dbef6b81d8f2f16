"""One file from the hub, resumed where it stopped and checked against its checksum."""

import hashlib
import os
import time
from http import HTTPStatus
from pathlib import Path

import httpx
from huggingface_hub import constants, hf_hub_url
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from rich import progress
from rich.console import Console

from aime_appliance.engines.catalogue import File, Source
from aime_appliance.errors import Damaged, ModelMissing

REFUSALS = (401, 403, 404, 410, 451)
PAUSES = (0.5, 2, 5)  # between attempts that brought nothing new
CONNECT_SECONDS = 15
REPORT_SECONDS = 30  # without a terminal


class Refused(ModelMissing):
    """This source cannot be had here, though another might."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(file: File, source: Source, target: Path) -> None:
    if target.exists():
        return
    if "://" in file.path:
        url, headers = file.path, {}
    else:
        repository, _, revision = (file.repository or source.repository).partition("@")
        url = hf_hub_url(repository, file.path, revision=revision, endpoint=os.environ.get("HF_ENDPOINT"))
        headers = {name: value for name, value in build_hf_headers().items() if name == "authorization"}
    part = target.with_name(f"{target.name}.part")
    part.touch()
    _persist(url, headers, part)
    if file.sha256 and sha256(part) != file.sha256:
        part.unlink()
        raise Damaged(f"{file.name} arrived with the wrong checksum and was discarded; try again")
    part.rename(target)


def _persist(url: str, headers: dict[str, str], part: Path) -> None:
    pauses, most = iter(PAUSES), part.stat().st_size
    while True:
        try:
            return _continue(url, headers, part)
        except httpx.HTTPError as error:
            if part.stat().st_size > most:
                pauses, most = iter(PAUSES), part.stat().st_size
            if (pause := next(pauses, None)) is None:
                failed = isinstance(error, httpx.HTTPStatusError)
                raise ModelMissing(
                    f"{httpx.URL(url).host} {'is out of order' if failed else 'cannot be reached'}; "
                    "try again, or bring the models on a drive: `aime models fetch --from FOLDER`"
                ) from None
            time.sleep(pause)


def _continue(url: str, headers: dict[str, str], part: Path) -> None:
    have = part.stat().st_size
    headers = headers | {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    patience = max(constants.HF_HUB_ETAG_TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT, 60)
    timeout = httpx.Timeout(patience, connect=CONNECT_SECONDS)
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=timeout) as response:
        if response.status_code in REFUSALS:
            raise Refused(f"{httpx.URL(url).host} refuses it (status {response.status_code})")
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # it was all there
        response.raise_for_status()
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        length = response.headers.get("Content-Length")
        with part.open("ab" if resumed else "wb") as output, _bar() as bar:
            total = output.tell() + int(length) if length else None
            task = bar.add_task(part.stem, total=total, completed=output.tell())
            reported = time.monotonic()
            for piece in response.iter_bytes():
                bar.advance(task, output.write(piece))
                if not bar.console.is_terminal and time.monotonic() - reported > REPORT_SECONDS:
                    bar.console.print(bar.get_renderable())
                    reported = time.monotonic()


def _bar() -> progress.Progress:
    console = Console(stderr=True)
    return progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
