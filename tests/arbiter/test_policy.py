import random

import pytest
from msgspec.structs import replace

from aime_appliance.arbiter.choice import Chooser
from aime_appliance.arbiter.policy import NPU_TURN_SECONDS, PATIENCE_SECONDS, RANK, Job, Policy, Step
from aime_appliance.board.machine import memory_budget_mb
from aime_appliance.engines import catalogue
from tests.doubles.puppet_arbiter import MODELS
from tests.doubles.rock5 import Rock5

NPU_LLM, CPU_LLM, NPU_WHISPER, CPU_WHISPER, PARAKEET = MODELS
SERVER = catalogue.Model(name="server", role="llm", engine="")


def queue(policy, model, priority, now=0):
    policy.waiting.append(Job(model, priority, now))
    return policy.waiting[-1]


def serve(policy, model, priority, now=0):
    assert policy.take_step(queue(policy, model, priority, now), now) == Step(False, model)
    policy.finished(model, now)


def play(policy, clients, seconds, chance):
    """Each client sends one request after another. Yields every job as it starts, and whether it loads."""
    jobs = [queue(policy, *client(chance)) for client in clients]
    ends = {}
    for now in (tick / 4 for tick in range(seconds * 4)):
        for index, job in enumerate(jobs):
            loads = job.model not in policy.residents
            if job in ends:
                if now >= ends[job]:
                    policy.finished(job.model, now)
                    jobs[index] = queue(policy, *clients[index](chance), now)
            elif (step := policy.take_step(job, now)) and step.unload:
                assert all(other.model != step.model for other in jobs if other in ends)
                policy.unloaded(step.model)
            elif step:
                ends[job] = now + chance.uniform(0, 10)
                yield now, job, loads


def test_live_goes_first_then_a_waiting_person_then_imports():
    policy = Policy(7000)
    jobs = [
        queue(policy, NPU_LLM, priority, now) for now, priority in enumerate(["import", "waiting", "live"])
    ]
    order = []
    for now in (3, 4, 5):
        order += [job.priority for job in jobs if job in policy.waiting and policy.take_step(job, now)]
        policy.finished(NPU_LLM, now)
    assert order == ["live", "waiting", "import"]


def test_an_import_does_not_slip_in_between_the_last_notes_and_the_merge():
    policy = Policy(7000)
    serve(policy, NPU_LLM, "live")
    imported = queue(policy, NPU_LLM, "import")
    assert policy.take_step(imported, 0.1) is None
    assert policy.take_step(imported, 1)


def test_a_server_neither_holds_up_local_work_nor_waits_for_it():
    policy = Policy(1200)
    assert policy.take_step(queue(policy, SERVER, "live"), 0)
    assert policy.take_step(queue(policy, PARAKEET, "import"), 0)
    policy = Policy(1200)
    assert policy.take_step(queue(policy, PARAKEET, "live"), 0)
    assert policy.take_step(queue(policy, SERVER, "import"), 0)


def test_the_llm_is_the_last_to_make_room():
    policy = Policy(6500)
    serve(policy, NPU_LLM, "import", 0)
    serve(policy, PARAKEET, "import", 1)
    assert policy.take_step(queue(policy, CPU_WHISPER, "import", 2), 2) == Step(True, PARAKEET)


def test_a_model_over_the_budget_runs_alone():
    policy = Policy(2000)
    serve(policy, PARAKEET, "import")
    job = queue(policy, CPU_LLM, "import")
    assert policy.take_step(job, 1) == Step(True, PARAKEET)
    policy.unloaded(PARAKEET)
    assert policy.take_step(job, 1) == Step(False, CPU_LLM)


def test_two_imports_that_need_the_npu_swap_rarely():
    clients = [lambda _: (NPU_LLM, "import"), lambda _: (NPU_WHISPER, "import")]
    started = list(play(Policy(7000), clients, 3600, random.Random(1)))
    assert len(started) > 600
    assert 10 < sum(loads for _, _, loads in started) <= 3600 / PATIENCE_SECONDS["import"] + 1


def test_a_busy_home_yields_the_npu_after_its_turn():
    policy = Policy(7000)
    for now, expired in [(0, []), (NPU_TURN_SECONDS - 1, []), (NPU_TURN_SECONDS + 1, [NPU_LLM])]:
        serve(policy, NPU_LLM, "live", now)
        assert policy.take_expired(now, npu_wanted_elsewhere=True) == expired


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_asked_limits_hold_and_nothing_starves(seed):
    chance = random.Random(seed)
    policy = Policy(chance.choice([5000, 7000, 15000]))
    clients = [
        lambda chance, p=p: (chance.choice(MODELS), p) for p in [*RANK, *chance.choices(list(RANK), k=5)]
    ]
    served = set()
    for now, job, _ in play(policy, clients, 1000, chance):
        served.add(job.priority)
        assert sum(model.npu for model in policy.residents) <= 1
        assert sum(model.memory_mb for model in policy.residents) <= policy.budget_mb
        assert all(now < other.due + 11 * len(clients) for other in [job, *policy.waiting])
    assert served == set(RANK)


@pytest.mark.parametrize(
    ("gigabytes", "on_board", "expected"),
    [
        (4, True, "qwen3.5-2b-npu"),
        (8, True, "qwen3.5-4b-npu"),
        (16, True, "qwen3.5-4b-npu"),
        (4, False, "qwen3.5-2b"),
        (8, False, "qwen3.5-4b"),
    ],
)
def test_the_llm_fits_the_memory_with_room_for_a_clip(settings, tmp_path, gigabytes, on_board, expected):
    budget = memory_budget_mb(replace(settings, sysroot=str(Rock5(tmp_path, gigabytes).root)))
    chooser = Chooser(lambda role: catalogue.candidates(role, settings), budget, on_board)
    chosen, clip = chooser.candidates("llm")[0], chooser.candidates("whisper", clip=True)[0]
    assert (chosen.name, clip.npu) == (expected, False)
    assert chosen.memory_mb + clip.memory_mb <= budget
