"""Which part of the schema each public struct and each family of setters stands for.

A member or a setter is matched to the key of the same name, so a new plain key needs no line here.
"""
from __future__ import annotations

from dataclasses import dataclass
from typing import Sequence


@dataclass(frozen=True)
class StructBinding:
    """pinna_NAME gets the table NAME_fields."""
    name: str
    schema: str  # a struct of the schema; a method's is NOUN_VERB, or NOUN_VERB_result
    by_hand: Sequence[str] = ()  # members that src/ sends or fills itself
    other_keys: Sequence[str] = ()  # keys that are given in another way, and so need no member
    partial: bool = False  # it has only some of the keys, as most results do


@dataclass(frozen=True)
class SetterBinding:
    """Each pinna_NOUN_set_KEY that src/ does not define is generated, as a call of `method`."""
    noun: str
    method: str
    other_keys: Sequence[str] = ()  # keys that are set in another way, and so need no setter
    options: str = ""  # a struct whose members need no setter, and the other way round


STRUCTS = [
    StructBinding("acoustics", "acoustics"),
    StructBinding("capture_info", "capture_read_result", by_hand=["frames"], partial=True),
    StructBinding("capture_options", "capture_open"),
    StructBinding("contact_rule", "contact_rule", other_keys=["materials"]),
    StructBinding("cue_options", "cue", partial=True,
                  by_hand=["voice", "volume_low", "volume_high", "pitch_low", "pitch_high"]),
    StructBinding("device", "device", by_hand=["input"], partial=True),
    StructBinding("effect", "effect", by_hand=["sound"]),
    StructBinding("event", "voice_ended_event", partial=True,
                  by_hand=["type", "count", "code", "name", "text", "bar", "beat"]),
    StructBinding("feed_info", "feed_get_result", partial=True),
    StructBinding("info", "hello_result", by_hand=["connected", "remote"], partial=True),
    StructBinding("material", "surface", by_hand=["name"]),
    StructBinding("mesh_options", "geometry_add", partial=True, by_hand=[
        "material_count", "materials", "triangle_materials", "material", "transform"]),
    StructBinding("play_options", "voice_play", other_keys=["sound"],
                  by_hand=["parameters", "parameter_count", "quantize", "sends", "send_count"]),
    StructBinding("probe", "acoustics_probe_result", by_hand=["path_count", "diffracted"],
                  partial=True),
    StructBinding("profile", "profile"),
    StructBinding("record_options", "record_start", by_hand=["source", "capture"], partial=True),
    StructBinding("reverb", "reverb"),
    StructBinding("scene_cost", "scene_cost"),
    StructBinding("send", "send"),
    StructBinding("snapshot_part", "snapshot_part", by_hand=["bus"]),
    StructBinding("sound_info", "sound_info", partial=True),
    StructBinding("sound_options", "sound_load", partial=True,
                  by_hand=["byte_offset", "byte_length", "markers", "marker_count"]),
    StructBinding("stats", "stats_result", partial=True),
    StructBinding("voice_info", "voice_report", partial=True),
    StructBinding("zone", "zone", by_hand=["reverb"]),
]

SETTERS = [
    SetterBinding("bus", "bus.set", other_keys=["name"]),
    SetterBinding("emitter", "emitter.set", other_keys=["position", "parameters"]),
    SetterBinding("mesh", "geometry.set"),
    SetterBinding("scene", "scene.set", other_keys=["parameters"]),
    SetterBinding("voice", "voice.set", other_keys=["parameters", "quantize"],
                  options="play_options"),
]

# Keys that say what a call is about, or when and how fast it acts, rather than what it sets.
CALL_KEYS = ["handle", "scene", "at", "fade", "fade_curve"]

# C names that are not their key's: every struct has a `size`, and `default` is a keyword.
KEY_OF_NAME = {"box_size": "size", "is_default": "default"}

# An enum's constants are PINNA_ENUM_VALUE, unless they are here.
CONSTANT_PATTERNS = {
    "acoustics_model": "PINNA_ACOUSTICS_{}",
    "effect_type": "PINNA_EFFECT_{}",
    "eq_shape": "PINNA_EQ_{}",
    "end_reason": "PINNA_ENDED_{}",
    "fade_curve": "PINNA_FADE_{}",
    "handedness": "PINNA_{}_HANDED",
    "voice_state": "PINNA_VOICE_{}",
}
