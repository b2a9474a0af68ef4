"""Feeds: audio that a client produces as it goes."""
from generator.language import Bool, Bytes, Double, Event, Handle, Int, Method
from schema.common import DETACH, LEASE
from schema.sound import HIGHEST_RATE, LOWEST_RATE, MOST_CHANNELS, PCM_FORMAT

HANDLE = Handle("handle", "The feed.", required=True)
BUFFERED = Int("buffered", "What it holds that has not been played.", unit="frames")
CAPACITY = Int("capacity", "The most that it can hold.", unit="frames")

METHODS = [
    Method("feed.open", "Makes a feed. Play it as a `sound`, and free it with `sound.free`.", [
        Int("rate", "Its sample rate; unless told, the mixer's.", LOWEST_RATE, HIGHEST_RATE,
            unit="Hz"),
        Int("channels", "Its channels, in WAV order.", 1, MOST_CHANNELS, default=1),
        Double("buffer", "How much it can hold; with a `latency`, at least twice that.", 0.001,
               3600, default=2, unit="seconds"),
        Double("latency", "Makes it live: it starts when it holds this much, stays there by "
               "playing up to 1% faster or slower, and drops any backlog.", 0.001, 60,
               unit="seconds"),
        DETACH,
        LEASE,
    ], [Handle("handle", "The feed."), CAPACITY]),
    Method("feed.write", "Appends what fits; a feed with a `latency` drops old audio instead.", [
        HANDLE,
        Bytes("pcm", "Interleaved little-endian samples.", required=True),
        PCM_FORMAT,
    ], [Int("accepted", "How much of it was taken.", unit="frames"), BUFFERED]),
    Method("feed.end", "Says that no more will come: its voice ends when it has played out.",
           [HANDLE]),
    Method("feed.clear", "Drops what a feed holds. Its voice goes on with what is written next.",
           [HANDLE]),
    Method("feed.get", "Describes a feed.", [HANDLE], [
        Handle("handle", "The feed."),
        Int("rate", "Its sample rate.", unit="Hz"),
        Int("channels", "Its channels."),
        Double("buffer", "How much it can hold.", unit="seconds"),
        Double("latency", "As it was opened with, or nil.", unit="seconds", optional=True),
        CAPACITY,
        BUFFERED,
        Int("underruns", "How often it has run dry while it played."),
        Int("written", "All that it has accepted.", unit="frames"),
        Bool("ended", "Whether `feed.end` has been called."),
    ]),
]

EVENTS = [
    Event("feed.low", "A feed has played down to under half full. Sent once for each write, to the "
          "connection that made it.", [Handle("handle", "The feed."), BUFFERED]),
]
