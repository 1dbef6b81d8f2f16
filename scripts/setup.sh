# shellcheck shell=bash
# The set-up that scripts/aime and scripts/test share. It writes only to stderr, and never reads stdin.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
venv=$root/.venv

say() { echo "$*" >&2; }

die() {
    say "aime: $*"
    exit 1
}

# Install the Debian packages that are missing. Those that are there are never upgraded.
need_packages() {
    local package missing=() sudo=() answer
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    command -v apt-get >/dev/null || {
        say "This is not Debian. If set-up fails, install what stands for: ${missing[*]}"
        return
    }
    say "Set-up needs these Debian packages: ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo --non-interactive)
    if [[ -t 2 ]] && { : </dev/tty; } 2>/dev/null; then
        read -rp "Install them? [Y/n] " answer </dev/tty || answer=n
        [[ $answer =~ ^([Yy].*)?$ ]] || die "nothing was installed"
        ((EUID == 0)) || sudo=(sudo)
    fi
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    local install=(install --no-install-recommends --no-upgrade --no-remove "${missing[@]}")
    "${apt[@]}" update >&2 </dev/null || say "The package lists could not all be updated."
    # A package can demand a newer systemd, and upgrading that restarts a machine's services.
    if grep -E '^Inst (systemd|udev|libsystemd0|libudev1)(:\w+)? \[' <(apt-get --simulate "${install[@]}") >&2; then
        die "that would upgrade systemd; upgrade the system yourself, then run this again"
    fi
    "${apt[@]}" "${install[@]}" >&2 </dev/null || die "run as root: apt-get install ${missing[*]}"
}

# Whether these arguments of `aime` start the page, or name a PDF or a picture.
may_read_scans() {
    local argument signature='%PDF-|PNG|JFIF|Exif|WEBP|^GIF8|^BM|^(II|MM)\*'
    [[ ${1-} == serve ]] && return
    for argument; do
        argument=${argument#--source=}
        [[ -f $argument && -r $argument ]] &&
            LC_ALL=C grep -qaE "$signature" <(head -c 16 -- "$argument" | tr -d '\0') && return
    done
    return 1
}

find_python() {
    local python
    for python in python3 python3.{11..14}; do
        "$python" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
            echo "$python" && return
    done
    return 1
}

# Whether .venv was made from this setup.cfg, in this place. $1 is the stamp's name.
is_set_up() {
    [[ -x $venv/bin/python && -x $venv/bin/aime && -f $venv/$1 && $(<"$venv/$1") == "$(fingerprint)" ]]
}

fingerprint() { echo "$root $(cksum <"$root/setup.cfg")"; }

was_moved() { [[ -f $venv/aime.stamp && $(<"$venv/aime.stamp") != "$root "* ]]; }

# Install Aime into .venv, with the extra $1 if there is one. An existing environment is added to.
need_environment() {
    local extra=$1 python
    is_set_up "aime$extra.stamp" && return
    find_python >/dev/null || need_packages python3 python3-venv
    python=$(find_python) || die "Python 3.11 or later is needed, with its venv module"
    need_packages libgomp1
    mkdir -p "$venv"
    (
        flock 9
        is_set_up "aime$extra.stamp" && exit
        say "Installing Aime's Python packages into $venv."
        if ! "$venv/bin/python" -c 'import pip' 2>/dev/null || was_moved; then
            "$python" -m venv --clear "$venv" >&2
        fi
        "$venv/bin/python" -m pip install -qq --disable-pip-version-check --prefer-binary \
            --editable "$root${extra:+[$extra]}" >&2 || die "pip failed; run this again to go on"
        fingerprint | tee "$venv/aime.stamp" >"$venv/aime$extra.stamp"
    ) 9<"$root/setup.cfg" </dev/null
}
