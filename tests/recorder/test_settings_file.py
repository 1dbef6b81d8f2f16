from pathlib import Path

from aime_appliance import config
from aime_appliance.protocol.recorder import Start, Stop
from aime_appliance.recorder.settings import SettingsFile
from tests.recorder import rig
from tests.support import wait_until


def test_a_mistake_leaves_the_last_good_settings_in_use_also_after_a_restart(settings):
    settings.run_folder.mkdir(parents=True)
    config.path().write_text('# Büro\r\nbutton_key = "KEY_B"\r\n', encoding="utf-16")
    running = SettingsFile()
    assert running.load().button_key == "KEY_B"
    config.path().write_text("button_key = KEY_C\n")
    for file in (running, SettingsFile()):
        assert file.load().button_key == "KEY_B"
        assert "config.toml: Invalid value (at line 1" in file.fault
    config.path().write_text('button_key = "KEY_C"\n')
    assert (running.load().button_key, running.fault) == ("KEY_C", None)


def test_it_records_with_broken_settings_and_shows_a_fault(room, settings, monkeypatch):
    with rig.recorder_process():
        wait_until((settings.run_folder / "recorder-settings.json").exists)
    config.path().write_text("max_huors = 3\n")
    monkeypatch.setattr(config, "load", lambda: settings)  # for this test's own requests
    with rig.recorder_process():
        assert rig.status().light == "fault"
        assert "max_huors" in rig.ask(Start()).warnings[0]
        rig.recorded(1)
        rig.ask(Stop())
    assert (rig.samples()[: rig.RATE] == room[: rig.RATE]).all()


def test_a_new_limit_needs_no_restart_and_no_decoder_stays_in_memory(room):
    config.save("language", "de")
    with rig.recorder_process() as process:
        config.save("max_hours", "0.0005")
        config.save("reserve_mb", "0")
        kept = config.load().run_folder / "recorder-settings.json"
        wait_until(lambda: kept.exists() and b'"reserve_mb":0' in kept.read_bytes())
        assert "chardet" not in Path(f"/proc/{process.pid}/maps").read_text()
        rig.ask(Start())
        assert "limit of 0.0005 hours" in wait_until(lambda: rig.status().stop_reason)
