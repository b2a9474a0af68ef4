#!/usr/bin/python3
"""Writes small sound files of every format into a folder, for fuzz_media to start from."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import sound_files, trackers  # noqa: E402

TAGS = "-metadata LOOPSTART=10 -metadata LOOPLENGTH=0:00.01"


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    plain = sound_files.wav(sound_files.music(0.05, 8000), 8000, sound_files.smpl(10, 99))
    source = sound_files.write(folder / "loop.wav", plain)
    files = sound_files.encode(source, {
        "a.aiff": "", "a.flac": TAGS, "a.ogg": TAGS, "a.opus": TAGS, "a.mp3": TAGS,
        "a.oga": TAGS, "a.wv": TAGS, "a.caf": "", "a.w64": "", "rf64.wav": "-rf64 always",
        "ima.wav": "-c:a adpcm_ima_wav", "ms.wav": "-c:a adpcm_ms",
        "six.wav": "-ac 6", "six.opus": "-ac 6", "mp3.wav": "-c:a libmp3lame",
        "mono.ogg": "-ac 1 -ar 11025", "bare.mp3": "-write_xing 0 -id3v2_version 0"})
    links = [files[name].read_bytes() for name in ("mono.ogg", "a.opus")]
    sound_files.write(folder / "chain.ogg", b"".join(links))
    sound_files.write(folder / "id3.wav", sound_files.id3_with_cover(20) + plain)
    for form in ("wav", "aiff", "flac"):
        sound_files.write(folder / f"piped.{form}", sound_files.ffmpeg(source, "-f", form, "-"))
    for kind in (1, 2):
        data = sound_files.wav(sound_files.music(0.05, 8000), 8000, sound_files.smpl(9, 99, kind))
        sound_files.write(folder / f"turn{kind}.wav", data)
    field = sound_files.plane_wave(sound_files.music(0.02, 8000)[:, 0], 60, channels=9, fuma=True)
    sound_files.write(folder / "field.amb", sound_files.amb(field, 8000))
    sound_files.write(folder / "packed.mod", trackers.power_packed(trackers.mod()))
    for name, make in trackers.MODULES.items():
        sound_files.write(folder / f"tune.{name}", make())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: media_seeds.py FOLDER")
    main(Path(sys.argv[1]))
