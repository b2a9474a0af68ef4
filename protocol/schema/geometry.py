"""Geometry, and what the acoustics make of it."""
from generator.language import (Bool, Bytes, Field, Float, Group, Handle, Int, List, Method, Name,
                                OneOf, Record, Struct, Vector)
from schema.common import DETACH, LEASE, share

LARGEST_INDEX = 2**24  # a float holds every whole number up to here


def octaves(name: str, doc: str, low: float, high: float, default: float, unit: str = "") -> Field:
    return Vector(name, f"{doc}: one number, or six for the octaves from 125 Hz to 4 kHz.", low,
                  high, count=6, broadcast=True, default=[default] * 6, unit=unit)


def array_or_bin(name: str, doc: str, item: Field) -> Field:
    return OneOf(name, doc, Struct(name, [List("list", "", item), Bytes("packed", "")]))


SURFACE = Struct("surface", [
    octaves("absorption", "The share of energy that is not reflected", 0, 1, 0.1),
    share("scattering", "The share of what is reflected that leaves in all directions.", 0.2),
    octaves("transmission_loss", "What sound loses in going through, where 120 or more is opaque",
            0, 1e9, 120, "dB"),
])

MATERIAL = Struct("material", [Name("name", ""), Group("surface", "", SURFACE)])

BOX = Struct("box", [
    Vector("center", "Its middle.", default=[0, 0, 0]),
    Vector("size", "Its sides, along the axes.", 0, required=True),
])

TRANSFORM = Vector("transform", "Places it: a 4 x 4 matrix, column by column.", count=16,
                   default=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])
ENABLED = Bool("enabled", "Whether it is there.", default=True)
HANDLE = Handle("handle", "The mesh.", required=True)
DIRECTION = Vector("direction", "From the listener to where it arrives from, in world axes.")
LENGTH = Float("length", "From the source to the listener.", unit="units")

PATH = Record("specular_path", [
    Int("order", "Its number of reflections."), LENGTH, DIRECTION,
    List("points", "Where it is reflected, from the source on.", Vector("", "")),
])

DETOUR = Record("diffracted_path", [
    LENGTH, DIRECTION, List("points", "Where it bends, from the source on.", Vector("", "")),
])

CENTER = Vector("center", "The middle of the box that holds it.")
SIZE = Vector("size", "The sides of that box.")

SPACE = Record("probed_space", [
    CENTER, SIZE, Float("volume", "Of its air, in cubic units."),
    Vector("t30", "Its own reverberation time, in six octaves.", count=6, unit="seconds"),
])

OPENING = Record("probed_opening", [
    CENTER, SIZE, Float("area", "In square units; 0 where a wall parts the two spaces."),
])

DECAY_POINT = Record("decay_point", [
    Float("seconds", "Since the sound left the source.", unit="seconds"),
    Vector("db", "The share of the reflected energy that is still to come.", count=6, unit="dB"),
])

LIMITS = [
    Int("meshes", "Meshes and boxes in one scene.", 1, 2**20, default=16384),
    Int("acoustics_bytes", "The delay lines of all voices in rooms. Past it, a voice gets the "
        "`walls` model.", 0, 2**40, default=512 << 20),
]

METHODS = [
    Method("geometry.add", "Adds triangles, or a box, to the scene's level.", [
        LEASE,
        array_or_bin("vertices", "Triples of numbers, or a bin of float32.", Vector("", "")),
        array_or_bin("triangles", "Triples of indices into `vertices`, or a bin of uint32.",
                     Vector("", "", 0, LARGEST_INDEX)),
        Group("box", "A solid box, in place of vertices and triangles.", BOX, optional=True),
        OneOf("material", "A built-in name, or a map; `concrete` unless told.", MATERIAL),
        List("materials", "In place of `material`.", OneOf("", "", MATERIAL), most=65536),
        array_or_bin("triangle_materials", "Each triangle's index into `materials`, or a bin of "
                     "uint32.", Int("", "", 0, 65535)),
        Bool("solid", "Whether going in and out of it counts as one wall.", default=False),
        TRANSFORM, ENABLED, DETACH,
    ], [HANDLE]),
    Method("geometry.set", "Moves a mesh, or takes it away for a time.",
           [HANDLE, TRANSFORM, ENABLED]),
    Method("geometry.get", "Reads a mesh.", [HANDLE], [
        HANDLE, TRANSFORM, ENABLED, Bool("solid", "Whether it is one wall."),
        Int("triangles", "How many it has."),
    ]),
    Method("geometry.free", "Removes a mesh.", [HANDLE]),
    Method("geometry.materials", "Lists the built-in materials.", [], [
        List("materials", "Each with its values.", Record("built_in_material", [
            Name("name", "For `material`."), *SURFACE.members])),
    ]),
    Method("acoustics.probe", "Simulates one source and one listener in full.", [
        Vector("source", "Where the sound is made.", required=True),
        Vector("listener", "Where it is heard; the scene's listener unless told."),
    ], [
        Bool("direct_visible", "Whether the straight line is clear."),
        Int("walls", "The surfaces that it crosses."),
        Vector("transmission_db", "Its gain through them, in six octaves.", count=6, unit="dB"),
        List("paths", "Every specular path up to the scene's `order`, shortest first.", PATH),
        Group("diffracted", "The shortest way round, if the straight line is blocked.", DETOUR,
              optional=True),
        List("spaces", "The spaces along the way round, or else along the straight line, from "
             "the source on.", SPACE),
        List("openings", "What leads from each of those spaces to the next.", OPENING),
        Vector("t30", "The reverberation time in six octaves; 0 with none.", count=6,
               unit="seconds"),
        Vector("reflected_db", "All reflected energy in six octaves, relative to the direct "
               "sound at 1 m.", count=6, unit="dB"),
        List("decay", "The decay curve.", DECAY_POINT),
    ], slow=True),
]
