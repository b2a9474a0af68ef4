"""Banks: as editors save them, with their faults, and reloaded."""
import json
import subprocess

import pytest

from support.audio import BLOCK, RATE
from support.banks import flat, level_of, write_bank
from support.daemon import PINNACTL, private_environment
from support.sound_files import wav

TEXT = """{
  "version": 1,
  "buses": {"inner": {"parent": "outer"}, "outer": {"volume": 0.5}},
  "cues": {
    "hum": {"sounds": ["tönes/new.wav"], "bus": "inner", "volume": 0.5}
  }
}
"""

SAVES = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "comments": lambda text: text.replace('"cues"', '// a "note",\n/* } */ "cues"').encode(),
    "trailing commas": lambda text: text.replace('"]', '",]').replace("}\n", ",},\n", 1).encode(),
    "backslashes": lambda text: text.replace("/", "\\").encode(),
    "doubled backslashes": lambda text: text.replace("/", "\\\\").encode(),
}

FAULTS = {
    "misspelt key": ('"volume": 0.5}\n', '"volme": 0.5}\n', ["cues.hum.volme", "volume"]),
    "duplicate key": ('"bus"', '"volume": 1, "bus"', ["line 5", "duplicate", "volume"]),
    "missing sound": ("new.wav", "gone.wav", ["cues.hum.sounds[0]", "gone.wav", "No such file"]),
    "decimal comma": ("0.5}\n", "0,5}\n", ["line 5", "decimal comma"]),
    "newer version": ('"version": 1', '"version": 3, "moods": []', ["version is 3", "newer"]),
    "unknown bus": ('"bus": "inner"', '"bus": "iner"', ["cues.hum.bus", "iner"]),
    "cycle": ('{"volume": 0.5}', '{"parent": "inner"}', ["buses.inner.parent", "ancestor"]),
}


@pytest.fixture
def bank(tmp_path):
    path = write_bank(tmp_path, {"tönes/new.wav": flat(0.5)})
    path.write_text(TEXT, "utf-8")
    return path


def save(path, content):
    """As many editors do: by renaming a temporary file."""
    draft = path.with_suffix(".tmp")
    draft.write_bytes(content)
    draft.replace(path)


def pinnactl(folder, *words):
    return subprocess.run([PINNACTL, *words], env=private_environment(folder), text=True,
                          capture_output=True)


def test_a_bank_as_editors_save_it_reads_the_same_and_reloads(client, bank):
    assert client.call("bank.load", path=str(bank), watch=True) == {"cues": 1}
    assert level_of(client, "hum") == 0.125
    for number, (name, spell) in enumerate(SAVES.items(), 1):
        save(bank, spell(TEXT.replace("0.5}\n", f"{number}.5}}\n")))
        assert client.wait_event("bank.reloaded") == {"path": str(bank)}
        assert level_of(client, "hum") == 0.25 * (number + 0.5), name


def test_a_broken_save_says_what_and_where_and_the_old_bank_plays_on(client, bank):
    client.call("bank.load", path=str(bank), watch=True)
    for name, (right, wrong, words) in FAULTS.items():
        save(bank, TEXT.replace(right, wrong).encode())
        checked = pinnactl(bank.parent, "bank", "check", bank)
        assert checked.returncode == 1
        for message in client.wait_event("error")["message"], checked.stderr:
            assert all(word in message for word in [str(bank), *words]), (name, message)
        assert level_of(client, "hum") == 0.125
    assert not client.take_events("bank.reloaded")


def test_a_saved_sound_takes_effect_and_so_does_one_that_appears(client, bank):
    client.call("bank.load", path=str(bank), watch=True)
    (bank.parent / "tönes/new.wav").write_bytes(wav(flat(0.25)))
    client.wait_event("bank.reloaded")
    assert level_of(client, "hum") == 0.0625
    save(bank, TEXT.replace("new.wav", "late.wav").encode())
    client.wait_event("error")
    save(bank.parent / "tönes/late.wav", wav(flat(1)))
    client.wait_event("bank.reloaded")
    assert level_of(client, "hum") == 0.25


def test_a_reload_reaches_playing_voices_and_spares_the_games_own_settings(client, bank):
    client.call("bank.load", path=str(bank), watch=True)
    client.call("cue.play", name="hum", loop=True)
    client.call("bus.set", name="outer", volume=0.25)
    save(bank, TEXT.replace("0.5}\n", "2}\n").encode())
    client.wait_event("bank.reloaded")
    assert client.render(RATE // 10)[-1, 0] == pytest.approx(0.25)

    save(bank, b'{"version": 1, "buses": {"inner": {}, "outer": {"parent": "inner"}}}')
    client.wait_event("bank.reloaded")
    outer = client.call("bus.get", name="outer")
    assert (outer["parent"], outer["volume"]) == ("inner", 1)
    assert client.call("cue.list") == {"cues": []}
    assert client.render(RATE // 10)[-1, 0] == pytest.approx(1)


def test_a_bank_that_passes_a_limit_changes_nothing(start, tmp_path):
    client = start(config={"limits": {"bus_depth": 2}}).connect()
    before = client.call("bus.list")
    path = write_bank(tmp_path, {"a.wav": flat(1)}, cues={"a": {"sounds": ["a.wav"]}}, buses={
        "music": {"volume": 0.1}, "b": {"parent": "music"}, "c": {"parent": "b"}})
    refused = client.refusal("bank.load", path=str(path))
    assert refused.code == "limit" and "buses.c" in refused.message
    assert client.call("bus.list") == before and client.call("cue.list") == {"cues": []}


def test_a_play_waits_for_its_bank_and_free_forgets_it(client, bank):
    client.notify("bank.load", path=str(bank))
    client.notify("cue.play", name="hum", loop=True)
    client.notify("bank.free", path=str(bank))
    assert client.render(BLOCK)[0, 0] == 0.125 and not client.take_events("error")
    assert client.refusal("cue.play", name="hum").code == "not_found"
    assert client.refusal("bank.free", path=str(bank)).code == "not_found"


def test_a_named_scenes_bank_is_watched_after_its_client_has_left(daemon, bank):
    loader, player = daemon.connect(scene="game"), daemon.connect(scene="game")
    loader.call("bank.load", path=str(bank), watch=True)
    loader.close()
    player.call("monitor")
    save(bank, TEXT.replace("0.5}\n", "2}\n").encode())
    player.wait_event("bank.reloaded")
    assert level_of(player, "hum") == 0.5


def test_a_client_may_leave_while_its_bank_loads(daemon, bank):
    for _ in range(20):
        hasty = daemon.connect()
        hasty.send("bank.load", path=str(bank), watch=True)
        hasty.close()
    client = daemon.connect()
    client.call("bank.load", path=str(bank))
    assert level_of(client, "hum") == 0.125


def test_bank_check_reports_every_fault_with_no_daemon(bank):
    assert pinnactl(bank.parent, "bank", "check", bank).returncode == 0
    (bank.parent / "notes.wav").write_text("not a sound")
    write_bank(bank.parent, {}, buses={"a": {"volume": 99}},
               cues={"x": {"sounds": ["no.wav"], "pick": "best"},
                     "y": {"sounds": [5, "notes.wav"]}},
               contacts=[{"materials": ["a", "b"], "impact": "z"}])
    checked = pinnactl(bank.parent, "--json", "bank", "check", bank)
    assert checked.returncode == 1 and not (bank.parent / "pinna").exists()
    faults = json.loads(checked.stdout)["faults"]
    assert sorted(fault.split()[0].rstrip(":") for fault in faults) == [
        "buses.a.volume", "contacts[0].impact", "cues.x.pick", "cues.x.sounds[0]",
        "cues.y.sounds[0]", "cues.y.sounds[1]"]
    assert "notes.wav" in faults[-1]


def test_bank_check_does_what_it_can_with_no_pinnad(bank):
    checked = subprocess.run([PINNACTL, "bank", "check", bank], text=True, capture_output=True,
                             env={**private_environment(bank.parent), "PINNA_DAEMON": "/no/pinnad"})
    assert checked.returncode == 0 and checked.stderr.count("not decoded") == 1


@pytest.mark.parametrize("keys, place", [
    ({"curves": [{"parameter": "rpm", "target": "pitch", "points": [[1, 1], "2, 2", [3, 3]]}]},
     "curves[0].points[1]"),
    ({"volume": [2, "3"]}, "volume[1]"),
    ({"min_distance": 200, "max_distance": "300"}, "max_distance"),
    ({"min_distance": "0.1", "max_distance": 0.5}, "min_distance")])
def test_one_mistake_in_a_bank_is_one_fault(tmp_path, keys, place):
    bank = write_bank(tmp_path, {"a.wav": flat(0.5)}, cues={"x": {"sounds": ["a.wav"], **keys}})
    faults = json.loads(pinnactl(tmp_path, "--json", "bank", "check", bank).stdout)["faults"]
    assert [fault.split()[0] for fault in faults] == [f"cues.x.{place}"]


def test_pinnactl_auditions_a_cue(client, bank):
    out = bank.parent / "out.wav"
    done = pinnactl(bank.parent, "cue", "hum", "volume=2", "--bank", bank, "--out", out)
    assert done.returncode == 0, done.stderr
    client.play(client.call("sound.load", path=str(out))["handle"])
    assert client.render(RATE // 10).max() == 0.25
    missing = pinnactl(bank.parent, "cue", "hush", "--bank", bank, "--out", out)
    assert missing.returncode == 1 and "hush" in missing.stderr


def test_a_monitor_is_told_a_banks_cues_as_calls_that_need_no_bank(daemon, tmp_path):
    game, monitor, copy = daemon.connect(scene="a"), daemon.connect(scene="a"), daemon.connect()
    game.call("bank.load", path=str(write_bank(
        tmp_path, {"a.wav": flat(0.5)}, contacts=[{"materials": ["a", "b"], "impact": "hit"}],
        cues={"hit": {"layers": [{"sounds": ["a.wav"], "volume": 0.5}]}})))
    monitor.call("monitor", calls=True)
    monitor.call("sync")
    told = {each["method"]: each["params"] for each in monitor.take_events("monitor.call")}
    [layer] = told["cue.define"]["layers"]
    layer["sounds"] = [copy.call("sound.load", **told["sound.load"])["handle"]]
    copy.call("cue.define", **told["cue.define"])
    assert level_of(copy, "hit") == 0.25
    assert told["contact.define"] == {"materials": ["a", "b"], "impact": "hit"}
