# shellcheck shell=bash disable=SC2034
# What every maintenance script starts with.
set -euo pipefail
umask 022

root=${AIME_BOX_ROOT:-} # a prefix for every system path, for tests
opt=$root/opt/aime
home=$root/var/lib/aime
unit_folder=$root/usr/local/lib/systemd/system
hotspot_profile=$root/etc/NetworkManager/system-connections/aime-hotspot.nmconnection
services=(aime-recorder aime-arbiter aime-worker aime-web)
backup_key=$home-backup/.ssh/id_ed25519
release=$opt/current # the one whose program is called
export AIME_HOME=$home

say() { printf '%s\n' "$*" || true; } # the terminal may be gone

die() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit "${2:-1}"
}

# Print the comment at the top of the script, for --help or for bad usage.
usage() {
    local text
    text=$(sed -n '2,/^[^#]/s/^# \?//p' "$0")
    case $1 in
    -h | --help) say "$text" && exit ;;
    *) die "unexpected '$1'"$'\n'"$text" 2 ;;
    esac
}

need_root() { [[ $(id -u) == 0 ]] || die "run it as root: sudo $0"; }

need_install() { [[ -e $opt/current ]] || die "Aime is not installed: run scripts/install"; }

one_at_a_time() {
    mkdir -p "$root/run"
    exec 9>"$root/run/aime-maintenance.lock"
    flock --nonblock 9 || die "another install, update or uninstall is running"
}

aime() { "$release/venv/bin/aime" "$@"; }

# Print a setting, or with a second argument change it. An empty value removes it.
setting() {
    "$release/venv/bin/python" -Ic 'import os, sys
from aime_appliance import config, errors
os.umask(0o007)
name, *value = sys.argv[1:]
try:
    config.save(name, value[0] or None) if value else print(getattr(config.load(), name))
except errors.AimeError as error:
    sys.exit(str(error))' "$@"
}

# Write standard input to a file, whole or not at all.
replace() {
    mkdir -p "${1%/*}"
    cat >"$1.draft" && sync "$1.draft" && mv "$1.draft" "$1"
}

# A meeting is also open while it is paused, and for the 5 s in which a press would continue it.
meeting_is_open() {
    local open
    open=$(aime status --json 2>/dev/null |
        python3 -c 'import json, sys; print(json.load(sys.stdin)["recorder"]["open"])' 2>/dev/null) || true
    if [[ -n $open ]]; then
        [[ $open == True ]]
    else # The recorder may be restarting in the middle of a meeting.
        [[ -n $(find "$home/library/items/" -name recording.lease -newermt '-2 minutes' -print -quit 2>/dev/null) ]]
    fi
}

wait_for_no_recording() {
    local told=
    while meeting_is_open; do
        [[ -n $told ]] || say "A meeting is being recorded. Waiting until it ends."
        told=yes
        sleep 10
    done
}

stop_units() { systemctl stop 'aime-*.socket' "${services[@]/%/.service}" aime.target; }
