"""Cues: named recipes for voices."""
from generator.language import (LARGEST_INTEGER, Bool, Choice, Double, Enum, Handle, Include, Int,
                                List, Method, Name, OneOf, Record, Struct, Text, Vector)
from schema.sound import AMBISONIC
from schema.voice import START, VOICE

LIMITS = [Int("cues", "Cues in one scene.", 1, 2**20, default=4096)]

PICK = Enum("pick", ["shuffle", "random", "sequence"])
STEAL = Enum("steal", ["oldest", "quietest", "none"])
TARGET = Enum("curve_target", ["volume", "pitch", "lowpass"])

SOUND = Struct("cue_sound", [
    Handle("handle", "A sound, in `cue.define`."),
    Text("path", "A file, in a bank; relative to the bank."),
])

CURVE = Struct("curve", [
    Name("parameter", "One of the `parameters` of the voice, else of its emitter, else of the "
         "scene; an absent one is 0.", required=True),
    Choice("target", "What it multiplies, or the cutoff that it sets.", TARGET, required=True),
    List("points", "Pairs of the parameter, rising, and the value there; straight lines join them.",
         Vector("", "", -1e30, 1e30, count=2), most=32, required=True),
])

LAYER = Struct("cue_layer", [
    List("sounds", "Each play takes one of them.", OneOf("", "", SOUND), most=256),
    Choice("pick", "How: `shuffle` uses each in turn, in a random order, and never one twice "
           "running.", PICK, default="shuffle"),
    Bool("stream", "In a bank, streams the sounds instead of loading them.", default=False),
    Choice("ambisonic", "In a bank, loads the sounds as sound fields, as `sound.load` does.",
           AMBISONIC, default="auto"),
    Vector("volume", "A gain, or [low, high] for a random one.", 0, 16, count=2, broadcast=True,
           default=[1, 1]),
    Vector("pitch", "A speed, or [low, high] for a random one.", 0.01, 64, count=2, broadcast=True,
           default=[1, 1]),
    List("curves", "How parameters shape it.", CURVE, most=8),
    Include("properties", VOICE),
    Include("start", START,
            without=["handle", "at", "after", "tag", "detach", "parameters", "sync_with"]),
])

CUE = Struct("cue", [
    Include("base", LAYER),
    List("layers", "More sounds that start with it. A layer's keys override the cue's, but volume, "
         "pitch and curves multiply, and delays add.", LAYER, most=15),
    Int("max_instances", "Past so many at once, `steal` makes room; 0 is no limit.", 0, 2**20,
        default=0),
    Choice("steal", "Which of them is `stolen`; with `none`, the new one is `refused`.", STEAL,
           default="oldest"),
    Double("cooldown", "A play that follows another within this time is `refused`.", 0, 86400,
           default=0, unit="seconds"),
    Int("seed", "Makes its choices the same in every run.", -LARGEST_INTEGER, LARGEST_INTEGER),
])

NAME = Name("name", "The cue.", required=True)

CUE_STATE = Record("cue_state", [
    NAME,
    Int("sounds", "Its sounds, in all layers."),
    Int("layers", "The sounds that one play starts."),
    Int("instances", "Its voices that play now."),
    Text("bank", "The bank that defined it.", optional=True),
])

METHODS = [
    Method("cue.define", "Defines a cue, or replaces the one of that name.",
           [NAME, Include("cue", CUE)]),
    Method("cue.play", "Starts a cue. The keys given override the cue's, but `volume` and `pitch` "
           "multiply.", [NAME, Include("properties", VOICE), Include("start", START)],
           [Handle("handle", "The voice, which stands for all the layers.")]),
    Method("cue.list", "Lists the scene's cues.", [], [List("cues", "By name.", CUE_STATE)]),
]
