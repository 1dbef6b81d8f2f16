"""Cross-check labelled claims: python -m benchmarks.across.claims DATA [claims-first.yaml]"""

import sys
from collections import Counter
from pathlib import Path

import yaml

from aime_appliance.analysis.across import claims
from aime_appliance.analysis.across.text import Text
from benchmarks.across import rig


def main(data, labelled="claims.yaml"):
    model, results = rig.model(), Counter()
    for name, groups in yaml.safe_load(Path(__file__).with_name(labelled).read_text()).items():
        transcript = rig.transcript(Path(data, name))
        source = Text(transcript)
        for label, group in groups.items():
            for claim in group:
                outcome, spans = claims.check(claim, source, model)
                quote = rig.quoted(transcript, spans)
                print(
                    "right" if outcome == label else "WRONG",
                    label,
                    outcome,
                    claim,
                    quote,
                    sep=" | ",
                    flush=True,
                )
                results[label, outcome] += 1
    right = sum(count for (label, outcome), count in results.items() if label == outcome)
    passed = results["contradicts", "supports"] + results["inconclusive", "supports"]
    print(f"{right} of {results.total()} right; {passed} false or unrelated ones supported; {rig.cost()}")
    print(dict(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
