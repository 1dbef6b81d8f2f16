"""Score minutes against the corpus's references: python -m benchmarks.minutes.score DATA RESULTS PREFIX"""

import json
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from rouge_score.rouge_scorer import RougeScorer
from scipy.optimize import linear_sum_assignment
from tokenizers import Tokenizer

from aime_appliance.analysis.chunks import sentences_of
from aime_appliance.records import Stats
from aime_appliance.sources import transcripts
from benchmarks.replies import board_seconds

EMBEDDER, SAME_MEANING = "Xenova/all-MiniLM-L6-v2", 0.55
LISTS = ("key_points", "decisions", "todos", "open_questions")
REFERENCES = ("abstract", "decisions", "actions", "problems")
tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDER, "tokenizer.json"))
tokenizer.no_padding()
session = onnxruntime.InferenceSession(hf_hub_download(EMBEDDER, "onnx/model.onnx"))


@cache
def vector(text):
    ids = np.array([tokenizer.encode(text).ids])
    mean = session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][
        0
    ].mean(0)
    return mean / np.linalg.norm(mean)


def paired(ours, theirs):
    same = np.array([[vector(a) @ vector(b) >= SAME_MEANING for b in theirs] for a in ours])
    return same[linear_sum_assignment(same, maximize=True)].sum() if same.size else 0


def worded(item):
    owner = item.get("owner") or ""
    return item["text"] if owner.lower() in item["text"].lower() else f"{owner}: {item['text']}"


def cites(item, lines):
    return any(abs(piece["line"] - line) <= 1 for piece in item["evidence"][:3] for line in lines)


def tally(path, minutes):
    reference, lines = json.loads(path.with_suffix(".ref.json").read_text()), path.read_text().split("\n")
    items = [item for name in LISTS for item in minutes[name]]
    quotes = [(piece["quote"], lines[piece["line"] - 1]) for item in items for piece in item["evidence"]]
    count = Counter(meetings=1, quotes=len(quotes), unchanged=sum(quote in line for quote, line in quotes))
    if "evidence" not in reference:
        return count
    compared = {"decisions": minutes["decisions"], "actions": minutes["todos"]}
    if "actions" in reference["unannotated"]:  # planned work is among its decisions
        compared = {"decisions": minutes["decisions"] + minutes["todos"]}
    for name, ours in compared.items():
        linked = list(filter(None, reference["evidence"][name]))
        count[f"{name} paired"] += 2 * paired(list(map(worded, ours)), reference[name])
        count[name] += len(ours) + len(reference[name])
        count.update(cited=len(ours), right=sum(any(cites(item, at) for at in linked) for item in ours))
        count.update(linked=len(linked), reached=sum(any(cites(item, at) for item in ours) for at in linked))
    read = {p.line for p in transcripts.read(path) if any(s.shown for s in sentences_of(p, 0, "en"))}
    kept = [bool(read & set(at)) for name in REFERENCES for at in reference["evidence"].get(name, []) if at]
    count.update(annotated=1, referenced=len(kept), kept=sum(kept), hours=reference["seconds"] / 3600)
    whole = " ".join(sentence for name in REFERENCES for sentence in reference[name])
    ours = " ".join([minutes["overview"], *map(worded, items)])
    count["rouge"] += RougeScorer(["rouge2"], use_stemmer=True).score(whole, ours)["rouge2"].fmeasure
    count["board"] += board_seconds(Stats(**minutes["stats"]))
    return count


data, results, prefix = sys.argv[1:]
total = Counter()
for transcript in sorted(Path(data).glob(f"{prefix}*.txt")):
    total.update(tally(transcript, json.loads(Path(results, f"{transcript.stem}.json").read_text())))
print(f"{total['meetings']} meetings; {total['unchanged']} of {total['quotes']} quotes are unchanged")
for measure, part, whole in [
    ("decisions F1", "decisions paired", "decisions"),
    ("to-dos F1", "actions paired", "actions"),
    ("ROUGE-2", "rouge", "annotated"),
    ("evidence precision", "right", "cited"),
    ("evidence recall", "reached", "linked"),
    ("reference items with evidence that the model reads", "kept", "referenced"),
    ("board seconds an hour", "board", "hours"),
]:
    if total[whole]:
        print(f"{measure}: {total[part] / total[whole]:.3f}")
