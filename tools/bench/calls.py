"""What each call that makes, changes or ends an object costs the daemon, in a scene and in one that
holds ten times as much of everything."""
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from programs import ROOT, BenchError, Daemon, Programs

sys.path.insert(0, str(ROOT / "client-lib/python"))

import pinna  # noqa: E402

FEW, MANY = 1000, 10000
LIMIT = 2  # of the cost among many over the cost among few
CALLS, ROUNDS = 90, 9
BOX = {"size": [1, 1, 1]}
COMPRESSOR = {"type": "compressor", "sidechain": "dialogue"}

Call = tuple[str, dict[str, Any]]
Costs = dict[str, tuple[float, float]]  # microseconds among few, and among many


class Crowd:
    """A full scene: `count` voices, emitters, cues, contact rules, sounds, feeds and unused
    leases, and 0.4 times as many buses and meshes. Half of the voices are instances of one cue."""

    def __init__(self, daemon: Daemon, count: int) -> None:
        self.daemon, self.count, self.serial = daemon, count, 0
        self.client = pinna.connect(daemon.socket, start="never")
        self.costs: dict[str, float] = {}
        self.sound = self.client.sound.load(tone=440, seconds=0.1)["handle"]
        self.play = {"sound": self.sound, "loop": True, "use_geometry": False}
        self.cue = {"sounds": [self.sound], "loop": True, "use_geometry": False}
        self.lease(count)
        self.send([("scene.set", {"max_voices": count}),
                   ("cue.define", {"name": "full", "max_instances": count // 2, **self.cue})])
        for n in range(count):
            bus = f"bus {n * 2 // 5}"
            place = {"position": [n % 50, 0, 1 + n % 7], "bus": bus}
            self.send([
                ("bus.create", {"name": bus}), ("emitter.create", {}),
                ("sound.load", {"tone": 440, "seconds": 0.001}), ("feed.open", {"buffer": 0.01}),
                ("cue.define", {"name": f"cue {n}", **self.cue}),
                ("contact.define", {"materials": [f"m {n}", "*"], "impact": "full"}),
                ("voice.play", {**self.play, **place}) if n % 2
                else ("cue.play", {"name": "full", "priority": 1, **place}),
                *[("geometry.add", {"box": {**BOX, "center": [3 * n, 9, 0]}})] * (n % 5 < 2)])
            if n % 100 == 0:  # or a busy machine lets the calls pile up, and some are refused
                self.client.call("sync")
        self.settle()

    def lease(self, count: int = CALLS) -> list[int]:
        return list(self.client.call("handles.lease", count=count)["handles"])

    def send(self, calls: list[Call]) -> None:
        with self.client.frame():
            for method, params in calls:
                self.client.notify(method, **params)

    def settle(self) -> None:
        self.client.call("render", frames=1024, discard=True)
        for event in self.client.events():
            if event.name == "error":
                raise BenchError(event.params["message"])

    @contextmanager
    def timed(self, title: str) -> Iterator[None]:
        self.client.call("sync")
        before = self.daemon.cpu_ns()
        yield
        self.client.call("sync")
        cost = (self.daemon.cpu_ns() - before) / CALLS / 1000
        self.costs[title] = min(cost, self.costs.get(title, cost))

    def time(self, method: str, params: Callable[[int], dict[str, Any]], case: str = "") -> None:
        calls = [(method, params(n)) for n in range(CALLS)]
        with self.timed(f"`{method}`{case}"):
            self.send(calls)

    def time_life(self, make: Call, change: Call | None, end: str, case: str = "") -> None:
        handles = self.lease()
        self.time(make[0], lambda n: {"handle": handles[n], **make[1]}, case)
        if change:
            method, keys = change
            self.time(method, lambda n: {"handle": handles[n], **keys})
        self.time(end, lambda n: {"handle": handles[n]}, " of a feed" * (make[0] == "feed.open"))

    def time_voices(self) -> None:
        near = {"position": [0, 0, 1]}
        self.time("cue.play", lambda _: {"name": "full", "priority": 1, **near}, ", stealing")
        self.send([("voice.play", self.play)] * CALLS)
        self.time_life(("voice.play", {**self.play, **near}), ("voice.set", {"volume": 0.5}),
                       "voice.stop", ", stealing")
        handles = self.lease()
        self.time("voice.play", lambda n: {**self.play, "handle": handles[n]})
        self.time("voice.set", lambda n: {"handle": handles[n], "pan": 1, "at": 2**40},
                  " with `at`")
        self.time("voice.set", lambda n: {"handle": handles[0], "solo": not n % 2}, " of `solo`")
        self.time("voice.set", lambda n: {"handle": handles[n], "spread": 0.5}, " of `spread`")
        self.time("voice.seek", lambda n: {"handle": handles[n], "seconds": 0})
        self.time("voice.stop_all", lambda _: {"bus": "music"}, " of a bus")

    def time_buses(self) -> None:
        self.time("bus.create", lambda n: {"name": f"new {n}", "parent": "music"})
        self.time("bus.set", lambda n: {"name": f"new {n}", "volume": 0.5})
        self.time("bus.set", lambda n: {"name": f"new {n}", "parent": "effects",
                                        "duck": {"by": "dialogue"}}, " of `parent` and `duck`")
        self.time("bus.set", lambda n: {"name": f"new {n}", "tempo": 120, "pitch": 0.5},
                  " of `tempo` and `pitch`")
        self.time("bus.set", lambda n: {"name": f"new {n}", "effects": [COMPRESSOR]},
                  " of `effects`")
        self.time("snapshot.define", lambda n: {"name": f"new {n}", "scene": {"pitch": 0.5},
                                                "buses": {f"new {n}": {"volume": 0.5}}})
        self.time("snapshot.set", lambda n: {"name": f"new {n}", "weight": 1, "fade": 1})
        self.time("snapshot.free", lambda n: {"name": f"new {n}"})
        self.time("bus.free", lambda n: {"name": f"new {n}"})

    def time_connections(self) -> None:
        with self.timed("a connection with its scene and leases"):
            for _ in range(CALLS):
                pinna.connect(self.daemon.socket, start="never").close()

    def take_round(self) -> None:
        self.serial += 1
        self.time_voices()
        self.time_buses()
        self.time("cue.define", lambda n: {"name": f"a {-self.serial} {n}", **self.cue})
        self.time("contact.define",
                  lambda n: {"materials": ["*", f"a {-self.serial} {n}"], "impact": "full"})
        self.time_life(("emitter.create", {}), ("emitter.set", {"position": [1, 2, 3]}),
                       "emitter.free")
        self.time_life(("sound.load", {"tone": 440, "seconds": 0.001}), None, "sound.free")
        self.time_life(("feed.open", {"buffer": 0.01}), ("feed.end", {}), "sound.free")
        self.time_life(("geometry.add", {"box": BOX}), ("geometry.set", {"enabled": False}),
                       "geometry.free")
        self.time_life(("upload.open", {"bytes": 8}), ("upload.write", {"data": bytes(8)}),
                       "upload.free")
        self.send([("emitter.create", {"group": f"level {n}"}) for n in range(CALLS)])
        self.time("group.free", lambda n: {"name": f"level {n}"})
        self.time("listener.set", lambda n: {"position": [n / 100, 0, 0]})
        self.time("scene.set", lambda n: {"volume": 1 - n / 1000})
        self.time_connections()
        self.settle()


def measure(programs: Programs) -> Costs:
    flags = [word for limit in ("buses=4096", "cues=16384", "contact_rules=16384")
             for word in ("--limit", limit)]
    with programs.daemon(*flags) as small, programs.daemon(*flags) as large:
        few, many = Crowd(small, FEW), Crowd(large, MANY)
        for _ in range(ROUNDS):
            few.take_round()
            many.take_round()
        few.client.close()
        many.client.close()
    return {title: (cost, many.costs[title]) for title, cost in few.costs.items()}
