"""Compare sources and print every finding: python -m benchmarks.across.compare A B..."""

import sys
from pathlib import Path

from aime_appliance.analysis.across import comparison
from aime_appliance.analysis.across.text import Text
from benchmarks.across import rig


def main(*paths):
    sources = [rig.transcript(Path(path)) for path in paths]
    found = comparison.compare(list(map(Text, sources)), [set()] * len(sources), rig.model(), lambda _: None)

    def shown(quote):
        first = sources[quote.source].passages[quote.spans[0].passage]
        words = rig.quoted(sources[quote.source], quote.spans)
        return f"  {'ABCDEFGHIJ'[quote.source]} {first.page or first.line}: {words}"

    for relation, pairs in found.pairs.items():
        for pair in pairs:
            print(relation, *map(shown, pair), sep="\n")
    for quotes in found.only:
        print("only", *map(shown, quotes), sep="\n")
    print(
        {relation: len(pairs) for relation, pairs in found.pairs.items()},
        list(map(len, found.only)),
        rig.cost(),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
