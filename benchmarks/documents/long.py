"""Time and memory of reading 50 and 5,000 pages, beside pdftotext.

Usage: python benchmarks/documents/long.py FOLDER_OF_PDFS WORK_FOLDER
The long files repeat the text pages of the folder's PDFs. Each is read in a fresh process.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from aime_appliance import config
from aime_appliance.errors import BadInput
from aime_appliance.library.items import Library
from aime_appliance.records import Options, Origin
from aime_appliance.sources.pdf.file import PdfFile
from aime_appliance.sources.pdf.stored import StoredPages
from aime_appliance.worker.reading import Reading
from aime_appliance.worker.run import Run


def make(folder: Path, target: Path, count: int) -> None:
    import pypdfium2

    sources = []
    for path in sorted(folder.glob("*.pdf")):
        with suppress(BadInput), PdfFile(path) as document:
            numbers = [page.number - 1 for page in document.read(1, document.pages) if page.source == "text"]
            sources += [(pypdfium2.PdfDocument(path), numbers[: max(count // 8, 1)])] if numbers else []
    long = pypdfium2.PdfDocument.new()
    for source, numbers in cycle(sources):
        long.import_pages(source, list(islice(numbers, count - len(long))))
        if len(long) == count:
            break
    long.save(target)


def spent(who: int) -> float:
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


def read(path: Path) -> None:
    """From the stored file to the last passage, as the worker does it."""
    settings, options = config.load(), Options(analyse=False)
    item = Library(settings).add(Origin(kind="document", name=path.name, created=0, options=options), path)
    started, cpu = time.monotonic(), spent(resource.RUSAGE_SELF)
    Reading(Run(item, settings, "import"), options).read()
    passages = sum(1 for _ in StoredPages(item.folder).passages())
    own = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    figures = {
        "passages": passages,
        "seconds": round(time.monotonic() - started, 2),
        "cpu_seconds": round(spent(resource.RUSAGE_SELF) - cpu + spent(resource.RUSAGE_CHILDREN), 2),
        "worker_mb": round(own / 1024, 1),
        "pdfium_mb": round(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, 1),
    }
    print(json.dumps(figures))


def main(folder: Path, work: Path) -> None:
    for count in 50, 5000:
        if not (path := work / f"{count}.pdf").exists():
            make(folder, path, count)
        with tempfile.TemporaryDirectory(dir=work) as home:
            ours = subprocess.check_output(
                [sys.executable, __file__, path], env=os.environ | {"AIME_HOME": home}
            )
            started, cpu = time.monotonic(), spent(resource.RUSAGE_CHILDREN)
            subprocess.run(["pdftotext", "-q", path, f"{home}/text"], check=True)
            seconds, cpu = time.monotonic() - started, spent(resource.RUSAGE_CHILDREN) - cpu
        print(f"{count} pages: {ours.decode().strip()}; pdftotext {seconds:.2f} s, {cpu:.2f} s of CPU")
    print(f"load: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    (main if len(sys.argv) > 2 else read)(*map(Path, sys.argv[1:]))
