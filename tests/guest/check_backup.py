"""Backups by the sandboxed service, to a disk and to the guest's own SSH server."""

import pytest

from tests.guest.box import ITEMS, SCRIPTS

DISKS = {"ext4": "defaults", "vfat": "gid=aime,umask=007"}


def back_up_wipe_restore(box, place):
    box.run(f"SSH_ASKPASS_REQUIRE=force SSH_ASKPASS=/srv/guest/answer-ssh {SCRIPTS}/backup {place}")
    box.transcribe("The hourly backup takes this one.")
    before = box.checksums()
    box.run("systemctl is-active aime-backup.timer; systemctl start aime-backup.service")
    box.run(f"rm -r {ITEMS}/*; {SCRIPTS}/restore")
    print(f"{len(box.ids())} items restored")
    assert box.checksums() == before
    assert box.run(f"find {ITEMS} ! -group aime -o ! -perm -g+rw") == ""


@pytest.mark.parametrize("kind", DISKS)
def test_a_disk_brings_everything_back_and_is_missed_when_unplugged(box, kind):
    disk = f"/mnt/{kind}"
    box.run(f"""mkdir -p {disk}; rm -f /srv/disk; truncate --size=200M /srv/disk; mkfs.{kind} /srv/disk
        modprobe loop; mount -o loop,{DISKS[kind]} /srv/disk {disk}""")
    try:
        back_up_wipe_restore(box, disk)
    finally:
        box.run(f"umount {disk}")
    status, output = box.attempt(f"{SCRIPTS}/backup")
    assert (status, box.run(f"ls -A {disk}")) == (1, "")
    assert f"no disk is mounted at {disk}" in output


def test_a_host_brings_everything_back(box):
    box.run("""chpasswd --crypt-method=SHA512 <<<owner:sesame
        mkdir -p /run/sshd; test -e /etc/ssh/key || ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/key
        systemd-run --unit=nas /usr/sbin/sshd -D -f /dev/null -h /etc/ssh/key -o ListenAddress=127.0.0.1""")
    try:
        box.wait(lambda: "0100007F:0016" in box.read("/proc/net/tcp"))  # until it listens
        back_up_wipe_restore(box, "owner@127.0.0.1:meetings")
    finally:
        box.run(f"systemctl stop nas; {SCRIPTS}/backup --off")
    assert "hourly backup" in box.aime("search hourly")
