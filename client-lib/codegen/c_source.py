"""Writes the matched tables and setters as C."""
from __future__ import annotations

from typing import Iterator

from codegen.matching import Library, Setter, Value

NOTICE = "/* Written by client-lib/generate_tables.py: do not edit. */"

PUT_FUNCTIONS = {
    "BOOL": "pinna_params_bool", "INT32": "pinna_params_integer", "INT64": "pinna_params_integer",
    "FLOAT": "params_float", "DOUBLE": "pinna_params_number", "FLOATS": "pinna_params_vec3",
    "TEXT": "pinna_params_text", "CONE": "params_cone",
}


def _choices(value: Value) -> str:
    enum = value.key.type.enum
    return f"{enum.name}_names" if enum and value.field_type == "CHOICE" else "NULL"


def tables_header(library: Library) -> Iterator[str]:
    yield from (NOTICE, "#pragma once", '#include "fields.h"')
    yield from (f"extern const char *const {name}_names[];" for name in library.choices)
    yield from (f"extern const struct field {name}_fields[];" for name in library.tables)


def tables(library: Library) -> Iterator[str]:
    yield from (NOTICE, '#include "tables.h"')
    for name, words in library.choices.items():
        quoted = "".join(f'"{word}", ' for word in words)
        yield f"const char *const {name}_names[] = {{{quoted}NULL}};"
    for name, values in library.tables.items():
        yield f"\nconst struct field {name}_fields[] = {{"
        for value in values:
            yield (f'    FIELD("{value.key.name}", pinna_{name}, {value.variable.name}, '
                   f"FIELD_{value.field_type}, {_choices(value)}),")
        yield "    {0},\n};"
        for value in values:
            if value.field_type == "FLOATS":
                yield (f"_Static_assert(sizeof((pinna_{name}){{0}}.{value.variable.name}) == "
                       f'sizeof(float[{value.key.type.count}]), "the schema has another length");')


def _put(value: Value) -> str:
    start, name = f'(&params, "{value.key.name}"', value.variable.name
    if value.field_type == "CHOICE":
        return f"params_choice{start}, {_choices(value)}, {name});"
    if value.key.type.kind == "handle":
        return f"params_handle{start}, {name}{'' if value.variable.type == 'uint64_t' else '.id'});"
    return f"{PUT_FUNCTIONS[value.field_type]}{start}, {name});"


def _setter_body(setter: Setter) -> Iterator[str]:
    if not setter.subject:
        yield "pinna_params params = {0};"
    elif setter.subject.type == "const char *":
        yield f"pinna_params params = params_named({setter.subject.name});"
    else:
        yield f"pinna_params params = params_about({setter.subject.name}.id);"
    if setter.group:
        yield f'pinna_params_begin_map(&params, "{setter.group}");'
    yield from map(_put, setter.values)
    if setter.group:
        yield "pinna_params_end(&params);"
    if setter.has_fade:
        yield 'if (fade != 0) params_float(&params, "fade", fade);'
    yield f'return send_setting(client, "{setter.method}", &params);'


def setters(library: Library) -> Iterator[str]:
    yield from (NOTICE, '#include "send.h"', '#include "tables.h"')
    for setter in library.setters:
        parameters = ", ".join(f"{one.type} {one.name}" for one in setter.parameters)
        yield f"\npinna_status {setter.name}({parameters.replace('* ', '*')}) {{"
        yield from (f"    {line}" for line in _setter_body(setter))
        yield "}"
