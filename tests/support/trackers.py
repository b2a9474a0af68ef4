"""The same little tune as a MOD, XM, S3M and IT file: one looped sine, struck anew on each row."""
import struct

import numpy as np

ROWS = 64
ROW_FRAMES = 5760  # speed 6 and tempo 125, at 48 kHz
CYCLE = 32
WAVE = np.round(100 * np.sin(2 * np.pi * np.arange(2 * CYCLE) / CYCLE)).astype("i1")
BASE_HZ = 8363 / CYCLE
SEMITONES = [row * 5 % 12 for row in range(ROWS)]


def mod():
    sample = struct.pack(">22sHBBHH", b"sine", len(WAVE) // 2, 0, 64, 0, len(WAVE) // 2)
    unused = struct.pack(">22sHBBHH", b"", 0, 0, 0, 0, 1)
    periods = [428, 404, 381, 360, 339, 320, 302, 285, 269, 254, 240, 226]
    pattern = b"".join(struct.pack(">HH12x", periods[note], 0x1000) for note in SEMITONES)
    return (b"tune".ljust(20, b"\0") + sample + 30 * unused + bytes([1, 127]) + bytes(128)
            + b"M.K." + pattern + WAVE.tobytes())


def xm():
    header = struct.pack("<17s20sB20sHI8H256x", b"Extended Module: ", b"tune", 0x1a,
                         b"FastTracker v2.00   ", 0x104, 276, 1, 0, 2, 1, 1, 1, 6, 125)
    notes = b"".join(bytes([49 + note, 1, 0, 0, 0, 0x80]) for note in SEMITONES)
    pattern = struct.pack("<IBHH", 9, 0, ROWS, len(notes)) + notes
    instrument = struct.pack("<I22sBHI", 263, b"sine", 0, 1, 40).ljust(263, b"\0")
    sample = struct.pack("<IIIBbBBbB22s", len(WAVE), 0, len(WAVE), 64, 0, 1, 128, 0, 0, b"")
    deltas = np.diff(WAVE, prepend=np.int8(0)).astype("i1")
    return header + pattern + instrument + sample + deltas.tobytes()


def s3m():
    sample_at, wave_at, pattern_at = 7, 12, 16  # in 16 bytes
    header = struct.pack("<28sBB2x6H4s6B10x", b"tune", 0x1a, 16, 2, 1, 1, 0, 0x1320, 2, b"SCRM",
                         64, 6, 125, 48, 0, 0)
    header += bytes([0] + 31 * [255] + [0, 255]) + struct.pack("<HH", sample_at, pattern_at)
    sample = struct.pack("<B12sBH3I4BI12x28s4s", 1, b"", 0, wave_at, len(WAVE), 0, len(WAVE), 64,
                         0, 0, 1, 8363, b"sine", b"SCRS")
    notes = b"".join(bytes([0x20, 0x40 + note, 1, 0]) for note in SEMITONES)
    return (header.ljust(16 * sample_at, b"\0") + sample + (WAVE.view("u1") ^ 0x80).tobytes()
            + struct.pack("<H", len(notes) + 2) + notes)


def it():
    sample_at = 192 + 2 + 8
    wave_at = sample_at + 80
    header = struct.pack("<4s26s2x8H6BHII", b"IMPM", b"tune", 2, 0, 1, 1, 0x214, 0x214, 9, 0,
                         128, 48, 6, 125, 128, 0, 0, 0, 0) + bytes(64 * [32] + 64 * [64])
    sample = struct.pack("<4s13s3B26s2B7I4x", b"IMPS", b"", 64, 0x11, 64, b"sine", 1, 0,
                         len(WAVE), 0, len(WAVE), 8363, 0, 0, wave_at)
    notes = b"".join(bytes([0x81, 3, 60 + note, 1, 0]) for note in SEMITONES)
    return (header + bytes([0, 255]) + struct.pack("<II", sample_at, wave_at + len(WAVE)) + sample
            + WAVE.tobytes() + struct.pack("<HH4x", len(notes), ROWS) + notes)


def mod_of_three_patterns(restart=0, last_effect=bytes(2)):
    """Each pattern lasts ROWS * ROW_FRAMES. The effect is a command and its value."""
    tune = mod()
    pattern = tune[1084:-len(WAVE)]
    return (tune[:950] + bytes([3, restart, 0, 1, 2]).ljust(130, b"\0") + b"M.K." + 2 * pattern
            + pattern[:-2] + last_effect + WAVE.tobytes())


def power_packed(plain):
    """PowerPacker's format, as one run of literal bytes."""
    runs, rest = divmod(len(plain) - 1, 3)
    bits = "0" + "11" * runs + f"{rest:02b}" + "".join(f"{byte:08b}" for byte in plain[::-1])
    bits += "0" * (-len(bits) % 32)
    return (b"PP20\t\t\t\t" + int(bits[::-1], 2).to_bytes(len(bits) // 8, "big")
            + struct.pack(">I", len(plain) << 8))


MODULES = {"mod": mod, "xm": xm, "s3m": s3m, "it": it}
