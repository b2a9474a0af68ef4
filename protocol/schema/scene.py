"""Scenes, and each one's listener."""
from dataclasses import replace

from generator.language import (WORLD_EXTENT, Bool, ByHand, Choice, Enum, Float, Group, Include,
                                Int, List, Method, Name, Properties, Record, Struct, Text, Vector)
from schema.bus import BALANCE
from schema.common import fade, parameters, pitch, share, volume
from schema.effect import EFFECTS
from schema.reverb import REVERB

QUALITY = Enum("quality", ["high", "fast"])
HANDEDNESS = Enum("handedness", ["right", "left"])
SPATIAL = Enum("spatial", ["auto", "pan", "head", "hrtf"])
PAN_LAW = Enum("pan_law", ["equal_power", "ambisonic"])
ACOUSTICS_MODEL = Enum("acoustics_model", ["off", "walls", "full"])

DIRECTION_CUES = [
    share("rear_cue", "How much to dull what is behind.", 0),
    Float("rear_pitch", "The shift in pitch of what is straight behind.", -12, 12, default=0,
          unit="semitones"),
    Float("height_pitch", "The shift in pitch of what is straight above; what is below goes the "
          "other way.", -12, 12, default=0, unit="semitones"),
]

ZONE = Struct("zone", [
    Vector("center", "Its middle.", default=[0, 0, 0]),
    Float("radius", "Makes it a sphere.", 0, WORLD_EXTENT, above=True),
    Vector("size", "Makes it a box along the axes.", 0),
    Float("blend_distance", "How far in from the edge its reverb takes over; unless told, the "
          "radius, or half of a box's shortest side.", 0, WORLD_EXTENT),
    Group("reverb", "What replaces the scene's reverb.", REVERB),
    Int("priority", "Where zones overlap, the higher lies over the lower.", -2**31, 2**31 - 1,
        default=0),
])

ACOUSTICS = Struct("acoustics", [
    Choice("model", "`off` ignores geometry, `walls` only counts the surfaces in the way, and "
           "`full` simulates the room.", ACOUSTICS_MODEL, default="full"),
    Int("order", "The most bounces of an early reflection.", 0, 4, default=3),
    Int("rays", "The rays of the diffuse field.", 64, 65536, default=2048),
    share("obstruction", "For `walls`: n surfaces give an occlusion of 1 - obstruction^n.", 0.5),
    Bool("air", "Whether air absorbs the treble.", default=True),
    Bool("travel_time", "Whether the straight line's delay is heard too.", default=False),
    share("guide", "The share of a hidden voice's sound that comes from the first leg of its way "
          "round, so that a player can walk to it; 0 is physical.", 0),
])

SCENE = Struct("scene_properties", [
    volume("The gain of everything in it."),
    BALANCE,
    Bool("paused", "Holds every voice.", default=False),
    Int("max_voices", "Past this, a new voice steals a place or is refused.", 1, 2**20,
        default=1024),
    Choice("quality", "The resampler.", QUALITY, default="high"),
    Float("doppler", "The strength of the Doppler effect; 0 is off and 1 is nature's.", 0, 100,
          default=0),
    Float("speed_of_sound", "For Doppler and acoustics.", 0.001, 1e6, default=343, unit="m/s"),
    Bool("still_air", "For Doppler, the air stands in the world for `relative` voices too, and "
         "does not move with the listener.", default=False),
    Float("meters_per_unit", "The length of a world unit.", 1e-6, 1e6, default=1),
    Choice("handedness", "With `left`, the right ear lies along up x forward.", HANDEDNESS,
           default="right"),
    Choice("spatial", "How voices are placed; `auto` is what the player's profile says.", SPATIAL,
           default="auto"),
    Choice("pan_law", "For `pan` on two speakers; `ambisonic` is quieter behind than ahead.",
           PAN_LAW, default="equal_power"),
    Float("head_radius", "For `head`; unless told, the profile's.", 0, 0.3, above=True,
          default=0.0875, unit="metres"),
    Text("hrtf", "A SOFA file for `hrtf`; unless told, the profile's. Empty is the default set."),
    *(replace(cue, doc=f"{cue.doc} Unless told, the profile's.") for cue in DIRECTION_CUES),
    Group("reverb", "The reverb that voices send to, unless a bus has its own.", REVERB),
    List("zones", "Places with another reverb.", ZONE, most=256, default=[]),
    Group("acoustics", "How geometry is heard.", ACOUSTICS),
    EFFECTS,
    parameters("Named values that cues' curves follow, unless the voice or its emitter has them"),
    pitch("Multiplies the pitch of every voice, and the speed of every bus's clock."),
])

SCENE_ENTRY = Record("scene_entry", [
    Name("name", "What `scene` takes."),
    Bool("private", "Whether it ends with its connection."),
    List("clients", "The names of the connections in it.", Text("", "")),
    Int("voices", "The voices that hold a place."),
    Float("volume", "Its volume."),
    Bool("paused", "Whether it is paused."),
])

LISTENER = Struct("listener_properties", [
    Vector("position", "Where the ears are.", default=[0, 0, 0]),
    Vector("forward", "Where the nose points.", default=[0, 0, -1]),
    Vector("up", "Where the top of the head points.", default=[0, 1, 0]),
    Vector("velocity", "For Doppler; while zero, emitters are heard by a derived one.",
           default=[0, 0, 0], unit="units/s"),
])

PROPERTIES = [
    Properties("scene", SCENE,
               by_hand={"reverb": ByHand("struct reverb_settings", "REVERB_DEFAULTS"),
                        "zones": ByHand("struct zones"), "effects": ByHand("struct inserts")},
               left_out=["max_voices", "spatial", "head_radius", "hrtf", "rear_cue", "rear_pitch",
                         "height_pitch", "acoustics",
                         "parameters"]),
    Properties("listener", LISTENER, together=[("forward", "up")]),
]

METHODS = [
    Method("scene.set", "Changes the scene.",
           [Include("properties", SCENE),
            fade("The time that `volume`, `pan`, `reverb`, `zones`, Doppler and the cues of "
                 "direction take.")]),
    Method("scene.get", "Reads the scene.", [], [
        Name("name", "Its name."),
        Include("properties", SCENE),
        Group("reverb_now", "Its reverb, blended with the zones around the listener.", REVERB),
    ]),
    Method("scene.list", "Lists the scenes; over TCP, those that the client may enter.", [], [
        List("scenes", "The oldest first.", SCENE_ENTRY),
    ]),
    Method("scene.free", "Ends the scene and all in it. Its connections get private scenes."),
    Method("listener.set", "Makes the listener jump. A `forward` and an `up` that are zero or "
           "parallel keep the last good orientation.", [Include("properties", LISTENER)]),
    Method("listener.get", "Reads the listener.", [], [Include("properties", LISTENER)]),
]
