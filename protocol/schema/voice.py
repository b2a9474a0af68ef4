"""Voices: sounds as they play."""
from generator.language import (FADE_CURVE_KEY, WORLD_EXTENT, Bool, ByHand, Choice, Double, Enum,
                                Event, Field, Float, Group, Handle, Include, Int, List, Method,
                                Name, OneOf, Properties, Record, Struct, Text, Vector)
from schema.common import (AT, DETACH, HIGHPASS, LEASE, LOWPASS, fade, parameters, pitch, share,
                           speed, volume)
from schema.send import SENDS, shelves

ATTENUATION = Enum("attenuation", ["natural", "linear", "inverse", "exponential", "none"])
DISTANCE_LIMITS = Enum("distance_limits", ["fade", "clamp", "none"])
STATE = Enum("voice_state", ["playing", "paused", "stopped"])
END_REASON = Enum("end_reason", ["finished", "stopped", "stolen", "refused", "failed"])
WAIT = Enum("voice_wait", ["sound", "at", "after", "delay", "quantize", "sync_with", "queue"])

MAX_SECONDS = 1e7
LARGEST_FLOAT = 3.4028234663852886e38


def _seconds(name: str, doc: str, default: object = None, required: bool = False) -> Field:
    return Double(name, doc, 0, MAX_SECONDS, default=default, required=required, unit="seconds")


CONE = Struct("cone", [
    Float("inner", "The full aperture within which the gain is 1.", 0, 360, default=360,
          unit="degrees"),
    Float("outer", "The full aperture outside which it is `outer_gain`.", 0, 360, default=360,
          unit="degrees"),
    share("outer_gain", "The gain outside `outer`.", 0),
])

VOICE = Struct("voice_properties", [
    volume("Its gain."),
    Float("pan", "From left to right, for a voice with no position.", -1, 1, default=0),
    pitch("Its pitch, and with it its tempo: 2 is an octave up."),
    speed("Its tempo, with no change of pitch."),
    Bool("loop", "Repeats the loop range; turned off, it runs on to the end.", default=False),
    _seconds("loop_start", "Where the loop begins; unless told, the file's own point or 0."),
    _seconds("loop_end", "Where it ends, excluded; unless told, the file's own point or its end."),
    Int("priority", "At the scene's `max_voices`, the lowest goes first.", -2**31, 2**31 - 1,
        default=0),
    Name("bus", "The bus that it plays on; with none, straight into the scene."),
    Bool("paused", "Holds its playhead and any fade.", default=False),
    Bool("muted", "Silences it, while it goes on advancing.", default=False),
    Bool("solo", "Silences all that is not solo too.", default=False),
    LOWPASS,
    HIGHPASS,
    share("occlusion", "Makes it quieter and duller: at 1, by 20 dB and down to 400 Hz.", 0),
    share("reverb_send", "Its gain into the nearest reverb above it.", 0),
    share("dry", "The gain of its direct path, with `reverb_send` but not `sends`.", 1),
    *shelves("its direct path"),
    SENDS,
    Vector("position", "Where it is; this makes it positional."),
    Vector("velocity", "For Doppler.", default=[0, 0, 0], unit="units/s"),
    Vector("direction", "Where its cone points; zero is everywhere.", default=[0, 0, 0]),
    Bool("relative", "Puts it in the listener's frame.", default=False),
    Float("min_distance", "Within this it is at full gain.", 0, WORLD_EXTENT, default=1),
    Float("max_distance", "From here on it is silent.", 0, LARGEST_FLOAT, default=100),
    Choice("distance_limits", "`fade` makes those two so, and needs 0 < `min_distance` < "
           "`max_distance`. With `clamp` the gain stays as it is at each, and with `none` the "
           "curve goes on past both.", DISTANCE_LIMITS, default="fade"),
    Choice("attenuation", "How gain falls between the two.", ATTENUATION, default="natural"),
    Float("rolloff", "How steeply.", 0, 1000, default=1),
    Group("cone", "How its gain depends on `direction`.", CONE),
    Handle("emitter", "An emitter, whose place it takes instead of its own."),
    Float("source_gain", "A gain that `min_gain` and `max_gain` bound, as they do not `volume`.",
          0, 1e6, default=1),
    share("min_gain", "A floor under `source_gain`, distance, cone, occlusion and walls together.",
          0),
    Float("max_gain", "A ceiling over the same, which wins over the floor.", 0, 16, default=1),
    Vector("size", "Makes it a box along the axes, heard from its nearest point.", 0,
           default=[0, 0, 0]),
    share("spread", "Widens a positional voice: at 1 it surrounds the listener.", 0),
    Bool("size_spreads", "Adds spread by the angle that `size` covers; inside the box it is 1.",
         default=False),
    Float("near_distance", "Within this its direction fades toward the centre; unless told, "
          "`min_distance`.", 0, WORLD_EXTENT, above=True),
    Float("doppler", "Multiplies the scene's `doppler`.", 0, 100, default=1),
    Bool("use_geometry", "Whether walls and rooms affect it.", default=True),
])

PROPERTIES = [Properties(
    "voice", VOICE, has_pose=True, presence={"position": "positional"}, unsent=["use_geometry"],
    # NULL is the scene itself, and no emitter. With an emitter, the voice's own pose is ignored.
    by_hand={"bus": ByHand("struct mix_bus *"), "emitter": ByHand("struct mix_emitter *")},
    left_out=["sends"],
    together=[("loop_start", "loop_end"), ("min_distance", "max_distance")])]

PARAMETERS = parameters("Named values that its cue's curves follow, before its emitter's and the "
                        "scene's")

QUANTIZE = OneOf(
    "quantize", "`beat`, `bar` or a number of beats: it waits for the next such boundary, now "
    "included, of the nearest bus with a `tempo`.", Struct("quantum", [
        Choice("unit", "A beat or a bar.", Enum("quantum_unit", ["beat", "bar"])),
        Double("beats", "Every so many beats, counted from beat 0.", 0.001, 1e6),
    ]), optional=True)

START = Struct("voice_start", [
    LEASE,
    AT,
    _seconds("delay", "How long it waits, after `at` and `after`; a pause holds this.", default=0),
    Handle("after", "It starts on the frame after this voice ends, or now if that has."),
    _seconds("offset", "Where in the sound it starts.", default=0),
    fade("The time that it takes to rise from silence.", "fade_in"),
    FADE_CURVE_KEY,
    Text("tag", "Comes back in `voice.ended`.", most=255),
    DETACH,
    PARAMETERS,
    QUANTIZE,
    Handle("sync_with", "It starts at this voice's playhead plus `offset`, wrapped into its own "
           "loop; or at `offset` if that voice has ended."),
    Name("queue", "It starts on the frame after every earlier voice of this queue has ended."),
    Bool("interrupt", "First stops the earlier voices of its `queue`.", default=False),
    Bool("progress_events", "Whether `voice.started`, `voice.looped` and `voice.marker` come.",
         default=False),
])

HANDLE = Handle("handle", "The voice.", required=True)

CUE = Text("cue", "The cue that made it.", omit=True)
FILE = Text("file", "Its sound's file, without the folder; none for a cue.", omit=True)
NAME = Text("name", "What to call it: its tag, else its cue, else its file.", omit=True)

VOICE_STATE = Record("voice_report", [
    HANDLE,
    Choice("state", "`paused` whether by itself, a bus or the scene. For a voice that has ended "
           "it is `stopped`, and the only key.", STATE),
    Double("seconds", "Its playhead.", unit="seconds"),
    Bool("started", "False while it waits for its sound, `at`, `after`, `queue`, `quantize`, "
         "`delay` or `sync_with`."),
    Choice("waits_for", "Which of those it waits for now.", WAIT, omit=True),
    Bool("audible", "Whether it was mixed in the last block."),
    Int("buffered", "What its stream or feed has ready; 0 for a loaded sound.", unit="frames"),
    Handle("sound", "What it was told to play; none for a cue.", optional=True),
    Text("tag", "Its tag.", optional=True),
    CUE, FILE, NAME,
    Text("queue", "Its queue.", omit=True),
    Include("properties", VOICE),
    PARAMETERS,
])

STAGE = Record("stage", [
    Text("name", "What acts on the sound."),
    Float("db", "Its gain; silence is -120.", unit="dB"),
])

FADE_OUT = fade("The time to fade out; 0 is as quick as can be with no click.")

METHODS = [
    Method("voice.play", "Starts a voice.", [
        Handle("sound", "A sound, a feed or a capture. One that is loading plays when it is "
               "ready.", required=True),
        Include("properties", VOICE),
        Include("start", START),
    ], [HANDLE]),
    Method("voice.set", "Changes a voice.", [
        HANDLE, Include("properties", VOICE), PARAMETERS, AT, QUANTIZE,
        fade("The time that each number takes, but for its pose, loop points and `priority`."),
    ]),
    Method("voice.get", "Reads a voice.", [HANDLE], [Include("voice", VOICE_STATE)]),
    Method("voice.list", "Lists the scene's voices.", [],
           [List("voices", "The oldest first.", VOICE_STATE)]),
    Method("voice.explain", "Says why a voice is as loud or as silent as it is.", [HANDLE], [
        List("stages", "Each gain, from the sound to the ear.", STAGE),
        Text("text", "The same in plain sentences, one a line."),
        NAME,
    ]),
    Method("voice.seek", "Moves a voice's playhead.",
           [HANDLE, _seconds("seconds", "Where to.", required=True), AT, QUANTIZE]),
    Method("voice.stop", "Ends a voice.", [HANDLE, FADE_OUT, AT, QUANTIZE]),
    Method("voice.stop_all", "Ends the scene's voices, or those that match every key given.", [
        Name("bus", "Only those on this bus and on the buses under it."),
        Text("tag", "Only those with this tag.", most=255),
        Handle("emitter", "Only those that follow this emitter."),
        Name("queue", "Only those of this queue, playing or waiting."),
        FADE_OUT, AT,
    ]),
]

TAG = Text("tag", "What `voice.play` was given.", optional=True)
PROGRESS = [HANDLE, Int("time", "The frame on which it happened.", unit="frames"), TAG]

EVENTS = [
    Event("voice.ended", "Sent once for each voice, to the connection that started it.", [
        HANDLE,
        Choice("reason", "Why.", END_REASON),
        Int("time", "The frame after its last.", unit="frames"),
        TAG, CUE, FILE,
    ]),
    Event("voice.started", "With `progress_events`: the voice has played its first frame.",
          PROGRESS),
    Event("voice.looped", "With `progress_events`: it has gone back to the start of its loop.",
          PROGRESS),
    Event("voice.marker", "With `progress_events`: its playhead has reached a marker of its sound.",
          [*PROGRESS, Text("name", "The marker's name.")]),
]
