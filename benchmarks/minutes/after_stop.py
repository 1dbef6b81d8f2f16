"""The simulated wait after Stop: python -m benchmarks.minutes.after_stop MINUTES TRANSCRIPT...

The transcripts are joined and cut to that many minutes, each at the pace of its `seconds` in NAME.ref.json.
Prompts and replies are real; each reply takes as long as the board would need.
"""

import json
import random
import statistics
import sys
from pathlib import Path

from msgspec.structs import replace

from aime_appliance.analysis import preset
from aime_appliance.analysis.minutes import Analysis
from aime_appliance.analysis.writer import Writer
from aime_appliance.records import Transcript
from aime_appliance.sources import transcripts
from benchmarks import replies

STOPS = 5  # at random in the meeting's last quarter
LAG_SECONDS = 15  # of the transcript behind the speech
LOOK_SECONDS = 15


def timed(paths):
    clock = 0
    for path in paths:
        passages = transcripts.read(path)
        pace = json.loads(path.with_suffix(".ref.json").read_text())["seconds"] / sum(
            len(p.text) for p in passages
        )
        for passage in passages:
            yield replace(passage, start=clock, end=(clock := clock + pace * len(passage.text)))


class Board:
    def __init__(self):
        self.clock, self.answered = 0, set()

    def ask(self, request):
        reply = replies.ask(request)
        if request not in self.answered:
            self.answered.add(request)
            self.clock += replies.board_seconds(reply)
        return reply

    def analysis(self):
        return Analysis(Writer(self.ask, preset.load("meeting"), 4096, None, [], str))


def waits(passages, stops):
    def until(seconds):
        return Transcript("en", [passage for passage in passages if passage.end <= seconds])

    live = Board()
    following = live.analysis()
    for stop in stops:
        while live.clock + LOOK_SECONDS < stop:
            live.clock += LOOK_SECONDS
            following.read_ahead(until(live.clock - LAG_SECONDS), "en")
        stopped = Board()
        stopped.clock, stopped.answered = max(live.clock, stop), set(live.answered)
        stopped.analysis().minutes(until(stop), "en", lambda _: None)
        yield stopped.clock - stop


length = 60 * int(sys.argv[1])
meeting = list(timed(map(Path, sys.argv[2:])))
if meeting[-1].end < length:
    sys.exit("the transcripts are too short")
draw = random.Random(length)
seconds = [
    round(wait) for wait in waits(meeting, sorted(length * draw.uniform(0.75, 1) for _ in range(STOPS)))
]
print(f"{sys.argv[1]} minutes: {seconds}, median {statistics.median(seconds)}, worst {max(seconds)}")
