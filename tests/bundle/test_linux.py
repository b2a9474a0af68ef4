"""The Linux bundle and its wheel, away from the checkout."""
import os
import re
import sys

import pytest

from support.audio import frequency, rms
from support.bundles import (FIVE_LINES, GAME, USUAL, VERSION, build_game, check_contents,
                             check_scene, lone_environment, run, unpack)
from support.card import Card
from support.daemon import ROOT

GLIBC = {"libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1", "libmvec.so.1",
         "ld-linux-x86-64.so.2"}


@pytest.fixture
def bundle(tmp_path):
    return unpack("linux", tmp_path)


def test_it_holds_all_that_a_game_needs(bundle):
    check_contents("linux", bundle, "lib/libpinna.so", "licenses/seccomp.txt", "bin/pinna-catch")
    assert run(bundle / "bin/pinnactl", "--version").split() == ["pinnactl", VERSION]
    assert "--script" in run(bundle / "bin/pinna-catch", "--help")


def test_it_needs_only_glibc_2_28_and_alsa(bundle):
    files = [path for path in bundle.glob("*/*")
             if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
    headers = run("readelf", "-dV", *files)
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", headers))
    assert needed - GLIBC - {path.name for path in files} == {"libasound.so.2"}
    assert {"libsndfile.so.1", "libmpg123.so.0", "libsoxr.so.0", "libseccomp.so.2"} <= needed
    assert 17 <= max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))) <= 28
    assert set(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", headers)) == {"$ORIGIN:$ORIGIN/../lib"}


def test_a_cmake_project_renders_the_scene_in_a_bare_root(bundle, tmp_path):
    """The root has Debian's C library, its shell and ALSA, and nothing else."""
    game = build_game(bundle)
    run("apt-get", "download", "-qq", "libc6", "dash", "libasound2", cwd=tmp_path)
    for package in tmp_path.glob("*.deb"):
        run("dpkg-deb", "-x", package, tmp_path)
    for name in ("proc", "dev", "tmp"):
        (tmp_path / name).mkdir()
    bundle.rename(tmp_path / "gone")  # the game has its own copy
    inside = ('mount --rbind /proc proc && mount --rbind /dev dev && '
              'exec env -i /usr/sbin/chroot . /bin/sh -c \'cd "$0" && exec ./game\' "$0"')
    run("unshare", "-m" if os.geteuid() == 0 else "-rm", "sh", "-c", inside,
        game.relative_to(tmp_path), cwd=tmp_path)
    check_scene(game)


def test_an_openal_program_runs_on_it(bundle, tmp_path):
    program, env = tmp_path / "threads", lone_environment(tmp_path)
    run("cc", ROOT / "tests/openal/threads.c", "-pthread", "-lopenal", "-o", program)
    assert f"{bundle}/openal/" in run(bundle / "openal/pinna-openal", "ldd", program, env=env)
    run(bundle / "openal/pinna-openal", program, "loopback", env=env)


def test_a_game_from_pkg_config_finds_the_daemon_in_the_bundle(bundle, tmp_path):
    game = build_game(bundle)
    env = {**lone_environment(tmp_path), "PKG_CONFIG_PATH": "lib/pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "pinna", cwd=bundle, env=env).split()
    run("cc", GAME / "game.c", *flags, f"-Wl,-rpath,{bundle}/lib", "-o", tmp_path / "game",
        cwd=bundle)
    run(tmp_path / "game", cwd=game, env=env)
    check_scene(game)


def test_five_lines_make_a_sound_from_the_wheel(tmp_path):
    wheel = USUAL / f"pinna-{VERSION}-py3-none-manylinux_2_28_x86_64.whl"
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", tmp_path,
        wheel)
    card = Card()
    try:
        ear = card.listen("speakers")
        run(sys.executable, "-c", FIVE_LINES, cwd=tmp_path,
            env={**lone_environment(tmp_path), **card.env})
        heard = ear.heard()
    finally:
        card.close()
    left, right = rms(heard)
    assert right > 0.01 and left < right / 10
    assert frequency(heard[:, 1]) == pytest.approx(440, abs=3)
