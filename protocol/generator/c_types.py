"""Writes schema.h: an enum or a struct for each one in the contract."""
from __future__ import annotations

import re

from generator.contract import Contract
from generator.language import Enum, Field, Struct, Type

BANNER = "/* Generated from protocol/schema. */"
_C_KEYWORDS = {"default", "short", "long", "auto", "static", "signed"}
_PLAIN = {"bool": "bool", "int": "int64_t", "float": "float", "double": "double",
          "handle": "uint64_t", "text": "const char *", "bytes": "struct wire_bytes",
          "any": "const struct wire_value *"}


def member_name(name: str) -> str:
    return f"{name}_" if name in _C_KEYWORDS else name


def enum_constant(enum: Enum, value: str) -> str:
    return re.sub(r"\W", "_", f"WIRE_{enum.name}_{value}").upper()


def declare(of: Type, name: str, qualifier: str = "") -> str:
    if of.kind == "name":
        return f"char {qualifier}{name}[{of.count + 1}]"
    if of.kind == "vector":
        return f"float {qualifier}{name}[{of.count}]"
    if of.enum:
        base = f"enum wire_{of.enum.name}"
    elif of.struct:
        base = f"struct wire_{of.struct.name}"
    elif of.element and of.in_place:
        base = f"struct {{ size_t count; {declare(of.element, f'items[{of.count}]')}; }}"
    elif of.element and of.kind == "list":
        base = f"struct {{ {declare(of.element, '(*items)', 'const ')}; size_t count; }}"
    elif of.element:
        base = f"struct {{ {map_entry(of.element)} const *items; size_t count; }}"
    else:
        base = _PLAIN[of.kind]
    return f"{base} {qualifier}{name}"


def map_entry(element: Type) -> str:
    return f"struct {{ char key[WIRE_KEY_SIZE]; bool has; {declare(element, 'value')}; }}"


def _struct(struct: Struct) -> str:
    lines = [f"struct wire_{struct.name} {{"]
    flags = ", ".join(member_name(m.name) for m in struct.members if isinstance(m, Field))
    for member in struct.members:
        if isinstance(member, Field):
            lines.append(f"    {declare(member.type, member_name(member.name))};")
        else:
            lines.append(f"    struct wire_{member.struct.name} {member.name};")
    if flags:
        lines.append(f"    struct {{ bool {flags}; }} has, named;")
    return "\n".join(lines + [
        "};", f"extern const struct wire_{struct.name} wire_{struct.name}_defaults;",
        f"extern const struct wire_type wire_{struct.name}_type;", ""])


def header(contract: Contract) -> str:
    lines = [BANNER, "#pragma once", '#include "protocol/table.h"', ""]
    for enum in contract.enums.values():
        constants = ", ".join(enum_constant(enum, value) for value in enum.values)
        lines += [f"enum wire_{enum.name} {{ {constants} }};",
                  f"extern const char *const wire_{enum.name}_names[];"]
    return "\n".join(lines + [""] + [_struct(struct) for struct in contract.structs.values()])
