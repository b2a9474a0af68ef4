"""Pinna as its users get it: installed, packaged, or as a Meson subproject."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.daemon import BUILD, PINNAD, ROOT, private_environment

pytestmark = pytest.mark.unsanitized
GAME = Path(__file__).with_name("game.c")
HEARD_ON_THE_RIGHT = "0.00 0.50\n"


def run(*command, **options):
    result = subprocess.run(command, text=True, capture_output=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def play(program, **variables):
    """With no daemon running, and none on the path."""
    with tempfile.TemporaryDirectory(prefix="pinna-") as folder:
        Path(folder, "pinna").mkdir(mode=0o700)
        Path(folder, "pinna/pinnad.json").write_text('{"version": 1, "clock": "manual"}')
        environment = {**private_environment(folder), "PATH": "/nowhere", **variables}
        return run(program, cwd=folder, env=environment)


def build_and_play(tree, compiler, static=False):
    libraries = next(tree.rglob("libpinna.so")).parent
    environment = {**os.environ, "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
                   "PKG_CONFIG_SYSROOT_DIR": str(tree), "PKG_CONFIG_ALLOW_SYSTEM_CFLAGS": "1",
                   "PKG_CONFIG_ALLOW_SYSTEM_LIBS": "1"}
    flags = run("pkg-config", "--cflags", "--libs", *["--static"] * static, "pinna",
                env=environment)
    source, program = shutil.copy(GAME, tree.parent), tree.parent / "game"
    run(*compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", source, "-o", program,
        *flags.replace("-lpinna", "-l:libpinna.a" if static else "-lpinna").split())
    if static:
        return play(program, PATH=str(next(tree.rglob("bin"))))
    assert "libpinna.so.0]" in run("readelf", "--dynamic", program)
    return play(program, LD_LIBRARY_PATH=str(libraries))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    tree = tmp_path_factory.mktemp("installed") / "tree"
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tree)
    return tree


@pytest.mark.parametrize("compiler, static", [(["cc", "-std=c99"], False),
                                              (["cc", "-std=c99"], True),
                                              (["clang", "-x", "c++", "-std=c++11"], False)])
def test_a_program_built_against_an_install_starts_the_daemon(installed, compiler, static):
    assert build_and_play(installed, compiler, static) == HEARD_ON_THE_RIGHT


def test_the_library_needs_only_libc_and_msgpack(installed):
    lines = run("readelf", "--dynamic", next(installed.rglob("libpinna.so"))).splitlines()
    needed = [line.split("[")[1] for line in lines if "NEEDED" in line]
    assert needed and all(name.startswith(("libc.", "libmsgpack", "ld-")) for name in needed)


def test_the_openal_library_is_found_only_through_pinna_openal(installed):
    library, = installed.rglob("libopenal.so.1")
    assert library.parent.name == "pinna-openal"
    launcher, = installed.rglob("bin/pinna-openal")
    loaded = run(launcher, "ldd", BUILD / "tools/bench/openal_peer")
    assert f"libopenal.so.1 => {library} " in loaded and f"{library.parent}/../libpinna" in loaded


def test_the_installed_tool_runs(installed):
    libraries = next(installed.rglob("libpinna.so")).parent
    assert "play" in run(next(installed.rglob("bin/pinnactl")), "--help",
                         env={"LD_LIBRARY_PATH": str(libraries)})


@pytest.mark.sweep
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_a_program_built_against_the_package_starts_the_daemon(tmp_path):
    package = run(ROOT / "tools/build-deb", "--from", BUILD, "--out", tmp_path).strip()
    assert "libmysofa1" in run("dpkg-deb", "--field", package, "Depends")
    tree = tmp_path / "tree"
    run("dpkg-deb", "--extract", package, tree)
    assert build_and_play(tree, ["cc"]) == HEARD_ON_THE_RIGHT
    service = (tree / "usr/lib/systemd/user/pinna.service").read_text()
    assert f"ExecStart=/{next(tree.rglob('bin/pinnad')).relative_to(tree)} " in service


@pytest.mark.sweep
def test_a_subproject_builds_only_the_client(tmp_path):
    shutil.copytree(ROOT, tmp_path / "subprojects/pinna", ignore=lambda folder, names: [
        name for name in names if name == ".git" or Path(folder, name, "meson-info").exists()])
    shutil.copy(GAME, tmp_path)
    (tmp_path / "meson.build").write_text("""
project('game', 'c')
executable('game', 'game.c', dependencies: dependency('pinna', fallback: 'pinna'))
""")
    log = run("meson", "setup", "build", "--force-fallback-for=pinna", "--buildtype=plain",
              cwd=tmp_path)
    assert not [name for name in ("libuv", "jansson", "sndfile", "portaudio") if name in log]
    run("ninja", "-C", tmp_path / "build", "game")
    assert play(tmp_path / "build/game", PINNA_DAEMON=str(PINNAD)) == HEARD_ON_THE_RIGHT
