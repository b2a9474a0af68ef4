"""Buses: named groups of voices, which nest."""
from generator.language import (Bool, ByHand, Double, Event, Float, Group, Include, Int, List,
                                Member, Method, Name, OneOf, Properties, Record, ShortList, Struct)
from schema.common import HIGHPASS, LOWPASS, fade, pitch, share, speed, volume
from schema.effect import EFFECTS
from schema.reverb import REVERB

ECHO = Struct("echo", [
    Float("delay", "The time between repeats.", 0.001, 4, default=0.25, unit="seconds"),
    Float("feedback", "Each repeat's gain against the one before.", 0, 0.99, default=0.5),
    share("wet", "The first repeat's gain; 0 is off.", 0),
    share("dry", "The gain of the sound itself, while the echo is on.", 1),
    share("damping", "Each repeat's gain at 5 kHz is this much less again.", 0),
    Float("tap", "A second series of repeats starts this long after the sound; 0 is none.", 0, 4,
          default=0, unit="seconds"),
    Float("spread", "At 1 the tap's repeats are on the left and the others on the right.", -1, 1,
          default=0),
])

DUCKING = [
    share("volume", "The gain that it sinks to.", 0.25),
    Float("attack", "The time to sink.", 0, 60, default=0.05, unit="seconds"),
    Float("hold", "The time that it stays down after the sound has stopped.", 0, 60, default=0,
          unit="seconds"),
    Float("release", "The time to come back.", 0, 60, default=0.5, unit="seconds"),
]

DUCK = Struct("duck", [
    OneOf("by", "The bus or buses that it sinks under; with none it does not duck.",
          Struct("duck_by", [Name("bus", "One bus."),
                             ShortList("buses", "Any of these.", Name("", ""), most=16)]),
          optional=True),
    *DUCKING,
])

# Not among the properties, since it belongs to a client, and so has no place in a bank.
DUCK_SCENES = Group("duck_scenes", "Lowers every other scene while this bus is sounding, until it "
                    "is nil or this connection closes (Unix socket only).",
                    Struct("duck_scenes", DUCKING), optional=True)

BALANCE = Float("pan", "A balance: turns down the right side below 0, and the left above it.",
                -1, 1, default=0)

BUS = Struct("bus_properties", [
    Name("parent", "The bus that it feeds; with none, the scene."),
    volume("The gain of everything on it."),
    BALANCE,
    Bool("muted", "Silences its voices, which go on advancing.", default=False),
    Bool("solo", "Silences all that is not solo too.", default=False),
    Bool("paused", "Holds its voices.", default=False),
    LOWPASS,
    HIGHPASS,
    Group("reverb", "A reverb of its own, for the sends of the voices under it.", REVERB),
    Group("echo", "Distinct repeats, as in a canyon.", ECHO),
    Group("duck", "Lowers it while another bus is sounding.", DUCK),
    pitch("Multiplies the pitch of every voice under it, and the speed of its clock."),
    speed("Multiplies the `speed` of every voice under it."),
    Double("tempo", "Starts its clock at beat 0, or changes its speed; 0 is no clock.", 0, 1000,
           default=0, unit="beats a minute"),
    Int("beats_per_bar", "The length of the bars that start from now on.", 1, 1024, default=4),
    Bool("beat_events", "Whether `bus.beat` comes at each beat.", default=False),
    EFFECTS,
])

PROPERTIES = [Properties("bus", BUS, by_hand={
    "parent": ByHand("struct mix_bus *"),  # NULL is the scene itself; the model keeps out cycles
    "duck.by": ByHand("struct duck_sources"),
    "reverb": ByHand("struct reverb_settings", "REVERB_DEFAULTS"),
    "effects": ByHand("struct inserts"),
})]

NAME = Name("name", "The bus.", required=True)
CHANGE: list[Member] = [NAME, Include("properties", BUS), DUCK_SCENES,
                        fade("The time that its volume, pan, filter, effects and ducked volume "
                             "take.")]

BUS_STATE = Record("bus_state", [
    NAME,
    Include("properties", BUS),
    DUCK_SCENES,
    Int("voices", "The voices that play straight into it."),
    Float("peak", "Its level in the last block."),
    Float("ducked", "The gain of its ducking now: 1 when it is not ducked."),
    Double("beat", "The beats that its clock has counted; nil with no `tempo`.", optional=True),
])

METHODS = [
    Method("bus.create", "Makes a bus. If it exists, the keys given are set.", CHANGE),
    Method("bus.set", "Changes a bus.", [
        *CHANGE, Double("beat", "Moves its clock to this beat; it needs a `tempo`.", 0, 1e9),
    ]),
    Method("bus.get", "Reads a bus.", [NAME], [Include("bus", BUS_STATE)]),
    Method("bus.list", "Lists the scene's buses.", [],
           [List("buses", "The oldest first.", BUS_STATE)]),
    Method("bus.free", "Ends a bus. Its voices and buses move to its parent.", [NAME]),
]

EVENTS = [
    Event("bus.beat", "A beat of a bus with `beat_events`, for every connection in the scene.", [
        NAME,
        Int("bar", "From 0."),
        Int("beat", "Within the bar, from 0."),
        Int("time", "The frame that it fell on.", unit="frames"),
    ]),
]

LIMITS = [
    Int("bus_effects", "Reverbs and echoes that the buses of one scene have turned on; each counts "
        "until its bus is freed.", 0, 8192, default=32),
]
