"""Makes sound files for tests, with the programs that people make them with."""
import struct
import subprocess

import numpy as np


def run(*command, stdin=None):
    """Gives what the program writes to a pipe."""
    return subprocess.run(list(map(str, command)), input=stdin, stdout=subprocess.PIPE,
                          check=True).stdout


def ffmpeg(source, *options):
    return run("ffmpeg", "-nostdin", "-v", "error", "-y", "-i", source, *options)


def encode(source, outputs):
    """One run of ffmpeg for many files beside `source`: `outputs` maps each name to its options."""
    paths = {name: source.parent / name for name in outputs}
    ffmpeg(source, *(word for name, options in outputs.items()
                     for word in [*options.split(), paths[name]]))
    return paths


def chunk(name, body):
    return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def wav(samples, rate=48000, extra=b""):
    """The bytes of a float WAV file, or of a 16-bit one for int16 samples."""
    samples = np.asarray(samples)
    is_float = samples.dtype != np.int16
    channels, size = samples[0].size if len(samples) else 1, 4 if is_float else 2
    header = struct.pack("<HHIIHH", 3 if is_float else 1, channels, rate,
                         rate * channels * size % 2**32, channels * size, 8 * size)
    data = samples.astype("<f4" if is_float else "<i2").tobytes()
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", header) + chunk(b"data", data) + extra)


def amb(samples, rate=48000):
    """The bytes of a float WAV file whose header says that it is B-format."""
    channels = samples.shape[1]
    header = struct.pack("<HHIIHHHHI", 0xfffe, channels, rate, rate * channels * 4, channels * 4,
                         32, 22, 32, 0) + bytes.fromhex("030000002107d3118644c8c1ca000000")
    return chunk(b"RIFF", b"WAVE" + chunk(b"fmt ", header)
                 + chunk(b"data", samples.astype("<f4").tobytes()))


def plane_wave(signal, azimuth, elevation=0, channels=4, fuma=False):
    """From so many degrees clockwise and up. Past the first order the channels hold a mere hiss."""
    azimuth, elevation = np.radians([azimuth, elevation])
    x, y = np.cos(elevation) * np.array([np.cos(azimuth), -np.sin(azimuth)])
    z = np.sin(elevation)
    first = np.outer(signal, [0.5 ** 0.5, x, y, z] if fuma else [1, y, z, x])
    rest = np.random.default_rng(2).uniform(-0.1, 0.1, (len(signal), channels - 4))
    return np.hstack([first, rest]).astype("f4")


def cue_points(*points):
    """Each is (number, frame, label or None)."""
    cues = b"".join(struct.pack("<II4sIII", number, 0, b"data", 0, 0, frame)
                    for number, frame, _ in points)
    labels = b"".join(chunk(b"labl", struct.pack("<I", number) + label + b"\0")
                      for number, _, label in reversed(points) if label is not None)
    return (chunk(b"LIST", b"INFO" + chunk(b"INAM", b"title\0")) +
            chunk(b"cue ", struct.pack("<I", len(points)) + cues) +
            chunk(b"LIST", b"adtl" + chunk(b"note", b"\1\0\0\0odd") + labels))


def smpl(first, last, kind=0):
    """A loop chunk. It names the last frame that is played. Kind 1 runs to and fro, 2 backward."""
    return chunk(b"smpl", struct.pack("<15I", 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, kind, first, last,
                                      0, 0))


def id3_with_cover(size=70000):
    picture = b"\0image/jpeg\0\3\0" + np.random.default_rng(1).bytes(size)
    frame = b"APIC" + struct.pack(">IH", len(picture), 0) + picture
    return b"ID3\3\0\0" + bytes(len(frame) >> shift & 0x7f for shift in (21, 14, 7, 0)) + frame


def write(path, content):
    path.write_bytes(content)
    return path


def music(seconds, rate=48000, seed=1):
    """Stereo that never repeats, so that audio from the wrong place cannot pass for the right."""
    time = np.arange(round(seconds * rate)) / rate
    hiss = np.random.default_rng(seed).uniform(-0.02, 0.02, (len(time), 2))
    sweeps = [np.sin(2 * np.pi * (hz + 40 * time) * time) for hz in (200, 330)]
    return (0.4 * np.stack(sweeps, axis=1) + hiss).astype("f4")


def load(client, path, **params):
    return client.call("sound.load", path=str(path), **params)


def heard(client, sound, frames, **params):
    """What one voice of the sound renders. The voice is gone afterwards."""
    voice = client.play(sound, **params)
    audio = client.render(frames)[:int(frames)]
    client.notify("voice.stop", handle=voice)
    client.skip(512)
    return audio


def error_db(audio, wanted):
    """How far the difference lies below what is wanted."""
    return 10 * np.log10(np.sum((audio - wanted) ** 2, dtype="f8") / np.sum(wanted ** 2) + 1e-30)
