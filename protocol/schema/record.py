"""Recordings."""
from generator.language import (Bool, Bytes, Choice, Double, Enum, Event, Float, Group, Handle, Int,
                                Method, OneOf, Record, Struct, Text)
from schema.sound import PCM_FORMAT

LIMITS = [
    Int("recordings", "Recordings that run or hold memory.", 1, 1024, default=32),
    Int("recording_bytes", "One recording into memory.", 2**16, 2**30, default=48 * 2**20),
]

SOURCE = Struct("record_source", [
    Choice("mix", "All scenes, or this one.", Enum("record_mix", ["output", "scene"])),
    Handle("capture", "A capture."),
])

FAILURE = Record("record_failure", [
    Text("code", "The error's code."),
    Text("message", "The cause."),
])

RECORDING = Handle("handle", "The recording.", required=True)
FORMAT = [Int("rate", "Its sample rate.", unit="Hz"), Int("channels", "Its channels.")]

METHODS = [
    Method("record.start", "Records to a file, or into memory.", [
        Text("path", "A .wav, .flac or .ogg file. With none, `record.stop` gives the audio."),
        OneOf("source", "\"output\" (unless told), \"scene\", or a capture's handle.", SOURCE,
              optional=True),
        Double("max_seconds", "It ends by itself at this length.", 0, 7 * 86400, above=True,
               default=30, unit="seconds"),
        Bool("overwrite", "Whether an existing file is replaced.", default=False),
        Handle("handle", "A leased handle for it."),
    ], [
        Handle("handle", "The recording."), *FORMAT,
    ], unix_only=True, slow=True),
    Method("record.get", "Tells how a recording is going.", [RECORDING], [
        Int("frames", "What has been recorded.", unit="frames"),
        Float("level", "The peak of the last 100 ms or so."),
        Bool("ended", "Whether it has ended."),
    ], unix_only=True),
    Method("record.stop", "Ends a recording if it still runs, and answers once the file is whole. "
           "It fails if the recording did.", [RECORDING, PCM_FORMAT], [
               Int("frames", "Its length.", unit="frames"), *FORMAT,
               Bytes("pcm", "The audio of a recording into memory.", omit=True),
           ], unix_only=True, slow=True),
]

EVENTS = [
    Event("record.ended", "A recording has ended, and its file is closed.", [
        Handle("handle", "The recording."),
        Int("frames", "Its length.", unit="frames"),
        Group("error", "Why it ended early, or nil.", FAILURE, optional=True),
    ]),
]
