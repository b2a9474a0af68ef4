# shellcheck shell=bash disable=SC2154 # $cache, $target and the toolchain come from the caller
# shellcheck disable=SC2030,SC2031 # a recipe runs wholly in one subshell
# Builds the libraries of recipes.sh for one target. Each is installed in a folder of its own in the
# cache, with a stamp that is a hash of its recipe, so it is built again only when that changes.

# shellcheck source=tools/bundle/sources.sh
source tools/bundle/sources.sh
# shellcheck source=tools/bundle/recipes.sh
source tools/bundle/recipes.sh

library_folder() {
    echo "$cache/$target/libraries/$1"
}

# The libraries that a recipe names in its `needs` line.
needs_of() {
    [ -v "PREBUILT[$1]" ] || declare -f "recipe_$1" | sed -n 's/^ *needs \(.*\);$/\1/p'
}

library_key() {
    local need
    {
        echo "${PREBUILT[$1]:-$(declare -f "recipe_$1")}"
        echo "$TOOLCHAIN $LIBRARY_CFLAGS $LIBRARY_LDFLAGS $CXX_LIBS"
        for need in $(needs_of "$1"); do library_key "$need"; done
    } | sha256sum | cut -c 1-16
}

# Several may run at once: one that needs a library that is being built waits for its lock.
build_library() (
    local name=$1 prefix need work=$cache/$target/work/$1
    prefix=$(library_folder "$name")
    mkdir -p "$cache/$target/work"
    exec 8>"$work.lock"
    flock 8
    [ "$(cat "$prefix/stamp" 2>/dev/null)" != "$(library_key "$name")" ] || return 0
    for need in $(needs_of "$name"); do build_library "$need"; done
    echo "Building $name for $target"
    rm -rf "$prefix" "$work"
    mkdir -p "$prefix"/{include,lib/pkgconfig} "$work"
    # In the background, since bash ignores `set -e` inside a command whose status is tested.
    (
        cd "$work" || exit
        export CC CXX AR CFLAGS=$LIBRARY_CFLAGS CXXFLAGS=$LIBRARY_CFLAGS LDFLAGS=$LIBRARY_LDFLAGS
        export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH=
        if [ -v "PREBUILT[$name]" ]; then install_prebuilt "${PREBUILT[$name]}"; else "recipe_$name"; fi
    ) >"$work.log" 2>&1 &
    wait $! || { tail -n 12 "$work.log" >&2; die "$name did not build; see $work.log"; }
    library_key "$name" >"$prefix/stamp"
    rm -rf "$work"
)

# The rest is for the recipes, which run in an empty folder and install into $prefix.

needs() {
    local need folder
    for need; do
        folder=$(library_folder "$need")
        PKG_CONFIG_LIBDIR+=:$folder/lib/pkgconfig CMAKE_PREFIX_PATH+=:$folder
    done
}

# notice FILE...: the licence's text, which goes into the bundle.
notice() {
    cat "$@" >>"$prefix/notice"
}

# cmake_install FOLDER [OPTION...]
cmake_install() {
    cmake -S "$1" -B _build -G Ninja -Wno-dev "${CMAKE_TARGET[@]}" \
        -DCMAKE_FIND_ROOT_PATH="${CMAKE_PREFIX_PATH//:/;}" -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=ON \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_SKIP_RPATH=ON \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE=-DNDEBUG -DBUILD_TESTING=OFF \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF "${@:2}"
    ninja -C _build -j "$(nproc)" install
}

# archive NAME COMPILER FLAGS FILE...: makes libNAME.a, for sources whose own build will not do.
archive() {
    mkdir -p _objects
    # shellcheck disable=SC2016 # for the inner shell
    printf '%s\n' "${@:4}" | xargs -P "$(nproc)" -n 1 \
        sh -c "$2 $CFLAGS -DNDEBUG $3"' -c "$0" -o "_objects/$(echo "$0" | tr / _).o"'
    "$AR" rcs "$prefix/lib/lib$1.a" _objects/*.o
}

# unit NAME FILE...: joins C++ sources into one, so that their headers and templates are compiled once.
unit() {
    printf '#include "%s"\n' "${@:2}" >"$1"
}

# pkg_config_file NAME LIBS [CFLAGS]
pkg_config_file() {
    local version
    version=$(sed -E 's/.* ([0-9]+(\.[0-9]+)*).*/\1/' "$prefix/origin")
    printf '%s\n' "Name: $1" "Description: $1" "Version: $version" "Libs: -L$prefix/lib $2" \
        "Cflags: -I$prefix/include ${3:-}" >"$prefix/lib/pkgconfig/$1.pc"
}
