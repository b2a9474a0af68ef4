"""Ambisonic sounds."""
import json

import numpy as np
import pytest

from support.audio import RATE, db, largest_step, noise, rms, sine
from support.ears import toward
from support.sound_files import amb, encode, error_db, heard, load, plane_wave, smpl, wav, write

HISS = noise(0.05, 0.3)
LOOKS_LEFT = [0, 0.5 ** 0.5, 0, 0.5 ** 0.5]
CASES = [pytest.param(rate, layout, mode,
                      marks=[] if rate == RATE and mode != "head" else pytest.mark.sweep)
         for rate in (44100, 48000, 96000)
         for layout, mode in [("stereo", "pan"), ("stereo", "head"), ("stereo", "hrtf"),
                              ("quad", "pan"), ("5.1", "hrtf"), ("7.1", "pan")]]


def field(client, *where, signal=HISS):
    return client.load(plane_wave(signal, *where), ambisonic="ambix")


def hear(client, sound, **keys):
    client.skip(4096)  # for a turn to end
    return heard(client, sound, 2048, **keys)


def power_db(audio):
    return db(np.linalg.norm(rms(audio)))


@pytest.mark.parametrize("rate, layout, mode", CASES)
def test_a_field_stays_put_while_the_listener_and_the_head_turn(start, rate, layout, mode):
    client = start("--rate", str(rate), "--layout", layout).connect()
    client.call("scene.set", spatial=mode)
    sounds = {azimuth: field(client, azimuth) for azimuth in (0, 90, 180, -90)}
    still = {azimuth: hear(client, sound) for azimuth, sound in sounds.items()}
    for azimuth, near in [(-90, 0), (90, 1)]:
        assert db(rms(still[azimuth])[near] / rms(still[azimuth])[1 - near]) > 5
    if layout != "stereo":
        back = 2 if layout == "quad" else 4
        assert rms(still[0])[0] > 2 * rms(still[0])[back]
        assert rms(still[180])[back] > 2 * rms(still[180])[0]
    point = client.load(HISS)
    for azimuth, audio in still.items():
        assert power_db(audio) == pytest.approx(
            power_db(hear(client, point, position=toward(azimuth))), abs=3), azimuth

    def sounds_from(azimuth, sound, **keys):
        return error_db(hear(client, sound, **keys), still[azimuth]) < -60

    client.call("listener.set", forward=[1, 0, 0], position=[50, 0, 7])
    assert sounds_from(-90, sounds[0]) and sounds_from(0, sounds[90])
    assert sounds_from(180, sounds[0], direction=[-3, 1, 0])
    client.call("head.set", orientation=LOOKS_LEFT)
    assert sounds_from(90, sounds[90])
    client.call("head.set", orientation=[0, 1, 0, 0])
    assert sounds_from(90, sounds[0]) and sounds_from(90, sounds[90], relative=True)
    client.call("head.set", orientation=[0, 0, 0, 1])
    client.call("listener.set", forward=[0, 0, -1], up=[1, 0, 0])
    assert sounds_from(-90, field(client, 0, 90))
    client.call("scene.set", handedness="left")
    client.call("listener.set", forward=[1, 0, 0], up=[0, 1, 0])
    assert sounds_from(-90, sounds[0]) and sounds_from(0, sounds[90])
    assert sounds_from(90, sounds[90], relative=True)


def test_mono_hears_the_pressure_alone(start):
    for client in (start("--layout", "mono").connect(), start().connect()):
        client.call("profile.set", mono=True)
        for azimuth in (0, 90):
            wanted = hear(client, client.load(HISS))
            assert error_db(hear(client, field(client, azimuth)), wanted) < -60


def test_every_convention_order_and_container_gives_the_same_field(client, tmp_path):
    client.call("scene.set", spatial="head")
    wanted = hear(client, field(client, 50, 20))
    loads = [dict(pcm=plane_wave(HISS, 50, 20, fuma=True).tobytes(), rate=RATE, channels=4,
                  ambisonic="fuma")]
    for channels in (4, 9, 16):
        ambix, fuma = (plane_wave(HISS, 50, 20, channels, fuma) for fuma in (False, True))
        for stream in (False, True):
            loads += [dict(keys, stream=stream) for keys in (
                dict(data=wav(ambix), ambisonic="ambix"), dict(data=wav(fuma), ambisonic="fuma"),
                dict(data=amb(fuma)), dict(data=amb(ambix), ambisonic="ambix"),
                dict(path=str(write(tmp_path / f"{channels}{stream}.AMB", wav(fuma)))))]
    source = write(tmp_path / "a.wav", wav(plane_wave(HISS, 50, 20)))
    loads += [dict(path=str(path), ambisonic="ambix")
              for path in encode(source, {"a.flac": "", "a.wv": "", "a.caf": ""}).values()]
    for keys in loads:
        sound = client.call("sound.load", **keys)
        assert (sound["sound_field"], sound["channels"], sound["frames"]) == (True, 4, len(HISS))
        assert error_db(hear(client, sound["handle"]), wanted) < -60


def test_lossy_files_keep_their_channels_order(client, tmp_path):
    tone = sine(500, 0.1, 0.3)
    wanted = hear(client, field(client, 70, signal=tone))
    for channels in (4, 16):
        source = write(tmp_path / "a.wav", wav(plane_wave(tone, 70, 0, channels)))
        options = {"a.ogg": "-q:a 8", "a.opus": f"-mapping_family 2 -b:a {channels * 96}k"}
        paths = encode(source, options)
        for sound in (load(client, paths["a.ogg"], ambisonic="ambix"),
                      load(client, paths["a.opus"])):
            assert error_db(hear(client, sound["handle"]), wanted) < -15


def test_an_amb_file_may_lack_height(client):
    fuma = plane_wave(HISS, 50, 0, 5, fuma=True)
    client.call("scene.set", spatial="head")
    for columns in ([0, 1, 2], [0, 1, 2, 4, 4], [0, 1, 2, 3, 4, 4]):
        sound = client.call("sound.load", data=amb(fuma[:, columns]))["handle"]
        assert error_db(hear(client, sound), hear(client, field(client, 50))) < -60


def test_a_file_is_shared_only_within_a_convention_and_keeps_its_loop(client, tmp_path):
    path = write(tmp_path / "a.wav", wav(plane_wave(HISS, 90, 0, 4), extra=smpl(99, 999, 1)))
    plain, ambix, again, fuma = (load(client, path, ambisonic=kind)
                                 for kind in (None, "ambix", "ambix", "fuma"))
    assert not plain["sound_field"] and client.call("stats")["sound_bytes"] == 3 * fuma["bytes"]
    looped = hear(client, again["handle"], loop=True)[1024:]
    assert db(rms(looped)[1] / rms(looped)[0]) == pytest.approx(17.7, abs=0.1)
    wide = wav(plane_wave(HISS, 0, 0, 16), extra=smpl(480, 959))
    assert client.call("sound.load", data=wide, ambisonic="ambix")["loop_end"] == 0.02


def test_a_position_makes_a_point_of_the_pressure_and_pan_is_a_balance(client):
    sound, point = field(client, -90), client.load(HISS)
    for keys in (dict(position=[2, 0, 0]), dict(position=[2, 0, 0], spread=0.5)):
        client.skip(RATE // 4)
        wanted = hear(client, point, **keys)
        client.skip(RATE // 4)
        assert error_db(hear(client, sound, **keys), wanted) < -60
    client.skip(RATE // 4)
    assert error_db(hear(client, sound, pan=0.5), hear(client, sound) * [0.5, 1]) < -60
    assert "stays put" in client.call("voice.explain", handle=client.play(sound))["text"]


@pytest.mark.parametrize("mode", ["pan", "hrtf"])
def test_no_change_clicks(client, mode):
    tone, random = sine(200, 0.1, 0.3), np.random.default_rng(1)
    client.call("scene.set", spatial=mode)
    voice = client.play(field(client, 60, signal=tone), loop=True)
    changes = [("voice.set", dict(handle=voice, **keys)) for keys in (
        dict(direction=[0, 0, 1]), dict(direction=[1, 0, 0]), dict(relative=True), dict(pan=-1),
        dict(relative=False), dict(position=[1, 0, 0]), dict(position=None), dict(bus="music"),
        dict(bus="effects"), dict(paused=True), dict(paused=False), dict(pan=0))]
    changes += [("listener.set", dict(forward=toward(turn))) for turn in (0, 100, 200)]
    changes += [("scene.set", dict(spatial=other)) for other in ("head", mode)]
    audio = [client.render(1024)]
    for index in [*range(len(changes)), *random.integers(len(changes), size=40)]:
        method, keys = changes[index]
        client.call(method, **keys)
        audio.append(client.render(1024))
    client.call("voice.stop", handle=voice)
    audio = np.concatenate([*audio, client.render(2048)])
    assert largest_step(audio[512:]) < 2.5 * largest_step(tone) and not audio[-256:].any()


def test_a_bank_names_the_convention(client, tmp_path):
    write(tmp_path / "a.wav", wav(plane_wave(HISS, 90, 0, 9)))
    cue = {"ambisonic": "ambix", "layers": [{"sounds": ["a.wav"]}]}
    bank = write(tmp_path / "bank.json", json.dumps({"version": 2, "cues": {"wind": cue}}).encode())
    wanted = hear(client, field(client, 90))
    client.call("bank.load", path=str(bank))
    client.call("cue.play", name="wind")
    assert error_db(client.render(2048), wanted) < -60


def test_a_playlist_of_fields_is_a_field(client):
    sound, quad = field(client, 90), client.load(plane_wave(HISS, 90))
    playlist = client.call("playlist.create", sounds=[sound, sound])["handle"]
    assert error_db(hear(client, playlist)[512:], hear(client, sound)[512:]) < -60
    assert "not a sound field" in client.refusal("playlist.create", sounds=[sound, quad]).message


def test_what_cannot_be_a_field_is_refused_with_the_cause(client, tmp_path):
    six, nine = wav(np.zeros((10, 6))), wav(np.zeros((10, 9)))
    for keys, words in [(dict(data=six, ambisonic="fuma"), "4, 9 or 16 channels, and it has 6"),
                        (dict(data=wav(np.zeros((10, 25))), ambisonic="ambix"), "it has 25"),
                        (dict(data=nine), "`ambisonic`"),
                        (dict(tone=440, ambisonic="ambix"), "tone"),
                        (dict(pcm=bytes(8), rate=RATE, channels=2, ambisonic="ambix"),
                         "must be 4")]:
        assert words in client.refusal("sound.load", **keys).message
    assert client.call("stats")["sounds"] == 0
    assert not load(client, write(tmp_path / "six.amb", six))["sound_field"]
    error = client.refusal("cue.define", name="a", sounds=[client.load(HISS)], ambisonic="fuma")
    assert "sound.load" in error.message
