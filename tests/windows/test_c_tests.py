"""The Check tests and the kernels' checks, as built for Windows."""
import json
import os

import pytest

from support.bundles import USUAL, run
from support.wine import WINE, windows_path

TESTS = json.loads((USUAL / "windows/meson-info/intro-tests.json").read_text())
PROGRAMS = {test["name"]: test["cmd"][-1] for test in TESTS}


def test_both_kinds_are_found():
    assert {"test_ring", "kernels"} <= PROGRAMS.keys()


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_passes(name, tmp_path):
    libraries = windows_path(os.path.dirname(os.environ["PINNA_WINDOWS_DAEMON"]))
    run(WINE, PROGRAMS[name], cwd=tmp_path, env={**os.environ, "WINEPATH": libraries})
