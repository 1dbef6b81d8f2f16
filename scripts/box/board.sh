# shellcheck shell=bash disable=SC2154
# What board this is, and its overlay.

compatible() { tr '\0' '\n' 2>/dev/null <"$root/proc/device-tree/compatible"; }

is_rk3588() { grep -q '^rockchip,rk358' <(compatible); }

# Prints nothing for another board, whose pins may switch anything.
overlay_name() {
    case $(compatible | head -1) in
    radxa,rock-5b | radxa,rock-5b-plus) say rock-5b ;;
    radxa,rock-5a | radxa,rock-5c) say rock-5a ;;
    esac
}

# Prints why the NPU cannot be used, or nothing if it can.
npu_obstacle() {
    local version
    version=$(cat "$root"/sys/{module,kernel/debug}/rknpu/version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | head -1) || true
    if ! is_rk3588; then
        say "this is not an RK3588 board"
    elif [[ -z $version ]]; then
        say "kernel $(uname -r) has no rknpu driver; use Radxa OS, or Armbian's vendor kernel"
    elif ! printf '%s\n' 0.9.8 "$version" | sort --version-sort --check=quiet; then
        say "the NPU driver is $version and 0.9.8 is needed; update the kernel (rsetup on Radxa OS), reboot and install again"
    fi
}

armbian_settings=$root/boot/armbianEnv.txt

# Prints Armbian's settings with the owner's overlays and any that are given.
armbian_settings_with() {
    local names
    mapfile -t names < <(sed -n 's/^user_overlays=//p' "$armbian_settings" | tr -s ' \r' '\n' | grep -vx -e aime -e '')
    names+=("$@")
    awk '!/^user_overlays=/' "$armbian_settings"
    ((${#names[@]} == 0)) || say "user_overlays=${names[*]}"
}

# Fails if the boot loader is neither Armbian's nor Radxa OS's.
install_overlay() {
    local compiled=$1/overlays/$2.dtbo
    dtc -@ -I dts -O dtb -o "$compiled" "${compiled%bo}s" || die "the overlay does not compile"
    if [[ -f $armbian_settings ]]; then
        replace "$root/boot/overlay-user/aime.dtbo" <"$compiled" || die "cannot write to /boot"
        set_armbian_overlays aime
    elif [[ -d $root/boot/dtbo ]] && command -v u-boot-update >/dev/null; then
        replace "$root/boot/dtbo/aime.dtbo" <"$compiled" || die "cannot write to /boot"
        u-boot-update || die "u-boot-update failed"
    else
        return 1
    fi
}

set_armbian_overlays() {
    local text
    text=$(armbian_settings_with "$@")
    replace "$armbian_settings" <<<"$text" || die "cannot write to /boot"
}

remove_overlay() {
    if [[ -f $root/boot/overlay-user/aime.dtbo ]]; then
        set_armbian_overlays
        rm "$root/boot/overlay-user/aime.dtbo"
    elif [[ -f $root/boot/dtbo/aime.dtbo ]]; then
        rm "$root/boot/dtbo/aime.dtbo"
        u-boot-update
    fi
}
