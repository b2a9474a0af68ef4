"""Snapshots: states of the mix that lie on top of what buses are set to."""
from generator.language import (Float, Group, Include, Int, List, Map, Method, Name, OneOf, Record,
                                Struct, Text)
from schema.common import fade, pitch, volume
from schema.reverb import REVERB

LIMITS = [Int("snapshots", "Snapshots in one scene.", 1, 4096, default=256)]

PART = Struct("snapshot_part", [
    volume("Multiplies its volume: at weight w, by 1 + w (volume - 1)."),
    pitch("Multiplies its pitch: at weight w, by pitch^w."),
    Float("lowpass", "A cutoff that the weight moves to, in octaves from 20 kHz; 0 is none.", 0,
          1e6, default=0, unit="Hz"),
    Float("highpass", "The same, from 20 Hz.", 0, 1e6, default=0, unit="Hz"),
])

SCENE_PART = Struct("snapshot_scene", [
    Include("part", PART),
    Group("reverb", "The weight moves the keys given, or with a `preset` all, to these.", REVERB),
])

BUSES = Map("buses", "What it does to each of these buses.", PART, most=256)

SNAPSHOT = Struct("snapshot", [BUSES, Group("scene", "What it does to the scene.", SCENE_PART)])

SCENE_OR_NAME = Struct("snapshot_scene_or_name", [
    Group("values", "What it does to the whole scene.", SCENE_PART),
    Name("name", "The scene to act on, as in any other call."),
])

NAME = Name("name", "The snapshot.", required=True)

SNAPSHOT_STATE = Record("snapshot_state", [
    NAME,
    Float("weight", "As it was last set."),
    Float("weight_now", "Where its fade stands."),
    Text("bank", "The bank that defined it.", optional=True),
])

METHODS = [
    Method("snapshot.define", "Defines a snapshot, with a weight of 0. One of that name is "
           "replaced, and keeps its weight.", [
               NAME,
               BUSES,
               OneOf("scene", "What it does to the whole scene; or a name, as in any other call.",
                     SCENE_OR_NAME),
           ]),
    Method("snapshot.set", "Changes how much of a snapshot is heard.", [
        NAME,
        Float("weight", "From none of it to all.", 0, 1, required=True),
        fade("The time that the weight takes."),
    ]),
    Method("snapshot.free", "Forgets a snapshot, and takes away what it did.", [NAME]),
    Method("snapshot.list", "Lists the scene's snapshots.", [],
           [List("snapshots", "The oldest first.", SNAPSHOT_STATE)]),
]
