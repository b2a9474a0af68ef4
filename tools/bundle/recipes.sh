# shellcheck shell=bash disable=SC2154 # $prefix comes from libraries.sh
# How each library of a bundle is built from Debian's source. The LGPL ones are shared, so that a
# user can replace them, and the target names them in DAEMON_LIBRARIES; all others are static.

# Only what server/acoustics/tracer_embree.c asks for: static, robust trees of triangles and of
# instances, and single rays, in SSE2. All of Embree takes ten times as long to build.
recipe_embree() {
    unpack_upstream embree/bookworm --exclude='*/tutorials' --exclude='*/doc'
    notice LICENSE.txt
    local header wanted='BVH4\(Triangle4v\|Instance\)\(SceneBuilderSAH\|Intersector1\(Pluecker\)\?\)\b'
    for header in kernels/{config,rtcore_config,hash}.h; do
        echo "configure_file($header.in $header)" >header.cmake
        cmake -DEMBREE_{STATIC_LIB,FILTER_FUNCTION,GEOMETRY_{TRIANGLE,INSTANCE}}=ON \
            -DEMBREE_VERSION_{MAJOR=3,MINOR=13,PATCH=5,NUMBER=31305} \
            -DEMBREE_{MAX_INSTANCE_LEVEL_COUNT=1,CURVE_SELF_INTERSECTION_AVOIDANCE_FACTOR=2} \
            -P header.cmake
    done
    mv kernels/rtcore_config.h include/embree3
    sed -i 's/BuildArguments()/BuildArguments(void)/' include/embree3/rtcore_builder.h
    cp -r include "$prefix"
    sed -i "/SELECT_SYMBOL\|DEFINE_INTERSECTOR1\|^    Builder\* BVH.*}\s*$/{/$wanted/!d}" \
        kernels/bvh/bvh{4_factory,_builder_sah,_intersector1_bvh4}.cpp
    sed -i '1i#pragma once' kernels/bvh/bvh_builder.h
    sed -i '/template struct BVHNBuilder\(Quantized\|Mblur\)/d' kernels/bvh/bvh_builder.cpp
    unit system.cpp common/sys/*.cpp common/{math/constants,simd/sse}.cpp \
        common/lexers/tokenstream.cpp common/tasking/taskschedulerinternal.cpp
    unit scenes.cpp kernels/common/{rtcore,device,stat,acceln,accelset,state,scene,alloc,geometry}.cpp \
        kernels/common/{scene_instance,scene_triangle_mesh,motion_derivative}.cpp \
        kernels/geometry/primitive4.cpp kernels/bvh/bvh{,_statistics,4_factory}.cpp
    unit trees.cpp kernels/{builders/primrefgen,geometry/instance_intersector}.cpp \
        kernels/bvh/bvh_{builder,builder_sah,intersector1_bvh4}.cpp
    archive embree "$CXX" "-w -std=c++11 -fwrapv -fno-strict-aliasing -fno-tree-vectorize \
        -fno-delete-null-pointer-checks -DTASKING_INTERNAL -DEMBREE_TARGET_SSE2 \
        -DEMBREE_LOWEST_ISA -DEMBREE_STATIC_LIB" {trees,scenes,system}.cpp
    pkg_config_file embree "-lembree $CXX_LIBS"
}

recipe_libuv() {
    unpack libuv1/bookworm
    notice LICENSE
    # It would build and install a shared library too.
    sed -i '/^add_library(uv SHARED/s/SHARED/STATIC EXCLUDE_FROM_ALL/; /install(TARGETS uv /,/)/d' \
        CMakeLists.txt
    cmake_install .
    pkg_config_file libuv '-luv_a -lws2_32 -lpsapi -liphlpapi -luserenv'
}

recipe_msgpack() {
    unpack msgpack-c/bookworm
    notice COPYING LICENSE_1_0.txt
    cmake_install . -DMSGPACK_BUILD_{TESTS,EXAMPLES}=OFF -DMSGPACK_ENABLE_SHARED=OFF
}

recipe_jansson() {
    unpack jansson/bookworm
    notice LICENSE
    cmake_install . -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
}

recipe_kissfft() {
    unpack kissfft/bookworm
    notice COPYING LICENSES/BSD-3-Clause
    archive kissfft "$CC" '' kiss_fft.c kiss_fftr.c
    install -D -t "$prefix/include/kissfft" kiss_fft.h kiss_fftr.h
    pkg_config_file kissfft-float -lkissfft "-I$prefix/include/kissfft"
}

recipe_zlib() {
    unpack zlib/bookworm
    sed -n '1,/\*\//p' zlib.h | notice -
    archive z "$CC" '' adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
    cp zlib.h zconf.h "$prefix/include"
    pkg_config_file zlib -lz
}

# With it comes the default HRTF set.
recipe_mysofa() {
    needs zlib
    unpack libmysofa/trixie --exclude='*/tests'
    notice LICENSE
    cmake_install . -DBUILD_TESTS=OFF -DBUILD_STATIC_LIBS=ON
    pkg_config_file libmysofa "-lmysofa $(pkg-config --libs zlib)"
    cp debian/copyright "$prefix/copyright"
}

recipe_soxr() {
    unpack libsoxr/bookworm
    notice LICENCE COPYING.LGPL
    cmake_install . -DBUILD_SHARED_LIBS=ON -DBUILD_{TESTS,EXAMPLES}=OFF \
        -DWITH_{OPENMP,LSR_BINDINGS}=OFF -DHAVE_WORDS_BIGENDIAN_EXITCODE=1
    pkg_config_file soxr -lsoxr
}

recipe_ogg() {
    unpack libogg/bookworm
    notice COPYING
    cmake_install . -DINSTALL_DOCS=OFF
}

recipe_vorbis() {
    needs ogg
    unpack libvorbis/bookworm
    notice COPYING
    cmake_install .
}

recipe_opus() {
    unpack opus/trixie
    notice COPYING
    cmake_install . -DOPUS_{STACK_PROTECTOR,FORTIFY_SOURCE}=OFF
}

recipe_flac() {
    needs ogg
    unpack flac/bookworm
    notice COPYING.Xiph
    cmake_install . -DBUILD_{CXXLIBS,PROGRAMS,EXAMPLES,DOCS}=OFF -DINSTALL_MANPAGES=OFF \
        -DWITH_{STACK_PROTECTOR,FORTIFY_SOURCE}=OFF
    pkg_config_file flac "-lFLAC $(pkg-config --libs ogg)" -DFLAC__NO_DLL
}

recipe_wavpack() {
    unpack wavpack/bookworm
    notice COPYING
    cmake_install . -DWAVPACK_BUILD_{PROGRAMS,DOCS,COOLEDIT_PLUGIN,WINAMP_PLUGIN}=OFF \
        -DWAVPACK_{INSTALL_DOCS,ENABLE_ASM,ENABLE_LIBCRYPTO}=OFF -DWAVPACK_ENABLE_LEGACY=ON
}

recipe_mpg123() {
    unpack mpg123/bookworm
    notice COPYING
    ./configure --host="$HOST" --prefix="$prefix" --with-audio=dummy --with-optimization=0 \
        --disable-{modules,network,static,dependency-tracking} --enable-shared
    make -j "$(nproc)" lib_LTLIBRARIES=src/libmpg123/libmpg123.la install-libLTLIBRARIES
    cp src/libmpg123/{mpg123,fmt123}.h "$prefix/include"
    cp libmpg123.pc "$prefix/lib/pkgconfig"
}

recipe_sndfile() {
    needs ogg vorbis opus flac
    unpack libsndfile/bookworm
    notice COPYING
    CFLAGS+=' -DFLAC__NO_DLL' cmake_install . -DBUILD_SHARED_LIBS=ON -DENABLE_{MPEG,CPACK}=OFF \
        -DBUILD_{PROGRAMS,EXAMPLES,REGTEST}=OFF -DINSTALL_MANPAGES=OFF
    grep -q 'HAVE_EXTERNAL_XIPH_LIBS 1' _build/src/config.h
    pkg_config_file sndfile -lsndfile
}

# Its own build takes several times as long.
recipe_openmpt() {
    needs zlib ogg vorbis mpg123
    unpack libopenmpt/bookworm
    notice LICENSE
    local flags others=(zlib vorbisfile vorbis ogg libmpg123)
    flags="-w -O1 -std=c++17 -I. -Icommon -Isrc -Ibuild/svn_version -DLIBOPENMPT_BUILD"
    flags+=" $(pkg-config --cflags "${others[@]}")"
    flags+=$(printf ' -DMPT_WITH_%s' ZLIB MPG123 OGG VORBIS VORBISFILE)
    sed -i '1i#pragma once' soundlib/plugins/{,dmo/}*.h
    sed -i 's/VorbisfileFilereader/Xm&/g' soundlib/Load_xm.cpp # another loader has these names
    unit loaders.cpp soundlib/Load_*.cpp
    unit player.cpp libopenmpt/libopenmpt_{c,cxx,impl,ext_impl}.cpp \
        {common,sounddsp,soundlib}/*.cpp soundlib/plugins/{,dmo/}*.cpp
    # `interface` is a macro of windows.h.
    sed -i '/Load_/d; 1i#include "common/stdafx.h"\n#undef interface' player.cpp
    archive openmpt "$CXX" "$flags" {player,loaders}.cpp
    install -D -t "$prefix/include/libopenmpt" libopenmpt/*.h
    pkg_config_file libopenmpt "-lopenmpt $(pkg-config --libs "${others[@]}") $CXX_LIBS"
}

# Before 19.7 it cannot find a WASAPI device that was plugged in while another plays.
recipe_portaudio() {
    unpack_upstream portaudio19/forky
    notice LICENSE.txt
    CFLAGS+=' -DPA_WASAPI_MAX_CONST_DEVICE_COUNT=128' cmake_install . -DPA_BUILD_SHARED=OFF \
        -DPA_USE_{JACK,ASIO,DS,WMME,WDMKS,WDMKS_DEVICE_INFO}=OFF -DPA_LIBNAME_ADD_SUFFIX=OFF
    pkg_config_file portaudio-2.0 '-lportaudio -lwinmm -lole32 -luuid'
}

recipe_uthash() {
    unpack_upstream uthash/bookworm
    notice LICENSE
    cp src/*.h "$prefix/include"
}

# Only the headers, which are the same for every system. Pinna's own library defines the functions.
recipe_openal() {
    unset PKG_CONFIG_LIBDIR
    cp -r "$(pkg-config --variable=includedir openal)/AL" "$prefix/include"
    echo "the system's OpenAL $(pkg-config --modversion openal)" >"$prefix/origin"
    pkg_config_file openal ''
}

# For the tests only.
recipe_check() {
    unpack check/bookworm
    cmake_install .
    pkg_config_file check '-l:libcheck.a -pthread' "-isystem$prefix/include"
}
