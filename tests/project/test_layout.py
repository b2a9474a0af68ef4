"""The tree keeps the shape that docs/design.md describes."""
import re
import subprocess
import sys

import pytest

from support.daemon import ROOT

pytestmark = pytest.mark.unsanitized

BELOW_MODEL = {"base", "dsp"}
MAY_INCLUDE = {
    "base": set(),
    "dsp": {"base"},
    "mix": BELOW_MODEL,
    "media": BELOW_MODEL,
    "acoustics": BELOW_MODEL,
    "device": BELOW_MODEL | {"mix"},
    "settings": {"base", "protocol"},
    "model": BELOW_MODEL | {"mix", "media", "acoustics", "device", "settings", "protocol"},
}
MAY_INCLUDE["api"] = MAY_INCLUDE["model"] | {"model"}
MAY_INCLUDE["rpc"] = {"base", "protocol", "model", "api"}
MAY_INCLUDE["protocol"] = set()
MAY_INCLUDE["client-lib"] = {"protocol"}
MAY_INCLUDE["tools"] = {"protocol", "base"}
MAY_INCLUDE = {layer: below | {"platform"} for layer, below in MAY_INCLUDE.items()}
MAY_INCLUDE["platform"] = set()
LAYERS = set(MAY_INCLUDE) - {"tools", "client-lib"}

HOME_OF_LIBRARY = {"msgpack.h": "protocol", "jansson.h": "protocol", "portaudio.h": "device",
                   "sndfile.h": "media", "embree3": "acoustics", "embree4": "acoustics"}
FOR_EVERY_LAYER = {"protocol/fault.h", "protocol/escape.h"}


def includes():
    for top in "server", "protocol", "client-lib", "tools":
        for path in (ROOT / top).rglob("*.[ch]"):
            layer = path.relative_to(ROOT).parts[top == "server"]
            for name in re.findall(r'^#\s*include ["<](.+)[">]', path.read_text(), re.M):
                if layer != "main.c":
                    yield path.relative_to(ROOT), layer, name


def test_includes_point_one_way():
    assert [(str(path), name) for path, layer, name in includes()
            if ".." in name or (name not in FOR_EVERY_LAYER
                                and name.split("/")[0] in LAYERS - MAY_INCLUDE[layer] - {layer})
            ] == []


def test_each_library_stays_in_its_folder():
    assert [(str(path), name) for path, layer, name in includes()
            if HOME_OF_LIBRARY.get(name.split("/")[0], layer) != layer] == []


def test_the_reference_is_up_to_date(tmp_path):
    subprocess.run([sys.executable, ROOT / "protocol/generate.py", tmp_path / "reference.md"],
                   check=True)
    assert (tmp_path / "reference.md").read_text() == (ROOT / "docs/reference.md").read_text(), \
        "run tests/record"


def test_the_manual_has_no_broken_link():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    assert [(page.name, target) for page in pages
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
            if not (page.parent / target).exists()] == []
