"""Levels to test acoustics in, and measures of impulse responses."""
import json
from pathlib import Path

import numpy as np

from support.audio import RATE

ROOMS = Path(__file__).resolve().parents[1] / "rooms"
NAMES = sorted(path.stem for path in ROOMS.glob("*.json"))
OCTAVES = [125, 250, 500, 1000, 2000, 4000]
SPEED = 343
QUAD = np.array([[-1, 0, -1], [1, 0, -1], [-1, 0, 1], [1, 0, 1]]) / 2 ** 0.5
DEAD = {"absorption": 1}
PHYSICAL = {"attenuation": "inverse", "max_distance": 1e6}


def reference(name):
    return json.loads((ROOMS / f"{name}.json").read_text())


def add_mesh(client, vertices, triangles, **params):
    return client.call("geometry.add", vertices=np.asarray(vertices, "<f4").tobytes(),
                       triangles=np.asarray(triangles, "<u4").tobytes(), **params)["handle"]


def add_room(client, room):
    material = {key: room[key] for key in ("absorption", "scattering")}
    return add_mesh(client, room["vertices"], room["triangles"], material=material)


def add_box(client, low, high, **params):
    low, high = np.array(low, float), np.array(high, float)
    box = {"center": (low + high) / 2, "size": high - low}
    return client.call("geometry.add", box=box, **params)["handle"]


def rectangle(low, high):
    """The vertices and triangles of a sheet between two corners that share one coordinate."""
    low, high = np.array(low, float), np.array(high, float)
    first, second = np.diag(high - low)[np.flatnonzero(high - low)]
    return np.array([low, low + first, high, low + second]), np.array([[0, 1, 2], [0, 2, 3]])


def add_sheet(client, low, high, **params):
    return add_mesh(client, *rectangle(low, high), **params)


def joined(parts):
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in parts])
    return (np.concatenate([vertices for vertices, _ in parts]),
            np.concatenate([triangles + start for (_, triangles), start in zip(parts, starts)]))


def shell(low, high):
    """The six sides of a box, as sheets."""
    def moved(corner, axis, value):
        return [value if i == axis else x for i, x in enumerate(corner)]
    return joined([rectangle(moved(low, axis, side[axis]), moved(high, axis, side[axis]))
                   for axis in range(3) for side in (low, high)])


def subdivided(vertices, triangles, least):
    """Each triangle cut into n * n, with at least so many in all."""
    n = int(np.ceil(np.sqrt(least / len(triangles))))
    i, j = np.indices((n + 1, n + 1)).reshape(2, -1)
    index, weights = i * (n + 1) + j, np.stack([n - i - j, i, j], axis=1) / n
    up, down = index[i + j < n], index[i + j < n - 1]
    grid = np.concatenate([np.stack([up, up + n + 1, up + 1], axis=1),
                           np.stack([down + 1, down + n + 1, down + n + 2], axis=1)])
    used, grid = np.unique(grid, return_inverse=True)
    corners = np.asarray(vertices, float)[np.asarray(triangles)]
    return joined([(weights[used] @ three, grid.reshape(-1, 3)) for three in corners])


def rotation(seed):
    matrix = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return matrix * np.linalg.det(matrix)


def translation(x=0, y=0, z=0):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def degrees_between(a, b):
    cosine = np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def impulse_response(client, source, listener, seconds, **properties):
    client.call("listener.set", position=listener)
    client.play(client.load([1.0]), position=source, **{**PHYSICAL, **properties})
    return client.render(seconds * RATE).astype("f8")


def band(response, low, high):
    """Through a filter with soft edges, scaled so that a unit impulse keeps an energy of 1."""
    lead = RATE // 10
    padded = np.pad(response, ((lead, lead), (0, 0)))
    hz = np.fft.rfftfreq(len(padded), 1 / RATE)
    place = np.log2(np.maximum(hz, 1) / np.sqrt(low * high)) / np.log2(high / low) * 2
    gain = 1 / np.sqrt(1 + place ** 8)
    spectrum = np.fft.rfft(padded, axis=0) * gain[:, None] / np.sqrt(np.mean(gain ** 2))
    return np.fft.irfft(spectrum, len(padded), axis=0)


def octave(response, hz):
    return band(response, hz / 2 ** 0.5, hz * 2 ** 0.5)


def energy_db(response):
    return 10 * np.log10(np.sum(response ** 2) + 1e-24)


def energy_vector(response):
    """On quad speakers: toward the sound, and of length 0 if it comes from all round."""
    energies = np.sum(response.astype("f8") ** 2, axis=0)
    return energies @ QUAD / energies.sum()


def gain_db(response, hz):
    """At one frequency, over all channels."""
    wave = np.exp(-2j * np.pi * hz * np.arange(len(response)) / RATE)
    return energy_db(np.abs(wave @ response))


def t30(response):
    to_come = np.cumsum(np.sum(response ** 2, axis=1)[::-1])[::-1]
    curve = 10 * np.log10(to_come / to_come[0] + 1e-24)
    fitted = np.flatnonzero((curve < -5) & (curve > -35))
    return -60 / np.polyfit(fitted / RATE, curve[fitted], 1)[0]
