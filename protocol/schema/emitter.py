"""Emitters: game objects that voices follow."""
from generator.language import Handle, Include, Int, Method, Properties, Struct, Vector
from schema.common import DETACH, LEASE, fade, parameters, share

EMITTER = Struct("emitter_properties", [
    Vector("position", "Where it is.", default=[0, 0, 0]),
    Vector("velocity", "For Doppler; with none, it is derived from the positions.",
           unit="units/s"),
    Vector("direction", "Where its voices' cones point.", default=[0, 0, 0]),
    share("occlusion", "Makes its voices quieter and duller.", 0),
    parameters("Named values that cues' curves follow"),
])

PROPERTIES = [Properties("emitter", EMITTER, has_pose=True, left_out=["parameters"])]

HANDLE = Handle("handle", "The emitter.", required=True)

METHODS = [
    Method("emitter.create", "Makes an emitter.", [LEASE, Include("properties", EMITTER), DETACH],
           [HANDLE]),
    Method("emitter.set", "Changes an emitter.", [
        HANDLE, Include("properties", EMITTER),
        fade("The time that `occlusion` and the curves of `parameters` take."),
    ]),
    Method("emitter.get", "Reads an emitter.", [HANDLE],
           [HANDLE, Include("properties", EMITTER), Int("voices", "The voices that follow it.")]),
    Method("emitter.free", "Ends an emitter: its loops stop, and its one-shots finish where it "
           "stood.", [HANDLE, fade("The time that its loops take to fade out.")]),
]
