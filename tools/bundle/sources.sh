# shellcheck shell=bash disable=SC2154 # $cache comes from the script that sources this
# Fetches Debian's source packages from the mirror that this machine's apt uses. The package lists
# are kept in the cache, so the system's own are left alone.

SUITES=(bookworm trixie forky)

source_apt() {
    local state=$cache/apt
    apt-get -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts="$state/none" \
        -o Dir::State::lists="$state/lists" -o Dir::Cache="$state" -o Acquire::Retries=3 "$@"
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    local mirror=${PINNA_DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format \
        '$(REPO_URI) $(RELEASE)' | awk -v suite="$(. /etc/os-release && echo "$VERSION_CODENAME")" \
        '$1 ~ /debian/ && $2 == suite { print $1; exit }')}
    [ -n "$mirror" ] || die "apt has no Debian mirror; name one in PINNA_DEBIAN_MIRROR"
    echo "$mirror"
}

# Lists older than a day are fetched again, since a mirror drops the versions that it replaces.
update_source_lists() (
    local state=$cache/apt mirror suite
    exec 8>"$cache/apt.lock"
    flock 8
    [ -z "$(find "$state/updated" -mtime -1 2>/dev/null)" ] || return 0
    mirror=$(debian_mirror)
    mkdir -p "$state"/{lists/partial,none}
    for suite in "${SUITES[@]}"; do
        echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$state/sources.list"
    source_apt update -qq --error-on=any
    touch "$state/updated"
)

# fetch PACKAGE/SUITE PATTERN: prints the path of the package's file whose name matches. apt checks
# it against the signed list.
fetch() {
    local uri file hash
    read -r uri file _ hash < <(source_apt source -qq --print-uris --only-source "$1" |
        awk -v pattern="$2" '$2 ~ pattern') || die "Debian's $1 has no file like $2"
    mkdir -p "$cache/downloads"
    /usr/lib/apt/apt-helper -qq -o Acquire::Retries=3 -o APT::Sandbox::User=root download-file \
        "${uri//\'/}" "$cache/downloads/$file" "$hash" >&2 || return
    echo "$cache/downloads/$file"
}

note_origin() {
    echo "Debian's source package $(basename "$1" | tr _ ' ')" >"$prefix/origin"
}

# unpack_upstream PACKAGE/SUITE [TAR OPTION...]: unpacks the authors' release into this folder.
unpack_upstream() {
    local archive
    update_source_lists
    archive=$(fetch "$1" '\\.orig\\.tar\\.[a-z0-9]+$')
    tar -xf "$archive" --strip-components=1 "${@:2}"
    note_origin "${archive%.orig.*}"
}

# The same, with Debian's patches, which hold the security fixes.
unpack() {
    local archive patch
    unpack_upstream "$@"
    archive=$(fetch "$1" '\\.debian\\.tar\\.')
    tar -xf "$archive"
    note_origin "${archive%.debian.*}"
    [ -f debian/patches/series ] || return 0
    sed 's/#.*//' debian/patches/series | while read -r patch _; do
        [ -z "$patch" ] || patch -p1 -s <"debian/patches/$patch"
    done
}
