"""The tree keeps the shape that docs/design.md describes."""
import re

import pytest

from support.daemon import ROOT
from support.tree import call_edges, circles, include_edges, includes

pytestmark = pytest.mark.unsanitized

BELOW_MODEL = {"base", "dsp"}
MAY_INCLUDE = {
    "platform": set(),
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
LAYERS = set(MAY_INCLUDE) - {"tools", "client-lib", "platform"}
FOR_EVERY_LAYER = {"protocol/fault.h", "protocol/escape.h"}

LONGEST_CIRCLE = 5

ISO_C = {f"{name}.h" for name in """assert ctype errno fenv float inttypes limits locale math setjmp
    signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string time wchar
    wctype""".split()}

# Every other header in angle brackets counts as the operating system's.
HOME_OF_LIBRARY = {
    r"uv\.h": ("server/", "tools/"),
    r"msgpack\.h|jansson\.h": "protocol/",
    r"portaudio\.h|pa_\w+\.h|alsa/.*": "server/device/",
    r"sndfile\.h|opus\w*\.h|mpg123\.h|libopenmpt/.*|mysofa\.h": "server/media/",
    r"vorbis/.*": ("server/media/", "tools/bench/"),
    r"FLAC/.*|wavpack/.*": "server/media/",
    r"ogg/.*": ("server/media/", "client-lib/godot/"),  # the add-on only writes pages
    r"soxr\.h|kiss_fftr?\.h": "server/",
    r"uthash\.h|utlist\.h": ("server/", "client-lib/godot/"),
    r"gdextension_interface\.h": "client-lib/godot/",
    r"embree\d/.*": "server/acoustics/",
    r"immintrin\.h|xmmintrin\.h|arm_neon\.h": "server/dsp/",
    r"assimp/.*": "tools/pinnactl/rooms/",
    r"AL/.*": ("client-lib/openal/", "tools/bench/"),
    r"F3?Audio\w*\.h|F3DAudio\.h": "tools/bench/",
    r"ode/.*": "tools/demos/crates/",
    r"pinna\.h|pinna/.*": ("client-lib/", "tools/"),
}


def is_platform_file(path):
    return re.search(r"^server/platform/|_(linux|posix|windows)\.c$", path)


def outside_headers():
    """Each with the folders in which it may be used, or None for the operating system's."""
    for path, names in includes().items():
        for name in (name[1:-1] for name in names if name.startswith("<")):
            if name not in ISO_C:
                yield str(path), name, next((home for pattern, home in HOME_OF_LIBRARY.items()
                                             if re.fullmatch(pattern, name)), None)


def test_includes_point_one_way():
    def is_wrong(layer, name):
        return ".." in name or (name not in FOR_EVERY_LAYER
                                and name.split("/")[0] in LAYERS - MAY_INCLUDE[layer] - {layer})
    assert [(str(path), name) for path, names in includes().items() for name in names
            if path.name != "main.c" or path.parts[0] != "server"
            if is_wrong(path.parts[path.parts[0] == "server"], name[1:-1])] == []


def test_the_openal_library_knows_only_the_public_part_of_libpinna():
    assert [(str(start), str(end)) for start, end in include_edges()
            if start.parts[1] == "openal" and end.parts[1] not in ("openal", "platform")] == []


def test_no_circle_between_folders():
    edges = [*include_edges(), *call_edges()]
    assert len(edges) > 1000
    assert circles((start.parent, end.parent) for start, end in edges) == []


def test_no_circle_of_calls_through_many_files():
    edges = list(call_edges())
    assert len(edges) > 500
    assert [files for files in circles(edges) if len(files) > LONGEST_CIRCLE] == []


def test_circles_are_found():
    assert circles(["ab", "bc", "ca", "cd", "de", "ee"]) == [["a", "b", "c"]]


def test_only_platform_files_include_the_operating_system():
    assert [(path, name) for path, name, home in outside_headers()
            if not home and not is_platform_file(path)] == []


def test_each_library_stays_in_its_folder():
    assert [(path, name) for path, name, home in outside_headers()
            if home and not path.startswith(home)] == []


def test_only_platform_files_use_what_posix_adds_to_the_c_headers():
    posix = r"\b(?:PATH_MAX|realpath|aligned_alloc|posix_memalign|setenv|mkdtemp|pthread_\w+)\b"
    assert [(str(path), name) for path in includes() if not is_platform_file(str(path))
            for name in re.findall(posix, (ROOT / path).read_text())] == []


def test_only_the_mixer_sees_its_own_insides():
    assert [(str(start), str(end)) for start, end in include_edges()
            if len(end.parts) > 3 and end.parts[1] == "mix" != start.parts[1]] == []
