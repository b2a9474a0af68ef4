"""A sound has the length, loop and level that its file states, loaded or streamed."""
import struct

import numpy as np
import pytest

from support import trackers
from support.audio import RATE
from support.sound_files import (chunk, encode, error_db, ffmpeg, heard, load, music, run, smpl,
                                 wav, write)

FRAMES = 24002
SAMPLES = (music(1)[:FRAMES] * 32767).astype("i2")
WANTED = SAMPLES / 32768


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "source.wav", wav(SAMPLES))


def both_ways(client, data):
    return [client.call("sound.load", data=data, stream=stream) for stream in (False, True)]


def assert_is(client, data, wanted, within_db=-100, slack=0):
    for sound in both_ways(client, data):
        assert abs(sound["frames"] - len(wanted)) <= slack
        frames = min(sound["frames"], len(wanted))
        assert error_db(heard(client, sound["handle"], frames), wanted[:frames]) < within_db
        late = heard(client, sound["handle"], 2048, offset=0.1)
        assert error_db(late[1024:], wanted[5824:6848]) < within_db


def decoded_by_ffmpeg(path):
    return np.frombuffer(ffmpeg(path, "-f", "f32le", "-"), "f4").reshape(-1, 2)


def aiff(mode, start, end):
    def big(name, body):
        return name + struct.pack(">I", len(body)) + body
    markers = struct.pack(">HHI4sHI2x", 2, 7, start, b"\2go", 9, end)
    return big(b"FORM", b"AIFF" + big(b"COMM", struct.pack(">HIH", 2, FRAMES, 16)
                                      + bytes.fromhex("400ebb80000000000000"))
               + big(b"MARK", markers) + big(b"INST", struct.pack(">8x3H6x", mode, 7, 9))
               + big(b"SSND", bytes(8) + SAMPLES.astype(">i2").tobytes()))


@pytest.mark.parametrize("first, end", [(0, FRAMES), (1000, 3500), (5, 8)])
def test_a_loop_runs_in_its_own_direction(client, first, end):
    forward = WANTED[first:end]
    to_and_fro = np.concatenate([forward[-2:0:-1], forward])
    for data, repeated in [(wav(SAMPLES, extra=smpl(first, end - 1, 1)), to_and_fro),
                           (wav(SAMPLES, extra=smpl(first, end - 1, 2)), forward[::-1]),
                           (aiff(1, first, end), forward), (aiff(2, first, end), to_and_fro)]:
        wanted = np.concatenate([WANTED[:end], *3 * [repeated]])
        for sound in both_ways(client, data):
            assert error_db(heard(client, sound["handle"], len(wanted), loop=True), wanted) < -100


@pytest.mark.parametrize("kind", [1, 2])
def test_a_loop_that_turns_leaves_a_single_play_as_it_is(client, tmp_path, kind):
    data = wav(SAMPLES, extra=smpl(1000, 3499, kind))
    assert_is(client, data, WANTED)
    path = write(tmp_path / "turns.wav", data)
    before = client.call("stats")["sound_bytes"]
    first = load(client, path)
    second = load(client, path)
    assert client.call("stats")["sound_bytes"] == before + first["bytes"]
    assert (second["loop_start"], second["loop_end"]) == (1000 / RATE, 3500 / RATE)
    for sound in (first, second):
        client.call("sound.free", handle=sound["handle"])
    assert client.call("stats")["sound_bytes"] == before


@pytest.mark.parametrize("restart, effect, pattern", [(0, b"\0\0", 0), (1, b"\0\0", 1),
                                                      (0, b"\x0b\2", 2), (2, b"\x0b\1", 1)])
def test_a_module_repeats_from_its_restart_or_jump(client, restart, effect, pattern):
    seconds = trackers.ROWS * trackers.ROW_FRAMES / RATE
    tune = trackers.mod_of_three_patterns(restart, effect)
    for data in (tune, trackers.power_packed(tune)):
        sound = client.call("sound.load", data=data, stream=True)
        assert (sound["loop_start"], sound["loop_end"]) == pytest.approx(
            (pattern * seconds, 3 * seconds), abs=1e-4)


@pytest.mark.parametrize("encoding", ["ima-adpcm", "ms-adpcm"])
def test_adpcm_has_its_stated_length_and_its_short_last_block(client, source, encoding):
    path = source.with_name("adpcm.wav")
    run("sox", source, "-e", encoding, path)
    run("sox", path, "-e", "float", path.with_name("decoded.f32"))
    whole = path.read_bytes()
    wanted = np.fromfile(path.with_name("decoded.f32"), "f4").reshape(-1, 2)[:FRAMES]
    assert_is(client, whole, wanted)
    head, _, blocks = whole.partition(b"data")
    block = struct.unpack_from("<H", head, 32)[0]
    per_block = struct.unpack_from("<H", head, 38)[0]
    count = 12000 // per_block
    short = blocks[4:4 + count * block - 64]
    cut = chunk(b"RIFF", head[8:] + chunk(b"data", short) + smpl(100, 199))
    for data in (cut, whole[:len(head) + 8 + len(short)]):
        assert_is(client, data, wanted[:count * per_block - 64])
    assert client.call("sound.load", data=cut)["loop_end"] == 200 / RATE


def test_gsm_has_its_stated_length(client, source):
    run("sox", source, "-c", 1, "-e", "gsm-full-rate", source.with_name("gsm.wav"))
    assert load(client, source.with_name("gsm.wav"))["frames"] == FRAMES


@pytest.mark.parametrize("options", [
    "-rf64 always -f wav", "-f w64", "-f caf", "-f au", "-f wv", "-f flac",
    "-f oga -page_duration 9", "-f wv -sample_fmt fltp", "-f wv -sample_fmt s32p"])
def test_lossless_containers_whole_piped_and_cut_short(client, source, options):
    whole = encode(source, {"whole": options})["whole"].read_bytes()
    for data in (whole, ffmpeg(source, *options.split(), "-")):
        assert_is(client, data, WANTED)
        cut = data[:len(data) * 3 // 4 + 1]
        if "wv" in options:  # one block holds half a second, and is lost as a whole
            continue
        frames = client.call("sound.load", data=cut)["frames"]
        assert 0.5 * FRAMES < frames < 0.8 * FRAMES
        assert_is(client, cut, WANTED[:frames])


def test_wavpack_has_its_loop_and_plays_what_it_has(client, source):
    path = source.with_name("a.wv")
    run("wavpack", "-q", "--blocksize=2000", "-w", "LOOPSTART=4800", source, "-o", path)
    assert load(client, path)["loop_start"] == 0.1
    data = path.read_bytes()
    assert_is(client, data, WANTED)
    assert_is(client, data[:len(data) * 3 // 4], WANTED[:17000], slack=1000)


@pytest.mark.parametrize("bits", [8, 24, 32])
@pytest.mark.parametrize("container", ["--no-ogg", "--ogg"])
def test_flac_at_any_depth(client, source, bits, container):
    deep, path = source.with_name("deep.wav"), source.with_name("out")
    run("sox", source, "-b", bits, deep)
    run("flac", "--totally-silent", container, "-T", "LOOPSTART=4800", deep, "-o", path)
    assert_is(client, path.read_bytes(), decoded_by_ffmpeg(deep))
    assert load(client, path)["loop_start"] == 0.1


@pytest.mark.parametrize("codec", ["libvorbis", "libopus", "flac"])
@pytest.mark.parametrize("picture_seconds", [0.04, 1])
def test_ogg_with_a_picture_track(client, source, codec, picture_seconds):
    path = source.with_name("cover.ogg")
    ffmpeg(source, "-f", "lavfi", "-i", f"color=red:s=64x64:d={picture_seconds}", "-c:v",
           "libtheora", "-c:a", codec, path)
    assert_is(client, path.read_bytes(), WANTED, -15)


def test_opus_tags_count_at_48_khz(client, source):
    path = encode(source, {"a.opus": "-ar 16000 -metadata LOOPSTART=4800 -metadata LOOPEND=9600"})
    sound = load(client, path["a.opus"])
    assert (sound["rate"], sound["loop_start"], sound["loop_end"]) == (16000, 0.1, 0.2)


def test_tags_after_an_mp3_are_not_played(client, source):
    plain = encode(source, {"a.mp3": "-id3v2_version 0"})["a.mp3"].read_bytes()
    decoy = plain[:4000]  # bytes of a tag that look like audio
    ape = decoy + b"APETAGEX" + struct.pack("<4I8x", 2000, len(decoy) + 32, 1, 0)
    lyrics = b"LYRICSBEGIN" + decoy + b"%06dLYRICS200" % (len(decoy) + 11)
    id3v1, size = b"TAG".ljust(128, b"\0"), b"\4\0\x10\0\0" + bytes(divmod(len(decoy), 128))
    for tags in (ape, ape + id3v1, ape + lyrics + id3v1, b"ID3" + size + decoy + b"3DI" + size):
        assert [sound["frames"] for sound in both_ways(client, plain + tags)] == [FRAMES, FRAMES]


def test_an_mp3_that_cannot_loop_without_a_gap_is_told_the_cure(daemon, client, source):
    paths = encode(source, {"tagged.mp3": "", "bare.mp3": "-write_xing 0"})
    for path in paths.values():
        sound = load(client, path)["handle"]
        for loop in (False, True):
            text = client.call("voice.explain", handle=client.play(sound, loop=loop))["text"]
            assert ("with lame" in text) == (loop and path.name == "bare.mp3")
    assert "bare.mp3" in daemon.log and "gap" in daemon.log and "tagged" not in daemon.log


def test_what_cannot_be_read_is_refused_by_name(client, source):
    paths = encode(source, {"yamaha.wav": "-c:a adpcm_yamaha", "a.tta": "", "a.voc": ""})
    for path, name in zip(paths.values(), ["encoding 0x0020", "True Audio", "VOC"]):
        assert name in client.refusal("sound.load", path=str(path)).message


@pytest.mark.parametrize("ending, good, bad", [("ogg", [1000, 200000], [200001, 384000]),
                                               ("flac", [1000, 65535, 384000], [65537, 96001])])
def test_saving_refuses_a_rate_that_the_encoder_cannot_take(client, tmp_path, ending, good, bad):
    for rate in good + bad:
        path = write(tmp_path / f"a.{ending}", b"old")
        for channels in (1, 8):
            sound = client.call("sound.load", data=wav(np.zeros((999, channels)), rate))["handle"]
            if rate in good:
                client.call("sound.save", handle=sound, path=str(path))
                assert [load(client, path)[key] for key in ("rate", "frames")] == [rate, 999]
            else:
                error = client.refusal("sound.save", handle=sound, path=str(path))
                assert error.code == "invalid" and str(rate) in error.message
                assert path.read_bytes() == b"old"
