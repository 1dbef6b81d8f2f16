# shellcheck shell=bash disable=SC2154
# A release is a copy of the source with a virtual environment of its own, in /opt/aime/releases.
# The links `current` and `previous` point at two of them.

trial_seconds=70 # longer than any service's watchdog
release_files=(aime_appliance docs overlays scripts systemd LICENSE README.md pyproject.toml setup.cfg)
declare -A system_files=(
    [avahi.service]=etc/avahi/services/aime.service
    [sleep.conf]=etc/systemd/sleep.conf.d/aime.conf
    [sysusers.conf]=etc/sysusers.d/aime.conf
    [tmpfiles.conf]=etc/tmpfiles.d/aime.conf
    [udev.rules]=etc/udev/rules.d/70-aime.rules
    [watchdog.conf]=etc/systemd/system.conf.d/aime-watchdog.conf
)

# The same source always gives the same bytes.
pack() {
    tar --create --directory="$1" --exclude=__pycache__ --sort=name --mtime=2020-01-01 \
        --owner=0 --group=0 --numeric-owner --mode=go=rX "${release_files[@]}"
}

# Usage: release_for SOURCE EXTRAS
release_for() { say "$opt/releases/$({ pack "$1" && say "$2" && python3 --version; } | sha256sum | cut -c1-12)"; }

# Usage: build_release SOURCE EXTRAS RELEASE
build_release() {
    local python=$3/venv/bin/python
    [[ -f $3/complete ]] && return
    say "Installing the program and its libraries."
    rm -rf "$3"
    mkdir -p "$3"
    pack "$1" | tar --extract --directory="$3"
    # Debian supplies pip, evdev and systemd-python, so nothing is compiled.
    python3 -m venv --without-pip --system-site-packages "$3/venv"
    "$python" -m pip install --quiet --no-cache-dir --prefer-binary "$3$2" || die "pip failed; nothing was changed"
    rm -rf "$3/build"
    "$3/venv/bin/aime" --version || die "the new version does not run; nothing was changed"
    sync --file-system "$3"
    touch "$3/complete"
}

# The users and folders, which must exist before the models are fetched.
prepare_system() {
    local name
    for name in "${!system_files[@]}"; do
        replace "$root/${system_files[$name]}" <"$1/systemd/$name"
    done
    systemd-sysusers aime.conf
    systemd-tmpfiles --create aime.conf
}

link() {
    ln --symbolic --force --no-dereference "$1" "$2.draft"
    mv --no-target-directory "$2.draft" "$2"
}

make_current() {
    prepare_system "$1"
    mkdir -p "$unit_folder" "$root/usr/local/bin"
    rsync --recursive --checksum --delete --fsync --include='/aime*' --exclude='/*' "$1/systemd/units/" "$unit_folder/"
    link "$1" "$opt/current"
    link "$opt/current/venv/bin/aime" "$root/usr/local/bin/aime"
    systemctl daemon-reload
    systemctl --quiet enable aime.target
    udevadm control --reload
    udevadm trigger --settle --subsystem-match=leds --subsystem-match=input
    sync
}

start_units() { systemctl start aime.target "${services[@]}"; }

stays_up() {
    local before
    before=$(systemctl show --property=InvocationID "${services[@]}")
    say "Watching the services for $trial_seconds s."
    sleep "$trial_seconds"
    [[ $before == "$(systemctl show --property=InvocationID "${services[@]}")" ]]
}

# Run a release. If it takes the place of another and does not hold, go back to that one.
switch_to() {
    local new=$1 old older
    old=$(readlink "$opt/current") || old=$new
    if [[ $old == "$new" ]]; then
        make_current "$new"
        start_units || die "a service did not start: see journalctl -u 'aime-*'"
        return
    fi
    wait_for_no_recording
    # From here on, a dropped SSH connection must not leave the box half switched.
    trap '' HUP INT PIPE
    older=$(readlink "$opt/previous") || older=
    link "$old" "$opt/previous"
    stop_units
    # In the background, because inside a condition bash would carry on after a failed step.
    { make_current "$new"; start_units; stays_up; } &
    if ! wait $!; then
        wait_for_no_recording
        stop_units
        make_current "$old"
        if [[ -n $older ]]; then link "$older" "$opt/previous"; else rm "$opt/previous"; fi
        start_units || die "the new version failed, and so did the old: see journalctl -u 'aime-*'"
        die "the new version failed, so the old one is running again: see journalctl -u 'aime-*'"
    fi
    trap - HUP INT PIPE
}

# Usage: remove_unused_releases [ONE_TO_KEEP]
remove_unused_releases() {
    local folder
    for folder in "$opt"/releases/*; do
        [[ $folder -ef $opt/current || $folder -ef $opt/previous || $folder == "${1:-}" ]] || rm -rf "$folder"
    done
}
