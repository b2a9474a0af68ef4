"""Collects the schema's modules into one contract, and checks it."""
from __future__ import annotations

import importlib
import pkgutil
from dataclasses import dataclass, field
from typing import Iterator

import schema
from generator.language import Enum, Event, Field, Include, Method, Properties, Struct, Type
from schema import settings


@dataclass
class Contract:
    methods: list[Method] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    properties: list[Properties] = field(default_factory=list)
    structs: dict[str, Struct] = field(default_factory=dict)  # each after those that it holds
    enums: dict[str, Enum] = field(default_factory=dict)

    def add(self, struct: Struct) -> None:
        if self.structs.get(struct.name) is struct:
            return
        for member in struct.members:
            if isinstance(member, Include):
                self.add(member.struct)
                continue
            for inner in _layers(member.type):
                if inner.struct:
                    self.add(inner.struct)
                if inner.enum and self.enums.setdefault(inner.enum.name, inner.enum) != inner.enum:
                    raise SystemExit(f"schema: two enums are named {inner.enum.name}")
        if self.structs.setdefault(struct.name, struct) is not struct:
            raise SystemExit(f"schema: two structs are named {struct.name}")


def _layers(outer: Type) -> Iterator[Type]:
    yield outer
    if outer.element:
        yield from _layers(outer.element)


def _require_ranges(where: str, key: Field) -> None:
    for inner in _layers(key.type):
        if inner.kind in ("int", "float", "double") and None in (inner.low, inner.high):
            raise SystemExit(f"schema: {where}.{key.name} needs a range")
        for _, nested in inner.struct.keys() if inner.struct else []:
            _require_ranges(f"{where}.{key.name}", nested)


def load() -> Contract:
    contract = Contract()
    files: list[Struct] = []
    for entry in pkgutil.iter_modules(schema.__path__):
        module = importlib.import_module(f"schema.{entry.name}")
        contract.methods += getattr(module, "METHODS", [])
        contract.events += getattr(module, "EVENTS", [])
        contract.properties += getattr(module, "PROPERTIES", [])
        files += getattr(module, "FILES", [])
        if module is not settings:
            settings.LIMITS.members = [*settings.LIMITS.members, *getattr(module, "LIMITS", [])]
    for struct in files:
        contract.add(struct)
    contract.methods.sort(key=lambda method: method.name)
    contract.events.sort(key=lambda event: event.name)
    for method in contract.methods:
        for _, key in method.params_struct.keys():
            _require_ranges(method.name, key)
        contract.add(method.params_struct)
        if method.result_struct:
            contract.add(method.result_struct)
    for event in contract.events:
        contract.add(event.struct)
    return contract
