"""Sends: copies of a voice that go to other buses."""
from generator.language import Bool, Field, Float, List, Name, Struct
from schema.common import share


def shelves(path: str) -> list[Field]:
    return [Float("bass_gain", f"The gain of {path} below a shelf at 250 Hz.", 0, 16, default=1),
            Float("treble_gain", f"The gain of {path} above a shelf at 5 kHz.", 0, 16, default=1)]


SEND = Struct("send", [
    Name("bus", "Where it goes; with none, straight into the scene."),
    Bool("reverb", "Feeds only the nearest reverb from that bus up, and not the bus's channels.",
         default=False),
    Float("gain", "Its gain.", 0, 16, default=1),
    *shelves("the send"),
    share("falloff", "The share, in dB, of the voice's loss by distance and cone that it has too.",
          1),
])

SENDS = List("sends", "Copies of it for other buses. A new list replaces the old.", SEND, most=4,
             default=[])
