"""Draw items to be read: python -m benchmarks.minutes.sample COUNT SEED RESULT.json..."""

import json
import random
import sys
from pathlib import Path

count, seed, *results = sys.argv[1:]
items = [
    (Path(result).stem, name, item)
    for result in results
    for name in ("key_points", "decisions", "todos", "open_questions")
    for item in json.loads(Path(result).read_text())[name]
]
for number, (meeting, name, item) in enumerate(random.Random(seed).sample(items, int(count)), 1):
    print(f"{number}. {meeting}, {name}: {item['text']} {item.get('owner') or ''}")
    for piece in item["evidence"]:
        print(f"      {piece['line']}: {piece['quote']}")
