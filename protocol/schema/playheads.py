"""The playheads of many voices in one call."""
from generator.language import Double, Handle, Int, List, Method

METHODS = [
    Method("voice.playheads", "Reads the playheads of many voices.", [
        List("handles", "The voices.", Handle("", ""), most=65536, required=True),
    ], [
        Int("time", "The mixer's time, within a block.", unit="frames"),
        List("seconds", "Each one's playhead, or -1 if it has ended.", Double("", "")),
    ]),
]
