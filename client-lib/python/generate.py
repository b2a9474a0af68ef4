#!/usr/bin/env python3
"""Writes pinna/methods.py and pinna/types.py from the protocol's schema.

With --check it changes nothing, and fails if they are out of date.
"""
from __future__ import annotations

import sys
import textwrap
from itertools import groupby
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.parents[1] / "protocol"))

from generator import contract  # noqa: E402
from generator.language import Field, Method, Struct, Type  # noqa: E402

WIDTH = 100
NOTICE = "Written by generate.py from the protocol's schema: do not edit."
PLAIN_TYPES = {"bool": "bool", "int": "int", "float": "float", "double": "float",
               "handle": "int", "name": "str", "text": "str", "any": "Any"}


def camel(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def wrapped(opening: str, words: list[str], closing: str, indent: int) -> str:
    """The words, between commas, over as many lines as they need."""
    text = ", ".join(word.replace(" ", "\0") for word in words) + closing.replace(" ", "\0")
    lines = textwrap.wrap(opening.replace(" ", "\0") + text, WIDTH, break_long_words=False,
                          break_on_hyphens=False, subsequent_indent=" " * indent)
    return "\n".join(lines).replace("\0", " ")


class Types:
    """Names the Python type of each wire type, and collects the definitions that they need."""

    def __init__(self) -> None:
        self.definitions: dict[str, str] = {}

    def of(self, kind: Type, sent: bool) -> str:
        """`sent` is for what a client gives, which may take more forms than what it gets."""
        if kind.enum:
            name = camel(kind.enum.name)
            opening = f"{name} = Literal["
            values = [f'"{value}"' for value in kind.enum.values]
            self.definitions[name] = wrapped(opening, values, "]", len(opening))
            return f"t.{name}"
        if kind.struct and kind.struct.one_of:
            choices = [self.of(key.type, sent) for _, key in kind.struct.keys()]
            return f"Union[{', '.join(choices)}]"
        if kind.struct:
            return self.of_struct(kind.struct, sent)
        if kind.element:
            inner = self.of(kind.element, sent)
            if kind.kind == "map":
                return f"Mapping[str, Optional[{inner}]]" if sent else f"dict[str, {inner}]"
            return f"Sequence[{inner}]" if sent else f"list[{inner}]"
        if kind.kind == "vector":
            given = "Union[float, Vector]" if kind.broadcast else "Vector"
            return given if sent else "list[float]"
        if kind.kind == "bytes":
            return "Buffer" if sent else "bytes"
        return PLAIN_TYPES[kind.kind]

    def of_struct(self, struct: Struct, sent: bool) -> str:
        name = camel(struct.name) + ("Params" if sent else "")
        lines = [f"class {name}(TypedDict{', total=False' if sent else ''}):"]
        for _, key in struct.keys():
            kind = self.of(key.type, sent)
            if not key.required and (sent or (key.default is None and not key.omit
                                              and (key.optional or not key.type.struct))):
                kind = f"Optional[{kind}]"
            lines.append(f"    {key.name}: {kind.replace('t.', '')}")
        self.definitions[name] = "\n".join(lines)
        return f"t.{name}"


def parameter(key: Field, types: Types) -> str:
    kind = "Path" if key.name == "path" else types.of(key.type, sent=True)
    return f"{key.name}: {kind}" if key.required else f"{key.name}: Optional[{kind}] = UNSET"


def function(method: Method, types: Types) -> str:
    keys = [key for _, key in method.params_struct.keys()]
    required = [parameter(key, types) for key in keys if key.required or key.positional]
    optional = [parameter(key, types) for key in keys if not (key.required or key.positional)]
    if method.params_struct.resettable:
        optional.append("reset: Sequence[str] = UNSET")
    results = [key.name for _, key in method.result_struct.keys()] if method.result_struct else []
    if not method.result_struct:
        result, body = "None", 'self._send("{}", locals())'
    elif results == ["handle"] and method.makes_handle:
        result, body = "int", 'return self._create("{}", locals())'
    else:
        result = types.of_struct(method.result_struct, sent=False)
        route = "_open" if method.makes_handle else "_ask"
        body = f'return cast({result}, self.{route}("{{}}", locals()))'
    opening = f"    def {method.name.rpartition('.')[2]}("
    doc = textwrap.fill('"""' + method.doc.replace('"', "'") + '"""', WIDTH,
                        initial_indent=" " * 8, subsequent_indent=" " * 8)
    signature = wrapped(opening, ["self", *required, "*", *optional], f") -> {result}:",
                        len(opening))
    return f"{signature}\n{doc}\n        {body.format(method.name)}"


def imports(text: str) -> str:
    """Imports just the names that the text uses."""
    words = set("".join(c if c.isalnum() else " " for c in text).split())
    modules = {"typing": "Any Literal Mapping Optional Sequence TypedDict Union cast",
               "._values": "UNSET Buffer Path Vector"}
    used = {module: [name for name in names.split() if name in words]
            for module, names in modules.items()}
    return "\n\n".join(f"from {module} import {', '.join(names)}" for module, names in used.items())


def noun_of(method: Method) -> str:
    return method.name.rpartition(".")[0]


def methods_module(methods: list[Method], types: Types) -> str:
    functions = {noun: "\n\n".join(function(method, types) for method in group)
                 for noun, group in groupby(sorted(methods, key=noun_of), noun_of)}
    top = functions.pop("")
    classes = [f"class {camel(noun)}Methods(Caller):\n{text}" for noun, text in functions.items()]
    members = "".join(f"        self.{noun} = {camel(noun)}Methods(route)\n" for noun in functions)
    classes.append("class Methods(Caller):\n    def __init__(self, route: Route) -> None:\n"
                   f"        super().__init__(route)\n{members}\n{top}")
    body = "\n\n\n".join(classes)
    # A method named `list` would hide the built-in from the signatures after it.
    assert "list[" not in body
    return (f'"""Each method of the protocol. {NOTICE}"""\nfrom __future__ import annotations\n\n'
            f"{imports(body)}\nfrom . import types as t\nfrom ._caller import Caller, Route\n\n\n"
            f"{body}\n")


def main() -> None:
    loaded, types = contract.load(), Types()
    methods = methods_module([method for method in loaded.methods if method.name != "hello"], types)
    types.of_struct(next(m.result_struct for m in loaded.methods
                         if m.name == "hello" and m.result_struct), sent=False)
    for event in loaded.events:
        types.of_struct(event.struct, sent=False)
    body = "\n\n\n".join(types.definitions.values())
    files = {"methods.py": methods,
             "types.py": f'"""The protocol\'s maps. {NOTICE}"""\n{imports(body)}\n\n\n{body}\n'}
    for name, text in files.items():
        path = HERE / "pinna" / name
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is out of date: run {__file__}")


if __name__ == "__main__":
    main()
