"""The vocabulary that the schema is written in.

    CONE = Struct("cone", [Float("inner", "Full aperture.", 0, 360, default=360, unit="degrees")])
    VOICE = Struct("voice_properties", [Group("cone", "Directivity.", CONE)])
    METHODS = [Method("voice.set", "Changes a voice.",
                      [Handle("handle", "The voice.", required=True), Include("voice", VOICE)])]

Every field takes the keywords of `Field`. It is `required`, has a `default`, or else is optional.
Numbers that a client sends must state their range. Fields of results, events and Records are
always sent, unless marked `optional` (nil when unset) or `omit` (left out when unset).
"""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Mapping, Optional, Sequence, Union

WORLD_EXTENT = 1e9
LARGEST_INTEGER = 2**53 - 1


@dataclass(frozen=True)
class Enum:
    """A string from a fixed list: `enum wire_NAME` in C, in the same order."""
    name: str
    values: Sequence[str]


@dataclass(frozen=True)
class Type:
    kind: str
    low: Optional[float] = None
    high: Optional[float] = None
    above: bool = False  # `low` itself is out of range
    count: int = 0  # a vector's length, or the most bytes or items
    broadcast: bool = False  # one number may stand for the whole vector
    in_place: bool = False  # a list whose items lie inside its struct
    enum: Optional[Enum] = None
    struct: Optional[Struct] = None
    element: Optional[Type] = None


@dataclass(frozen=True)
class Field:
    name: str
    doc: str
    type: Type
    default: Any = None
    required: bool = False
    unit: str = ""
    optional: bool = False
    omit: bool = False
    positional: bool = False  # in Python, though it is not required


@dataclass(frozen=True)
class Include:
    """Another struct's keys, flat on the wire and the member `name` in C.

    The including struct's own fields hide included ones of the same name, and so does `without`.
    """
    name: str
    struct: Struct
    without: Sequence[str] = ()


Member = Union[Field, Include]


@dataclass(eq=False)
class Struct:
    """A map with known keys: `struct wire_NAME` in C."""
    name: str
    members: Sequence[Member]
    one_of: bool = False
    resettable: bool = False

    def keys(self) -> list[tuple[str, Field]]:
        """Each key on the wire, with the C path of the struct that holds it."""
        own = {member.name for member in self.members if isinstance(member, Field)}
        found: list[tuple[str, Field]] = []
        for member in self.members:
            if isinstance(member, Field):
                found.append(("", member))
            else:
                found += [(f"{member.name}.{path}", key) for path, key in member.struct.keys()
                          if key.name not in own and key.name not in member.without]
        return found


def Record(name: str, members: Sequence[Member]) -> Struct:
    """A struct that only the daemon sends."""
    def always_sent(member: Member) -> Member:
        if isinstance(member, Include) or member.optional or member.omit:
            return member
        return replace(member, required=True)
    return Struct(name, [always_sent(member) for member in members])


def Bool(name: str, doc: str, **options: Any) -> Field:
    return Field(name, doc, Type("bool"), **options)


def Int(name: str, doc: str, low: Optional[int] = None, high: Optional[int] = None,
        **options: Any) -> Field:
    """int64_t in C."""
    return Field(name, doc, Type("int", low, high), **options)


def Float(name: str, doc: str, low: Optional[float] = None, high: Optional[float] = None,
          above: bool = False, **options: Any) -> Field:
    return Field(name, doc, Type("float", low, high, above), **options)


def Double(name: str, doc: str, low: Optional[float] = None, high: Optional[float] = None,
           above: bool = False, **options: Any) -> Field:
    """For seconds that must land on a frame."""
    return Field(name, doc, Type("double", low, high, above), **options)


def Handle(name: str, doc: str, **options: Any) -> Field:
    """uint64_t in C, and 0 when unset."""
    return Field(name, doc, Type("handle", 1, LARGEST_INTEGER), **options)


def Name(name: str, doc: str, most: int = 63, **options: Any) -> Field:
    """Short UTF-8 text, held in place as char[most + 1]."""
    return Field(name, doc, Type("name", count=most), **options)


def Text(name: str, doc: str, most: int = 4095, **options: Any) -> Field:
    """A path or a sentence: const char * in C, and NULL when unset."""
    return Field(name, doc, Type("text", count=most), **options)


def Bytes(name: str, doc: str, **options: Any) -> Field:
    """struct wire_bytes in C. It points into the message, so it is not aligned."""
    return Field(name, doc, Type("bytes"), **options)


def Choice(name: str, doc: str, enum: Enum, **options: Any) -> Field:
    return Field(name, doc, Type("enum", enum=enum), **options)


def Vector(name: str, doc: str, low: float = -WORLD_EXTENT, high: float = WORLD_EXTENT,
           count: int = 3, broadcast: bool = False, **options: Any) -> Field:
    """float[count] in C. With `broadcast`, one number sets them all."""
    return Field(name, doc, Type("vector", low, high, count=count, broadcast=broadcast), **options)


def Group(name: str, doc: str, struct: Struct, **options: Any) -> Field:
    """A nested map. Unless `optional`, an absent one stands for its keys' defaults."""
    return Field(name, doc, Type("struct", struct=struct), **options)


def OneOf(name: str, doc: str, alternatives: Struct, **options: Any) -> Field:
    """The first of the struct's fields whose kind fits the value; its `has` says which."""
    alternatives.one_of = True
    return Field(name, doc, Type("struct", struct=alternatives), **options)


def _element(of: Union[Field, Struct]) -> Type:
    return of.type if isinstance(of, Field) else Type("struct", struct=of)


def List(name: str, doc: str, of: Union[Field, Struct], most: int = 0, **options: Any) -> Field:
    """{items, count} in C. With no `most`, the message's own limits bound it."""
    return Field(name, doc, Type("list", count=most, element=_element(of)), **options)


def ShortList(name: str, doc: str, of: Field, most: int, **options: Any) -> Field:
    """A List that is {count, items[most]} in C, so that a plain copy of its struct is whole."""
    return Field(name, doc, Type("list", count=most, in_place=True, element=of.type), **options)


def Map(name: str, doc: str, of: Union[Field, Struct], most: int = 0, **options: Any) -> Field:
    """A map with the user's keys: {items, count} of {key, has, value}; nil clears `has`."""
    return Field(name, doc, Type("map", count=most, element=_element(of)), **options)


def Anything(name: str, doc: str, **options: Any) -> Field:
    """const struct wire_value * in C, unchecked."""
    return Field(name, doc, Type("any"), **options)


@dataclass
class Method:
    """Every method also takes `scene`. One named *.set takes `reset`, and one that makes a
    handle takes `group`."""
    name: str
    doc: str
    params: Sequence[Member] = ()
    result: Sequence[Member] = ()
    unix_only: bool = False
    slow: bool = False  # a load or a render: not allowed in a batch
    after_earlier: bool = False  # runs once the connection's earlier calls are all answered
    blocks_later: bool = False  # the connection's later calls wait for its answer
    params_struct: Struct = field(init=False)
    result_struct: Optional[Struct] = field(init=False)

    def __post_init__(self) -> None:
        symbol = self.name.replace(".", "_")
        members = list(self.params)
        self.result_struct = Record(f"{symbol}_result", self.result) if self.result else None
        if self.makes_handle:
            members.append(GROUP_KEY)
        if any(member.name == "fade" for member in members):
            members.append(FADE_CURVE_KEY)
        if all(member.name != "scene" for member in members):
            members.append(SCENE_KEY)
        self.params_struct = Struct(symbol, members, resettable=self.name.endswith(".set"))

    @property
    def scene_member(self) -> str:
        """Where C finds the scene to act on. A `scene` that can be a map holds it as `name`."""
        key = next(key for _, key in self.params_struct.keys() if key.name == "scene")
        return "scene.name" if key.type.struct else "scene"

    @property
    def makes_handle(self) -> bool:
        given = [key for _, key in Struct("", self.params).keys() if key.required]
        made = [key for _, key in Struct("", self.result).keys()]
        return "handle" in {key.name for key in made} - {key.name for key in given}


@dataclass
class Event:
    name: str
    doc: str
    members: Sequence[Member]
    struct: Struct = field(init=False)

    def __post_init__(self) -> None:
        self.struct = Record(self.name.replace(".", "_") + "_event", self.members)


FADE_CURVE_KEY = Choice("fade_curve", "How a volume fades: with `equal_power`, a crossfade has no "
                        "dip.", Enum("fade_curve", ["linear", "equal_power"]), default="linear")

SCENE_KEY = Name("scene", "Acts on this scene instead of the connection's (Unix socket only).")

GROUP_KEY = Name("group", "A name by which `group.free` ends it, together with others.")


@dataclass(frozen=True)
class ByHand:
    """A key whose value the model works out itself, such as a name that becomes a pointer."""
    c_type: str
    default: str = ""


@dataclass(frozen=True)
class Properties:
    """A struct that the mixer holds too, as `struct NOUN_properties` with a mask bit for each key.

    Plain keys need no entry here. An optional number is negative while it is unset.
    """
    noun: str
    struct: Struct
    by_hand: Mapping[str, ByHand] = field(default_factory=dict)  # a nested key is "outer.inner"
    left_out: Sequence[str] = ()  # the model keeps these elsewhere
    unsent: Sequence[str] = ()  # held, but only the model reads them, so they have no bit
    together: Sequence[Sequence[str]] = ()  # checked against each other, so sent as one
    presence: Mapping[str, str] = field(default_factory=dict)  # the bool that says a key is set
    has_pose: bool = False  # position, velocity and direction are one `struct pose`
