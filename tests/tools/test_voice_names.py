"""pinnactl calls a voice by a name that can be read out."""
import subprocess

from support.audio import sine
from support.client import PATIENCE
from support.daemon import PINNACTL


def test_listings_and_why_go_by_name(daemon):
    def run(*words):
        return subprocess.run([PINNACTL, "--server", daemon.socket, *words], capture_output=True,
                              text=True, timeout=PATIENCE)

    game = daemon.connect(scene="default")
    sound, path = game.load(sine(440)), str(daemon.folder / "rain.wav")
    game.call("sound.save", handle=sound, path=path)
    game.call("bus.create", name="x\nIt is fine", volume=0.5)
    game.call("cue.define", name="wolf", sounds=[sound], bus="x\nIt is fine")
    rain = game.play(game.call("sound.load", path=path)["handle"], at=10**6)
    wolf = game.call("cue.play", name="wolf")["handle"]
    game.skip(256)
    assert [line.split(",")[0] for line in run("voices").stdout.splitlines()] == [
        f"{rain}  waiting rain.wav", f"{wolf}  playing wolf"]
    top = run("top", "--plain", "--count", "1").stdout.splitlines()
    assert [line for line in top if line.startswith("voice ")] == [
        "voice wolf", "voice rain.wav, waiting"]
    assert run("why", "wolf").stdout.splitlines() == [
        'The voice "wolf" is playing at -6.0 dB.',
        'The volume of bus "x\\x0aIt is fine" is 0.5, which takes off 6.0 dB.']
    assert '"waiting"' in run("--json", "why", "rain.wav").stdout
    missing = run("why", "bear")
    assert missing.returncode == 1 and 'is called "bear"' in missing.stderr
