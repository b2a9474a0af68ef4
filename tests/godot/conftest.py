"""Runs the add-on in a new Godot project, headless: `tests/run godot`."""
import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import wavfile

from support.audio import RATE, noise, sine
from support.daemon import BUILD, private_environment

collect_ignore_glob = [] if os.environ.get("PINNA_TARGET") == "godot" else ["test_*"]

ADDON = Path(os.environ.get("PINNA_ADDON", BUILD / "addons/pinna"))

SETTINGS = """config_version=5
[application]
config/name="A test"
run/main_scene="res://main.tscn"
[physics]
common/physics_ticks_per_second=50
"""
SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
"""
BANK = {
    "version": 2,
    "cues": {"hum": {"sounds": ["sounds/tone.wav"], "loop": True, "volume": 0.5,
                     "curves": [{"parameter": "rpm", "target": "pitch",
                                 "points": [[0, 1], [1, 2]]}]},
             "knock": {"sounds": ["sounds/short.ogg"]}},
    "snapshots": {"quiet": {"scene": {"volume": 0.1}}},
    "contacts": [{"materials": ["wood", "stone"], "impact": "knock", "min_impulse": 1}],
}


class Project:
    def __init__(self, folder, home):
        self.folder = folder
        self.env = {**private_environment(home), "PATH": os.environ["PATH"], "HOME": str(home),
                    "XDG_DATA_HOME": str(home), "XDG_CACHE_HOME": str(home),
                    "RESULTS": str(home)}
        self.results = home

    def godot(self, *arguments, program="godot", cwd=None):
        """Gives all that it printed."""
        done = subprocess.run([program, "--headless", *map(str, arguments)], cwd=cwd or self.folder,
                              env=self.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, timeout=120)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def write(self, body):
        lines = textwrap.indent(textwrap.dedent(body), "    ")
        (self.folder / "main.gd").write_text(f'extends "res://case.gd"\nfunc run():\n{lines}\n')

    def outcome(self, output):
        heard = np.fromfile(self.results / "heard", "<f4").reshape(-1, 2)
        return SimpleNamespace(
            **json.loads((self.results / "notes.json").read_text()), output=output, heard=heard,
            at=lambda start, end: heard[round(start * RATE):round(end * RATE)])

    def run(self, body, complains=False, real_time=False):
        """Runs GDScript as the body of a function of case.gd."""
        self.write(body)
        output = self.godot(*([] if real_time else ["--fixed-fps", 50]))
        assert complains or not ("ERROR" in output or "WARNING" in output), output
        return self.outcome(output)


def write_sounds(folder):
    folder.mkdir()
    sounds = {"tone": sine(1000), "short": sine(1000, 0.2), "noise": noise(), "long": sine(500, 12)}
    for name, samples in sounds.items():
        wavfile.write(folder / f"{name}.wav", RATE, np.round(samples * 32767).astype("<i2"))
    for name in "tone.ogg", "tone.mp3", "short.ogg", "long.ogg":
        subprocess.run(["ffmpeg", "-v", "error", "-i", Path(name).with_suffix(".wav"), name],
                       cwd=folder, check=True)
    (folder / "long.wav").unlink()
    # As the Import dock would write them.
    (folder / "noise.wav.import").write_text(
        '[remap]\nimporter="wav"\n[params]\nedit/loop_mode=2\ncompress/mode=0\n')
    (folder / "tone.ogg.import").write_text(
        '[remap]\nimporter="oggvorbisstr"\n[params]\nloop=true\nloop_offset=0.5\n')


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported")
    shutil.copytree(ADDON, folder / "addons/pinna")
    shutil.copy(Path(__file__).with_name("case.gd"), folder)
    write_sounds(folder / "sounds")
    for name, text in {"project.godot": SETTINGS, "main.tscn": SCENE, "main.gd": "extends Node\n",
                       "bank.json": json.dumps(BANK)}.items():
        (folder / name).write_text(text)
    # Godot 4.6 crashes if it quits just after it first finds an extension, so it is told of it.
    (folder / ".godot").mkdir()
    (folder / ".godot/extension_list.cfg").write_text("res://addons/pinna/pinna.gdextension\n")
    output = Project(folder, tmp_path_factory.mktemp("home")).godot("--import")
    assert "ERROR" not in output, output
    return folder


@pytest.fixture
def project(imported, tmp_path, sandbox):
    """With no daemon yet."""
    return Project(shutil.copytree(imported, tmp_path / "a gäme"), sandbox.folder)


@pytest.fixture
def game(project, start):
    """With a daemon under the manual clock, whose block divides a frame."""
    project.daemon = start("--block", 64)
    project.env["PINNA_SERVER"] = str(project.daemon.socket)
    return project
