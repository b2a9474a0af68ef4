"""wire_seeds.py FOLDER: for each method, conversations that call it with each of its keys.

It also writes FOLDER.dict, libFuzzer's dictionary: the schema's methods, keys and values."""
import sys
from pathlib import Path

import msgpack

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "protocol"))
from generator import contract  # noqa: E402

MARK = 0xABCD << 48  # makes msgpack write all eight bytes; fuzz_wire.c wants them zero
LEASE_OF = {"sound": 0, "voice": 1, "after": 1, "sync_with": 1, "handles": 1, "emitter": 2,
            "geometry": 3, "feed": 4, "upload": 5}
OTHER, NEW = 8, 9  # the leases of any other noun's object, and of what a call makes
DEEP_INPUTS = 127  # as in fuzz_wire.c
METHODS = contract.load().methods


def lease(index):
    return MARK + index


BOX = {"center": [0, 0, -1], "size": [3, 3, 0.2]}
PCM = {"tone": None, "seconds": None, "rate": 8000, "channels": 4}
BANK = {"data": b'{"version": 2, "cues": {"music": {"sounds": ["a"]}}}', "sounds": {"a": lease(0)},
        "name": "music"}
EFFECTS = [{"type": "eq", "gain_db": 3}, {"type": "compressor", "sidechain": "dialogue"},
           {"type": "drive"}, {"type": "chorus"}, {"type": "convolution", "sound": lease(0)}]

# What a method must be given to succeed, beside the keys that the schema requires.
NEEDED_KEYS = {
    "sound.load": {"tone": 440, "seconds": 0.002},
    "voice.play": {"loop": True, "bus": "music"},
    "feed.open": {"rate": 8000},
    "cue.define": {"sounds": [lease(0)], "bus": "music"},
    "snapshot.define": {"scene": {"pitch": 0.5, "reverb": {"wet": 1}}},
    "bank.load": BANK,
    "bank.free": {"name": "music"},
    "contact.define": {"materials": ["music", "*"], "impact": "music"},
    "geometry.add": {"box": BOX},
    "playlist.create": {"sounds": [lease(0)]},
    "upload.open": {"bytes": 48},
}
# Keys for which a value of the right type is not enough: the parameters to try in its place.
BY_HAND = {
    "pcm": [{"pcm": bytes(48)}, {"pcm": bytes(48), **PCM}],
    "upload": [{"upload": lease(5), **PCM}],
    "format": [{"format": "int16"}, {"format": "int16", "pcm": bytes(48), **PCM}],
    "ambisonic": [{"ambisonic": "fuma", "pcm": bytes(48), **PCM}],
    "effects": [{"effects": [effect]} for effect in EFFECTS],
    "points": [{"points": [{"bodies": [1, 2], "materials": ["music", "wood"], "position": [0, 0, 1],
                            "impulse": 9}]}],
    "markers": [{"markers": [{"seconds": 0.001, "name": "music"}]}],
    "interrupt": [{"interrupt": True, "queue": "music"}],
    "buses": [{"buses": {"music": {"volume": 0.5, "lowpass": 500, "highpass": 50}}}],
    "parent": [{"parent": "effects"}],
    "duck": [{"duck": {"by": "dialogue"}}],
    "zones": [{"zones": [{"radius": 3, "reverb": {"wet": 1}}]}],
    "layers": [{"layers": [{"sounds": [lease(0)], "delay": 0.01}]}],
    "loop_start": [{"loop_start": 0.0005}],
    "max_distance": [{"max_distance": 9}],
    "material": [{"material": "wood"}],
    "transform": [{"transform": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 1, 1, 1]}],
    "vertices": [{"box": None, "vertices": [0, 0, 0, 1, 0, 0, 0, 1, 0], "triangles": [0, 1, 2]}],
}
TEMPO = ["bus.set", {"name": "music", "tempo": 120}]
FILL = ["upload.write", {"handle": lease(5), "data": bytes(48)}]
NEEDED_BEFORE = {"quantize": TEMPO, "beat": TEMPO, "upload": FILL}
MAKING_VERBS = ("create", "open", "add", "define", "load", "play")


def example(of, name, handle):
    if of.kind == "handle":
        return lease(handle if name == "handle" else LEASE_OF.get(name, 0))
    if of.enum:
        return of.enum.values[-1]
    if of.struct:
        values = {key.name: example(key.type, key.name, handle) for _, key in of.struct.keys()}
        return next(iter(values.values())) if of.struct.one_of else values
    if of.element:
        item = example(of.element, name, handle)
        return [item] if of.kind == "list" else {"rpm": item}
    if of.low is not None:
        number = min(max(of.low, 1 if of.kind == "int" else 0.5), of.high)
        return [number] * of.count if of.kind == "vector" else number
    return {"bool": True, "bytes": bytes(48), "any": ["voice.stop_all", {}]}.get(of.kind, "music")


def packed(value):
    return msgpack.packb(value).replace(b"\xcf\xab\xcd", b"\xcf\0\0")


def messages(calls):
    return b"".join(packed([0, 1, name, [params]]) for name, params in calls)


def made_deep(data):
    """Adds the byte that makes fuzz_wire.c run all of it."""
    return data + bytes([-sum(data) % DEEP_INPUTS])


def keys_of(method):
    return [key for _, key in method.params_struct.keys() if key.name != "scene"]


def least_params(method, handle):
    required = [key for key in keys_of(method) if key.required]
    return {**{key.name: example(key.type, key.name, handle) for key in required},
            **NEEDED_KEYS.get(method.name, {})}


def maker_of(noun):
    """The call that makes the object that a noun's other methods name, or None."""
    handle = LEASE_OF.get(noun, OTHER)
    names = [f"{noun}.{verb}" for verb in MAKING_VERBS]
    for method in (each for name in names for each in METHODS if each.name == name):
        leased = {key.name: lease(handle) for key in keys_of(method) if key.name == "handle"}
        return [method.name, {**leased, **least_params(method, handle)}]
    return None


def with_prelude(call):
    """The calls that make what `call` names, and then `call`."""
    name, params = call
    noun = name.split(".")[0]
    nouns = [each for each, index in LEASE_OF.items() if packed(lease(index)) in packed(params)]
    nouns += ["cue"] * (name in ("cue.play", "contact.define")) + ["contact"] * (name == "contacts")
    nouns += [noun] * (noun != "bus")
    needed = [maker for maker in map(maker_of, nouns) if maker and maker[0] != name]
    needed += [NEEDED_BEFORE[key] for key in params if key in NEEDED_BEFORE]
    if name == "voice.play" and params.keys() & {"after", "sync_with"}:
        needed.append(maker_of("voice"))
    calls = [each for other in needed for each in with_prelude(other)] + [call]
    return [each for index, each in enumerate(calls) if each not in calls[:index]]


def calls_of(method):
    noun, _, verb = method.name.partition(".")
    handle = NEW if verb in MAKING_VERBS else LEASE_OF.get(noun, OTHER)
    least, names = least_params(method, handle), {key.name for key in keys_of(method)}
    yield [method.name, least]
    for key in keys_of(method):
        tried = [each for each in BY_HAND.get(key.name, []) if each.keys() <= names]
        for params in tried or [{key.name: example(key.type, key.name, handle)}]:
            if key.name not in least:
                yield [method.name, {**least, **params}]


def conversations(method):
    calls = list(calls_of(method))
    for call in calls:
        yield messages(with_prelude(call))
    room = [maker_of("geometry")] * method.name.startswith("acoustics.")
    for first in range(0, len(calls), 6):
        some = [maker_of("voice"), *calls[first:first + 6]]
        whole = [each for call in some for each in with_prelude(call)]
        once = [each for index, each in enumerate(whole) if each not in whole[:index]]
        yield made_deep(messages(room + once + [["render", {"frames": 256}]]))


def words_of(of):
    """The keys and the enums' values within a type, and each key with a value that suits it."""
    yield from map(packed, of.enum.values if of.enum else [])
    if of.element:
        yield from words_of(of.element)
    for _, key in of.struct.keys() if of.struct else []:
        yield from words_of_key(key)


def words_of_key(key):
    yield packed(key.name)
    yield packed(key.name) + packed(example(key.type, key.name, NEW))
    yield from words_of(key.type)


def dictionary(methods):
    extremes = [2**31, 2**53, -2**63, 1e-30, 1e30, float("inf"), float("nan")]
    words = {packed(value) for value in [*extremes, *map(lease, range(NEW + 1))]}
    for method in methods:
        words |= {packed(method.name), messages([[method.name, {}]])}
        for _, key in method.params_struct.keys():
            words.update(words_of_key(key))
    longest = 64  # that libFuzzer takes
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n'
                   for word in sorted(words) if len(word) <= longest)


Path(sys.argv[1] + ".dict").write_text(dictionary(METHODS))
for each in METHODS:
    for number, data in enumerate(conversations(each)):
        Path(sys.argv[1], f"{each.name}-{number}").write_bytes(data)
