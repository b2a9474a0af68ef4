"""The Windows bundle, away from the checkout: what it holds, and linking a game to it."""
import re
import shutil

import pytest

from support.bundles import VERSION, build_game, check_contents, check_scene, run
from support.daemon import ROOT
from support.openal import HEADER_FOLDER

MINGW = "x86_64-w64-mingw32"
SYSTEM = {"advapi32", "dbghelp", "iphlpapi", "kernel32", "msvcrt", "ntdll", "ole32", "psapi",
          "shell32", "shlwapi", "user32", "userenv", "winmm", "ws2_32"}

# It has no C library, since Microsoft's is not at hand.
FOR_MICROSOFTS_ABI = """#include <pinna.h>
__declspec(dllimport) void __stdcall ExitProcess(unsigned status);
int _fltused;
void start(void) {
    static pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    static pinna_voice_info info = PINNA_VOICE_INFO_INIT;
    options.start = PINNA_START_PRIVATE;
    pinna_client *client = pinna_connect(&options, 60, 0);
    pinna_sound tone = pinna_sound_load_tone(client, 440, 60, 0);
    pinna_voice voice = pinna_play_3d(client, tone, pinna_xyz(3, 0, -4));
    ExitProcess(pinna_voice_get(client, voice, &info, 60, 0) != PINNA_OK
                || info.position.x != 3 || info.position.z != -4);
}
"""


def test_it_holds_all_that_a_game_needs(player):
    check_contents("windows", player.bundle, "lib/pinna.lib", "lib/libpinna.dll.a",
                   "licenses/portaudio.txt")
    assert player.run("pinnactl.exe", "--version").split() == ["pinnactl", VERSION]


def test_it_needs_only_windows_and_leaves_the_lgpl_libraries_apart(player):
    files = [*player.bundle.glob("bin/*.dll"), *player.bundle.glob("bin/*.exe")]
    imports = run(f"{MINGW}-objdump", "-p", *files).lower()
    needed = set(re.findall(r"dll name: (.*)\.dll", imports))
    assert needed - SYSTEM == {"pinna", "libsndfile", "libsoxr", "libmpg123-0"}
    assert needed - SYSTEM == {path.stem for path in files if path.suffix == ".dll"}


def test_the_library_exports_what_the_headers_declare(player):
    headers = "".join(path.read_text() for path in player.bundle.glob("include/**/*.h"))
    exports = run("llvm-readobj", "--coff-exports", player.bundle / "bin/pinna.dll")
    assert (set(re.findall(r"Name: (\w+)", exports))
            == set(re.findall(r"^PINNA_API [^(;]*?(pinna_\w+)\(", headers, re.M)))


def test_a_cmake_project_renders_the_scene(player):
    game = build_game(player.bundle, "-DCMAKE_SYSTEM_NAME=Windows",
                      f"-DCMAKE_C_COMPILER={MINGW}-gcc-posix")
    player.bundle.rename(player.folder / "gone")  # the game has its own copy
    player.run(game / "game.exe", cwd=game)
    check_scene(game)


@pytest.mark.parametrize("device", ["loopback", "default"])
def test_an_openal_program_runs_with_the_library_beside_it(player, device):
    shutil.copy(player.bundle / "openal/OpenAL32.dll", player.bundle / "bin")
    shutil.copytree(HEADER_FOLDER, player.folder / "AL")
    run(f"{MINGW}-gcc-posix", f"-I{player.folder}", ROOT / "tests/openal/threads.c", "OpenAL32.dll",
        "-l:libwinpthread.a", "-o", "threads.exe", cwd=player.bundle / "bin")
    player.run("threads.exe", device)


def test_a_compiler_with_microsofts_abi_and_linker_options_can_use_it(player):
    (player.folder / "game.c").write_text(FOR_MICROSOFTS_ABI)
    run("clang", "--target=x86_64-pc-windows-msvc", "-ffreestanding", "-O1", "-Wall", "-Werror",
        f"-I{player.bundle}/include", "-c", "game.c", "-o", "game.obj", cwd=player.folder)
    run("lld-link", "/entry:start", "/subsystem:console", f"/out:{player.bundle}/bin/msvc.exe",
        "game.obj", player.bundle / "lib/pinna.lib", f"/usr/{MINGW}/lib/libkernel32.a",
        cwd=player.folder)
    player.run("msvc.exe")
