"""What a loopback device renders: formats, queues, contexts and devices' settings."""
import os
import signal
import struct
import subprocess

import numpy as np
import pytest

from support.audio import BLOCK, RATE, db, noise, rms, sine
from support.openal import AL, ALC, Loopback, integers

pytestmark = pytest.mark.unsanitized
STEREO = np.stack([sine(440, 0.2), sine(3000, 0.2, 0.25)], axis=1)


def heard(al, data, form, frames=4096):
    source = al.source(BUFFER=al.buffer(data, form=getattr(AL, f"FORMAT_{form}")))
    al.alSourcePlay(source)
    assert al.alGetError() == AL.NO_ERROR
    return al.render(frames)


@pytest.mark.parametrize("form, encoding", [
    ("8", "u8"), ("16", "s16le"), ("_FLOAT32", "f32le"), ("_DOUBLE_EXT", "f64le"),
    ("_MULAW", "mulaw"), ("_ALAW_EXT", "alaw")])
def test_each_encoding_is_decoded_as_ffmpeg_does(al, form, encoding):
    def convert(data, source, target):
        return subprocess.check_output(["ffmpeg", "-v", "error", "-f", source, "-ac", "2",
                                        "-i", "-", "-f", target, "-"], input=data)
    data = convert(np.linspace(-1, 1, 8192, dtype="f4").tobytes(), "f32le", encoding)
    expected = np.frombuffer(convert(data, encoding, "f32le"), "f4").reshape(-1, 2)
    assert np.abs(heard(al, data, f"STEREO{form}") - expected).max() < 1e-6


@pytest.mark.parametrize("block_bytes, alignment", [(72, 0), (1024, 1017)])
def test_ima4_is_decoded_as_sox_does(al, tmp_path, block_bytes, alignment):
    frames = alignment or 65
    blocks = np.random.default_rng(1).integers(0, 256, (64, block_bytes), "u1") & 0xbb
    blocks[:, [1, 5]], blocks[:, [2, 6]], blocks[:, [3, 7]], blocks[:, 20] = 0, 60, 0, 0x7c
    (tmp_path / "in.wav").write_bytes(
        struct.pack("<4sI8sIHHIIHHHH4sI", b"RIFF", 40 + blocks.size, b"WAVEfmt ", 20, 0x11, 2, RATE,
                    RATE * block_bytes // frames, block_bytes, 4, 2, frames, b"data", blocks.size)
        + blocks.tobytes())
    decoded = subprocess.check_output(["sox", tmp_path / "in.wav", "-t", "f32", "-"])
    expected = np.frombuffer(decoded, "f4").reshape(-1, 2)[:4096]
    buffer = al.make("Buffer")
    al.alBufferi(buffer, AL.UNPACK_BLOCK_ALIGNMENT_SOFT, alignment)
    al.alBufferData(buffer, AL.FORMAT_STEREO_IMA4, blocks.tobytes(), blocks.size, RATE)
    al.alSourcePlay(al.source(BUFFER=buffer))
    assert rms(expected).min() > 0.01 and np.abs(al.render(4096) - expected).max() < 1e-6


@pytest.mark.parametrize("form, layout, channels, speakers", [
    ("QUAD32", "QUAD", 4, [0, 1, 2, 3]), ("REAR32", "QUAD", 4, [2, 3]),
    ("51CHN32", "5POINT1", 6, range(6)), ("71CHN32", "7POINT1", 8, range(8))])
def test_each_channel_reaches_its_speaker(opened, form, layout, channels, speakers):
    al = opened(Loopback, channels=channels, FORMAT_CHANNELS_SOFT=getattr(ALC, f"{layout}_SOFT"))
    levels, expected = np.arange(1, len(speakers) + 1) / 10, np.zeros(channels)
    expected[list(speakers)] = levels
    assert heard(al, np.tile(levels, (5000, 1)), form)[-1] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name, dtype", [("BYTE", "i1"), ("UNSIGNED_BYTE", "u1"), ("SHORT", "i2"),
                                         ("UNSIGNED_SHORT", "u2"), ("INT", "i4"),
                                         ("UNSIGNED_INT", "u4")])
def test_integers_are_rendered_to_scale_and_clipped(opened, name, dtype):
    al = opened(Loopback, dtype=dtype, FORMAT_TYPE_SOFT=getattr(ALC, f"{name}_SOFT"))
    limits = np.iinfo(dtype)
    frame = heard(al, np.tile([-0.5, 1.5], (5000, 1)), "STEREO_FLOAT32")[-1]
    assert list(frame) == [limits.min + 2 ** (limits.bits - 2), limits.max]


def test_a_queue_that_is_fed_as_it_plays_has_no_seam(al):
    whole, source = sine(440, 1, rate=44100), al.source()
    once = al.source(BUFFER=al.buffer(whole, 44100))
    al.alSourcePlay(once)
    expected = al.render(200 * BLOCK)
    parts = iter(np.array_split(whole, 61))
    al.queue(source, *(al.buffer(next(parts), 44100) for _ in range(3)))
    al.alSourcePlay(source)
    rendered = []
    while len(rendered) * 300 < len(expected):
        rendered.append(al.render(300))
        for name, part in zip(al.unqueue(source, al.get(source, "BUFFERS_PROCESSED")), parts):
            al.alBufferData(name, AL.FORMAT_MONO_FLOAT32, part.tobytes(), part.nbytes, 44100)
            al.queue(source, name)
    assert al.alGetError() == AL.NO_ERROR and al.get(source, "SOURCE_STATE") == AL.STOPPED
    assert np.abs(np.concatenate(rendered)[:len(expected)] - expected).max() < 1e-4


def test_a_queue_loops_as_a_whole(al):
    source = al.source(LOOPING=1)
    al.queue(source, *(al.buffer(part, form=AL.FORMAT_STEREO_FLOAT32)
                       for part in np.split(STEREO[:1000], [100, 100, 750])))
    al.alSourcePlay(source)
    assert np.abs(al.render(3000) - np.tile(STEREO[:1000], (3, 1))).max() < 1e-6


def test_a_buffer_that_is_longer_than_a_message_plays_across_its_parts(al):
    samples = np.resize((noise(1.01) * 127 + 128).astype("u1"), (9_000_000, 2))
    first = 17 * 2 ** 19 - 2000
    source = al.source(BUFFER=al.buffer(samples.tobytes(), form=AL.FORMAT_STEREO8),
                       SAMPLE_OFFSET=first)
    al.alSourcePlay(source)
    assert np.abs(al.render(4096) - (samples[first:first + 4096] / 128 - 1))[BLOCK:].max() < 1e-6
    assert al.get(source, "SAMPLE_OFFSET") == first + 4096


def test_only_mono_is_placed_unless_the_source_says_otherwise(al):
    def sides(source, **properties):
        al.set("Source", source, **properties)
        return list(rms(al.render(4096)[2048:]) > 0.01)
    mono = al.play(sine(440), POSITION=(1, 0, 0))
    assert sides(mono) == [False, True]
    assert sides(mono, SOURCE_SPATIALIZE_SOFT=0) == [True, True]
    assert sides(mono, POSITION=(-1, 0, 0), SOURCE_SPATIALIZE_SOFT=1) == [True, False]
    al.alSourceStop(mono)
    stereo = al.source(BUFFER=al.buffer(STEREO, form=AL.FORMAT_STEREO_FLOAT32), LOOPING=1)
    al.alSourcePlay(stereo)
    assert sides(stereo, POSITION=(1, 0, 0)) == [True, True]
    assert sides(stereo, SOURCE_SPATIALIZE_SOFT=1) == [False, True]
    assert sides(stereo, DIRECT_CHANNELS_SOFT=1) == [True, True]


def test_a_pitch_of_zero_holds_the_source(al):
    source = al.play(sine(440), PITCH=0.0)
    al.render(1024)
    assert (al.get(source, "SOURCE_STATE"), al.get(source, "SAMPLE_OFFSET")) == (AL.PLAYING, 0)
    al.set("Source", source, PITCH=1.0)
    assert rms(al.render(1024)).min() > 0.1


def test_deferred_changes_wait_until_they_are_processed(al):
    source = al.play(sine(440))
    al.alDeferUpdatesSOFT()
    al.set("Source", source, GAIN=0.0)
    assert rms(al.render(2048)[1024:]).min() > 0.1
    al.alProcessUpdatesSOFT()
    assert not al.render(2048)[1024:].any()


def test_contexts_share_buffers_and_each_has_its_own_listener(al):
    buffer = al.buffer(sine(440))
    al.alSourcePlay(al.source(BUFFER=buffer, POSITION=(1, 0, 0)))
    al.add_context()
    al.set("Listener", None, POSITION=(2, 0, 0), GAIN=0.5)
    al.alSourcePlay(al.source(BUFFER=buffer, POSITION=(1, 0, 0)))
    left, right = rms(al.render(4096)[2048:])
    assert db(left / right) == pytest.approx(-6, abs=0.1)
    al.alcDestroyContext(al.contexts.pop())
    assert al.alcGetCurrentContext() is None
    assert list(rms(al.render(1024)) > 0.01) == [False, True]


def test_a_reset_changes_the_hrtf_and_the_rate_while_a_source_plays(al):
    source = al.play(noise(), POSITION=(1, 0, 0))
    assert rms(al.render(4096)[:, 0]) < 1e-3
    assert al.alcResetDeviceSOFT(al.device, al.attribute_list(HRTF_SOFT=1, FREQUENCY=24000))
    assert al.device_integer(al.device, ALC.HRTF_STATUS_SOFT) == ALC.HRTF_ENABLED_SOFT
    assert 3 < np.diff(db(rms(al.render(4096))))[0] < 25
    assert al.get(source, "SAMPLE_OFFSET") == 3 * 4096


def test_a_loopback_device_outlives_its_daemon(al, sandbox):
    source = al.play(sine(440))
    al.render(1024)
    assert al.get(source, "SAMPLE_OFFSET") == 1024
    os.kill(*sandbox.daemons(), signal.SIGKILL)
    assert rms(al.render(1024)).min() > 0.1
    assert al.get(source, "SAMPLE_OFFSET") == 2048


def test_thousands_of_sources_start_at_once(opened):
    al = opened(Loopback, MONO_SOURCES=16384)
    buffer, names = al.buffer(np.full(2000, 1e-5)), integers(*[0] * 16384)
    al.alGenSources(len(names), names)
    for name in names:
        al.alSourcei(name, AL.BUFFER, buffer)
    al.alSourcePlayv(len(names), names)
    assert al.render(BLOCK)[-1] == pytest.approx([0.16384 * 0.596] * 2, rel=0.02)
