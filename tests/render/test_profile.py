"""The player's hearing profile, and SOFA files."""
import json
import os
import shutil

import numpy as np
import pytest
from support.audio import RATE, constant, db, largest_step, noise, rms, sine
from support.client import PATIENCE
from support.ears import KEMAR, responses_at, time_difference, toward, woodworth

DEFAULTS = {"spatial": "auto", "hrtf": None, "head_radius": 0.0875, "mono": False, "balance": 0,
            "ceiling": 0, "keep_awake": False, "guide": 0, "rear_cue": 0, "rear_pitch": 0,
            "height_pitch": 0}


def lead(client):
    return time_difference(responses_at(client, [toward(90)])[0], RATE)


def test_the_profile_holds_for_every_scene_that_does_not_choose(daemon):
    earlier = daemon.connect()
    assert earlier.call("profile.get") == pytest.approx(DEFAULTS)
    earlier.call("profile.set", spatial="head", head_radius=0.1)
    later = daemon.connect()
    assert [lead(earlier), lead(later)] == pytest.approx([woodworth(90, 0.1)] * 2, rel=0.01)

    later.call("scene.set", head_radius=0.0875)
    assert lead(later) == pytest.approx(woodworth(90), rel=0.01)
    later.call("scene.set", head_radius=None)
    assert lead(later) == pytest.approx(woodworth(90, 0.1), rel=0.01)
    later.call("scene.set", spatial="pan")
    assert responses_at(later, [toward(90)])[0, 0] == pytest.approx([0, 1], abs=1e-4)


def test_mono_gives_both_ears_the_dry_signal(client):
    client.call("scene.set", spatial="head", rear_cue=1)
    client.call("profile.set", mono=True)
    hiss = noise(0.016)
    for properties in ({"position": toward(120)}, {"pan": -1}, {}):
        client.play(client.load(hiss), **properties)
        assert client.render(len(hiss)) == pytest.approx(np.outer(hiss, [0.5**0.5] * 2), abs=1e-4)
    client.play(client.load(np.outer(hiss, [1, 0])))
    assert client.render(len(hiss)) == pytest.approx(np.outer(hiss, [0.5, 0.5]), abs=1e-4)


@pytest.mark.parametrize("limiter", [False, True])
def test_balance_mono_and_ceiling_glide_to_their_values(start, limiter):
    client = start(limiter=limiter).connect()
    client.play(client.load(np.outer(constant(), [1, 0.5])), loop=True)
    heard = client.render(1024)
    for change, expected in [({"balance": 0.5}, [0.25, 0.25]), ({"balance": -1}, [0.5, 0]),
                             ({"balance": None, "mono": True}, [0.375, 0.375]),
                             ({"mono": False}, [0.5, 0.25]), ({"ceiling": -20}, [0.1, 0.05])]:
        client.call("profile.set", **change)
        heard = np.concatenate([heard[-1:], client.render(1024)])
        assert heard[RATE // 50] == pytest.approx(expected, abs=1e-5)
        assert largest_step(heard) < abs(heard[-1] - heard[0]).max() / 40

    client.play(client.load(noise()), volume=16)
    assert 0.09 < abs(client.render(4096)).max() <= np.float32(0.1)


def test_keep_awake_is_never_silent_and_never_heard(client):
    client.call("profile.set", keep_awake=True)
    heard = client.render(4096)
    assert np.all(db(rms(heard)) < -85) and np.round(heard * 32767).any()
    client.call("profile.set", keep_awake=False)
    assert not client.render(256).any()


def test_a_saved_profile_returns_and_the_rest_of_the_file_stays(start, tmp_path):
    config = tmp_path / "pinnad.json"
    config.write_text('{\n  // my card\n  "version": 1, "block": 128\n}\n')
    client = start("--config", config).connect()
    client.call("profile.set", balance=0.25)
    saving = client.send("profile.set", spatial="head", head_radius=0.1, save=True)
    client.call("profile.set", ceiling=-6)
    client.wait(saving)
    assert "// my card" in config.read_text()

    client = start("--config", config).connect()
    assert client.info["block"] == 128
    assert client.call("profile.get") == pytest.approx(
        {**DEFAULTS, "balance": 0.25, "spatial": "head", "head_radius": 0.1})
    assert lead(client) == pytest.approx(woodworth(90, 0.1), rel=0.01)


def test_saving_makes_the_file_and_a_failed_save_changes_nothing(daemon, client):
    client.call("profile.set", mono=True, save=True)
    assert json.loads(daemon.config.read_text())["profile"]["mono"] is True
    daemon.config.write_text("{ half an edit")
    assert "pinnad.json" in client.refusal("profile.set", mono=False, save=True).message
    assert client.call("profile.get")["mono"] is True
    assert daemon.config.read_text() == "{ half an edit"


def test_a_bad_saved_profile_is_named(start):
    with pytest.raises(AssertionError, match="pinnad.json.*profile.*balance"):
        start(config={"profile": {"balance": 3}})


@pytest.mark.parametrize("content", [None, b"text"])
def test_a_saved_set_that_has_gone_bad_gives_way_to_the_default(start, tmp_path, content):
    path = tmp_path / "mine.sofa"
    if content:
        path.write_bytes(content)
    daemon = start(config={"profile": {"spatial": "hrtf", "hrtf": str(path)}})
    heard = responses_at(daemon.connect(), [toward(0), toward(180)])
    assert abs(heard[0] - heard[1]).max() > 0.05  # the head model has no front or back
    assert "mine.sofa" in daemon.log


def bad_sofa_files(folder):
    whole = KEMAR.read_bytes()
    contents = {"empty": (b"", "empty"), "text": (b"ears\n" * 100, "not a SOFA file"),
                "half": (whole[:len(whole) // 2], "truncated"), "head": (whole[:20], "truncated"),
                "all but one": (whole[:-1], "truncated"),
                "hollow": (whole[:600].ljust(len(whole), b"\0"), "nccopy -k nc4 -d 1 -s"),
                "classic": (b"CDF\2".ljust(100, b"\0"), "nccopy -k nc4 -d 1 -s"),
                "room": (whole.replace(b"SimpleFreeFieldHRIR", b"SingleRoomDRIR\0\0\0\0\0"),
                         "not an HRTF set")}
    for name, (content, cause) in contents.items():
        (folder / name).write_bytes(content)
        yield folder / name, "bad_file", cause
    os.mkfifo(folder / "pipe")
    yield folder / "pipe", "bad_file", ""
    yield folder, "bad_file", ""
    yield folder / "missing", "not_found", ""


def test_a_bad_sofa_file_is_refused_and_the_old_set_plays_on(client, tmp_path):
    mine = str(shutil.copy(KEMAR, tmp_path / "my ears é.sofa"))
    client.call("scene.set", spatial="hrtf", hrtf=mine)
    client.play(client.load(noise(256 / RATE)), loop=True, position=toward(50))
    before = client.render(1024)[-256:]
    for path, code, cause in bad_sofa_files(tmp_path):
        for method, change in [("scene.set", {"volume": 0}), ("profile.set", {"mono": True})]:
            error = client.refusal(method, hrtf=str(path), **change)
            assert error.code == code and str(path) in error.message and cause in error.message
        assert np.array_equal(client.render(256), before)
    assert client.call("scene.get")["hrtf"] == mine
    assert client.call("profile.get") == pytest.approx(DEFAULTS)


def test_a_set_changes_under_a_sound_in_order_and_with_no_click(client, tmp_path):
    client.call("scene.set", spatial="hrtf")
    client.play(client.load(sine(100)), loop=True, position=toward(80))
    before = client.render(1024)
    client.notify("scene.set", hrtf=str(shutil.copy(KEMAR, tmp_path)), rear_cue=1)
    client.notify("scene.set", rear_cue=0.25)
    assert client.call("scene.get")["rear_cue"] == 0.25
    heard = np.concatenate([before, client.render(2048)])
    assert heard[480:-480] == pytest.approx(heard[960:], abs=1e-4)


def test_sets_are_shared_loaded_on_demand_and_limited(start, tmp_path):
    daemon = start(config={"limits": {"hrtf_sets": 1}})
    first, second = daemon.connect(), daemon.connect()
    mine = str(shutil.copy(KEMAR, tmp_path))
    first.call("scene.set", spatial="hrtf", hrtf=mine)
    second.call("scene.set", spatial="hrtf", hrtf=mine)
    error = second.refusal("scene.set", hrtf=str(KEMAR))
    assert error.code == "limit" and "hrtf_sets" in error.message


def test_a_client_may_leave_while_its_set_loads(daemon, client):
    leaver = daemon.connect()
    leaver.send("scene.set", spatial="hrtf", hrtf=str(KEMAR))
    leaver.call("stats")
    leaver.close()
    client.call("scene.set", spatial="hrtf")
    assert lead(client) == pytest.approx(0.7e-3, abs=0.1e-3)


def test_the_daemon_may_stop_while_a_set_loads_or_a_profile_is_saved(start):
    daemon = start(config={"profile": {"hrtf": str(KEMAR)}})
    client = daemon.connect()
    client.send("profile.set", balance=0.5, save=True)
    client.call("shutdown")
    assert daemon.process.wait(PATIENCE) == 0


def test_a_tcp_client_reaches_neither_the_profile_nor_files_outside_the_root(start, tmp_path):
    daemon = start("--tcp", "127.0.0.1:0", "--token-file", tmp_path / "token",
                   "--sound-root", tmp_path)
    remote = daemon.connect(tcp=True, token=(tmp_path / "token").read_text().strip())
    for method in ("profile.set", "profile.get", "head.set"):
        assert remote.refusal(method).code == "denied"
    assert remote.refusal("scene.set", hrtf=str(KEMAR)).code == "denied"
    remote.call("scene.set", spatial="hrtf")
    assert lead(remote) == pytest.approx(0.7e-3, abs=0.1e-3)
