#!/bin/bash
# Fetch the real Rock 5 device trees that the overlay tests need.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
trees=$here/../../.cache/device-trees
[[ -d $trees ]] && exit

mkdir -p "$trees.part"
# Debian 12's own kernel is older than the RK3588's support.
"$here/arm64-kernel" bookworm-backports |
    tar -x -C "$trees.part" --transform='s|.*/||' --wildcards '*/rk3588*-rock-5*.dtb'
mv "$trees.part" "$trees"
