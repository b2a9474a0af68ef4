# shellcheck shell=bash disable=SC2034,SC2154 # shares its variables with tools/build-bundle
# The target "windows": mingw-w64 from Debian.

HOST=x86_64-w64-mingw32
TOOLCHAIN=$HOST-gcc-posix
CC=$HOST-gcc-posix CXX=$HOST-g++-posix AR=$HOST-ar
CMAKE_TARGET=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64
    -DCMAKE_RC_COMPILER="$HOST-windres")
LIBRARY_CFLAGS=-O2
LIBRARY_LDFLAGS=-static-libgcc
CXX_LIBS=-l:libstdc++.a
# Nothing of the compiler's own is left to a DLL, and threads get the stack that they have on Linux.
LINK_FLAGS=(-static '-Wl,--stack,8388608')

TARGET_PACKAGES=(gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix llvm zip)
LIBRARIES+=(portaudio check)
PROGRAM_SUFFIX=.exe
SHARED=(client-lib/pinna.dll)
OPENAL=(OpenAL32.dll)
DAEMON_LIBRARIES=("$cache"/windows/libraries/{sndfile/bin/libsndfile.dll,soxr/bin/libsoxr.dll}
    "$cache/windows/libraries/mpg123/bin/libmpg123-0.dll")
RUNTIME_NOTICES=(/usr/share/doc/{mingw-w64-common,gcc-mingw-w64-base}/copyright)
WHEEL_PLATFORM=win_amd64

prepare_toolchain() {
    command -v "$CXX" >/dev/null || die "$CXX is missing"
}

# With an import library in mingw's form, and one in Microsoft's.
install_shared() {
    local base
    base=$(basename "$1" .dll)
    cp "$1" "$bundle/bin"
    {
        echo EXPORTS
        llvm-readobj --coff-exports "$1" | sed -n 's/^ *Name: //p'
    } >"$build/$base.def"
    "$HOST-dlltool" -d "$build/$base.def" -D "$base.dll" -l "$bundle/lib/lib$base.dll.a"
    llvm-dlltool -m i386:x86-64 -d "$build/$base.def" -D "$base.dll" -l "$bundle/lib/$base.lib"
}

finish_binaries() {
    "$HOST-strip" --strip-unneeded "$bundle"/bin/*.{exe,dll} "$bundle"/openal/*.dll
}

pack() {
    rm -f "../$1.zip"
    zip -qrX9 "../$1.zip" "$1"
    realpath "../$1.zip"
}
