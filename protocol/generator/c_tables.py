"""Writes schema.c, the tables that drive the codec, and the table of handlers."""
from __future__ import annotations

import json
from typing import Any

from generator.c_types import BANNER, declare, enum_constant, map_entry, member_name
from generator.contract import Contract
from generator.language import Field, Struct, Type


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _initialiser(**members: Any) -> str:
    """Members that are false, None or empty are left to C's zero."""
    return "{" + ", ".join(f".{name} = {'true' if value is True else value}"
                           for name, value in members.items() if value) + "}"


def _value(of: Type, value: Any) -> str:
    if of.enum:
        return enum_constant(of.enum, value)
    if of.kind == "vector":
        numbers = value if isinstance(value, (list, tuple)) else [value] * of.count
        return "{" + ", ".join(map(_literal, numbers)) + "}"
    if of.struct:
        return _defaults(of.struct, value)
    if of.element:
        if not value:
            return "{0}"
        items = ", ".join(_value(of.element, item) for item in value)
        return f"{{({declare(of.element, '[]', 'const ')}){{{items}}}, {len(value)}}}"
    return _literal(value)


def _defaults(struct: Struct, given: dict[str, Any]) -> str:
    """`given` overrides the keys' own defaults; for a OneOf it names the alternative."""
    parts = []
    for member in struct.members:
        name = member_name(member.name)
        if not isinstance(member, Field):
            parts.append(f".{name} = {_defaults(member.struct, given)}")
            continue
        value = given.get(member.name, member.default)
        if value is None and member.type.struct:
            value = {}
        if value is not None:
            parts.append(f".{name} = {_value(member.type, value)}")
        if struct.one_of and member.name in given:
            parts.append(f".has.{name} = true")
    return "{" + ", ".join(parts) + "}"


def _type(of: Type) -> str:
    if of.struct:
        return f"&wire_{of.struct.name}_type"
    entry = map_entry(of.element) if of.element and of.kind == "map" else None
    return "&(const struct wire_type)" + _initialiser(
        kind=f"WIRE_TYPE_{of.kind.upper()}", size=f"sizeof({declare(of, '')})",
        bounded=of.low is not None and of.high is not None, low=of.low, high=of.high,
        above=of.above, count=len(of.enum.values) if of.enum else of.count,
        broadcast=of.broadcast, in_place=of.in_place,
        names=of.enum and f"wire_{of.enum.name}_names",
        element=of.element and _type(of.element), entry_size=entry and f"sizeof({entry})",
        value_offset=entry and f"offsetof({entry}, value)")


def _field(struct: Struct, path: str, key: Field) -> str:
    def offset(part: str) -> str:
        return f"offsetof(struct wire_{struct.name}, {path}{part}{member_name(key.name)})"
    group = key.type.struct is not None and not key.type.struct.one_of
    return _initialiser(
        name=_literal(key.name), doc=_literal(key.doc), unit=_literal(key.unit),
        type=_type(key.type), offset=offset(""), has_offset=offset("has."),
        named_offset=offset("named."), required=key.required, omit=key.omit,
        has_default=key.default is not None or (group and not key.optional and not key.omit))


def _struct(struct: Struct, wire_name: str) -> str:
    symbol = f"wire_{struct.name}"
    keys = struct.keys()
    table = _initialiser(
        kind="WIRE_TYPE_ONE_OF" if struct.one_of else "WIRE_TYPE_STRUCT", name=_literal(wire_name),
        size=f"sizeof(struct {symbol})", count=len(keys), fields=f"{symbol}_fields",
        defaults=f"&{symbol}_defaults", resettable=struct.resettable)
    return "\n".join([
        f"const struct {symbol} {symbol}_defaults = {_defaults(struct, {})};",
        f"static const struct wire_field {symbol}_fields[] = {{",
        *(f"    {_field(struct, path, key)}," for path, key in keys),
        "};", f"const struct wire_type {symbol}_type = {table};", ""])


def tables(contract: Contract) -> str:
    lines = [BANNER, '#include "protocol/schema.h"', ""]
    for enum in contract.enums.values():
        names = ", ".join(map(_literal, enum.values))
        lines.append(f"const char *const wire_{enum.name}_names[] = {{{names}}};")
    event_names = {event.struct.name: event.name for event in contract.events}
    lines += [_struct(struct, event_names.get(name, name))
              for name, struct in contract.structs.items()]
    lines.append("const struct wire_method wire_methods[] = {")
    for method in contract.methods:
        lines.append("    " + _initialiser(
            name=_literal(method.name), doc=_literal(method.doc),
            params=f"&wire_{method.params_struct.name}_type",
            result=method.result_struct and f"&wire_{method.result_struct.name}_type",
            scene_offset=f"offsetof(struct wire_{method.params_struct.name}, "
                         f"{method.scene_member})",
            group_offset=method.makes_handle
            and f"offsetof(struct wire_{method.params_struct.name}, group)",
            fade_curve_offset=any(member.name == "fade" for member in method.params)
            and f"offsetof(struct wire_{method.params_struct.name}, fade_curve)",
            unix_only=method.unix_only, slow=method.slow, after_earlier=method.after_earlier,
            blocks_later=method.blocks_later) + ",")
    lines += ["};", f"const size_t wire_method_count = {len(contract.methods)};",
              "const struct wire_event wire_events[] = {"]
    lines += [f"    {{{_literal(event.doc)}, &wire_{event.struct.name}_type}},"
              for event in contract.events]
    return "\n".join(lines + ["};", f"const size_t wire_event_count = {len(contract.events)};", ""])


def handlers_header(contract: Contract) -> str:
    symbols = [method.params_struct.name for method in contract.methods]
    return "\n".join([
        BANNER, "#pragma once", '#include "protocol/schema.h"', "struct call;",
        *(f"void api_{s}(struct call *call, const struct wire_{s} *params);" for s in symbols),
        "void api_run_handler(const struct wire_method *method, struct call *call,",
        "                     const void *params);", ""])


def handlers(contract: Contract) -> str:
    return "\n".join([
        BANNER, '#include "protocol/handlers.h"',
        "void api_run_handler(const struct wire_method *method, struct call *call,",
        "                     const void *params) {", "    switch (method - wire_methods) {",
        *(f"    case {index}: api_{method.params_struct.name}(call, params); break;"
          for index, method in enumerate(contract.methods)), "    }", "}", ""])
