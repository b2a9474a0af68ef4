"""Playlists: sounds that are made of other sounds."""
from generator.language import Double, Event, Handle, Int, List, Method, Record
from schema.common import DETACH, LEASE
from schema.voice import MAX_SECONDS

HANDLE = Handle("handle", "The playlist.", required=True)
SOUNDS = List("sounds", "Loaded sounds, all of one rate and with the same channels. The call waits "
              "for any that are loading.", Handle("", ""), required=True)

ENTRY = Record("playlist_entry", [
    Handle("sound", "Nil once it has been freed.", optional=True),
    Double("start", "Where it starts.", unit="seconds"),
    Double("end", "Where it ends.", unit="seconds"),
])

METHODS = [
    Method("playlist.create", "Joins sounds with no gap. Play the playlist as a `sound`, and free "
           "it with `sound.free`.", [
               SOUNDS,
               Double("start", "Where on its time line the first sound starts.", 0, MAX_SECONDS,
                      default=0, unit="seconds"),
               DETACH,
               LEASE,
           ], [Handle("handle", "The playlist.")]),
    Method("playlist.append", "Adds sounds at its end, even while it plays.", [HANDLE, SOUNDS]),
    Method("playlist.trim", "Drops its first sounds. The others keep their places in time, and a "
           "voice that is in a dropped sound plays on.", [
               HANDLE, Int("count", "How many.", 0, 2**31 - 1, required=True),
           ]),
    Method("playlist.get", "Describes a playlist.", [HANDLE], [
        Handle("handle", "The playlist."),
        Int("trimmed", "How many sounds have been dropped: the `index` of the first entry."),
        List("entries", "Its sounds, in order.", ENTRY),
    ]),
]

EVENTS = [
    Event("playlist.advanced", "A voice has reached another of its sounds. Sent to the connection "
          "that made it.", [
              Handle("handle", "The playlist."),
              Int("index", "Of that sound, among all that it has ever had, from 0."),
          ]),
]

LIMITS = [
    Int("playlist_sounds", "Sounds in one playlist, with dropped ones that a voice has yet to "
        "pass.", 1, 2**20, default=16384),
]
