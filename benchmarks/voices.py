"""How often a remembered voice is recognised, and how often a stranger gets its name.

`AIME_VOICE_MODEL=FILE python -m benchmarks.voices DATA` reads DATA/speech and DATA/conversations.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from aime_appliance import config
from aime_appliance.engines.voice import Voice
from aime_appliance.library.voices import Sample
from aime_appliance.protocol.speech import PrintVoice
from aime_appliance.records import SAMPLE_RATE
from aime_appliance.speech import acquaintances
from aime_appliance.speech.sound import Span, levelled, total, without
from aime_appliance.speech.speakers import SHORTEST_PRINT
from aime_appliance.speech.transcriber import Print
from benchmarks.speech import material

DRAWS = 20
Prints = dict[str, list[Print]]  # by person


def printed(voice: Voice, sound: np.ndarray, spans: list[Span]) -> Print:
    reply = voice(PrintVoice(levelled(sound, *spans)))
    return Print(np.array(reply.vector, "<f2").tobytes(), total(spans), reply.model)


def readers(voice: Voice, data: Path) -> Prints:
    prints = defaultdict(list)
    for clip in (clip for code in ("en", "de", "ru") for clip in material.clips(data, code)):
        if clip.speaker != "unknown":
            sound = material.samples(clip.path)
            prints[clip.speaker].append(printed(voice, sound, [Span(0, len(sound) / SAMPLE_RATE)]))
    return prints


def meetings(voice: Voice, data: Path) -> Iterator[Prints]:
    """What each person says alone, by the marked turns."""
    for path in sorted((data / "conversations").glob("ami*.wav")):
        rows = map(str.split, path.with_suffix(".rttm").read_text().splitlines())
        turns = [(row[7], Span(float(row[3]), float(row[3]) + float(row[4]))) for row in rows]
        sound, prints = material.samples(path), defaultdict(list)
        for person, span in turns:
            alone = without([span], [other for who, other in turns if who != person])
            if total(alone) >= SHORTEST_PRINT:
                prints[person].append(printed(voice, sound, alone))
        yield prints


def taken(prints: list[Print], seconds: float) -> tuple[list[Print], list[Print]]:
    """The first prints that together last that long, and the rest."""
    count = int(np.searchsorted(np.cumsum([p.seconds for p in prints]), seconds)) + 1
    return (prints[:count], prints[count:]) if count <= len(prints) else ([], prints)


def drawn(people: Prints) -> Iterator[tuple[Sample, Sample]]:
    """With the least speech that counts, which is the hardest case."""
    for seed in range(DRAWS):
        known, heard = [], []
        for person, own in people.items():
            first, rest = taken(random.Random(seed).sample(own, len(own)), acquaintances.TO_REMEMBER_SECONDS)
            known += [acquaintances.pooled(person, 1, first)] if first else []
            second, _ = taken(rest, acquaintances.TO_RECOGNISE_SECONDS)
            heard += [acquaintances.pooled(person, 2, second)] if second else []
        yield from ((one, other) for one in known for other in heard)


def across(found: list[Prints]) -> Iterator[tuple[Sample, Sample]]:
    """Strangers in one meeting share its room and microphones, so they count too."""
    samples = [
        acquaintances.pooled(who, n, own) for n, people in enumerate(found) for who, own in people.items()
    ]
    for known, heard in permutations(samples, 2):
        if (
            known.seconds >= acquaintances.TO_REMEMBER_SECONDS
            and heard.seconds >= acquaintances.TO_RECOGNISE_SECONDS
        ):
            yield known, heard


def report(name: str, pairs: list[tuple[Sample, Sample]]) -> None:
    for same, what in ((True, "the same person"), (False, "a stranger")):
        chosen = [(known, heard) for known, heard in pairs if (known.name == heard.name) == same]
        named = sum(bool(acquaintances.matches([heard], [known])) for known, heard in chosen)
        cosines = [np.dot(known.vector, heard.vector) for known, heard in chosen] or [np.nan]
        print(
            f"{name}, {what}: named in {named} of {len(chosen)} trials "
            f"with {len({h.name for _, h in chosen})} people; "
            f"cosine lowest, median, highest {np.percentile(cosines, [0, 50, 100]).round(2)}"
        )


if __name__ == "__main__":
    settings, folder = config.load(), material.data_folder()
    model = Voice(Path(settings.voice_model), settings)
    report("read speech", list(drawn(readers(model, folder))))
    report("meetings", list(across(list(meetings(model, folder)))))
