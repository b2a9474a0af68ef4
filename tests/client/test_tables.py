"""libpinna's hand-written headers against the schema, as the generator of its tables sees them."""
import ast
import re
import sys

import pytest

from support.daemon import ROOT

sys.path += [str(ROOT / "client-lib"), str(ROOT / "protocol")]

from codegen import c_source, headers, matching  # noqa: E402
from generator import contract  # noqa: E402
from generator.language import Float  # noqa: E402

pytestmark = pytest.mark.unsanitized

TEXT = "".join(path.read_text() for path in sorted(ROOT.glob("client-lib/include/**/*.h")))
HAND_WRITTEN = re.findall(r"^pinna_status (\w+)\(", "".join(
    path.read_text() for path in ROOT.glob("client-lib/src/**/*.c")), re.M)
CONTRACT = contract.load()

# Values that are never sent, for keys that have no default and whose type has no PINNA_UNSET.
NOT_GIVEN = {("cue_options", "seed"): -1, ("capture_options", "rate"): 0}


def match(tmp_path, old="", new=""):
    assert old in TEXT
    (tmp_path / "pinna.h").write_text(TEXT.replace(old, new, 1))
    declared = headers.read([tmp_path / "pinna.h"])
    return declared, matching.match(CONTRACT, declared, HAND_WRITTEN)


def initial_values(declared, struct):
    """By member; None for what is unset."""
    text = re.sub(r"sizeof\(\w+\)|PINNA_UNSET|NULL|\"\"", "None", declared.initialisers[struct])
    text = re.sub(r"PINNA_\w+", lambda name: str(declared.constants[name[0]]), text)
    text = re.sub(r"(?<=\d)f", "", text).replace("{", "[").replace("}", "]")
    names = [member.name for member in declared.structs[struct]]
    return dict(zip(names, ast.literal_eval(text.strip()), strict=True))


def wrong_defaults(declared, library):
    for name, table in library.tables.items():
        initial = initial_values(declared, f"pinna_{name}")
        for value in table:
            found, key = initial[value.variable.name], value.key
            if key.required or key.optional or key.omit or name == "voice_info":  # a result's
                continue
            if found is None or (isinstance(found, list) and found[0] is None):
                continue
            if value.field_type == "CHOICE":
                found = library.choices[key.type.enum.name][found]
            expected = [0] if key.type.kind == "handle" else key.default
            if found != NOT_GIVEN.get((name, key.name), expected):
                yield f"PINNA_{name.upper()}_INIT has {key.name} {found}, the schema {key.default}"


def test_the_init_macros_hold_the_defaults_of_the_schema(tmp_path):
    assert list(wrong_defaults(*match(tmp_path))) == []
    assert list(wrong_defaults(*match(tmp_path, "FULL, 3, 2048", "FULL, 3, 1024"))) == [
        "PINNA_ACOUSTICS_INIT has rays 1024, the schema 2048"]


@pytest.mark.parametrize("old, new, complaint", [
    ("float fade_in;", "float fade_inn;", "`fade_inn` of pinna_play_options is no key"),
    ("float fade_in;", "", "`fade_in` needs a member of pinna_play_options"),
    ("float fade_in;", "int32_t fade_in;", "is int32_t, but the key `fade_in` is float"),
    ("pinna_scene_set_rear_cue", "pinna_scene_set_rear", "pinna_scene_set_rear() names no key"),
    ("pinna_scene_set_rear_cue", "pinna_other", "`rear_cue` needs a prototype pinna_scene_set_"),
    ("PINNA_QUALITY_FAST = 1", "PINNA_QUALITY_QUICK = 1", "needs the constant PINNA_QUALITY_FAST"),
    ("PINNA_QUALITY_FAST = 1", "PINNA_QUALITY_FAST = 9", "must count up from 0"),
])
def test_a_mismatch_ends_the_build(tmp_path, old, new, complaint):
    with pytest.raises(SystemExit, match=re.escape(complaint)):
        match(tmp_path, old, new)


def test_a_new_voice_property_needs_only_the_header(tmp_path, monkeypatch):
    voice = CONTRACT.structs["voice_properties"]
    monkeypatch.setattr(voice, "members", [*voice.members, Float("sparkle", "", 0, 1, default=0)])
    with pytest.raises(SystemExit, match="`sparkle` needs .* or a member of pinna_play_options"):
        match(tmp_path)
    _, library = match(tmp_path, "} pinna_play_options;", """float sparkle; } pinna_play_options;
PINNA_API pinna_status pinna_voice_set_sparkle(pinna_client *c, pinna_voice voice, float x);""")
    assert 'FIELD("sparkle", pinna_play_options, sparkle, FIELD_FLOAT' in "".join(
        c_source.tables(library))
    assert 'params_float(&params, "sparkle", x);' in "".join(c_source.setters(library))
