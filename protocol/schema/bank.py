"""Banks: files of buses, cues, snapshots and contact rules."""
from generator.language import (LARGEST_INTEGER, Anything, Bool, Bytes, Event, Int, List, Map,
                                Method, Name, Struct, Text)
from schema.bus import BUS
from schema.contact import RULE
from schema.cue import CUE
from schema.snapshot import SNAPSHOT

LIMITS = [Int("banks", "Banks in one scene.", 1, 4096, default=64)]

BANK = Struct("bank", [
    Int("version", "The format of the file.", 1, LARGEST_INTEGER, required=True),
    Map("buses", "Each with the keys of `bus.create`.", BUS, most=256),
    Map("cues", "Each with the keys of `cue.define`, and paths for sounds.", CUE, most=4096),
    List("contacts", "Each with the keys of `contact.define`.", RULE, most=4096),
    Map("snapshots", "Each with the keys of `snapshot.define`.", SNAPSHOT, most=4096),
])

FILES = [BANK]

PATH = Text("path", "The bank's file.", positional=True)

METHODS = [
    Method("bank.load", "Loads a bank from `path` or `data` into the scene, or loads it again. If "
           "anything in it is wrong, nothing changes.", [
               PATH,
               Bool("watch", "Loads it again whenever it or one of its sounds is saved.",
                    default=False),
               Bytes("data", "The bytes of a bank's file."),
               Anything("sounds", "With `data`: a map from each path that the bank has, as it is "
                        "written there, to a sound's handle."),
               Name("name", "With `data`: it replaces the bank of this name. Unless told, the name "
                    "is made from the bytes."),
           ], [
               Int("cues", "How many it defines."),
               Text("name", "Of a bank from `data`.", omit=True),
           ], slow=True),
    Method("bank.free", "Forgets a bank's cues, snapshots and contact rules. Voices play on, and "
           "buses stay.",
           [PATH, Name("name", "In place of `path`, for a bank from `data`.")]),
]

EVENTS = [
    Event("bank.reloaded", "A watched bank was saved, and has taken effect. For a broken save, "
          "`error` comes instead.", [PATH]),
]
