#!/usr/bin/env python3
"""generate_tables.py DEPFILE FILE...: writes libpinna's generated C; a base name says which."""
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROTOCOL = HERE.parent / "protocol"
sys.dont_write_bytecode = True
sys.path.insert(0, str(PROTOCOL))

from codegen import c_source, headers, matching  # noqa: E402
from generator import contract  # noqa: E402

WRITERS = {"tables.h": c_source.tables_header, "tables.c": c_source.tables,
           "setters.c": c_source.setters}


def main() -> None:
    depfile, *outputs = map(Path, sys.argv[1:])
    public = sorted(HERE.glob("include/**/*.h"))
    sources = sorted(HERE.glob("src/**/*.c"))
    hand_written = {name for path in sources for name in
                    re.findall(r"^pinna_status (\w+)\(", path.read_text(encoding="utf-8"), re.M)}
    library = matching.match(contract.load(), headers.read(public), hand_written)
    for path in outputs:
        text = "".join(f"{line}\n" for line in WRITERS[path.name](library))
        # An untouched file spares a rebuild of all that includes it.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
    inputs = [*public, *sources, *HERE.glob("codegen/*.py"), *PROTOCOL.glob("*/*.py")]
    target, *names = (str(path).replace(" ", "\\ ") for path in [outputs[0], *inputs])
    depfile.write_text(f"{target}: {' '.join(names)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
