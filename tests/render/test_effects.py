"""Each effect's right values, and the high-pass of voices and buses."""
import numpy as np
import pytest
from scipy.signal import fftconvolve, hilbert
from support.audio import EACH_RATE, RATE, db, frequency, largest_step, noise, rms, sine, spectrum
from support.effects import SHAPES, both, compressed_db, cookbook_db, response_db, through


def test_the_equaliser_has_the_cookbooks_response(at_each_rate):
    client, rate = at_each_rate
    for shape in SHAPES:
        for centre, gain_db, q in (40, 12, 0.707), (1000, -18, 6), (19000, 9, 0.3):
            band = {"shape": shape, "frequency": centre, "gain_db": gain_db, "q": q}
            hz, heard = response_db(client, rate // 3, effects=[{"type": "eq", **band}])
            wanted = cookbook_db(hz, rate, **band)
            assert np.abs(heard - wanted)[wanted > -70].max() < 0.05, band


@pytest.mark.parametrize("rate", [8000, 192000])
def test_the_equaliser_is_stable_at_its_extremes(start, rate):
    client = start("--rate", str(rate)).connect()
    for shape in SHAPES:
        for centre in 1, rate / 2, 1e6:
            for gain_db, q in (48, 100), (-48, 0.01):
                band = {"type": "eq", "shape": shape, "frequency": centre, "gain_db": gain_db,
                        "q": q}
                client.call("bus.create", name=f"{shape} {centre} {q}", effects=[band])
    for bus in client.call("bus.list")["buses"][3:]:
        client.play(client.load(both(noise(64 / rate, rate=rate))), bus=bus["name"])
    peaks = []
    for _ in range(2):
        client.skip(8192)
        peaks.append([bus["peak"] for bus in client.call("bus.list")["buses"]])
    assert np.isfinite(peaks).all() and np.max(peaks) < 1000


def test_a_frequency_past_nyquist_counts_as_just_under_it(client):
    for shape, low, high in [("lowpass", -0.01, 0.01), ("peak", -0.01, 0.01),
                             ("highpass", -300, -70)]:
        band = {"type": "eq", "shape": shape, "frequency": 30000, "gain_db": 12}
        heard = response_db(client, 8192, effects=[band])[1]
        assert low < heard.min() and heard.max() < high


def test_the_high_pass_is_a_butterworth_on_voices_and_buses(at_each_rate):
    client, rate = at_each_rate
    for cutoff in 80, 5000:
        for keys in {"highpass": cutoff}, {"voice": {"highpass": cutoff}}:
            hz, heard = response_db(client, rate // 4, **keys)
            wanted = cookbook_db(hz, rate, "highpass", cutoff, q=0.5 ** 0.5)
            assert np.abs(heard - wanted)[wanted > -50].max() < 0.2, keys


@pytest.mark.parametrize("noun", ["voice", "bus"])
def test_a_high_pass_comes_and_goes_with_no_click_and_fades_in_octaves(client, noun):
    voice = client.play(client.load(both(sine(200))), loop=True, bus="music")
    target = {"handle": voice} if noun == "voice" else {"name": "music"}
    heard = [client.render(1024)]
    for cutoff in 9000, 30, 0, 400, 20000, 0:
        client.call(f"{noun}.set", highpass=cutoff, **target)
        heard.append(client.render(2048))
    assert largest_step(np.concatenate(heard)) < 2 * 0.5 * 2 * np.pi * 200 / RATE
    for cutoff in 2000, 0:
        client.call(f"{noun}.set", highpass=cutoff, fade=1, **target)
        halfway = client.render(RATE + 2048)[RATE // 2 - 240:RATE // 2 + 240, 0]
        assert db(np.abs(halfway).max() / 0.5) == pytest.approx(-3, abs=0.6)
    at = round(client.call("voice.get", handle=voice)["seconds"] * RATE)
    assert (client.render(256)[:, 0] == np.roll(sine(200), -at)[:256]).all()


def test_the_compressor_divides_what_is_over_its_threshold(at_each_rate):
    client, _ = at_each_rate
    for hz, over, ratio, attack, release in [
            (1000, -3, 4, 0.01, 0.1), (1000, 12, 4, 0.01, 0.1), (50, 24, 2, 0.02, 0.001),
            (5000, 30, 20, 0, 1), (40, 6, 1000, 0.001, 0.01)]:
        heard = compressed_db(client, over - 30, hz, threshold_db=-30, ratio=ratio, attack=attack,
                              release=release)
        assert heard + 30 == pytest.approx(min(over, over / ratio), abs=0.1)
    assert compressed_db(client, -20, knee_db=8, makeup_db=6) == pytest.approx(-14.75, abs=0.05)


def test_attack_and_release_are_time_constants(client):
    level = np.repeat([0.01, 1, 0.01], RATE // 2)
    heard = through(client, both(level), effects=[
        {"type": "compressor", "threshold_db": -20, "ratio": 2, "attack": 0.05, "release": 0.2}])
    gain_db = db(heard[:, 0] / level)
    assert gain_db[round(0.55 * RATE)] == pytest.approx(-10 * (1 - 1 / np.e), abs=0.1)
    assert gain_db[round(1.2125 * RATE)] == pytest.approx(-10 / np.e, abs=0.1)


@pytest.mark.parametrize("listens, speaks", [("music", "dialogue"), ("dialogue", "music")])
def test_a_side_chain_acts_at_once_and_ends_with_its_bus(client, listens, speaks):
    client.call("bus.set", name=speaks, volume=0.5)
    client.call("bus.set", name=listens, effects=[
        {"type": "compressor", "threshold_db": -26, "ratio": 2, "attack": 0, "release": 0.01,
         "sidechain": speaks}])
    client.play(client.load([[1.0, 0]] * 4800), bus=listens, loop=True)
    client.play(client.load([[0, 1.0]] * 4800), bus=speaks, loop=True, at=1024)
    heard = client.render(2048)[:, 0]
    assert (heard[:1024] == 1).all() and db(heard[1040:]) == pytest.approx(-10, abs=0.02)
    client.call("bus.free", name=speaks)
    assert client.render(RATE // 3)[-1] == pytest.approx([1, 1])
    kept = client.call("bus.get", name=listens)["effects"][0]
    assert kept["ratio"] == 1 and "sidechain" not in kept


def test_a_side_chain_acts_at_once_in_a_chain_that_waited_for_its_response(client):
    response = client.load(np.append(1, np.zeros(RATE)))
    client.play(client.load([[1.0, 0]] * 4800), bus="music")
    client.play(client.load([[0, 1.0]] * 4800), bus="dialogue")
    client.call("bus.set", name="music", effects=[
        {"type": "compressor", "ratio": 2, "attack": 0, "sidechain": "dialogue"},
        {"type": "convolution", "sound": response}])
    assert db(client.render(256)[16:, 0]) == pytest.approx(-10, abs=0.02)


def test_side_chains_in_a_circle_settle(client):
    def listen(name, to):
        client.call("bus.set", name=name,
                    effects=[{"type": "compressor", "ratio": 2, "sidechain": to}])
    listen("music", "dialogue"), listen("dialogue", "music"), listen("effects", "music")
    client.call("bus.set", name="effects", parent="music")
    client.play(client.load([[1.0, 0]] * 4800), bus="effects", loop=True)
    client.play(client.load([[0, 1.0]] * 4800), bus="dialogue", loop=True)
    # With x and y the dB over -20: x = 20 - x / 2 - y / 2, and y = 20 - x / 2.
    assert db(client.render(RATE)[-1]) == pytest.approx([8 - 20, 16 - 20], abs=0.1)


@pytest.mark.parametrize("peak", [0.25, 1])
def test_drive_adds_harmonics_and_no_aliases(at_each_rate, peak):
    client, rate = at_each_rate
    heard = through(client, both(sine(5000, 0.2, peak, rate)),
                    effects=[{"type": "drive", "amount": 0.5}])
    hz, power = spectrum(heard[512:, 0], rate)
    is_harmonic = np.abs(hz - np.round(hz / 5000) * 5000) < 60
    assert 10 * np.log10(power[~is_harmonic].sum() / power.sum()) < -70
    assert 10 * np.log10(power[np.abs(hz - 15000) < 60].sum() / power.sum()) > -25


@pytest.mark.parametrize("rate", [8000, *EACH_RATE])
def test_drive_at_rest_is_a_delay_of_under_a_millisecond(start, rate):
    client, sound = start("--rate", str(rate)).connect(), noise(0.05, rate=rate)
    for keys in {"amount": 0}, {"amount": 1, "wet": 0}:
        heard = through(client, both(sound), len(sound) + 64,
                        effects=[{"type": "drive", **keys}])[:, 0]
        delay = np.flatnonzero(heard)[0]
        assert delay < rate / 1000 and (heard[delay:delay + len(sound)] == sound).all()
    loud = through(client, both(sine(50, 0.1, 8, rate)), effects=[{"type": "drive"}])
    assert np.abs(loud).max() == pytest.approx(1.03, abs=0.03)


def test_a_still_chorus_is_a_comb(at_each_rate):
    client, rate = at_each_rate
    for frames, feedback in (3, -0.5), (100, 0.7):
        hz, heard = response_db(client, rate // 4, effects=[
            {"type": "chorus", "delay": frames / rate, "depth": 0, "feedback": feedback,
             "wet": 0.4}])
        delayed = np.exp(-2j * np.pi * hz * frames / rate)
        wanted = np.abs(0.6 + 0.4 * delayed / (1 - feedback * delayed))
        assert np.abs(10 ** (heard / 20) - wanted).max() < 1e-3


@pytest.mark.parametrize("waveform", ["sine", "triangle"])
def test_a_chorus_swings_its_delay(at_each_rate, waveform):
    client, rate = at_each_rate
    tone = sine(500, 0.6, rate=rate)
    heard = through(client, both(tone), effects=[
        {"type": "chorus", "delay": 0.01, "depth": 0.08, "rate": 5, "wet": 1,
         "waveform": waveform}])
    kept = slice(rate // 10, rate // 2)
    swing = -np.angle(hilbert(heard, axis=0) / hilbert(tone)[:, None])[kept] / (2 * np.pi * 500)
    wanted = np.sin(2 * np.pi * (5 * np.arange(len(tone))[kept, None] / rate + [0, 0.25]))
    if waveform == "triangle":
        wanted = np.arcsin(wanted) * 2 / np.pi
    assert np.abs(swing - 0.0008 * wanted).max() < 2e-5


def room(seconds, rate, channels=2):
    samples = noise(seconds * channels, 0.02, seed=7, rate=rate)
    samples = samples[:len(samples) // channels * channels].reshape(-1, channels)
    return samples * np.exp(-3 * np.linspace(0, 1, len(samples)))[:, None].astype("f4")


@pytest.mark.parametrize("rate, block, seconds, channels", [
    (44100, 256, 0.3, 1), (48000, 256, 2, 2), (96000, 1024, 0.01, 2), (48000, 32, 0.2, 2),
    pytest.param(96000, 64, 10, 2, marks=pytest.mark.sweep)])
def test_convolution_is_the_direct_one(start, rate, block, seconds, channels):
    client = start("--rate", str(rate), "--block", str(block)).connect()
    impulse, sound = room(seconds, rate, channels), noise(0.8, rate=rate).reshape(-1, 2)
    wanted = 0.5 * fftconvolve(sound.astype("f8"), impulse.astype("f8"), axes=0)
    wanted[:len(sound)] += 0.25 * sound
    client.call("scene.set", effects=[
        {"type": "convolution", "sound": client.load(impulse), "wet": 0.5, "dry": 0.25}])
    for _ in range(2):  # the second time, it has come to rest
        client.play(client.load(sound))
        heard = client.render(len(wanted))[:len(wanted)]
        assert db(np.abs(heard - wanted).max() / np.abs(wanted).max()) < -110
        client.skip(5 * 32768 if seconds > 1 else rate // 4)


def test_a_response_at_another_rate_keeps_its_gain_and_its_times(client):
    impulse = np.zeros(4410)
    impulse[2205] = 0.5
    effect = {"type": "convolution", "sound": client.load(impulse, 22050)}
    heard = through(client, both(sine(1000, 0.2)), RATE // 2, effects=[effect])[:, 0]
    assert np.abs(heard[5200:14000] - 0.5 * sine(1000, 0.2)[400:9200]).max() < 1e-3
    assert frequency(heard) == pytest.approx(1000, abs=0.1)


@pytest.mark.parametrize("layout, gains", [
    ("mono", [0.375]), ("5.1", [0.5, 0.25, 0.5, 0.5, 0.5, 0.25])])
def test_a_stereo_response_has_a_side_for_each_speaker(start, layout, gains):
    client = start("--layout", layout).connect()
    sound = np.ones((512, len(gains)))
    heard = through(client, sound,
                    effects=[{"type": "convolution", "sound": client.load([[0.5, 0.25]])}])
    assert rms(heard) == pytest.approx(gains, abs=1e-5)
