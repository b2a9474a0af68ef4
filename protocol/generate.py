#!/usr/bin/env python3
"""generate.py FILE...: writes each named file from the schema; its base name says which."""
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from generator import c_properties, c_tables, c_types, contract, reference  # noqa: E402

WRITERS = {
    "schema.h": c_types.header,
    "schema.c": c_tables.tables,
    "handlers.h": c_tables.handlers_header,
    "handlers.c": c_tables.handlers,
    "property_structs.h": c_properties.structs_header,
    "property_structs.c": c_properties.structs,
    "property_conversions.h": c_properties.conversions_header,
    "property_conversions.c": c_properties.conversions,
    "reference.md": reference.page,
}


def main() -> None:
    loaded = contract.load()
    for path in map(Path, sys.argv[1:]):
        text = WRITERS[path.name](loaded)
        # An untouched file spares a rebuild of all that includes it.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
