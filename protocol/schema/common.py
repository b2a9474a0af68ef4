"""Keys that the methods of several nouns take."""
from typing import Any

from generator.language import LARGEST_INTEGER, Bool, Field, Float, Handle, Int, Map

MAX_FADE = 86400

LEASE = Handle("handle", "A handle from `handles.lease` for it to take; else it gets a new one.")
DETACH = Bool("detach", "In a named scene, it outlives the connection.", default=False)
AT = Int("at", "The frame on which it takes effect; one in the past means now.", 0,
         LARGEST_INTEGER, default=0, unit="frames")


def fade(doc: str, name: str = "fade") -> Field:
    return Float(name, doc, 0, MAX_FADE, default=0, unit="seconds")


def volume(doc: str) -> Field:
    return Float("volume", doc, 0, 16, default=1)


def parameters(doc: str) -> Field:
    return Map("parameters", doc + "; nil removes one.", Float("", "", -1e30, 1e30), most=64)


def pitch(doc: str) -> Field:
    return Float("pitch", doc, 0.01, 64, default=1)


def speed(doc: str) -> Field:
    return Float("speed", doc, 0.25, 4, default=1)


def share(name: str, doc: str, default: float, **options: Any) -> Field:
    return Float(name, doc, 0, 1, default=default, **options)


LOWPASS = Float("lowpass", "The cutoff of a second-order low-pass; 0 is off.", 0, 1e6, default=0,
                unit="Hz")
HIGHPASS = Float("highpass", "The cutoff of a second-order high-pass; 0 is off.", 0, 1e6, default=0,
                 unit="Hz")
