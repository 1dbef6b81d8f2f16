"""The units under real systemd: what each can reach, and what happens when one fails."""

import pytest

from aime_appliance.library.recording import Recording
from tests.guest import sound
from tests.guest.box import SERVICES

REACH = {
    "recorder": "library microphone button led",
    "arbiter": "clocks loopback lan",
    "worker": "library",
    "web": "library settings keys loopback lan",
    "fetcher": "loopback lan internet",
}


def test_every_library_and_module_imports_on_arm64(box):
    print(box.run("/opt/aime/current/venv/bin/python -I /srv/guest/imports.py"))


def test_each_service_reaches_only_what_it_needs(box, room):
    units = " ".join(f"aime-{name}" for name in REACH)
    box.run(f"""busybox ip address add 192.168.77.1/32 dev lo; busybox ip address add 203.0.113.1/32 dev lo
        probe=/run/systemd/system/aime-.service.d; mkdir -p $probe
        printf '[Service]\\nExecStartPre=python3 /srv/guest/reach.py\\n' >$probe/reach.conf
        systemctl daemon-reload; systemctl restart {units}
        rm -r $probe; systemctl daemon-reload; journalctl --sync""")
    last_line = "journalctl --boot --output=cat --identifier=aime-{} | sed -n 's/^reached: //p' | tail -1"
    assert {name: box.run(last_line.format(name)) for name in REACH} == REACH


def test_the_recorder_comes_first(box):
    group = "/sys/fs/cgroup/aime-recorder.service"
    assert (box.read(f"{group}/cpu.weight"), box.read(f"{group}/memory.min")) == ("10000", str(128 * 2**20))
    assert box.read(f"/proc/{main_process(box, 'recorder')}/oom_score_adj") == "-900"


def test_the_owner_sets_a_wrong_clock_in_a_meeting(box, room):
    box.press()
    box.record_for(2)
    for day in ("2026-02-03", "2031-05-06"):  # back, then forward
        assert box.aime(f"clock '{day} 07:08'").startswith(f"{day} 07:0")
        box.record_for(2)
    box.stop()
    item = box.finished(box.ids()[-1])
    assert (len(sound.stretches(sound.samples_of(item))), Recording(item).gaps) == (1, [])


def main_process(box, name):
    return box.run(f"systemctl show --value --property=MainPID aime-{name}")


def break_and_wait(box, name, signal):
    before = main_process(box, name)
    box.run(f"kill -{signal} {before}")
    box.wait(lambda: main_process(box, name) not in (before, "0"), every=3)
    box.wait_for_services(name)


def test_the_recording_is_whole_whichever_other_service_hangs_or_dies(box, room):
    box.press()
    for name in SERVICES[1:]:
        for signal in ("STOP", "KILL"):
            box.record_for(3)
            break_and_wait(box, name, signal)
    captured = box.captured()
    box.stop()
    item = box.finished(box.ids()[-1])
    ((start, end),) = sound.stretches(sound.samples_of(item))
    print(f"{end - start:.1f} s kept in one piece")
    assert end - start >= captured
    assert (item.status.state, Recording(item).gaps) == ("done", [])
    assert item.transcript.read().passages[-1].end > captured - 5


@pytest.mark.parametrize("signal", ["STOP", "KILL"])
def test_the_recorder_comes_back_and_marks_the_gap(box, room, signal):
    earlier = box.ids()
    box.press()
    box.record_for(5)
    break_and_wait(box, "recorder", signal)
    box.record_for(5)
    box.stop()
    (number,) = set(box.ids()) - set(earlier)
    item = box.finished(number)
    first, second = sound.stretches(sound.samples_of(item))
    (gap,) = Recording(item).gaps
    print(f"{second[0] - first[1]:.1f} s missed, {gap.end - gap.start:.1f} s marked")
    assert gap.start == pytest.approx(first[1] - first[0], abs=0.2)
    assert gap.end - gap.start == pytest.approx(second[0] - first[1], abs=2)
    assert item.status.state == "done"
    assert gap in item.minutes.read().gaps
