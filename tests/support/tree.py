"""The product's C files, and which of them include and call which."""
import json
import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components

from support.daemon import BUILD, ROOT

TOPS = "server", "protocol", "client-lib", "tools"


@cache
def includes():
    """Each file's includes, as they are written."""
    return {path.relative_to(ROOT): re.findall(r'^#\s*include (["<].+[">])', path.read_text(), re.M)
            for top in TOPS for path in (ROOT / top).rglob("*.[ch]")}


def include_edges():
    """A quoted name is looked for beside its file, in the folders above, and in server/."""
    for path, names in includes().items():
        for name in names:
            found = (folder / name[1:-1] for folder in [*path.parents, Path("server")])
            target = next((each for each in found if each in includes()), None)
            if name.startswith('"') and target:
                yield path, target


@cache
def symbols():
    """The names that each compiled file defines, and those that it needs."""
    sources = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = (BUILD / entry["file"]).resolve()
        if source.is_relative_to(ROOT) and source.relative_to(ROOT) in includes():
            sources[entry["output"]] = source.relative_to(ROOT)
    listing = subprocess.run(["nm", "--portability", "--print-file-name", "--extern-only",
                              *sources], cwd=BUILD, check=True, capture_output=True, text=True)
    defined, needed = defaultdict(set), defaultdict(set)
    for output, name, kind in re.findall(r"^(.+): (\S+) (\w)", listing.stdout, re.M):
        if kind == "U":
            needed[sources[output]].add(name)
        else:
            defined[name].add(sources[output])
    return defined, needed


def call_edges():
    """Several programs may define one name: a caller means the one that lies nearest to it."""
    def nearness(a, b):
        return len(set(a.parents) & set(b.parents))
    defined, needed = symbols()
    for caller, names in needed.items():
        for name in names & defined.keys():
            yield caller, max(sorted(defined[name]), key=lambda home: nearness(caller, home))


def circles(edges):
    """The groups of two or more nodes in which each leads to every other."""
    edges = set(edges)
    nodes = sorted({node for edge in edges for node in edge})
    number = {node: index for index, node in enumerate(nodes)}
    matrix = np.zeros((len(nodes), len(nodes)))
    for start, end in edges:
        matrix[number[start], number[end]] = 1
    groups = defaultdict(list)
    for node, label in zip(nodes, connected_components(matrix, connection="strong")[1]):
        groups[label].append(str(node))
    return [group for group in groups.values() if len(group) > 1]
