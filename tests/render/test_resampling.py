"""The resamplers' quality, through the socket."""
import numpy as np
import pytest

from support.audio import db, rms, sine, spectrum
from support.sound_files import wav

FRAMES, ONSET = 4096, 512
UNITY = 0.5 * 0.5  # the RMS in one ear of a centred tone of peak 0.5


def hear(client, hz, pitch, rate=44100):
    seconds = (FRAMES + 2 * ONSET) * pitch / 48000
    voice = client.play(client.load(sine(hz, seconds, rate=rate), rate), pitch=pitch)
    heard = client.render(ONSET + FRAMES)[ONSET:, 0]
    client.call("voice.stop", handle=voice)
    client.skip(512)
    return heard


def stray_db(heard, tone_hz, below=24001):
    """All but the tone itself, relative to the tone as it went in."""
    hz, power = spectrum(heard)
    stray = power[(np.abs(hz - tone_hz) > 8 * hz[1]) & (hz < below)].sum()
    return db(np.sqrt(stray / power.sum()) * rms(heard) / UNITY)


@pytest.mark.parametrize("quality, hz, limit", [
    ("high", 1000, -85), ("high", 10000, -70), ("fast", 1000, -85), ("fast", 10000, -25)])
def test_distortion_and_noise(client, quality, hz, limit):
    client.call("scene.set", quality=quality)
    for pitch in np.linspace(0.5, 1.25, 16):
        heard = hear(client, hz, pitch)
        assert stray_db(heard, hz * pitch) - db(rms(heard) / UNITY) < limit, pitch


@pytest.mark.parametrize("rate", [44100, 48000, 88200, 96000, 176400, 192000])
def test_high_is_flat_to_15_khz(client, rate):
    for pitch in (0.5, 0.77, 1):
        for hz in (1000, 5000, 9000, 12000, 14000, 15000):
            assert abs(db(rms(hear(client, hz, pitch, rate)) / UNITY)) < 0.5, (pitch, hz)


@pytest.mark.parametrize("rate", [8000, 22050, 44100, 48000, 96000, 192000])
def test_high_keeps_aliases_out_of_hearing(client, rate):
    random = np.random.default_rng(rate)
    for pitch in [2, 4, *random.uniform(1, 4, 10)]:
        edge = [28100 / pitch] if 28100 / pitch < 0.45 * rate else []
        for hz in [*edge, *random.uniform(0.02, 0.45, 4) * rate]:
            assert stray_db(hear(client, hz, pitch, rate), hz * pitch, 20000) < -60, (pitch, hz)


@pytest.mark.parametrize("quality", ["high", "fast"])
def test_a_low_tone_keeps_its_level_and_phase_at_any_pitch(client, quality):
    client.call("scene.set", quality=quality)
    for rate, pitch in [(44100, 0.01), (8000, 0.3), (48000, 2), (44100, 7), (192000, 5),
                        (48000, 64)]:
        hz = min(100, 1000 / pitch)
        seconds = np.arange(ONSET, ONSET + FRAMES) * pitch / 48000
        wanted = 0.5 * np.sqrt(0.5) * np.sin(2 * np.pi * hz * seconds)
        client.play(client.load(sine(hz, seconds[-1] + 0.02, rate=rate), rate), pitch=pitch)
        heard = client.render(ONSET + FRAMES)[ONSET:, 0]
        settled = seconds > 10 / rate  # past the ringing at the tone's own start
        assert np.abs(heard - wanted)[settled].max() < 1e-3, (rate, pitch)
        client.call("voice.stop_all")
        client.skip(512)


@pytest.mark.parametrize("pitch", [1.5, 2, 3, 4])
def test_a_tone_and_its_image_that_fold_onto_each_other_stay_out_of_hearing(client, pitch):
    for hz in np.linspace(28100 / pitch, 23000, 40):
        assert stray_db(hear(client, hz, pitch, 48000), hz * pitch, 20000) < -60, hz


@pytest.mark.parametrize("rate", [8000, 11025, 16000, 22050, 24000])
def test_a_low_rate_sound_keeps_its_treble_loaded_streamed_or_fed(client, rate):
    tone = sine(0.4 * rate, 0.5, rate=rate)
    feed = client.call("feed.open", rate=rate, channels=1, buffer=1)["handle"]
    client.call("feed.write", handle=feed, pcm=tone.astype("<f4").tobytes())
    stream = client.call("sound.load", data=wav(tone, rate), stream=True)["handle"]
    for sound in (client.load(tone, rate), stream, feed):
        client.play(sound)
        heard = client.render(2 * FRAMES)[FRAMES:, 0]
        assert abs(db(rms(heard) / UNITY)) < 0.5
        assert stray_db(heard, 0.4 * rate) < -58
        client.call("voice.stop_all")
        client.skip(1024)
