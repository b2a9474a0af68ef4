"""EFX's effects, heard through slots with the direct sound turned off."""
import re

import numpy as np
import pytest
from scipy.signal import butter, sosfilt

from support.audio import RATE, db, noise, rms, share_db, sine
from support.openal import AL, HEADERS, Loopback, integers
from support.rooms import t30

pytestmark = pytest.mark.unsanitized
FIELDS = """DENSITY DIFFUSION GAIN GAINHF GAINLF DECAY_TIME DECAY_HFRATIO DECAY_LFRATIO
    REFLECTIONS_GAIN REFLECTIONS_DELAY REFLECTIONS_PAN LATE_REVERB_GAIN LATE_REVERB_DELAY
    LATE_REVERB_PAN ECHO_TIME ECHO_DEPTH MODULATION_TIME MODULATION_DEPTH AIR_ABSORPTION_GAINHF
    HFREFERENCE LFREFERENCE ROOM_ROLLOFF_FACTOR DECAY_HFLIMIT""".split()


def parse_field(text):
    if text.startswith("{"):
        return tuple(map(float, re.findall(r"[-\d.]+", text)))
    return int(text, 16) if "x" in text else float(text)


PRESETS = {name: dict(zip(FIELDS, map(parse_field, re.findall(r"\{.*?\}|0x\d|[-\d.]+", values))))
           for name, values in re.findall(r"EFX_REVERB_PRESET_(\w+) \\\s+\{(.*)\}", HEADERS)}


def wet(al, samples, seconds, kind, **parameters):
    slot = al.slot(kind, **parameters)
    source = al.play(samples, DIRECT_FILTER=al.filter("LOWPASS", GAIN=0.0))
    al.send(source, slot)
    heard = al.render(round(seconds * al.attributes["FREQUENCY"]) // 256 * 256)
    al.alDeleteSources(1, integers(source))
    al.alDeleteAuxiliaryEffectSlots(1, integers(slot))
    al.render(2048)
    assert al.alGetError() == AL.NO_ERROR
    return heard


def middle_decay(response, low=250, high=5000):
    """In the octave midway between the frequencies at which bass and treble have their own."""
    middle = np.sqrt(low * high)
    band = butter(3, [middle / 2 ** 0.5, middle * 2 ** 0.5], "band", fs=RATE, output="sos")
    return t30(sosfilt(band, response, axis=0))


def test_each_preset_decays_in_its_stated_time(al):
    assert len(PRESETS) > 100
    ratios = {}
    for name, preset in PRESETS.items():
        decay = preset["DECAY_TIME"]
        start = preset["REFLECTIONS_DELAY"] + preset["LATE_REVERB_DELAY"]
        response = wet(al, [1.0], start + 0.2 + 0.9 * decay, "EAXREVERB", **preset)
        ratios[name] = middle_decay(response[round(start * RATE):], preset["LFREFERENCE"],
                                    preset["HFREFERENCE"]) / decay
    assert {name: ratio for name, ratio in ratios.items() if not 0.8 <= ratio <= 1.2} == {}


def test_the_standard_reverb_has_its_decay_and_its_delay(al):
    response = wet(al, [1.0], 1.2, "REVERB", DECAY_TIME=0.9, REFLECTIONS_DELAY=0.1)
    assert middle_decay(response) == pytest.approx(0.9, rel=0.2)
    assert np.abs(response[:round(0.099 * RATE)]).max() < 1e-6


def test_an_echo_repeats_on_alternate_sides(al):
    response = wet(al, [1.0], 0.5, "ECHO", DELAY=0.05, LRDELAY=0.1, DAMPING=0.0, FEEDBACK=0.5)
    frames, sides = np.nonzero(np.abs(response) > 0.1 * np.abs(response).max())
    assert list(frames[:4] / RATE) == pytest.approx([0.05, 0.15, 0.2, 0.3], abs=0.001)
    assert sides[0] == sides[2] != sides[1] == sides[3]
    peaks = response[frames, sides]
    assert peaks[2] / peaks[0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("band, hz", [("LOW", 30), ("MID1", 500), ("MID2", 3000), ("HIGH", 18000)])
def test_each_band_of_the_equalizer_has_its_gain(al, band, hz):
    tone = sine(hz, 1, 0.1)
    flat, raised = (rms(wet(al, tone, 0.4, "EQUALIZER", **{f"{band}_GAIN": gain})[9600:])
                    for gain in (1.0, 4.0))
    assert db(raised / flat) == pytest.approx([12, 12], abs=0.3)


@pytest.mark.parametrize("kind, delay", [("CHORUS", 0.016), ("FLANGER", 0.002)])
def test_a_chorus_and_a_flanger_delay_and_bend(al, kind, delay):
    still = wet(al, [1.0], 0.1, kind, DEPTH=0.0, FEEDBACK=0.0)
    assert np.argmax(still[:, 0]) == pytest.approx(delay * RATE, abs=2)
    bent = wet(al, sine(2000), 0.6, kind, DEPTH=1.0, RATE=5.0, FEEDBACK=0.0)
    assert share_db(bent[4800:, 0], 1990, 2010) < -6


def test_distortion_adds_harmonics(al):
    tone = sine(1000)
    clean, harsh = (share_db(wet(al, tone, 0.3, "DISTORTION", EDGE=edge)[4800:, 0], 2900, 3100)
                    for edge in (0.0, 0.8))
    assert clean < -60 and harsh > -12


def test_the_compressor_evens_out_levels_unless_it_is_off(al):
    def spread(on):
        quiet, loud = (rms(wet(al, sine(500, 1, peak), 0.9, "COMPRESSOR", ONOFF=on)[-4800:, 0])
                       for peak in (0.2, 3.2))
        return db(loud / quiet)
    assert spread(0) == pytest.approx(24, abs=0.2)
    assert spread(1) < 16


def test_each_send_has_its_own_slot_and_filter(opened):
    al = opened(Loopback, MAX_AUXILIARY_SENDS=4)
    source = al.play(noise(), LOOPING=1, DIRECT_FILTER=al.filter("LOWPASS", GAIN=0.0))
    slots = [al.slot("EQUALIZER") for _ in range(4)]

    def level():
        return rms(al.render(RATE // 2)[2400:, 0])
    al.send(source, slots[0])
    one = level()
    for send in 1, 2, 3:
        al.send(source, slots[send], send, al.filter("LOWPASS", GAIN=0.5))
    assert level() / one == pytest.approx(2.5, rel=0.03)
    al.alAuxiliaryEffectSlotf(slots[0], AL.EFFECTSLOT_GAIN, 0.5)
    al.alAuxiliaryEffectSloti(slots[1], AL.EFFECTSLOT_EFFECT, 0)
    assert level() / one == pytest.approx(1.5, rel=0.03)


@pytest.mark.parametrize("kind", ["EAXREVERB", "ECHO", "EQUALIZER", "DISTORTION"])
def test_an_effect_is_about_as_loud_as_on_openal_soft(al, soft, kind):
    settings = PRESETS["CAVE"] if kind == "EAXREVERB" else {}  # its versions agree on this one
    ours, theirs = (np.hypot(*rms(wet(each, noise(1, 0.1), 1, kind, **settings)[RATE // 2:]))
                    for each in (al, soft))
    assert abs(db(ours / theirs)) < 3
