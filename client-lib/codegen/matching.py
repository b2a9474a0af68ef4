"""Pairs what the headers declare with the schema's keys. Any mismatch ends the build."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Collection, NoReturn, Optional

from codegen.bindings import (CALL_KEYS, CONSTANT_PATTERNS, KEY_OF_NAME, SETTERS, STRUCTS,
                              SetterBinding, StructBinding)
from codegen.headers import Headers, Variable
from generator.contract import Contract
from generator.language import Enum, Field, Struct

# How a key of each kind may be held in C, as an `enum field_type` of src/fields.h.
FIELD_TYPES = {
    "bool": {"int32_t": "BOOL"},
    "int": {"int32_t": "INT32", "uint32_t": "INT32", "int64_t": "INT64"},
    "float": {"float": "FLOAT"},
    "double": {"double": "DOUBLE", "float": "FLOAT"},
    "handle": {"uint64_t": "INT64"},
    "name": {"const char *": "TEXT", "char[]": "CHARS"},
    "text": {"const char *": "TEXT", "char[]": "CHARS"},
    "enum": {"int32_t": "CHOICE", "const char *": "TEXT", "char[]": "CHARS"},
    "vector": {"pinna_vec3": "FLOATS", "float[]": "FLOATS"},
    "struct": {"pinna_cone": "CONE"},
}


@dataclass(frozen=True)
class Value:
    """A member or a parameter, with its key."""
    variable: Variable
    key: Field
    field_type: str


@dataclass(frozen=True)
class Setter:
    name: str
    method: str
    parameters: list[Variable]
    subject: Optional[Variable]  # the handle or the name of what it changes
    group: str  # the map that holds its values, or ""
    values: list[Value]
    has_fade: bool


@dataclass
class Library:
    tables: dict[str, list[Value]]
    setters: list[Setter]
    choices: dict[str, list[str]]  # each enum's words, in the order of its C constants


def _mismatch(message: str) -> NoReturn:
    raise SystemExit(f"libpinna's headers and the schema disagree: {message}\n"
                     "(client-lib/codegen/bindings.py lists the exceptions.)")


def _keys(struct: Struct) -> dict[str, Field]:
    return {key.name: key for _, key in struct.keys()}


def _key_name(name: str) -> str:
    return KEY_OF_NAME.get(name, name)


def _value(headers: Headers, owner: str, variable: Variable, key: Field) -> Value:
    is_handle = headers.structs.get(variable.type) == [Variable("id", "uint64_t")]
    allowed = FIELD_TYPES.get(key.type.kind, {})
    field_type = allowed.get("uint64_t" if is_handle else variable.type)
    if not field_type:
        _mismatch(f"`{variable.name}` of {owner} is {variable.type}, but the key `{key.name}` is "
                  f"{key.type.kind}, which takes {' or '.join(allowed) or 'code in src/api/'}.")
    return Value(variable, key, field_type)


def _table(headers: Headers, binding: StructBinding, keys: dict[str, Field]) -> list[Value]:
    owner = f"pinna_{binding.name}"
    values = []
    for member in headers.structs[owner][1:]:  # the first is the struct's size
        if member.name.startswith("reserved") or member.name in binding.by_hand:
            continue
        if _key_name(member.name) not in keys:
            _mismatch(f"the member `{member.name}` of {owner} is no key of {binding.schema}.")
        values.append(_value(headers, owner, member, keys[_key_name(member.name)]))
    return values


def _setter(headers: Headers, binding: SetterBinding, keys: dict[str, Field], name: str) -> Setter:
    """Its name is its one key; or else its parameters' names are keys, of a group or the method."""
    parameters = headers.functions[name]
    subject = parameters[1] if "handle" in keys or "name" in keys else None
    given = parameters[2 if subject else 1:]
    has_fade = len(given) > 1 and given[-1] == Variable("fade", "float") and "fade" in keys
    given = given[:-1] if has_fade else given
    key = keys.get(_key_name(name.partition("_set_")[2]))
    group = ""
    if key and len(given) == 1:
        values = [_value(headers, f"{name}()", given[0], key)]
    else:
        if key and key.type.struct:
            group, keys = key.name, _keys(key.type.struct)
        if not all(_key_name(one.name) in keys for one in given):
            _mismatch(f"{name}() names no key of {binding.method}, nor do all its parameters, and "
                      "src/api/ does not define it.")
        values = [_value(headers, f"{name}()", one, keys[_key_name(one.name)]) for one in given]
    for value in values:
        if value.key.type.kind == "text" or value.variable.type.endswith("[]"):
            _mismatch(f"{name}() takes an array or text that may be a path: define it in src/api/.")
    return Setter(name, binding.method, parameters, subject, group, values, has_fade)


def _choices(headers: Headers, enum: Enum) -> list[str]:
    pattern = CONSTANT_PATTERNS.get(enum.name, f"PINNA_{enum.name.upper()}_{{}}")
    words = {}
    for word in enum.values:
        constant = pattern.format(word.upper())
        if constant not in headers.constants:
            _mismatch(f"the value `{word}` of {enum.name} needs the constant {constant}.")
        words[headers.constants[constant]] = word
    if sorted(words) != list(range(len(enum.values))):
        _mismatch(f"the constants {pattern.format('*')} must count up from 0.")
    return [words[number] for number in sorted(words)]


def _require(keys: Collection[str], reached: set[str], need: str) -> None:
    for key in keys:
        if key not in reached and key not in CALL_KEYS:
            _mismatch(f"the key `{key}` needs {need}.")


def match(contract: Contract, headers: Headers, hand_written: Collection[str]) -> Library:
    """`hand_written` names the functions that src/ defines."""
    library = Library({binding.name: _table(headers, binding,
                                            _keys(contract.structs[binding.schema]))
                       for binding in STRUCTS}, [], {})
    members = {name: {value.key.name for value in table} for name, table in library.tables.items()}
    methods = {method.name: method for method in contract.methods}
    for family in SETTERS:
        keys = _keys(methods[family.method].params_struct)
        prefix = f"pinna_{family.noun}_set_"
        names = [name for name in headers.functions if name.startswith(prefix)]
        setters = [_setter(headers, family, keys, name) for name in names
                   if name not in hand_written]
        library.setters += setters
        reached = members.setdefault(family.options, set()) if family.options else set()
        reached.update(family.other_keys, (_key_name(name[len(prefix):]) for name in names),
                       (value.key.name for one in setters if not one.group for value in one.values))
        _require(keys, reached, f"a prototype {prefix}KEY()"
                 + (f", or a member of pinna_{family.options}" if family.options else ""))
    for binding in STRUCTS:
        if not binding.partial:
            _require(_keys(contract.structs[binding.schema]),
                     {*members[binding.name], *binding.by_hand, *binding.other_keys},
                     f"a member of pinna_{binding.name}")
    for values in [*library.tables.values(), *(setter.values for setter in library.setters)]:
        for value in values:
            if value.field_type == "CHOICE" and value.key.type.enum:
                library.choices[value.key.type.enum.name] = _choices(headers, value.key.type.enum)
    return library
