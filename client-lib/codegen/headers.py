"""Reads the declarations of libpinna's public headers, which keep to a few regular forms."""
from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator


@dataclass(frozen=True)
class Variable:
    """A struct's member or a function's parameter."""
    name: str
    type: str  # such as "float", "const char *" or "char[]"


@dataclass
class Headers:
    structs: dict[str, list[Variable]]
    functions: dict[str, list[Variable]]
    constants: dict[str, int]  # those of enums
    initialisers: dict[str, str]  # the text of each struct's _INIT macro


def _variables(declaration: str) -> Iterator[Variable]:
    """Of one declaration, such as "const char *impact, *slide"."""
    first = re.match(r"\s*((?:const\s+)?\w+)(.*)", declaration, re.S)
    if not first or not first[2].strip():
        return
    for declarator in first[2].split(","):
        name = re.findall(r"\w+", declarator.partition("[")[0])[-1]
        pointer = " " + "*" * declarator.count("*") if "*" in declarator else ""
        yield Variable(name, first[1] + pointer + "[]" * ("[" in declarator))


def _each_variable(text: str, separator: str) -> list[Variable]:
    return [variable for part in text.split(separator) for variable in _variables(part)]


def read(paths: Iterable[Path]) -> Headers:
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    text = re.sub(r"/\*.*?\*/|\\\n", " ", text, flags=re.S)
    return Headers(
        structs={name: _each_variable(body, ";")
                 for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.S)},
        functions={name: _each_variable(body, ",") for name, body
                   in re.findall(r"^PINNA_API [^(;]*?(\w+)\(([^;]*)\);", text, re.M)},
        constants={name: int(value)
                   for name, value in re.findall(r"\b(PINNA_\w+) = (-?\d+)\b", text)},
        initialisers={name.lower(): body
                      for name, body in re.findall(r"^#define (PINNA_\w+)_INIT (.*)", text, re.M)})
