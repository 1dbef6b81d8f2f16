"""Word errors and diarization errors on DATA/conversations: NAME.wav, NAME.txt and NAME.rttm."""

from collections.abc import Callable, Iterable
from pathlib import Path

from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

from aime_appliance.sources import audio
from benchmarks.speech import material


def annotation(turns: Iterable[tuple[float, float, str]]) -> Annotation:
    result = Annotation()
    for track, (start, end, speaker) in enumerate(turns):
        result[Segment(start, end), track] = speaker
    return result


def measure(data: Path, transcribe: Callable[[Path], list[dict]]) -> None:
    lenient, strict = DiarizationErrorRate(collar=0.5, skip_overlap=True), DiarizationErrorRate()
    references, results = [], []
    for path in sorted((data / "conversations").glob("*.wav")):
        segments = transcribe(path)
        rows = map(str.split, path.with_suffix(".rttm").read_text().splitlines())
        marked = annotation((float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows)
        found = annotation((part["start"], part["end"], str(part["speaker"])) for part in segments)
        whole = Timeline([Segment(0, audio.probe(path))])
        strict(marked, found, uem=whole)
        lines = path.with_suffix(".txt").read_text().splitlines()
        references.append(" ".join(line.partition(": ")[2] for line in lines))
        results.append(material.text_of(segments))
        print(
            f"{path.stem}: DER {lenient(marked, found, uem=whole):.1%}, "
            f"{len(found.labels())} of {len(marked.labels())} speakers, "
            f"{material.word_errors(references[-1:], results[-1:])}"
        )
    parts = ("missed detection", "false alarm", "confusion")
    shares = ", ".join(f"{part} {lenient[part] / lenient['total']:.1%}" for part in parts)
    print(f"word errors: {material.word_errors(references, results)}")
    print(f"lenient DER: {abs(lenient):.1%} ({shares}); strict DER: {abs(strict):.1%}")


if __name__ == "__main__":
    measure(material.data_folder(), material.transcribe)
