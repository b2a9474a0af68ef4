"""The benchmark's driver still runs, and its proof that every voice is mixed holds and can fail."""
import subprocess

import pytest

from support.client import PATIENCE
from support.daemon import BUILD

pytestmark = pytest.mark.unsanitized


def mix(daemon, case, voices):
    return subprocess.run(
        [BUILD / "tools/bench/pinna_driver", daemon.socket, str(daemon.process.pid), "mix", case,
         str(voices)], input="\n", capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize("case", ["pan", "fast", "lowpass", "reverb", "hrtf", "fading"])
def test_a_crowd_is_the_sum_of_its_voices(daemon, case):
    result = mix(daemon, case, 70)
    assert (result.returncode, result.stderr) == (0, "")
    name, nanoseconds = result.stdout.split()
    assert name == "Pinna" and float(nanoseconds) > 0


def test_the_building_keeps_its_acoustics_fresh(daemon):
    result = mix(daemon, "building", 4)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_crowd_that_the_limiter_has_changed_fails_the_proof(start):
    result = mix(start(limiter=True), "pan", 1024)
    assert result.returncode == 1
    assert "not the sum of its voices" in result.stderr
