"""Mixed requests from eight clients to two homes on one mock board: `python -m benchmarks.arbiter.stress`.

The arbiters, their children and the lock are real. Each NPU puppet locks a file of its own accord, and
leaves a mark if another has it. The arbiters' waits are cut to about a thirtieth.
"""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from aime_appliance.errors import AimeError
from tests.arbiter.rig import Rig, arbiter, llm, parakeet, whisper
from tests.doubles.rock5 import Rock5

CLIENTS = 8
LIMITS = {
    "child.STALL_SECONDS": 2,
    "child.GRACE_SECONDS": 0.1,
    "choice.RETRY_SECONDS": 0,  # the NPU stays in play after each failure
    "policy.LINGER_SECONDS": 0.02,
    "policy.NPU_TURN_SECONDS": 2,
    "policy.PATIENCE_SECONDS": {"live": 1, "waiting": 2, "import": 6},
}
# For each order: how often it is given, and the outcome that is right.
ORDERS = {
    "echo": (90, "answered"),
    "crash_on_npu": (2, "answered"),
    "crash": (2, "ModelFailed"),
    "hang": (1, "ModelFailed"),
    "fail": (1, "ModelFailed"),
    "overflow": (2, "ContextOverflow"),
    "sleep": (2, "Cancelled"),
}


def client(rig: Rig, seed: int, requests: int) -> list[tuple[str, str]]:
    chance = random.Random(seed)
    outcomes = []
    for number in range(requests):
        (order,) = chance.choices(list(ORDERS), [weight for weight, _ in ORDERS.values()])
        token = str(1000 * (seed + 1) + number)
        request = chance.choice([llm, whisper, parakeet])
        priority = chance.choice(["live", "waiting", "import"])
        leave = time.monotonic() + (chance.uniform(0, 1) if order == "sleep" else 240)
        try:
            reply = rig.ask(request(f"{order} {token}", priority), lambda at=leave: time.monotonic() > at)
            text = reply.text if request is llm else reply.words[0].text
            outcomes.append((order, "answered" if text == token else "another's answer"))
        except AimeError as error:
            outcomes.append((order, type(error).__name__))
    return outcomes


def run(folder: Path, requests: int) -> dict[str, object]:
    board = Rock5(folder / "board")
    with (
        arbiter(folder / "one", board, LIMITS) as one,
        arbiter(folder / "other", board, LIMITS) as other,
        ThreadPoolExecutor(CLIENTS) as threads,
    ):
        homes = [one] * (CLIENTS - 2) + [other] * 2
        clients = threads.map(client, homes, range(CLIENTS), [requests // CLIENTS] * CLIENTS)
        outcomes = Counter(outcome for outcomes in clients for outcome in outcomes)
    return {
        "outcomes": dict(outcomes),
        "wrong outcomes": sum(count for (order, got), count in outcomes.items() if got != ORDERS[order][1]),
        "NPU loads": sum(name.startswith("npu") for name in one.loads() + other.loads()),
        "two models on the NPU": (board.root / "two-models-on-the-npu").exists(),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name, value in run(Path(folder), 1000).items():
            print(f"{name}: {value}")
