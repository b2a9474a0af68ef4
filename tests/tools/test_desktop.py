"""Saving, starting and checking from the shell: nothing is lost, and a failure gives its cause."""
import json
import resource
import signal
import socket

import pytest

from support import rooms
from support.audio import sine
from support.client import PATIENCE, eventually
from support.daemon import PINNACTL, SANITIZED, open_files
from support.sound_files import wav

OLD = b"the old file"
PROBE = ["probe", rooms.ROOMS / "pillar_hall.json", "source=2,1,6", "listener=4,1,6", "rays=64"]


def full_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


@pytest.fixture
def saved(sandbox):
    """A folder with one old file of each kind, which must be as it was after the test."""
    folder, names = sandbox.folder / "saved", ["old.ogg", "old.svg", "old.trace", "old.wav"]
    folder.mkdir()
    for name in names:
        (folder / name).write_bytes(OLD)
    yield folder
    assert {path.name: path.read_bytes()[:99] for path in folder.iterdir()} == dict.fromkeys(
        names, OLD)


def test_a_failed_rendering_changes_no_file(sandbox, saved):
    (sandbox.folder / "late.txt").write_text("wait 0.1\ncall bus.set name=nosuch volume=0\n")
    for name in ["old.wav", "new.flac"]:
        assert "nosuch" in sandbox.run("run", "late.txt", "--out", saved / name, status=1)
    assert "gone.json" in sandbox.run("cue", "a", "--bank", "gone.json", "--out", saved / "old.wav",
                                      status=1)
    said = sandbox.run("demo", "--out", saved / "new.xyz", status=1)
    assert "new.xyz" in said and ".part" not in said


def test_an_interrupted_rendering_spares_the_old_one(sandbox, saved):
    (sandbox.folder / "long.txt").write_text("wait 80000\n")
    process = sandbox.spawn(PINNACTL, "run", "long.txt", "--out", saved / "old.ogg")
    eventually(lambda: list(saved.glob(".pinna-*")))
    process.terminate()
    assert process.wait(PATIENCE) == 1


def test_a_full_disk_changes_no_file(sandbox, saved, daemon, client):
    for words in [(*PROBE, "--plot", saved / "old.svg"), (*PROBE, "--ir", saved / "old.wav"),
                  ("record", saved / "old.wav", "--overwrite", "--seconds", "1")]:
        assert "too large" in sandbox.run(*words, status=1, preexec_fn=full_disk), words
    daemon.connect(scene="default").load(sine(440))
    assert "too large" in sandbox.use(daemon).run("trace", saved / "old.trace", "--seconds", "0",
                                                  status=1, preexec_fn=full_disk)


def test_a_daemon_that_is_ended_leaves_no_part_of_a_save(saved, daemon, client):
    sound = client.call("sound.load", tone=440, seconds=300 if SANITIZED else 1800)["handle"]
    client.send("sound.save", handle=sound, path=str(saved / "old.ogg"), overwrite=True)
    eventually(lambda: any(str(saved) in link for link in open_files(daemon.process.pid)))
    daemon.process.terminate()
    assert daemon.process.wait(PATIENCE) == 0


def test_a_save_changes_only_the_keys_that_were_set(start, tmp_path):
    config = tmp_path / "pinnad.json"
    config.write_text('{"profile": {"mono": true, "keep_awake": true}}')
    client = start("--config", config).connect()
    client.call("profile.set", balance=0.5, save=True)
    typed = '\ufeff{"profile": {\r\n  "mono": false, /* both ears */ "balance": 0.2 // weak\r\n}}'
    config.write_bytes(typed.encode())
    client.call("profile.set", ceiling=-3, save=True)
    assert config.read_bytes().decode() == typed.replace(" // weak",
                                                         ', // weak\r\n    "ceiling": -3.0')


def test_a_leaving_daemon_spares_the_socket_and_lock_of_the_next(daemon):
    lock = daemon.socket.with_name(daemon.socket.name + ".lock")
    daemon.socket.unlink()
    lock.unlink()
    lock.touch()
    with socket.socket(socket.AF_UNIX) as held:
        held.bind(str(daemon.socket))
        daemon.process.terminate()
        daemon.process.wait(PATIENCE)
        assert daemon.socket.exists() and lock.exists()


@pytest.mark.parametrize("words", [("call", "geometry.materials"), ("set", "scene", "volume=0.5"),
                                   ("trace", "a.trace", "--seconds", "0")], ids=lambda x: x[0])
def test_a_command_that_can_use_a_new_daemon_starts_one(sandbox, words):
    for useless in [("call", "shutdown"), ("call", "voice.get", "handle=1")]:
        assert "no daemon is running" in sandbox.run(*useless, status=1)
    sandbox.run(*words)
    assert len(sandbox.daemons()) == 1


def test_a_daemon_that_can_have_no_log_still_gives_its_reason(sandbox):
    said = sandbox.run("--server", sandbox.folder / "a/b/socket", "devices", status=1)
    assert "did not start" in said and "a/b: No such file" in said


def test_bank_check_agrees_with_load(sandbox, daemon):
    (sandbox.folder / "a.wav").write_bytes(wav(sine(440, 0.05)))
    for number, bank in enumerate([
            {"buses": {"a": {"parent": ""}}}, {"buses": {"a": {"duck": {"by": "a"}}}},
            {"buses": {f"bus {n}": {} for n in range(3000)}}, {"buses": {"music": None}},
            {"buses": {"a": {"parent": "music"}}, "cues": {"b": {"sounds": ["a.wav"]}}}]):
        path = sandbox.folder / f"{number}.json"
        path.write_text(json.dumps({"version": 1, **bank}))
        loading = sandbox.use(daemon).spawn(PINNACTL, "--scene", number, "call", "bank.load",
                                            f"path={path}")
        sandbox.run("bank", "check", path, status=loading.wait(PATIENCE))
    (sandbox.folder / "next.json").write_text('{"version": 1, "buses": {"c": {"parent": "a"}}}')
    assert "no bus" in sandbox.run("bank", "check", path, "next.json", status=1)
