"""The daemon's settings: its flags, and the keys of its configuration file."""
from generator.language import (LARGEST_INTEGER, Anything, Bool, Choice, Double, Enum, Field, Group,
                                Int, List, Struct, Text)

KIB, MIB, GIB = 2**10, 2**20, 2**30

CLOCK = Enum("clock", ["device", "null", "manual"])
LAYOUT = Enum("layout", ["mono", "stereo", "quad", "5.1", "7.1"])
SIMD = Enum("simd", ["scalar", "sse2", "avx2", "avx512", "neon"])


def _limit(name: str, doc: str, default: int, low: int = 1, high: int = 2**40) -> Field:
    return Int(name, doc, low, high, default=default)


LIMITS = Struct("limits", [
    _limit("message_bytes", "The size of one message.", 64 * MIB, 4 * KIB, GIB),
    _limit("message_items", "The values in one message.", 2**24, 256, 2**28),
    _limit("nesting", "The depth of arrays and maps in a message.", 16, 8, 31),
    _limit("hello_bytes", "The size of a message before `hello`.", 4 * KIB, 256, MIB),
    Double("hello_seconds", "The time from connecting to `hello`.", 0.05, 3600, default=5),
    _limit("clients", "Connections at once.", 256, high=65536),
    _limit("scenes", "Named scenes.", 256, high=65536),
    _limit("voices", "Voices in all, with each layer of a cue and those still fading out.", 65536,
           high=2**20),
    _limit("client_handles", "Objects and leases of one client.", 2**18, high=2**22),
    _limit("leases", "Unused leases of one client.", 2**17, high=2**22),
    _limit("buses", "Buses in one scene.", 256, 3, 4096),
    _limit("bus_depth", "The nesting of buses.", 16, high=64),
    _limit("emitters", "Emitters in one scene.", 65536, high=2**20),
    _limit("scheduled", "Changes of one scene that wait for their `at`; each record and zone "
           "counts.", 65536, high=2**20),
    _limit("client_sound_bytes", "Decoded sound of one client.", 2 * GIB),
    _limit("sound_bytes", "Decoded sound in all.", 8 * GIB),
    _limit("triangles", "Triangles in one scene.", 4_000_000, high=2**28),
    Double("render_seconds", "Audio in one `render`.", 0.1, 600, default=30),
    _limit("batch_calls", "Calls in one `batch`.", 16384, high=2**20),
    Double("batch_seconds", "CPU time of one `batch` under a real clock; its other calls fail.",
           0.001, 60, default=0.25),
    _limit("waiting_calls", "Unanswered calls of one client; past it the daemon stops reading.",
           1024, high=65536),
    _limit("unread_event_bytes", "Unread events of one client; the rest count as `overflow`.",
           4 * MIB, KIB),
    _limit("unread_call_bytes", "The same for a client that monitors calls, which hold sounds.",
           GIB, KIB),
    _limit("unread_response_bytes",
           "Unread responses of one client; past it the daemon stops reading.", 16 * MIB, KIB),
])

SETTINGS = Struct("settings", [
    Int("version", "The format of the configuration file.", 1, LARGEST_INTEGER, default=1),
    Text("config", "The configuration file. Unless told: $XDG_CONFIG_HOME/pinna/pinnad.json, if "
         "it exists.", unit="FILE"),
    Text("socket", "The Unix socket. Unless told: $PINNA_SERVER, else "
         "$XDG_RUNTIME_DIR/pinna/socket, else a private folder in the temp dir.", unit="PATH"),
    Choice("clock", "What drives the mixer: `null` keeps real time with no device, and `manual` "
           "mixes only on `render`.", CLOCK, default="device"),
    Text("device", "An id from `device.list`, or a unique part of a name.", unit="ID"),
    Int("rate", "The mixer's sample rate.", 8000, 192000, default=48000, unit="HZ"),
    Int("block", "The mixer's block: a power of two.", 32, 2048, default=256, unit="FRAMES"),
    Choice("layout", "The speakers.", LAYOUT, default="stereo"),
    Bool("limiter", "With no limiter the output is the plain sum, and `latency_frames` is 0.",
         default=True),
    Choice("simd", "The instruction set; unless told, the best that the CPU has.", SIMD),
    Double("latency", "Asked of the device; it rises by itself if gaps persist.", 0.001, 1,
           default=0.02, unit="SECONDS"),
    Text("tcp", "Also listens here; port 0 picks a free one. Needs a token file.",
         unit="HOST:PORT"),
    Text("token_file", "Holds the token of TCP clients; a missing one is created.", unit="FILE"),
    Text("sound_root", "What a relative path means, and all that a TCP client may read.",
         unit="DIR"),
    Double("idle_exit", "Exits after so long with no client and no voice.", 0, 1e6,
           unit="SECONDS"),
    Int("exit_with_fd", "Exits when this descriptor reaches its end: a private daemon's "
        "lifeline.", 0, 2**20, unit="FD"),
    Int("start_time", "The frame at which the clock starts.", 0, 2**52, default=0, unit="FRAMES"),
    List("shared_scenes", "The scenes that a TCP client may name.", Text("", "", most=63),
         most=256, default=["default"], unit="NAME,..."),
    Group("limits", "What clients may take.", LIMITS),
    Anything("profile", "The hearing profile, with the keys of `profile.set`."),
])

FILES = [SETTINGS]
