"""Whatever one client does, another's sound is unchanged and its calls are answered."""
import contextlib
import socket
import struct
import threading

import pytest

from support.audio import RATE, constant
from support.client import Refused, eventually, pack
from support.daemon import SANITIZED
from support.neighbour import Neighbour

MIB = 2**20


@pytest.fixture
def daemon(start):
    return start("--limit", "unread_event_bytes=65536", "--limit", "unread_response_bytes=1048576",
                 clock="null")


@pytest.fixture
def neighbour(daemon, tmp_path):
    neighbour = Neighbour(daemon, tmp_path / "scene.wav")
    before = daemon.resident_bytes
    yield neighbour
    assert SANITIZED or daemon.resident_bytes < before + 256 * MIB
    neighbour.check_unharmed()


@contextlib.contextmanager
def sending_for_ever(client, data):
    def send():
        with contextlib.suppress(OSError):
            while True:
                client.socket.sendall(data)
    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        client.socket.shutdown(socket.SHUT_RDWR)
        thread.join()


def test_one_that_dies_in_mid_message_falls_silent_within_250_ms(daemon, neighbour):
    dying = daemon.connect(scene="shared")
    watcher = daemon.connect(scene="shared")
    watcher.call("monitor")
    dying.play(dying.load(constant()), loop=True)
    dying.socket.sendall(pack([0, 9, "sound.load", [{"data": bytes(100_000)}]])[:50_000])
    dying.close()
    death = watcher.call("sync")["time"]
    assert watcher.wait_event("voice.ended")["time"] < death + RATE // 4
    assert watcher.call("voice.list")["voices"] == []


def test_one_that_dies_while_its_socket_is_not_being_read_is_let_go(start):
    daemon = start("--limit", "render_seconds=600")
    watcher, dying = daemon.connect(), daemon.connect()
    sound = watcher.load(constant())
    watcher.call("scene.set", max_voices=2000)
    for _ in range(2000):
        watcher.notify("voice.play", sound=sound, loop=True, pitch=1.1)
    watcher.call("sync")
    dying.send("render", frames=600 * RATE, discard=True)  # later calls wait minutes for this
    dying.socket.settimeout(0.2)
    with pytest.raises(TimeoutError):
        dying.socket.sendall(pack([2, "scene.set", [{"volume": 0.5}]]) * 200_000)
    assert watcher.call("stats")["clients"] == 2
    dying.close()
    eventually(lambda: watcher.call("stats")["clients"] == 1)


def test_one_that_never_reads_is_kept_and_held_back(daemon, neighbour):
    deaf = daemon.connect()
    errors = 100_000  # more than sockets hold, also with the relay to Wine between them
    deaf.socket.sendall(pack([2, "voice.stop_all", [{"fade": -1}]]) * errors)
    deaf.notify("scene.set", volume=0.8)

    def volume():
        return neighbour.client.call("scene.get", scene=deaf.info["scene"])["volume"]
    eventually(lambda: volume() == 0.8)
    requests = [deaf.send("describe") for _ in range(100)]
    deaf.notify("scene.set", volume=0.5)
    for _ in range(20):
        neighbour.client.call("sync")
    assert volume() == 0.8
    assert all("methods" in deaf.wait(request) for request in requests)
    assert deaf.call("scene.get")["volume"] == 0.5
    lost = sum(overflow["lost"] for overflow in deaf.take_events("overflow"))
    assert lost > 0 and lost + len(deaf.take_events("error")) == errors


def test_one_that_dribbles_holds_nobody_up(daemon, neighbour):
    slow = daemon.connect()
    for byte in pack([0, 5, "stats", []]):
        slow.socket.sendall(bytes([byte]))
        neighbour.client.call("sync")
    assert slow.wait(5)["clients"] == 2


@pytest.mark.parametrize("method, params", [
    ("scene.set", {"volume": 0.5}), ("listener.set", {"position": [1, 2, 3]}), ("describe", {}),
    ("sync", {}), ("sound.load", {"tone": 100, "seconds": 0.001}),
    ("scene.set", {"zones": [{"radius": 1, "reverb": {"wet": 1}}] * 200}),
    ("batch", {"calls": [["bus.set", {"name": "music", "volume": 0.5}]] * 5000}),
])
def test_one_that_floods_holds_nobody_up(daemon, neighbour, method, params):
    message = pack([2, method, [params]])
    with sending_for_ever(daemon.connect(events=False), message * (1 + 10_000 // len(message))):
        for _ in range(25):
            neighbour.client.call("sync")
            neighbour.check_answered()


@pytest.mark.sweep
def test_one_that_starts_100000_one_shots(start, tmp_path):
    daemon = start(clock="null")
    neighbour, busy = Neighbour(daemon, tmp_path / "scene.wav"), daemon.connect()
    plays = pack([2, "voice.play", [{"sound": busy.load(constant(0.05))}]]) * 5000
    for _ in range(20):
        busy.socket.sendall(plays)
        neighbour.check_answered()
        busy.call("sync")
    eventually(lambda: busy.call("stats")["voices"] == 1)
    ended = busy.take_events("voice.ended")
    assert len({event["handle"] for event in ended}) == len(ended) == 100_000
    assert daemon.resident_bytes < 256 * MIB
    neighbour.check_unharmed()


@pytest.mark.unsanitized
def test_one_that_overloads_the_mixer_loses_its_own_least_important_voices(start, tmp_path):
    daemon = start("--simd", "scalar", clock="null")
    neighbour, heavy = Neighbour(daemon, tmp_path / "scene.wav"), daemon.connect(events=False)
    heavy.call("scene.set", max_voices=2**16)
    voice = {"sound": heavy.load(constant()), "loop": True, "pitch": 3.9, "volume": 0.01}
    beacon = heavy.play(**voice, priority=1)

    def overloaded():
        heavy.call("batch", calls=[["voice.play", voice]] * 100)
        heavy.call("sync")
        return neighbour.client.call("stats")["shed"]
    eventually(overloaded)
    assert heavy.call("voice.get", handle=beacon)["audible"]
    heavy.close()
    eventually(lambda: not neighbour.client.call("stats")["shed"])
    neighbour.check_unharmed()


DAEMON_WIDE = ("hello", "profile.", "head.", "device.", "capture.", "record.", "render", "batch")
EXTREMES = [0, -1, 5e-324, 1e-38, 2**31, 2**32, 2**53, 2**64 - 1, -2**63, 3e38, 1e308,
            float("inf"), float("nan")]


def extreme_values(key):
    """Every way to put an extreme number somewhere in a value of this described type."""
    if key["type"] in ("int", "float", "vector"):
        for number in [*key["range"], *EXTREMES]:
            yield [number] * key["count"] if key["type"] == "vector" else number
    for name, inner in key.get("keys", {}).items():
        yield from ({name: value} for value in extreme_values(inner))
    for inner in key.get("alternatives", {}).values():
        yield from extreme_values(inner)
    if "items" in key:
        for value in extreme_values(key["items"]):
            yield [value] if key["type"] == "list" else {"rpm": value}


def furnish(client):
    """For each method that needs some, parameters that are right."""
    sound = client.load(constant(0.05))
    emitter = client.call("emitter.create")["handle"]
    feed = client.call("feed.open", rate=8000, channels=1)["handle"]
    box = {"box": {"center": [0, 0, -2], "size": [4, 4, 0.2]}, "material": "wood"}
    client.call("scene.set", max_voices=16, doppler=1, reverb={"wet": 0.5})
    client.call("cue.define", name="cue", sounds=[sound])
    voice = {"sound": sound, "loop": True, "bus": "music", "position": [1, 0, -4], "priority": 1}
    client.play(**{**voice, "emitter": emitter})
    return {
        "voice.play": {**voice, "priority": 0}, "voice.": {"handle": client.play(**voice)},
        "sound.load": {"tone": 100, "seconds": 0.01}, "bus.": {"name": "music"},
        "feed.open": {"rate": 8000, "channels": 1}, "feed.": {"handle": feed},
        "emitter.create": {}, "emitter.": {"handle": emitter},
        "cue.define": {"name": "cue", "sounds": [sound]}, "cue.": {"name": "cue"},
        "contact.define": {"materials": ["*", "*"], "impact": "cue", "slide": "cue"},
        "geometry.add": box, "geometry.": {"handle": client.call("geometry.add", **box)["handle"]},
        "acoustics.probe": {"source": [1, 0, -4], "listener": [0, 0, 0]},
    }


@pytest.mark.alone
def test_one_that_sends_extreme_numbers_everywhere(start, tmp_path):
    daemon = start("--limit", f"client_sound_bytes={64 * MIB}", clock="null")
    neighbour = Neighbour(daemon, tmp_path / "scene.wav")
    accepted = 0
    for name, method in neighbour.client.call("describe")["methods"].items():
        trials = [(key, value) for key, described in method["params"].items()
                  if key != "duck_scenes"  # which is meant to act on the neighbour
                  for value in extreme_values(described)]
        if name.startswith(DAEMON_WIDE) or not trials:
            continue
        client = daemon.connect(events=False)
        right = next((v for prefix, v in furnish(client).items() if name.startswith(prefix)), {})
        for key, value in trials:
            try:
                client.call(name, **{**right, key: value})
            except Refused as error:
                assert error.code in ("invalid", "limit", "stale_handle"), (name, key, value, error)
            else:
                accepted += 1
                if name.endswith(".set"):
                    client.call("sync")  # so that the mixer meets each value
        client.call("sync")
        assert 0 <= client.call("stats")["peak"] < float("inf")
        client.close()
        neighbour.check_answered()
    assert accepted > 500
    neighbour.check_unharmed()


def test_one_that_passes_each_limit_is_told_its_name(start, tmp_path):
    limits = {"message_bytes": 65536, "message_items": 4096, "clients": 2, "scenes": 1, "voices": 8,
              "leases": 16, "client_handles": 64, "buses": 4, "emitters": 2,
              "client_sound_bytes": MIB, "triangles": 12, "batch_calls": 2}
    daemon = start(clock="null", config={"limits": limits})
    neighbour = Neighbour(daemon, tmp_path / "scene.wav")

    def alone():
        eventually(lambda: neighbour.client.call("stats")["clients"] == 1)

    def passing(limit, method, params_of=lambda number, sound: {}):
        alone()
        client = daemon.connect()
        sound = client.load(constant(0.01))
        with pytest.raises(Refused) as caught:
            for number in range(100):
                client.call(method, **params_of(number, sound))
        assert caught.value.code == "limit" and limit in caught.value.message
        client.close()

    passing("voices", "voice.play", lambda n, sound: {"sound": sound, "loop": True})
    passing("leases", "handles.lease", lambda n, sound: {"count": 1})
    passing("client_handles", "sound.load", lambda n, sound: {"tone": 100, "seconds": 0.001})
    passing("client_sound_bytes", "sound.load", lambda n, sound: {"tone": 100})
    passing("buses", "bus.create", lambda n, sound: {"name": str(n)})
    passing("emitters", "emitter.create")
    passing("batch_calls", "batch", lambda n, sound: {"calls": [["stats"]] * n})
    passing("triangles", "geometry.add", lambda n, sound: {
        "box": {"center": [n, 0, 0], "size": [1, 1, 1]}, "material": "wood"})
    for limit, header in (("message_bytes", b"\xc6" + struct.pack(">I", 65536)),
                          ("message_items", b"\xdc" + struct.pack(">H", 4097))):
        alone()
        client = daemon.connect()
        client.socket.sendall(header)
        assert limit in client.wait_event("error")["message"]
    alone()
    named = daemon.connect(scene="one")
    assert "clients" in daemon.open().refusal("hello").message
    named.close()
    alone()
    assert "scenes" in daemon.open().refusal("hello", scene="two").message
    neighbour.check_unharmed()
