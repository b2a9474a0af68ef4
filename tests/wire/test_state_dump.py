"""A monitor's first calls rebuild the scene."""
import numpy as np

from support.audio import noise
from support.dumps import rebuild
from support.sound_files import wav, write


def test_a_rebuilt_scene_has_the_same_state_and_sound(start, tmp_path):
    client, copy = start().connect(), start().connect()
    client.call("scene.set", volume=0.5, handedness="left", zones=[{"size": [9, 9, 9]}])
    client.call("listener.set", position=[1, 0, 0], forward=[1, 0, 1])
    client.call("bus.create", name="late", volume=0.5)
    client.call("bus.set", name="music", parent="late", lowpass=3000,
                duck={"by": ["effects", "dialogue"]}, duck_scenes={"hold": 1})
    client.call("bus.create", name="gone")
    client.call("snapshot.define", name="far",
                buses={"late": {"volume": 0.5}, "gone": {"pitch": 2}},
                scene={"volume": 0.7, "reverb": {"preset": "cave"}})
    client.call("bus.free", name="gone")
    client.call("snapshot.set", name="far", weight=0.5)
    client.call("batch", at=12000,
                calls=[["snapshot.set", {"name": "far", "weight": 1, "fade": 0.1}]])
    path = write(tmp_path / "hiss.wav", wav(noise(seed=1)))
    from_file = client.call("sound.load", path=str(path))["handle"]
    streamed = client.call("sound.load", data=wav(noise(seed=2)), stream=True)["handle"]
    freed = client.load(noise(seed=3).reshape(-1, 2))
    emitter = client.call("emitter.create", position=[3, 1, 0], parameters={"rpm": 9})["handle"]
    client.play(from_file, bus="music", emitter=emitter, direction=[0, 1, 0], tag="hiss",
                cone={"inner": 20, "outer": 300})
    short = client.play(freed, offset=0.35)
    client.play(streamed, after=short, pan=-0.5, loop=True, loop_end=0.1)
    client.play(freed, at=9000, volume=0.3)
    client.play(client.call("feed.open", channels=2, latency=0.1)["handle"])
    client.call("sound.free", handle=freed)
    client.skip(2048)
    copy.skip(2048)

    handles = rebuild(client, copy)
    for method in ("scene.get", "listener.get", "snapshot.list"):
        assert copy.call(method) == client.call(method)
    assert copy.call("emitter.get", handle=handles[emitter])["parameters"] == {"rpm": 9}
    assert len(copy.call("sound.list")["sounds"]) == 3
    assert copy.call("stats")["voices"] == 5
    original, rebuilt = client.render(24000)[1024:], copy.render(24000)[1024:]
    assert np.abs(original).max() > 0.1 and np.abs(rebuilt - original).max() < 1e-5


def test_a_rebuilt_scene_keeps_its_beat_and_what_waits_for_it(start):
    client, copy = start().connect(), start().connect()
    client.call("bus.set", name="music", tempo=611, beats_per_bar=3, pitch=0.5)
    client.call("scene.set", pitch=2, parameters={"danger": 1})
    sound = client.load(noise())
    first = client.play(sound, bus="music", loop=True)
    client.skip(2048)
    copy.skip(2048)
    client.play(sound, bus="music", quantize="bar", sync_with=first, offset=0.25)
    client.call("voice.set", handle=first, volume=0.5, quantize=2)

    rebuild(client, copy)
    assert copy.call("scene.get") == client.call("scene.get")
    assert np.abs(client.render(24000) - copy.render(24000))[1024:].max() < 1e-5
