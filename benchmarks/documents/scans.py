"""Word errors on each page of a scan, through `aime transcribe`.

Usage: python benchmarks/documents/scans.py SCAN.pdf TEXT_OF_EACH_PAGE.txt
Case and punctuation are ignored. The order of the words counts.
"""

import json
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import jiwer


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def main(scan: Path, reference: Path) -> None:
    command = [Path(sys.executable).with_name("aime"), "transcribe", scan, "--format", "json"]
    segments = json.loads(subprocess.check_output(command))["segments"]
    for page, passages in groupby(segments, lambda segment: segment["page"]):
        read = " ".join(passage["text"] for passage in passages)
        print(f"page {page}: {jiwer.wer(words(reference.read_text()), words(read)):.1%}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
