"""Buildings to test acoustics in, each carved out as boxes of air.

Run as a program, it prints the house as a JSON room."""
import itertools
import json

import numpy as np

STEPS = [([2.5 + 0.3 * n, 0.2 * (n + 1), 5.2], [2.8 + 0.3 * n, 5.8, 6.8]) for n in range(15)]
# Three rooms in a row, a staircase behind the first, and an attic over that one.
GROUND_ROOMS = [([x, 0, 0], [x + width, 2.8, 5]) for x, width in [(0, 9), (9.2, 5), (14.4, 6)]]
ATTIC = ([0, 3, 0], [9, 5.8, 5])
DOORWAYS = [([14.2, 0, 3.6], [14.4, 2.1, 4.6]), ([9, 0, 0.5], [9.2, 2.1, 1.5]),
            ([0.6, 0, 5], [1.6, 2.1, 5.2]), ([7.6, 3, 5], [8.6, 5.1, 5.2])]
LANDINGS = [([0, 0, 5.2], [2.5, 5.8, 6.8]), ([7, 3, 5.2], [9, 5.8, 6.8])]
HOUSE = [*GROUND_ROOMS, ATTIC, *DOORWAYS, *LANDINGS, *STEPS]


def carved(boxes):
    """The shell round a union of boxes, each (low, high): its vertices, its triangles, and the
    index of the box that each triangle bounds."""
    boxes = np.round(np.array(boxes, float), 4)
    cuts = [np.unique(boxes[:, :, axis]) for axis in range(3)]
    owner = np.full([len(cut) + 1 for cut in cuts], -1)
    for index, box in enumerate(boxes):
        spans = (np.searchsorted(cut, ends) + 1 for cut, ends in zip(cuts, box.T))
        owner[tuple(slice(*span) for span in spans)] = index
    corners, owners = [], []
    for axis, side in itertools.product(range(3), (0, 1)):
        u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        cells = np.argwhere((owner >= 0) & (np.roll(owner, 1 - 2 * side, axis) < 0))
        first = cells - 1 + side * np.eye(3, dtype=int)[axis]
        corners.append(np.stack([first, first + u, first + u + v, first + v], axis=1))
        owners.append(owner[tuple(cells.T)])
    used, quads = np.unique(np.concatenate(corners).reshape(-1, 3), axis=0, return_inverse=True)
    vertices = np.stack([cut[column] for cut, column in zip(cuts, used.T)], axis=1)
    triangles = quads.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return vertices, triangles, np.repeat(np.concatenate(owners), 2)


def add_building(client, boxes, absorptions, turn=np.eye(3)):
    """With one absorption for all boxes, or one for each."""
    vertices, triangles, owners = carved(boxes)
    materials = [{"absorption": float(absorption), "scattering": 0.3}
                 for absorption in np.broadcast_to(absorptions, len(boxes))]
    return client.call("geometry.add", vertices=(vertices @ turn).astype("<f4").tobytes(),
                       triangles=triangles.astype("<u4").tobytes(), materials=materials,
                       triangle_materials=owners.tolist())["handle"]


def is_air(boxes, point):
    lows, highs = np.array(boxes, float).transpose(1, 0, 2)
    return np.all((lows - 1e-6 <= point) & (point <= highs + 1e-6), axis=1)


def house_file():
    vertices, triangles, _ = carved(HOUSE)
    return json.dumps({"version": 1, "vertices": vertices.tolist(),
                       "triangles": triangles.tolist(), "material": "wood"})


if __name__ == "__main__":
    print(house_file())
