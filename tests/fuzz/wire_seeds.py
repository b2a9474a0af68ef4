"""wire_seeds.py FOLDER: for each method, conversations that call it with each of its keys.

It also writes FOLDER.dict, libFuzzer's dictionary: the schema's methods, keys and values."""
import sys
from pathlib import Path

import msgpack

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "protocol"))
from generator import contract  # noqa: E402

MARK = 0xABCD << 48  # makes msgpack write all eight bytes; fuzz_wire.c wants them zero
LEASE_OF = {"sound": 0, "voice": 1, "emitter": 2, "geometry": 3, "feed": 4}
NEW = 9
DEEP_INPUTS = 127  # as in fuzz_wire.c


def lease(index):
    return MARK + index


PRELUDE = [
    ["sound.load", {"handle": lease(0), "tone": 440, "seconds": 0.01}],
    ["emitter.create", {"handle": lease(2), "position": [1, 0, -2]}],
    ["voice.play", {"handle": lease(1), "sound": lease(0), "loop": True, "bus": "music"}],
    ["cue.define", {"name": "music", "sounds": [lease(0)]}],
    ["feed.open", {"handle": lease(4), "rate": 8000, "channels": 1}],
]
ROOM = [["geometry.add", {"handle": lease(3), "box": {"center": [0, 0, -1], "size": [3, 3, 0.2]},
                          "material": "wood"}]]


def example(of, name, handle):
    if of.kind == "handle":
        return lease(handle if name == "handle" else LEASE_OF.get(name, name == "after"))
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


def prelude_for(call):
    """The calls that make what `call` names."""
    def names(one, other):
        return "handle" in other[1] and packed(other[1]["handle"]) in packed(one)
    voice = [PRELUDE[2]] if names(call, PRELUDE[2]) else []
    return [each for each in PRELUDE if any(names(one, each) for one in [call, *voice])]


def conversations(method):
    noun = method.name.split(".")[0]
    creates = any(key.name == "handle" for key in method.result)
    keys = [key for _, key in method.params_struct.keys() if key.name != "scene"]
    values = {key.name: example(key.type, key.name, NEW if creates else LEASE_OF.get(noun, 0))
              for key in keys}
    required = {key.name: values[key.name] for key in keys if key.required}
    calls = [[method.name, {**required, name: value}] for name, value in values.items()]
    for call in calls or [[method.name, {}]]:
        yield messages(prelude_for(call) + [call])
    for first in range(0, len(calls) or 1, 6):
        yield made_deep(messages(
            PRELUDE + ROOM * (noun in ("geometry", "acoustics")) + [[method.name, required]]
            + calls[first:first + 6] + [["render", {"frames": 256}]]))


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


METHODS = contract.load().methods
Path(sys.argv[1] + ".dict").write_text(dictionary(METHODS))
for each in METHODS:
    for number, data in enumerate(conversations(each)):
        Path(sys.argv[1], f"{each.name}-{number}").write_bytes(data)
