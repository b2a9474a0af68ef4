"""The finer controls of the reverb and of the echo."""
import re
from pathlib import Path

import numpy as np
import pytest

from support.audio import RATE, db, largest_step, sine, spectrum
from support.desk import decay_time

EFX_PRESETS = Path("/usr/include/AL/efx-presets.h")


def response(client, seconds, **reverb):
    """Of a new reverb, to a click."""
    client.call("bus.create", name="room", reverb={"wet": 1, **reverb})
    client.skip(256)
    client.play(client.load([1.0]), dry=0, sends=[{"bus": "room", "reverb": True}])
    heard = client.render(seconds * client.info["rate"])
    client.call("bus.set", name="room", reverb={"wet": 0})
    client.skip(2048)
    client.call("bus.free", name="room")
    return heard


def band(samples, low, high, rate=RATE):
    hz = np.fft.rfftfreq(2 * len(samples), 1 / rate)[:, None]
    shape = 1 / np.sqrt((1 + (low / np.maximum(hz, 1)) ** 12) * (1 + (hz / high) ** 12))
    return np.fft.irfft(np.fft.rfft(samples, 2 * len(samples), 0) * shape, axis=0)[:len(samples)]


def energy_db(samples):
    return 10 * np.log10(np.sum(np.square(samples, dtype="f8")) + 1e-24)


@pytest.mark.parametrize("treble, bass", [(0.3, 1.6), (1.6, 0.4)])
def test_bass_and_treble_decay_by_their_ratios(client, treble, bass):
    heard = response(client, 1.5, decay=1, treble_decay=treble, bass_decay=bass)
    assert decay_time(band(heard, 500, 1000)) == pytest.approx(1, rel=0.12)
    assert decay_time(band(heard, 4700, 5300)) == pytest.approx(treble, rel=0.25)
    assert decay_time(band(heard, 90, 160)) == pytest.approx(bass, rel=0.25)


def test_the_early_and_late_parts_have_their_own_gains_and_delays(client):
    heard = response(client, 0.7, decay=0.3, damping=0, pre_delay=0.01, early_gain=0.5,
                     early_delay=0.09, late_gain=2, late_delay=0.1)
    assert np.flatnonzero(heard[:, 0])[0] == 4800 and not heard[6400:9600].any()
    assert energy_db(heard[:9600]) == pytest.approx(-6, abs=0.5)
    assert energy_db(heard[9600:]) == pytest.approx(6, abs=1)
    counts = [np.count_nonzero(response(client, 0.1, early_gain=1, late_gain=0, diffusion=share))
              for share in (0, 1)]
    assert counts == [8, 32]


def test_shelves_colour_the_input(client):
    plain = response(client, 0.4, decay=0.3)
    dull = response(client, 0.4, decay=0.3, treble_gain=0.01, treble_frequency=3000,
                    bass_gain=0.25, bass_frequency=400)
    for low, high, wanted in (40, 130, -12), (2800, 3200, -20), (12000, 20000, -40):
        change = energy_db(band(dull, low, high)) - energy_db(band(plain, low, high))
        assert change == pytest.approx(wanted, abs=2.5)


def test_a_flutter_echo_stands_out_of_the_tail(client):
    heard = response(client, 0.5, decay=2, damping=0, echo_depth=1, echo_time=0.1, diffusion=0)
    assert sorted(np.argsort(-np.abs(heard[:, 0]))[:4] // 4800) == [1] * 4
    assert energy_db(heard[9600:10560]) > energy_db(heard[8640:9600]) + 4


def test_modulation_widens_a_tone(client):
    shares = []
    for depth in 0, 1:
        client.call("scene.set", reverb={"wet": 1, "decay": 0.3, "modulation_depth": depth})
        client.play(client.load(sine(2000)), dry=0, sends=[{"reverb": True}])
        hz, power = spectrum(client.render(RATE)[RATE // 2:, 0])
        shares.append([power[np.abs(hz - 2000) > away].sum() / power.sum() for away in (30, 90)])
    assert shares[0][0] < 0.01 and shares[1][0] > 0.3 and shares[1][1] < 0.01


def test_any_change_is_smooth_and_the_reverb_comes_to_rest(client):
    random, audio = np.random.default_rng(5), []
    keys = client.call("describe")["methods"]["scene.set"]["params"]["reverb"]["keys"]
    finer = list(keys)[list(keys).index("treble_decay"):]
    client.call("scene.set", reverb={"wet": 0.1, "decay": 0.2})
    voice = client.play(client.load(sine(100)), loop=True, fade_in=0.05, dry=0,
                        sends=[{"reverb": True}])
    for _ in range(80):
        audio.append(client.render(1024))
        client.call("scene.set", reverb={
            str(key): random.uniform(*keys[key]["range"]) if random.random() < 0.6 else None
            for key in random.choice(finer, 4)})
    audio = np.concatenate(audio)
    assert np.abs(np.diff(audio, 2, axis=0)).max() < 0.004 * np.abs(audio).max()
    client.call("voice.stop", handle=voice)
    client.skip(3 * RATE)
    assert not client.render(256).any()


def test_the_later_of_damping_and_treble_decay_counts(client):
    client.call("scene.set", reverb={"treble_decay": 1.5, "early_gain": 2})
    reverb = client.call("scene.get")["reverb"]
    assert (reverb["treble_decay"], reverb["early_gain"], reverb["late_gain"]) == (1.5, 2, 1)
    client.call("scene.set", reverb={"damping": 1})
    assert client.call("scene.get")["reverb"]["treble_decay"] is None


def efx_presets():
    """The numbers of each, from OpenAL's header."""
    found = re.findall(r"#define EFX_REVERB_PRESET_(\w+) \\\n(.*)", EFX_PRESETS.read_text())
    return {name: [float(number) for number in re.findall(r"-?\d+\.\d+", text)]
            for name, text in found}


@pytest.mark.sweep
@pytest.mark.skipif(not EFX_PRESETS.exists(), reason="needs OpenAL's headers")
def test_every_efx_preset_decays_in_its_stated_time(start):
    rate, errors = 16000, {}
    client = start("--rate", str(rate)).connect()
    columns = dict(diffusion=1, wet=2, decay=5, treble_decay=6, bass_decay=7, early_gain=8,
                   early_delay=9, late_gain=13, late_delay=14, echo_time=18, echo_depth=19,
                   modulation_time=20, modulation_depth=21, treble_frequency=23, bass_frequency=24)
    for name, numbers in efx_presets().items():
        reverb = {key: numbers[column] for key, column in columns.items()}
        heard = response(client, 0.5 + 0.8 * reverb["decay"], **reverb,
                         treble_gain=numbers[3] ** 2, bass_gain=numbers[4] ** 2)
        tail = round((reverb["early_delay"] + max(reverb["late_delay"], 0.035)) * rate)
        errors[name] = decay_time(band(heard, 500, 1000, rate)[tail:], rate) / reverb["decay"] - 1
    print("EFX", min(errors.values()), max(errors.values()))
    assert len(errors) > 100
    assert {name: error for name, error in errors.items() if abs(error) > 0.2} == {}


def test_an_echo_has_a_tap_a_spread_and_a_dry_gain(client):
    client.call("bus.set", name="effects", echo=dict(delay=0.02, feedback=0.5, wet=0.5, dry=0.25,
                                                     tap=0.005, spread=1))
    client.play(client.load([[1.0, 1.0]]), bus="effects")
    wanted = np.zeros((2048, 2))
    wanted[0] = 0.25
    wanted[240::960, 0] = np.sqrt(2) * 0.5 ** np.arange(1, 3)
    wanted[960::960, 1] = np.sqrt(2) * 0.5 ** np.arange(1, 3)
    assert np.allclose(client.render(2048), wanted, atol=1e-6)


def test_each_round_of_a_damped_echo_is_duller(client):
    client.call("bus.set", name="effects", echo=dict(delay=0.02, feedback=0.5, wet=1, damping=0.75))
    client.play(client.load([1.0]), bus="effects", pan=-1)
    rounds = np.abs(np.fft.rfft(client.render(3840)[960:, 0].reshape(3, 960)))
    assert db(rounds[:, 0]) == pytest.approx([0, -6, -12], abs=0.1)
    assert db(rounds[:, 100]) == pytest.approx([0, -18, -36], abs=0.2)


def test_no_change_of_an_echo_clicks_and_off_is_dry(client):
    random, audio = np.random.default_rng(3), []
    client.play(client.load(sine(100, peak=0.2)), loop=True, bus="effects")
    for _ in range(60):
        audio.append(client.render(768))
        client.call("bus.set", name="effects", echo=dict(
            delay=0.03, feedback=0.3, tap=random.choice([0, 0.01, 0.05]),
            spread=random.choice([-0.9, 0, 0.9]),
            **{key: random.choice([0, 0.5, 1]) for key in ("wet", "dry", "damping")}))
    assert largest_step(np.concatenate(audio)) < 0.012
    client.call("bus.set", name="effects", echo=dict(wet=0, dry=0))
    assert client.render(2048)[1024:].max() == pytest.approx(0.2 * 0.5 ** 0.5, rel=1e-3)
