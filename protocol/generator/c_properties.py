"""Writes the mixer's property structs, masks and defaults, and the model's conversions for them."""
from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Iterator, Optional, Sequence

from generator.c_types import BANNER
from generator.contract import Contract
from generator.language import ByHand, Field, Properties, Struct

POSE_KEYS = ("position", "velocity", "direction")
FIRST_OWN_BIT = 4  # those below are the POSE_* flags
MASK_BITS = 64
UNSET = "-1"
_PLAIN = {"bool": "bool", "int": "int32_t", "float": "float", "double": "double", "vector": "vec3"}


@dataclass(frozen=True)
class Held:
    """One key as the mixer holds it. `wire` and `member` are its C paths on the two sides."""
    owner: Properties
    key: Field
    wire: str
    member: str

    @property
    def by_hand(self) -> Optional[ByHand]:
        return self.owner.by_hand.get(self.wire)

    @property
    def bit(self) -> str:
        return f"{self.owner.noun}_{self.key.name}".upper()

    @property
    def has(self) -> str:
        return self.wire[:-len(self.key.name)] + f"has.{self.key.name}"

    @property
    def may_be_unset(self) -> bool:
        return self.key.default is None and self.key.type.kind in ("int", "float", "double")

    @property
    def c_type(self) -> str:
        of = self.key.type
        if self.by_hand:
            return self.by_hand.c_type
        if of.enum:
            return f"enum {self.bit.lower()}"
        if of.struct:
            return f"struct {of.struct.name}_settings"
        too_wide = of.kind == "int" and (of.high or 0) >= 2**31
        if of.kind not in _PLAIN or too_wide or (self.may_be_unset and (of.low or 0) < 0):
            raise SystemExit(f"schema: the mixer cannot hold {self.owner.noun}.{self.wire} as it "
                             "is: name it in `by_hand` or `left_out`")
        return _PLAIN[of.kind]

    def inner(self) -> list[Held]:
        nested = None if self.by_hand else self.key.type.struct
        return _keys(self.owner, nested, f"{self.wire}.") if nested else []


def _keys(owner: Properties, struct: Struct, path: str = "") -> list[Held]:
    def member(name: str) -> str:
        return f"pose.{name}" if owner.has_pose and name in POSE_KEYS else name
    return [Held(owner, key, path + key.name, member(path + key.name))
            for _, key in struct.keys() if path + key.name not in owner.left_out]


def _top(owner: Properties) -> list[Held]:
    return _keys(owner, owner.struct)


def _sent(owner: Properties) -> list[Held]:
    return [held for held in _top(owner) if held.wire not in owner.unsent]


def _leaves(keys: Sequence[Held]) -> Iterator[Held]:
    for held in keys:
        yield from _leaves(held.inner()) if held.inner() else [held]


def _struct(name: str, members: Sequence[tuple[str, str]]) -> list[str]:
    """Wide members go first, which leaves no padding: a voice's size is budgeted."""
    def rank(member: tuple[str, str]) -> int:
        return 0 if member[0] == "double" or member[0].endswith("*") else 1 + (member[0] == "bool")
    lines = [f"    {c_type} {member};" for c_type, member in sorted(members, key=rank)]
    return [f"{name} {{", *lines, "};"]


def _types(keys: Sequence[Held]) -> Iterator[str]:
    for held in keys:
        if held.key.type.enum and not held.by_hand:
            values = ", ".join(f"{held.bit}_{value.upper()}" for value in held.key.type.enum.values)
            yield f"{held.c_type} {{ {values} }};"
        elif held.inner():
            yield from _types(held.inner())
            members = [(inner.c_type, inner.key.name) for inner in held.inner()]
            yield "\n".join(_struct(held.c_type, members))


def _masks(owner: Properties) -> list[str]:
    lines, bit = [], FIRST_OWN_BIT
    for held in _sent(owner):
        if held.member.startswith("pose."):
            lines.append(f"#define {held.bit} ((property_mask)POSE_{held.key.name.upper()})")
        else:
            lines.append(f"#define {held.bit} ((property_mask)1 << {bit})")
            bit += 1
    if bit > MASK_BITS:
        raise SystemExit(f"schema: {owner.noun} has more properties than a mask has bits")
    everything = " | ".join(held.bit for held in _sent(owner))
    return [*lines, f"#define {owner.noun.upper()}_ALL ({everything})"]


def _copy_signature(noun: str) -> str:
    return (f"void {noun}_properties_copy(struct {noun}_properties *to, "
            f"const struct {noun}_properties *from, property_mask changed)")


def structs_header(contract: Contract) -> str:
    lines = [BANNER, "#pragma once", ""]
    lines += dict.fromkeys(text for owner in contract.properties for text in _types(_top(owner)))
    for owner in contract.properties:
        members = [("struct pose", "pose")] if owner.has_pose else []
        members += [(held.c_type, held.member) for held in _top(owner) if "." not in held.member]
        members += [("bool", flag) for flag in owner.presence.values()]
        name = f"struct {owner.noun}_properties"
        lines += ["", *_masks(owner), *_struct(name, members),
                  f"extern const {name} {owner.noun}_defaults;", _copy_signature(owner.noun) + ";"]
    return "\n".join(lines + [""])


def _default(held: Held) -> str:
    value = held.key.default
    if held.by_hand:
        return held.by_hand.default
    if held.may_be_unset:
        return UNSET
    if held.key.type.enum:
        return f"{held.bit}_{value.upper()}"
    if isinstance(value, list):
        return "{" + ", ".join(map(json.dumps, value)) + "}"
    return json.dumps(value) if value else ""


def structs(contract: Contract) -> str:
    lines = [BANNER, '#include "mix/properties.h"']
    for owner in contract.properties:
        lines += ["", f"const struct {owner.noun}_properties {owner.noun}_defaults = {{"]
        lines += [f"    .{held.member} = {_default(held)},"
                  for held in _leaves(_top(owner)) if _default(held)]
        lines += ["};", "", _copy_signature(owner.noun) + " {"]
        for held in _sent(owner):
            for member in filter(None, (held.member, owner.presence.get(held.wire))):
                lines.append(f"    if (changed & {held.bit}) to->{member} = from->{member};")
        lines.append("}")
    return "\n".join(lines + [""])


def _from_wire(held: Held) -> Iterator[str]:
    value = f"given->{held.wire}"
    if held.key.type.kind == "vector":
        value = f"vec3_from({value})"
    elif held.may_be_unset:
        value = f"given->{held.has} ? ({held.c_type}){value} : {UNSET}"
    else:
        value = f"({held.c_type}){value}"
    yield f"    held.{held.member} = {value};"
    if held.wire in held.owner.presence:
        yield f"    held.{held.owner.presence[held.wire]} = given->{held.has};"


def _to_wire(held: Held) -> Iterator[str]:
    of = held.key.type
    if of.kind == "vector":
        yield f"    vec3_store(report.{held.wire}, held->{held.member});"
    else:
        cast = f"(enum wire_{of.enum.name})" if of.enum else ""
        yield f"    report.{held.wire} = {cast}held->{held.member};"
    if held.may_be_unset:
        yield f"    report.{held.has} = held->{held.member} >= 0;"
    if held.wire in held.owner.presence:
        yield f"    report.{held.has} = held->{held.owner.presence[held.wire]};"


def _conversions(owner: Properties) -> Iterator[tuple[str, list[str]]]:
    """Each function's signature and body."""
    noun, wire = owner.noun, f"struct wire_{owner.struct.name}"
    plain = [held for held in _leaves(_top(owner)) if not held.by_hand]
    yield (f"struct {noun}_properties {noun}_properties_from_wire(const {wire} *given)",
           [f"    struct {noun}_properties held = {noun}_defaults;",
            *(line for held in plain for line in _from_wire(held)), "    return held;"])
    yield (f"{wire} {noun}_properties_to_wire(const struct {noun}_properties *held)",
           [f"    {wire} report = {{0}};",
            *(line for held in plain for line in _to_wire(held)), "    return report;"])
    bits = {held.wire: held.bit for held in _sent(owner)}
    groups = {key: group for group in owner.together for key in group}
    yield (f"property_mask {noun}_properties_named(const {wire} *change)",
           ["    property_mask named = 0;",
            *(f"    if (change->named.{key}) named |= "
              f"{' | '.join(bits[other] for other in groups.get(key, [key]))};" for key in bits),
            "    return named;"])


def conversions_header(contract: Contract) -> str:
    lines = [BANNER, "#pragma once", '#include "mix/properties.h"', '#include "protocol/schema.h"',
             "",
             "/* from_wire leaves `by_hand` keys at their defaults, and to_wire leaves them unset.",
             " * `named` gives the mask of the keys that a change names. */"]
    lines += [f"{signature};" for owner in contract.properties
              for signature, _ in _conversions(owner)]
    return "\n".join(lines + [""])


def conversions(contract: Contract) -> str:
    lines = [BANNER, '#include "model/core/property_conversions.h"']
    for owner in contract.properties:
        for signature, body in _conversions(owner):
            lines += ["", signature + " {", *body, "}"]
    return "\n".join(lines + [""])
