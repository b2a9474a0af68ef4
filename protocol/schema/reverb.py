"""Reverb, as scenes, zones and buses take it."""
from generator.language import Choice, Enum, Float, Struct
from schema.common import share

PRESET = Enum("reverb_preset", ["closet", "room", "bathroom", "corridor", "hall", "cathedral",
                                "cave", "arena", "hangar", "forest", "underwater"])

REVERB = Struct("reverb", [
    Choice("preset", "Sets every key not given beside it; a `wet` given earlier stays.", PRESET),
    share("room_size", "Stands for a decay of 0.2 * 50^room_size seconds.", 0.5),
    Float("decay", "The time to fall by 60 dB, in place of `room_size`.", 0.05, 30,
          unit="seconds"),
    share("damping", "How much sooner the treble dies.", 0.5),
    share("width", "From all speakers alike to each its own.", 1),
    share("wet", "The tail's gain; 0 is off.", 0),
    Float("pre_delay", "The silence before the tail.", 0, 0.25, default=0, unit="seconds"),
    Float("treble_decay", "The decay at `treble_frequency` as a share of `decay`, in place of "
          "`damping`.", 0.1, 2),
    Float("bass_decay", "The same at `bass_frequency`.", 0.1, 2, default=1),
    share("treble_gain", "The gain of its input above a shelf at `treble_frequency`.", 1),
    share("bass_gain", "The same below one at `bass_frequency`.", 1),
    Float("treble_frequency", "Where the treble starts.", 1000, 20000, default=5000, unit="Hz"),
    Float("bass_frequency", "Where the bass ends.", 20, 1000, default=250, unit="Hz"),
    Float("early_gain", "The gain of early reflections, times `wet`.", 0, 4, default=0),
    Float("early_delay", "From `pre_delay` to the first of them.", 0, 0.3, default=0,
          unit="seconds"),
    share("diffusion", "How much they are smeared.", 1),
    Float("late_gain", "The gain of the tail, times `wet`.", 0, 10, default=1),
    Float("late_delay", "From `early_delay` to the tail.", 0, 0.1, default=0, unit="seconds"),
    Float("echo_time", "The period of a flutter echo in the tail.", 0.075, 0.25, default=0.25,
          unit="seconds"),
    share("echo_depth", "How strong that is.", 0),
    Float("modulation_time", "The period of a wobble in the tail's pitch.", 0.04, 4, default=0.25,
          unit="seconds"),
    share("modulation_depth", "How wide that is: at 1, 3% each way.", 0),
])
