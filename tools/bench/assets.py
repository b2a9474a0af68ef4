"""The files that some cases need: levels, short sounds, and music to stream."""
import json
import struct
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from programs import ROOT, Programs

HALL = ROOT / "tests/rooms/pillar_hall.json"
CUBE_CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
CUBE_TRIANGLES = np.array([[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
                           [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]])


def clutter(count: int, hall_size: NDArray[np.float64]) -> NDArray[np.float64]:
    """The corners of small boxes, each turned its own way, along the walls and the ceiling."""
    random = np.random.default_rng(1)
    centres = random.uniform(0.2, hall_size - 0.2, (count, 3))
    for box, side in enumerate(random.integers(0, 5, count)):
        axis, far = [(0, False), (0, True), (2, False), (2, True), (1, True)][side]
        centres[box, axis] = hall_size[axis] - 0.2 if far else 0.2
    turns = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    corners = (CUBE_CORNERS * random.uniform(0.02, 0.1, (count, 1, 3))) @ turns
    return np.asarray(corners + centres[:, None]).reshape(-1, 3)


def level(programs: Programs, triangle_count: int = 0) -> Path:
    """The pillar hall, cluttered up to so many triangles, in the form that crowd.c reads."""
    hall = json.loads(HALL.read_text())
    vertices, triangles = np.array(hall["vertices"]), np.array(hall["triangles"])
    boxes = -((len(triangles) - triangle_count) // len(CUBE_TRIANGLES))
    if boxes > 0:
        firsts = len(vertices) + len(CUBE_CORNERS) * np.arange(boxes)
        triangles = np.r_[triangles, (CUBE_TRIANGLES + firsts[:, None, None]).reshape(-1, 3)]
        vertices = np.r_[vertices, clutter(boxes, vertices.max(axis=0))]
    path = programs.folder / f"level-{triangle_count}"
    header = struct.pack("=2I5f", len(vertices), len(triangles), hall["absorption"],
                         hall["scattering"], *hall["cases"][0]["listener"])
    path.write_bytes(header + vertices.astype("f4").tobytes() + triangles.astype("u4").tobytes())
    return path


def write_noise(path: Path, rate: int, channels: int, seconds: float) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        count = round(channels * rate * seconds)
        file.writeframes(np.random.default_rng(1).integers(-4000, 4000, count, np.int16).tobytes())


def short_files(programs: Programs, count: int) -> Path:
    """A folder of 0.wav, 1.wav and so on: each a quarter of a second, in mono."""
    folder = programs.folder / "short"
    folder.mkdir(exist_ok=True)
    for index in range(count):
        write_noise(folder / f"{index}.wav", 48000, 1, 0.25)
    return folder


def music(programs: Programs, rate: int) -> Path:
    """Ten seconds of stereo Ogg Vorbis, which the daemon encodes."""
    plain, encoded = programs.folder / "music.wav", programs.folder / f"music-{rate}.ogg"
    if not encoded.exists():
        write_noise(plain, rate, 2, 10)
        with programs.daemon() as daemon:
            daemon.job("convert", plain, encoded).output()
    return encoded
