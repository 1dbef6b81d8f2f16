import pytest
from msgspec.structs import replace

from aime_appliance.cli import bench, probe
from aime_appliance.cli.doctor import rock
from aime_appliance.engines import catalogue
from aime_appliance.protocol.arbiter import Choice, TrialResult
from tests.arbiter.rig import arbiter
from tests.support import aime, running

LLM, PARAKEET = Choice("llm", "llm", True), Choice("parakeet", "parakeet", False)


def rows(table):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[4:]]


def test_bench_has_a_row_for_each_model_at_each_cap(board, monkeypatch):
    monkeypatch.setenv("AIME_SYSROOT", str(board.root))
    with running("arbiter", "tests.doubles.arbiter"):
        done = aime("bench", "--seconds", 0, "--cap", 2400, "--cap", 1200)
    assert "radxa,rock-5b; NPU driver 0.9.8; cooling bare" in done.stdout
    assert [(row[0], row[1], row[5], row[6]) for row in rows(done.stdout)] == [
        (f"{cap} MHz", f"stand-in-{role}", "45 °C", "")
        for role in ("llm", "parakeet", "whisper")
        for cap in (1200, 2400)
    ]


def test_bench_says_when_heat_overruled_a_cap(board, monkeypatch):
    monkeypatch.setenv("AIME_SYSROOT", str(board.root))
    monkeypatch.setenv("STAND_IN_MISSING", "parakeet,whisper")
    board.heat(82)
    with running("arbiter", "tests.doubles.arbiter"):
        ((*_, peak, note),) = rows(aime("bench", "--seconds", 0, "--cap", 2400).stdout)
    assert (peak, note.startswith("lowered to")) == ("82 °C", True)


def test_bench_refuses_a_cap_that_the_machine_lacks():
    done = aime("bench", "--cap", 1500)
    assert (done.returncode, "no A76 clocks" in done.stderr) == (2, True)


def test_bench_tells_reading_from_writing():
    def result(read, written):
        return TrialResult(
            text="",
            prompt_tokens=read,
            generated_tokens=written,
            seconds=read / 55 + (written - 1) / 5,  # the first token comes with the end of the prompt
            peak_celsius=None,
            lowest_cap_mhz=None,
        )

    assert bench._speeds(LLM, [[result(600, 1), result(30, 48)]]) == ["55.0", "5.0", ""]


@pytest.mark.parametrize(
    ("model", "answer", "right"),
    [
        (LLM, "Clara orders the flour.", True),
        (LLM, "Clara Clara Clara Clara", False),
        (LLM, probe.NOTES, False),
        (LLM, "[PAD151935]", False),
        (PARAKEET, probe.CLIP_WORDS.title().replace("Soaked", "Soap,"), True),
        (PARAKEET, "(static)", False),
        (PARAKEET, probe.CLIP_WORDS + " survive" * 50, False),
    ],
)
def test_known_answers_catch_noise_and_loops(model, answer, right):
    assert probe.is_right(model, answer) == right


def test_doctor_names_each_npu_model_that_fails(home, settings, board):
    board.write("sys/module/rknpu/version", "0.9.6")
    with arbiter(home, board):
        (home / "broken-npu-whisper").touch()
        results = list(rock.board(replace(settings, sysroot=str(board.root))))
    assert [verdict for verdict, _ in results] == ["FAIL", "FAIL", "FAIL", "ok"]
    for (_, text), cause in zip(
        results, ["0.9.6", "npu-llm gave a wrong", "bad magic", "45 °C"], strict=True
    ):
        assert cause in text


def test_doctor_does_not_wait_for_a_halted_board(home, settings, board):
    board.heat(95)
    with arbiter(home, board):
        ((verdict, text),) = rock.board(replace(settings, sysroot=str(board.root)))
    assert (verdict, "too hot" in text) == ("FAIL", True)


def test_doctor_has_nothing_to_say_off_the_board(settings):
    assert list(rock.board(settings)) == []


@pytest.mark.models
def test_a_real_recogniser_knows_the_answer(settings):
    model = Choice(catalogue.installed("parakeet", settings)[0].name, "parakeet", False)
    with running("arbiter"):
        assert probe.is_right(model, probe.run(settings, model, probe.hearing(model)).text)
