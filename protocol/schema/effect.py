"""The effects that a bus or a scene runs in a chain."""
from generator.language import Choice, Enum, Field, Float, Int, List, Name, OneOf, Struct
from schema.cue import SOUND

TYPE = Enum("effect_type", ["eq", "compressor", "drive", "chorus", "convolution"])
SHAPE = Enum("eq_shape",
             ["peak", "low_shelf", "high_shelf", "lowpass", "highpass", "bandpass", "notch"])
WAVEFORM = Enum("waveform", ["sine", "triangle"])


def _number(name: str, doc: str, low: float, high: float, unit: str = "") -> Field:
    return Float(name, doc, low, high, unit=unit, omit=True)


# Which keys a type takes, and their defaults, are in protocol/effect_check.c.
EFFECT = Struct("effect", [
    Choice("type", "What it is. Each takes only its own keys.", TYPE, required=True),
    Choice("shape", "`eq`: its curve; unless told, `peak`.", SHAPE, omit=True),
    _number("frequency", "`eq`: its centre or corner; unless told, 1000.", 1, 1e6, "Hz"),
    _number("gain_db", "`eq`: of a peak or a shelf; unless told, 0.", -48, 48, "dB"),
    _number("q", "`eq`: higher is narrower; unless told, 0.707.", 0.01, 100),
    _number("threshold_db", "`compressor`: the peak level above which it acts; unless told, -20.",
            -120, 24, "dB"),
    _number("ratio", "`compressor`: by how much it divides what is over; unless told, 4.", 1, 1000),
    _number("attack", "`compressor`: the time constant of turning down; unless told, 0.01.", 0, 10,
            "seconds"),
    _number("release", "`compressor`: that of coming back; unless told, 0.1.", 0, 10, "seconds"),
    _number("knee_db", "`compressor`: the width of the bend at the threshold; unless told, 0.", 0,
            48, "dB"),
    _number("makeup_db", "`compressor`: a gain after it; unless told, 0.", -48, 48, "dB"),
    Name("sidechain", "`compressor`: a bus whose output it listens to, in place of its own input.",
         omit=True),
    _number("amount", "`drive`: how hard it clips; unless told, 0.5.", 0, 1),
    _number("delay", "`chorus`: the mean delay of the copy; unless told, 0.015.", 0, 0.05,
            "seconds"),
    _number("depth", "`chorus`: the share of `delay` by which that swings each way; unless told, "
            "0.2.", 0, 1),
    _number("rate", "`chorus`: of the swing; unless told, 0.8.", 0, 20, "Hz"),
    _number("feedback", "`chorus`: the gain of the copy into its own delay; unless told, 0.", -0.99,
            0.99),
    _number("phase", "`chorus`: by how much the right side's swing leads; unless told, 90.", -180,
            180, "degrees"),
    Choice("waveform", "`chorus`: of the swing; unless told, `sine`.", WAVEFORM, omit=True),
    OneOf("sound", "`convolution`: its impulse response, mono or stereo, of up to 10 s. A handle, "
          "or in a bank a path.", SOUND, omit=True),
    _number("wet", "`drive` and `chorus`: the share that is changed. `convolution`: the gain of "
            "the result. Unless told, 1; for `chorus`, 0.5.", 0, 1),
    _number("dry", "`convolution`: the gain of its input beside that; unless told, 0.", 0, 1),
])

EFFECTS = List("effects", "Run in order, before the volume. A new list replaces the old.", EFFECT,
               most=16, default=[])

LIMITS = [
    Int("effect_bytes", "The memory of the `effects` of one scene and its buses.", 2**16, 2**40,
        default=128 * 2**20),
]
