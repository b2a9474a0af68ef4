"""The daemon as a whole: its time, its load and its handles."""
from generator.language import (LARGEST_INTEGER, Bool, Bytes, Choice, Double, Float, Handle, Int,
                                List, Method, Name, Record, Text)
from schema.settings import CLOCK, SIMD
from schema.sound import PCM_FORMAT

SCENE_COST = Record("scene_cost", [
    Name("name", "The scene."),
    Float("load", "Its part of the daemon's `load`."),
    Int("audible", "Its voices that were mixed in the last block."),
    Int("shed", "Its voices that are silent because the mixer cannot keep up."),
    Int("shed_buses", "Its buses whose effects are bypassed for the same reason."),
    Bool("suspended", "Whether all of it is silent for the same reason."),
])

METHODS = [
    Method("sync", "Answers once all earlier calls are applied or scheduled.", [], [
        Int("time", "The mixer's time.", unit="frames"),
        Int("monotonic_ns", "The same instant on the system's monotonic clock."),
    ], slow=True, after_earlier=True),
    Method("render", "Moves the manual clock on, once loads and acoustics are done.", [
        Int("frames", "How far, rounded up to whole blocks.", 0, LARGEST_INTEGER, required=True,
            unit="frames"),
        Bool("discard", "Leaves `pcm` out.", default=False),
        PCM_FORMAT,
    ], [
        Int("frames", "How many were mixed.", unit="frames"),
        Int("time", "The mixer's time afterwards.", unit="frames"),
        Bytes("pcm", "The output: interleaved little-endian samples.", omit=True),
    ], slow=True, after_earlier=True, blocks_later=True),
    Method("stats", "Measures the whole daemon.", [], [
        Int("time", "The mixer's time.", unit="frames"),
        Int("clients", "Connections."),
        Int("scenes", "Scenes, private ones too."),
        Int("sounds", "Sounds and feeds."),
        Int("sound_bytes", "The memory that they take."),
        Int("voices", "Voices that have not ended; each layer of a cue counts."),
        Int("audible", "Those that were mixed in the last block."),
        Int("shed", "Those made virtual because the mixer cannot keep up."),
        Int("underruns", "Gaps in the output since the start."),
        Float("load", "Mixing time over audio time."),
        Float("load_peak", "The same for the worst block of the last seconds."),
        Float("peak", "The output's level, falling by 20 dB a second."),
        Double("acoustics_age", "The age of the oldest acoustic result in use.", unit="seconds"),
        Choice("simd", "The instruction set in use.", SIMD),
        Choice("clock", "What drives the mixer now.", CLOCK),
        Text("device", "The id of the device that plays.", optional=True),
        Float("scene_load", "The part of `load` that this scene costs."),
        Float("scene_ducked", "The gain that other scenes' `duck_scenes` leave this one; else 1."),
        List("scene_costs", "Each scene's cost, the highest first; over TCP, of those that the "
             "client may enter.", SCENE_COST),
    ]),
    Method("transforms", "Moves the listener, voices and emitters, all in one block.", [
        Bytes("listener", "Position, forward, up and velocity: 12 float32."),
        Bytes("data", "Records of 48 bytes: uint64 handle; float32 position[3], velocity[3], "
              "direction[3]; uint32 flags (1 position, 2 velocity, 4 direction, 8 a jump)."),
        Double("timestamp", "The game's clock; else the mixer's time on arrival.", -1e12, 1e12,
               unit="seconds"),
        Bool("jump", "Makes the listener and every record jump: a teleport or a cut.",
             default=False),
    ]),
    Method("handles.lease", "Reserves handles, so that objects need no round trip to be used.", [
        Int("count", "How many.", 0, LARGEST_INTEGER, required=True),
    ], [
        List("handles", "Each can be the `handle` of one creating call.", Handle("", "")),
    ]),
]

LIMITS = [
    Int("transform_records", "Records in one `transforms`.", 1, 2**21, default=2**17),
]
