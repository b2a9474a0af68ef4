"""`spread`, `size_spreads` and `near_distance`."""
import itertools

import numpy as np
import pytest
from scipy.signal import butter, correlate, sosfilt
from support.audio import RATE, db, largest_step, noise, rms, share_db, sine
from support.ears import toward

MODES = ["pan", "head", "hrtf"]


def hear(client, sound, seconds=0.3, **keys):
    """Once the diffuser is full; what is left in it then dies away."""
    rate = client.info["rate"]
    voice = client.play(sound, loop=True, attenuation="none", **keys)
    client.skip(rate // 10)
    heard = client.render(rate * seconds)
    client.call("voice.stop", handle=voice)
    client.skip(rate // 5)
    return heard


def correlation(left, right, rate=RATE, low=500, high=None):
    """The largest, at lags of up to 1 ms."""
    band = butter(6, [low, high] if high else low, "bandpass" if high else "highpass", fs=rate,
                  output="sos")
    left, right, lag = sosfilt(band, left), sosfilt(band, right), rate // 1000
    products = correlate(left, right[lag:-lag], "valid")
    return np.abs(products).max() / np.sqrt((left @ left) * (right @ right))


def level(heard):
    return db(np.linalg.norm(rms(heard)))


def hiss(seed=1, rate=RATE):
    """Pink from 100 Hz up."""
    hz = np.fft.rfftfreq(rate, 1 / rate)
    pink = np.fft.irfft(np.fft.rfft(noise(seed=seed, rate=rate)) * (hz > 100) / np.sqrt(hz + 1))
    return 0.1 * pink / rms(pink)


def test_a_spread_of_one_surrounds_the_listener_in_every_mode(at_each_rate):
    client, rate = at_each_rate
    pink, white = client.load(hiss(rate=rate)), client.load(noise(rate=rate))
    for mode, (azimuth, sound) in itertools.product(MODES, [(0, pink), (80, white), (180, white)]):
        client.call("scene.set", spatial=mode)
        point, half, wide = (hear(client, sound, position=toward(azimuth, 0, 3), spread=spread)
                             for spread in (0, 0.5, 1))
        assert correlation(*wide.T, rate) < 0.15 and correlation(*wide.T, rate, high=1000) < 0.3
        assert db(rms(wide)[0] / rms(wide)[1]) == pytest.approx(0, abs=0.3)
        assert [level(half), level(wide)] == pytest.approx([level(point)] * 2, abs=0.5), mode
        if azimuth == 80:
            assert 2 < db(rms(half)[1] / rms(half)[0]) < db(rms(point)[1] / rms(point)[0])
        else:
            assert 0.3 < correlation(*half.T, rate) < 0.7


@pytest.mark.parametrize("layout, speakers", [
    ("mono", [0]), ("quad", [0, 1, 2, 3]), ("5.1", [0, 1, 2, 4, 5]),
    ("7.1", [0, 1, 2, 4, 5, 6, 7])])
def test_it_reaches_every_speaker_but_the_lfe(start, layout, speakers):
    client = start("--layout", layout).connect()
    heard = hear(client, client.load(hiss()), position=[3, 0, 1], spread=1)
    assert np.flatnonzero(rms(heard)).tolist() == speakers
    assert db(rms(heard)[speakers]) == pytest.approx(-20 - 10 * np.log10(len(speakers)), abs=0.5)
    for one, other in itertools.combinations(speakers, 2):
        assert correlation(heard[:, one], heard[:, other]) < 0.2
    if layout != "mono":
        left = hear(client, client.load(np.stack([hiss(), np.zeros(RATE)], 1)), position=[3, 0, 1],
                    spread=1)
        assert rms(left)[[1, speakers[-1]]].max() < 1e-6 * rms(left)[0]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("in_a_room", [False, True])
def test_a_stereo_sound_keeps_its_channels_apart_and_its_level(at_each_rate, mode, in_a_room):
    client, rate = at_each_rate
    client.call("scene.set", spatial=mode)
    if in_a_room:
        client.call("geometry.add", box={"center": [0, -90, 0], "size": [1, 1, 1]})
    tones = client.load(np.stack([sine(400, rate=rate), sine(1500, rate=rate)], 1))
    heard = hear(client, tones, position=[1, 0, -2], spread=1)
    assert share_db(heard[:, 0], 1400, 1600, rate) < -25
    assert share_db(heard[:, 1], 300, 500, rate) < -25
    for right in hiss(1, rate), hiss(2, rate):
        sound = client.load(np.stack([hiss(1, rate), right], 1))
        point, wide = (hear(client, sound, position=[0, 0, -2], spread=spread) for spread in (0, 1))
        assert level(wide) == pytest.approx(level(point), abs=1.5)


def test_a_wall_muffles_both_sides_of_a_spread_stereo_sound(client):
    client.call("geometry.add", box={"center": [0, 0, -2], "size": [500, 500, 0.2]},
                material="wood")
    sound = client.load(np.stack([hiss(1), hiss(2)], 1))
    point, wide = (hear(client, sound, position=[0, 0, -4], spread=spread) for spread in (0, 1))
    assert abs(share_db(wide[:, 0], 4000, 20000) - share_db(point[:, 0], 4000, 20000)) < 3


def test_spread_grows_with_the_angle_that_the_size_covers(at_each_rate):
    client, rate = at_each_rate
    sound, river = client.load(hiss(rate=rate)), {"size": [20, 1, 2], "size_spreads": True}
    for distance, angle in (101, 11.4), (11, 90), (2, 168.6), (0.5, 180):
        place = {"position": [0, 0, -distance], "max_distance": 1000}
        heard = hear(client, sound, **river, **place)
        wanted = hear(client, sound, spread=angle / 180, **place)
        assert np.abs(heard - wanted).max() < 0.002
    assert correlation(*hear(client, sound, size=river["size"], position=[0, 0, 0]).T, rate) > 0.99
    voice = client.play(sound, position=[0, 0, -11], spread=0.5, **river)
    assert "spread is 0.75" in client.call("voice.explain", handle=voice)["text"]


def test_spread_follows_its_bus_and_the_mono_profile(client):
    sound = client.load(hiss())
    client.call("bus.set", name="music", volume=0.5)
    heard = hear(client, sound, position=[1, 0, 0], spread=1, bus="music")
    assert level(heard) == pytest.approx(-26, abs=0.5)
    client.call("bus.create", name="later", highpass=20000)
    assert level(hear(client, sound, position=[1, 0, 0], spread=1, bus="later")) < -33
    client.call("profile.set", mono=True)
    point, wide = (hear(client, sound, position=[1, 0, 0], spread=spread) for spread in (0, 1))
    assert np.abs(point - wide).max() < 1e-5


@pytest.mark.parametrize("mode, block", [("pan", 32), ("pan", 256), ("hrtf", 256)])
def test_width_changes_with_no_click(start, mode, block):
    client = start("--block", str(block)).connect()
    client.call("scene.set", spatial=mode)
    client.call("bus.create", name="brief")
    voice = client.play(client.load(np.stack([sine(100), sine(130)], 1)), loop=True,
                        position=[1, 0, -1], min_distance=5, fade_in=0.01)
    heard = [client.render(2048)]
    for keys in [{"spread": 1}, {"bus": "brief"}, {"position": None}, {"position": [-2, 0, 0]},
                 {"spread": 0}, {"near_distance": 0.1}, {"near_distance": None},
                 {"size": [9, 9, 9], "size_spreads": True},
                 {"size_spreads": False, "spread": 0.5, "fade": 0.03}, {"paused": True},
                 {"paused": False}, None]:
        if keys:
            client.call("voice.set", handle=voice, **keys)
        else:
            client.call("bus.free", name="brief")
        heard.append(client.render(4096))
    heard = np.concatenate(heard)
    assert largest_step(heard) < 0.03 * np.abs(heard).max()


def test_a_fade_moves_the_spread(client):
    voice = client.play(client.load(hiss()), loop=True, position=[0, 0, -1])
    client.skip(1024)
    client.call("voice.set", handle=voice, spread=1, fade=2)
    client.skip(0.9 * RATE)
    assert correlation(*client.render(RATE // 5).T) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("mode", MODES)
def test_near_distance_is_where_the_direction_starts_to_fade(at_each_rate, mode):
    client, rate = at_each_rate
    client.call("scene.set", spatial=mode)
    sound, place = client.load(hiss(rate=rate)), {"position": [3, 0, 0], "seconds": 0.05}
    for keys, alike in [({"near_distance": 2}, 1), ({"near_distance": 6}, 6),
                        ({"near_distance": None}, 10)]:
        heard = hear(client, sound, min_distance=10, **keys, **place)
        assert np.abs(heard - hear(client, sound, min_distance=alike, **place)).max() < 1e-6
    voice = client.play(sound, position=[3, 0, 0], min_distance=10, near_distance=6)
    told = client.call("voice.explain", handle=voice)
    assert sum(stage["db"] for stage in told["stages"]) == 0
    assert "near_distance of 6" in told["text"]
