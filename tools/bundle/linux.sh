# shellcheck shell=bash disable=SC2034,SC2154 # shares its variables with tools/build-bundle
# The target "linux": conda-forge's GCC and libraries, which are for an older glibc than the system's.

HOST=x86_64-conda-linux-gnu
TOOLCHAIN='gcc_impl_linux-64=12 gxx_impl_linux-64=12 sysroot_linux-64=2.28'
# These take the place of recipes: a library's name, and its package.
PREBUILT=([alsa]=alsa-lib=1.2.3 [flac]=libflac=1.5 [jansson]=jansson=2 [lame]=lame [libuv]=libuv=1
    [mpg123]=mpg123=1 [ogg]=libogg=1.3 [opus]=libopus=1 [seccomp]=libseccomp=2
    [sndfile]=libsndfile=1.2 [vorbis]=libvorbis=1.3.7 [zlib]=zlib=1)
TOOLS=$cache/linux/toolchain
CC=$TOOLS/bin/$HOST-gcc CXX=$TOOLS/bin/$HOST-g++ AR=$TOOLS/bin/$HOST-ar
CMAKE_TARGET=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=x86_64
    -DCMAKE_SYSROOT="$TOOLS/$HOST/sysroot" -DCMAKE_CXX_FLAGS='-O2 -fPIC -static-libstdc++')
LIBRARY_CFLAGS='-O2 -fPIC'
LIBRARY_LDFLAGS=-static-libgcc
CXX_LIBS='-l:libstdc++.a -pthread -ldl'
LINK_FLAGS=(-static-libgcc '-Wl,--as-needed' '-Wl,--exclude-libs,libmsgpackc.a')

TARGET_PACKAGES=(patchelf)
LIBRARIES+=(alsa lame seccomp)
PROGRAM_SUFFIX=
SHARED=(client-lib/libpinna.so.@) # @ is the version
OPENAL=(libopenal.so.1 pinna-openal)
DAEMON_LIBRARIES=("$cache/linux/libraries/soxr/lib/libsoxr.so.0" # ALSA's is the system's
    "$TOOLS"/lib/lib{FLAC.so.14,jansson.so.4,mp3lame.so.0,mpg123.so.0,ogg.so.0,opus.so.0}
    "$TOOLS"/lib/lib{seccomp.so.2,sndfile.so.1,uv.so.1,z.so.1}
    "$TOOLS"/lib/libvorbis{.so.0.4.9,enc.so.2.0.12,file.so.3.3.8})
RUNTIME_NOTICES=("$TOOLS/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION")
WHEEL_PLATFORM=manylinux_2_28_x86_64

prepare_toolchain() {
    # shellcheck disable=SC2086 # the packages are words
    conda_environment "$TOOLS" $TOOLCHAIN "${PREBUILT[@]}"
}

# install_prebuilt PACKAGE[=VERSION]: as a recipe would.
install_prebuilt() {
    local records=("$TOOLS/conda-meta/${1%%=*}"-[0-9]*.json) package
    package=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",$/\1/p' "${records[0]}")
    rm -r "${prefix:?}"/{include,lib}
    ln -s "$TOOLS"/{include,lib} "$prefix"
    [ "${1%%=*}" != alsa-lib ] || return 0 # it is only linked against
    notice "$package"/info/licenses/*
    echo "conda-forge's package $(basename "$package")" >"$prefix/origin"
}

install_shared() {
    local soname
    soname=$(patchelf --print-soname "$1")
    cp "$1" "$bundle/lib/$soname"
    ln -s "$soname" "$bundle/lib/${soname%.*}"
}

# The libraries are found beside the programs or in ../lib, and never in a folder of the build.
finish_binaries() {
    local file
    for file in "$bundle"/bin/{pinna*,*.so.*} "$bundle"/{lib,openal}/*.so.*; do
        "${AR%ar}strip" --strip-unneeded "$file"
        # shellcheck disable=SC2016 # the loader expands it
        patchelf --set-rpath '$ORIGIN:$ORIGIN/../lib' "$file"
    done
}

pack() {
    tar --owner=0 --group=0 --sort=name -cJf "../$1.tar.xz" "$1"
    realpath "../$1.tar.xz"
}
