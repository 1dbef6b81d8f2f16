"""The arm64 guest as the host sees it: power, a shell and the button."""

import json
import socket
import subprocess
import time

from tests.support import ROOT

FOLDER = ROOT / ".cache/guest"
SHARE = FOLDER / "share"  # /mnt/share in the guest, once mounted
PATIENCE = 1800  # seconds; the processor is emulated, and the host may be busy
QEMU = """qemu-system-aarch64 -M virt -cpu cortex-a76 -m 2048 -nic none -display none -serial file:console.log
    -kernel vmlinuz -initrd initrd -dtb board.dtb
    -drive file=disk.img,format=raw,if=none,id=disk -device virtio-blk-device,drive=disk
    -fsdev local,id=share,path=share,security_model=none -device virtio-9p-device,fsdev=share,mount_tag=share
    -device loader,addr=0x70000200,data=0x1042d,data-len=4
    -device virtio-serial-device -device virtserialport,chardev=agent -mon monitor"""
# The loader sets the thermal sensor to 45 °C.
KERNEL_OPTIONS = "console=ttyAMA0 quiet mitigations=off cryptomgr.notests systemd.unit=multi-user.target"


class Machine:
    def power_on(self):
        SHARE.mkdir(exist_ok=True)
        agent, their_agent = socket.socketpair()
        self._monitor, their_monitor = socket.socketpair()
        with their_agent, their_monitor:
            ends = {"agent": their_agent.fileno(), "monitor": their_monitor.fileno()}
            devices = [
                word for name, fd in ends.items() for word in ("-chardev", f"socket,id={name},fd={fd}")
            ]
            self._qemu = subprocess.Popen(
                [*QEMU.split(), *devices, "-append", KERNEL_OPTIONS], cwd=FOLDER, pass_fds=ends.values()
            )
        with agent:
            agent.settimeout(PATIENCE)
            self._agent = agent.makefile("rw")
        assert self._agent.readline() == "ready\n", f"the guest did not boot: see {FOLDER}/console.log"

    def cut_power(self):
        """Whatever the guest has not handed to its disk is gone."""
        self._qemu.kill()
        self._qemu.wait()
        self._agent.close()
        self._monitor.close()

    def press(self):
        """QEMU's power button, which the device tree turns into the record button."""
        self._monitor.sendall(b"system_powerdown\n")

    def attempt(self, command):
        """The exit status and the output."""
        return self._ask(run=command)

    def succeeds(self, command):
        return self.attempt(command)[0] == 0

    def run(self, command):
        status, output = self.attempt(command)
        assert status == 0, f"{command}\n{output}"
        return output.strip()

    def read(self, path):
        """Much quicker than a command. Empty if the file cannot be read."""
        status, text = self._ask(read=path)
        return "" if status else text.strip()

    def wait(self, condition, seconds=900, every=1):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, self.run("journalctl --no-pager --lines=60")
            time.sleep(every)
        return result

    def _ask(self, **request):
        print(json.dumps(request), file=self._agent, flush=True)
        return json.loads(self._agent.readline())
