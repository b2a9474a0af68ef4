"""What the tests of the two bundles share: unpacking one, and the scene that it must render."""
import os
import re
import shutil
import subprocess

import numpy as np

from support.audio import db, noise, rms, share_db
from support.client import PATIENCE
from support.daemon import ROOT
from support.sound_files import ffmpeg, wav, write

VERSION = re.search(r"version: '(.*)'", (ROOT / "meson.build").read_text())[1]
GAME = ROOT / "tests/bundle/game"
USUAL = ROOT / "build"
AWKWARD = "mon jeu préféré"
LIBRARIES = """libuv msgpack jansson uthash kissfft zlib mysofa soxr ogg vorbis opus flac wavpack
    mpg123 sndfile openmpt embree runtime default.sofa pinna""".split()
FIVE_LINES = """import pinna
with pinna.connect(start="private", daemon_arguments=["--latency", "0.1"]) as client:
    tone = client.call("sound.load", tone=440, seconds=1)["handle"]
    voice = client.voice.play(tone, position=(3, 0, 0))
    client.wait(voice)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                          errors="replace", timeout=3 * PATIENCE,
                          **{"stdin": subprocess.DEVNULL, **options})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def archive_of(target):
    return USUAL / f"pinna-{VERSION}-{target}-x86_64.{'tar.xz' if target == 'linux' else 'zip'}"


def unpack(target, folder):
    shutil.unpack_archive(archive_of(target), folder / AWKWARD)
    bundle, = (folder / AWKWARD).iterdir()
    return bundle


def check_contents(target, bundle, *files):
    assert archive_of(target).stat().st_size < 20e6
    wanted = ["include/pinna.h", "include/pinna/voice.h", "bin/default.sofa",
              "lib/pkgconfig/pinna.pc", "lib/cmake/pinna/pinna-config.cmake", *files,
              *(f"licenses/{name}.txt" for name in LIBRARIES)]
    assert [name for name in wanted if (bundle / name).stat().st_size < 100] == []


def lone_environment(folder):
    """One in which no other pinnad, and no configuration, can be found."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PINNA_")}
    return {**kept, "PATH": "/usr/bin:/bin", "XDG_CONFIG_HOME": str(folder)}


def build_game(bundle, *options):
    """With CMake. It gives the folder that holds the game and its copy of Pinna."""
    folder = bundle.parent / "game"
    run("cmake", "-S", GAME, "-B", folder, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={bundle}", *options)
    run("cmake", "--build", folder)
    ffmpeg(write(folder / "pas.wav", wav(noise(1))), "-c:a", "libvorbis", folder / "pas é.ogg")
    return folder


def take_scene(folder):
    scene = np.fromfile(folder / "scene.f32", "<f4").reshape(-1, 2)
    (folder / "scene.f32").unlink()
    return scene


def check_scene(folder):
    """The scene that the game has left there is within 0.5 dB of the usual build's: for each ear,
    while the sound plays and in the room's tail. The bundles' Embree rounds differently, so their
    reverb is other noise, and single octaves agree less well."""
    scene = take_scene(folder)
    run("cc", GAME / "game.c", f"-I{ROOT}/client-lib/include", f"-L{USUAL}/client-lib", "-lpinna",
        f"-Wl,-rpath,{USUAL}/client-lib", "-o", folder / "usual")
    run(folder / "usual", cwd=folder,
        env={**lone_environment(folder), "PINNA_DAEMON": str(USUAL / "server/pinnad")})
    usual = take_scene(folder)
    parts = slice(48000), slice(50000, 62000)

    def levels(samples):
        return np.array([[db(rms(samples[part, ear])) + share_db(samples[part, ear], low, 2 * low)
                          for low in 125 * 2 ** np.arange(7)]
                         for part in parts for ear in (0, 1)])
    left, right, tail, _ = levels(usual)
    assert right[-1] - left[-1] > 2 and tail.min() > -100, "it has a head, and a room"
    whole = max(np.abs(db(rms(scene[part]) / rms(usual[part]))).max() for part in parts)
    octave = np.abs(levels(scene) - levels(usual)).max()
    print(f"the worst difference is {whole:.2f} dB, and {octave:.2f} dB in an octave")
    assert whole < 0.5 and octave < 1.5
