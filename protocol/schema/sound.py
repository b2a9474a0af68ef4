"""Sounds: what voices play."""
from generator.language import (LARGEST_INTEGER, Bool, Bytes, Choice, Double, Enum, Handle,
                                Include, Int, List, Method, Record, Struct, Text)
from schema.common import DETACH, LEASE

LOWEST_RATE, HIGHEST_RATE, MOST_CHANNELS = 1000, 384000, 8

KIND = Enum("sound_kind", ["loaded", "streamed", "feed", "playlist"])

PCM_FORMAT = Choice("format", "Of the samples in `pcm`; int16's full scale is 32,768.",
                    Enum("pcm_format", ["float32", "int16"]), default="float32")

AMBISONIC = Enum("ambisonic", ["auto", "ambix", "fuma"])

SOUND = Record("sound_info", [
    Handle("handle", "The sound."),
    Int("frames", "Its length; of a feed, what has been written.", unit="frames"),
    Int("rate", "Its sample rate.", unit="Hz"),
    Int("channels", "Its channels."),
    Double("duration", "Its length.", unit="seconds"),
    Double("loop_start", "The start of the file's own loop, else 0.", unit="seconds"),
    Double("loop_end", "The end of the file's own loop, else its length.", unit="seconds"),
    Choice("kind", "How it is held.", KIND),
    Bool("stream", "Whether it is decoded as it plays."),
    Int("bytes", "The memory that it holds, which other sounds may share.", unit="bytes"),
    Text("path", "Its file, as it was named.", optional=True),
    Bool("sound_field", "Whether it is ambisonic. Its channels are then the first order in AmbiX."),
])

MARKER = Struct("marker", [
    Double("seconds", "Where it is, from the start to the very end.", 0, 1e9, required=True,
           unit="seconds"),
    Text("name", "Comes back in `voice.marker`.", most=255, required=True),
])

HANDLE = Handle("handle", "The sound.", required=True)

METHODS = [
    Method("sound.load", "Makes a sound from one of `path`, `data`, `pcm`, `upload` and `tone`.", [
        Text("path", "A WAV, AIFF, FLAC, WavPack, Ogg Vorbis, Opus, MP3 or tracker file."),
        Bytes("data", "The bytes of such a file."),
        Bytes("pcm", "Interleaved little-endian samples; needs `rate` and `channels`."),
        Double("tone", "A sine wave of peak 0.5, below half the rate.", 0, HIGHEST_RATE / 2,
               above=True, unit="Hz"),
        Double("seconds", "The length of a `tone`.", 0, 1e9, default=1, unit="seconds"),
        Int("rate", "Of `pcm`, or of a `tone`, which otherwise has the mixer's.", LOWEST_RATE,
            HIGHEST_RATE, unit="Hz"),
        Int("channels", "Of `pcm`, in WAV order, or of a `tone`, which otherwise has one.", 1,
            MOST_CHANNELS),
        Bool("stream", "Decodes a `path` or `data` as it plays, about 2 s ahead.", default=False),
        Int("byte_offset", "Where the sound begins in the file at `path`, such as a pack.", 0,
            LARGEST_INTEGER, default=0, unit="bytes"),
        Int("byte_length", "Its size there; unless told, the rest of the file.", 1,
            LARGEST_INTEGER, unit="bytes"),
        Handle("upload", "A full upload, which it uses up: `pcm` if `rate` or `channels` is given, "
               "and otherwise `data`."),
        PCM_FORMAT,
        Choice("ambisonic", "Makes a sound field of a file of 4, 9 or 16 channels, or `pcm` of 4, "
               "in this convention. With `auto`, only an AMB file or ambisonic Opus is one.",
               AMBISONIC, default="auto"),
        List("markers", "Places for `voice.marker`, beside a WAV file's own cue points.", MARKER,
             most=4096),
        DETACH,
        LEASE,
    ], [Include("sound", SOUND)], slow=True),
    Method("sound.get", "Describes a sound, once it has loaded.", [HANDLE],
           [Include("sound", SOUND), List("markers", "Its markers, in order.", MARKER)]),
    Method("sound.list", "Describes the scene's sounds and feeds, but for those still loading.", [],
           [List("sounds", "Oldest first.", SOUND)]),
    Method("sound.save", "Writes a sound to a file, which appears whole or not at all.", [
        HANDLE,
        Text("path", "It ends in .wav (32-bit float), .flac (24-bit) or .ogg.", required=True),
        Bool("overwrite", "Whether it may replace a file.", default=True),
    ], unix_only=True, slow=True),
    Method("sound.free", "Frees a sound, or ends and frees a feed. Its voices play on.", [HANDLE]),
]

LIMITS = [
    Int("client_streams", "Streamed sounds of one client; each holds its file open.", 1, 65536,
        default=1024),
    Int("streams", "Streamed sounds in all.", 1, 2**20, default=4096),
    Double("decoder_seconds", "The wait for a decoder process to answer; each 32 MiB of the file "
           "adds as much again.", 0.05, 3600, default=10),
    Int("decoder_bytes", "The memory of one decoder process.", 2**23, 2**40, default=2**30),
]
