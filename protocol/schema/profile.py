"""The player's hearing profile, and head tracking."""
from generator.language import Bool, Choice, Float, Include, Int, Method, Struct, Text, Vector
from schema.scene import DIRECTION_CUES, SPATIAL

PROFILE = Struct("profile", [
    Choice("spatial", "How voices are placed in scenes that leave it at `auto`; `auto` is `pan`.",
           SPATIAL, default="auto"),
    Text("hrtf", "A SOFA file for `hrtf`; unless told, the MIT KEMAR set that libmysofa ships."),
    Float("head_radius", "For `head`.", 0, 0.3, above=True, default=0.0875, unit="metres"),
    Bool("mono", "Places nothing: both ears get the same dry signal.", default=False),
    Float("balance", "Turns down the right side below 0, and the left above it.", -1, 1, default=0),
    Float("ceiling", "The most that the output may reach.", -96, 0, default=0, unit="dBFS"),
    Bool("keep_awake", "Adds inaudible noise, so that wireless headphones do not doze.",
         default=False),
    Float("guide", "The least `acoustics.guide` of every scene: how far hidden voices are heard "
          "from the way that leads to them.", 0, 1, default=0),
    *DIRECTION_CUES,
])

METHODS = [
    Method("profile.set", "Changes the player's hearing profile, which holds for every game.", [
        Include("profile", PROFILE),
        Bool("save", "Also writes the whole profile to the configuration file.", default=False),
    ], unix_only=True),
    Method("profile.get", "Reads the player's hearing profile.", [], [Include("profile", PROFILE)],
           unix_only=True),
    Method("head.set", "Turns every scene's listener, on top of its own pose.", [
        Vector("orientation", "A quaternion x, y, z, w of any length but 0, with +x to the right, "
               "+y up and -z ahead.", -1e6, 1e6, count=4, default=[0, 0, 0, 1]),
    ], unix_only=True),
]

LIMITS = [Int("hrtf_sets", "HRTF sets in use at once.", 1, 1024, default=16)]
