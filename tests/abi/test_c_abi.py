import shutil
import subprocess

import pytest
from abi.c_abi import BASELINE, HEADER, broken, describe
from support.daemon import BUILD

pytestmark = pytest.mark.unsanitized


@pytest.fixture(scope="module")
def abi():
    return describe()


def test_only_additions_since_the_baseline(abi):
    promises = BASELINE.read_text().splitlines()
    assert len(promises) > 100
    assert broken(promises, abi) == []


def test_every_addition_is_recorded(abi):
    unrecorded = sorted(set(abi) - set(BASELINE.read_text().splitlines()))
    assert unrecorded == [], "the C API has grown: run tests/record"


@pytest.mark.parametrize("library, flag", [("libpinna.so", "--dynamic"), ("libpinna.a", "-g")])
def test_the_library_exports_exactly_what_the_header_declares(abi, library, flag):
    path = BUILD / "client-lib" / library
    listing = subprocess.check_output(["nm", flag, "--defined-only", path], text=True)
    exported = {words[2] for words in map(str.split, listing.splitlines()) if len(words) == 3}
    assert exported == {line.split()[1] for line in abi if line.startswith("function ")}


@pytest.mark.parametrize("file, old, new, breaks", [
    ("types.h", "float x, y, z;", "float x, y, z, w;", True),
    ("types.h", "float x, y, z;", "float y, x, z;", True),
    ("types.h", "PINNA_BUSY = 102", "PINNA_BUSY = 103", True),
    ("types.h", "pinna_version(void)", "pinna_version(int32_t)", True),
    ("types.h", "typedef int32_t pinna_status", "typedef int64_t pinna_status", True),
    ("types.h", "PINNA_BUSY = 102", "PINNA_NEW = 103, PINNA_BUSY = 102", False),
    ("client.h", "} pinna_stats;", "int64_t more; } pinna_stats;", False),
])
def test_the_baseline_tells_a_break_from_an_addition(abi, tmp_path, file, old, new, breaks):
    edited = shutil.copytree(HEADER.parent, tmp_path / "include") / "pinna" / file
    assert old in edited.read_text()
    edited.write_text(edited.read_text().replace(old, new))
    assert bool(broken(abi, describe(tmp_path / "include/pinna.h"))) == breaks
