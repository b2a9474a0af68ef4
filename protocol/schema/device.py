"""Sound cards, and their microphones."""
from generator.language import (Bool, Bytes, Double, Event, Float, Handle, Int, List, Method, Name,
                                Record, Text)
from schema.sound import PCM_FORMAT

ID_BYTES = 127

LIMITS = [
    Int("captures", "Open captures.", 1, 1024, default=16),
    Int("capture_bytes", "The buffer of one capture.", 2**16, 2**30, default=48 * 2**20),
]

DEVICE = Record("device", [
    Text("id", "For `device.use`, `capture.open` and `--device`; it stays valid across restarts."),
    Text("name", "For people."),
    Int("channels", "The most that it takes."),
    Bool("default", "Whether it is the desktop's shared device."),
])

CAPTURE = Handle("handle", "The capture.", required=True)

METHODS = [
    Method("device.list", "Lists the devices that are there now.", [], [
        List("outputs", "Speakers and headphones.", DEVICE),
        List("inputs", "Microphones.", DEVICE),
    ], slow=True),
    Method("device.use", "Moves the output to another device. If it fails, the old one plays on.", [
        Name("id", "An id, or a unique part of a name; unless told, the default.", most=ID_BYTES),
    ], [
        Text("device", "The id of the device that now plays."),
    ], unix_only=True, slow=True),
    Method("device.close", "Lets go of the output until `device.use`. Time goes on.",
           unix_only=True, slow=True),
    Method("capture.open", "Opens an input. Its handle can also be played as a `sound`.", [
        Name("device", "An id, or a unique part of a name; unless told, the default.",
             most=ID_BYTES),
        Int("rate", "Unless told, the mixer's.", 1000, 384000, unit="Hz"),
        Int("channels", "How many to capture.", 1, 32, default=1),
        Double("buffer", "Unread audio that is kept; past it, the oldest is dropped.", 0.001, 600,
               default=1, unit="seconds"),
        Double("latency", "How far behind the input its voices play, as for a feed; unless told, "
               "0.06 and a block.", 0.001, 1, unit="seconds"),
        Handle("handle", "A leased handle for it."),
    ], [
        Handle("handle", "The capture."),
        Text("device", "The id of its device."),
        Int("rate", "Its sample rate.", unit="Hz"),
        Int("channels", "Its channels."),
    ], unix_only=True, slow=True),
    Method("capture.read", "Takes what has been captured, oldest first. It never waits.", [
        CAPTURE,
        Int("frames", "The most to take; unless told, all.", 0, 2**31, unit="frames"),
        PCM_FORMAT,
    ], [
        Bytes("pcm", "Interleaved little-endian samples."),
        Float("level", "The peak of the last 100 to 200 ms, read or not."),
        Int("buffered", "What is left to read.", unit="frames"),
        Int("dropped", "All that has been lost since the capture opened.", unit="frames"),
    ], unix_only=True),
    Method("capture.close", "Closes an input. Its voices and recordings finish.", [CAPTURE],
           unix_only=True),
]

EVENTS = [
    Event("device.changed", "The output has moved, or has lost its device.", [
        Text("device", "The id of the device that now plays, or nil.", optional=True),
    ]),
]
