# shellcheck shell=bash
# The Debian packages that Pinna needs, and a way to get the missing ones. Source it.

# shellcheck disable=SC2034 # read by the scripts that source this
BUILD_PACKAGES=(
    build-essential meson ninja-build pkg-config cmake python3
    libasound2-dev libsndfile1-dev libvorbis-dev libogg-dev libopus-dev libmpg123-dev libopenmpt-dev
    libuv1-dev libseccomp-dev libmsgpack-dev libjansson-dev libmysofa-dev libembree-dev libsoxr-dev libkissfft-dev
    uthash-dev
    libflac-dev libwavpack-dev
    libassimp-dev libopenal-dev
)

# shellcheck disable=SC2034
TEST_PACKAGES=(
    check python3-msgpack python3-numpy python3-scipy python3-matplotlib python3-pytest python3-pytest-xdist
    python3-pip python3-setuptools python3-wheel python3-venv
    clang clang-format clang-tidy libclang-rt-dev flake8 mypy shellcheck
    libfaudio-dev libode-dev
    pulseaudio pulseaudio-utils libasound2-plugins ffmpeg sox lame flac wavpack espeak-ng
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user dpkg-dev git
)

# shellcheck disable=SC2034
GAME_PACKAGES=(
    mpg123 love chromium-bsu lugaru minetest openarena xvfb xauth xdotool libgl1-mesa-dri iproute2
)

# For tools/build-bundle, beside the compilers that tools/bundle/ names for each target.
# shellcheck disable=SC2034
BUNDLE_PACKAGES=(
    build-essential meson ninja-build pkg-config cmake python3 python3-setuptools python3-wheel
    debian-archive-keyring patch xz-utils libopenal-dev
)

# For `tests/run windows`.
# shellcheck disable=SC2034
WINE_PACKAGES=(wine wine64 lld)

# Debian's Python modules belong to Debian's Python, whatever else is first on the PATH.
# shellcheck disable=SC2034
PYTHON=$([ -f /etc/debian_version ] && echo /usr/bin/python3 || echo python3)

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "Pinna needs your system's counterparts of these Debian packages:" >&2
        echo "$*" | fold -s -w 76 | sed 's/^/    /' >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_environment FOLDER [OPTION...] PACKAGE...: for what Debian does not have. It is made again
# only when the arguments change.
conda_environment() {
    [ "$(cat "$1/made" 2>/dev/null)" != "$*" ] || return 0
    command -v micromamba >/dev/null ||
        { echo "Please install micromamba, which is to fetch ${*:2}" >&2; return 1; }
    echo "Installing ${*:2}"
    rm -rf "$1"
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@" ||
        return
    echo "$*" >"$1/made"
}
