"""A well-behaved client that plays in real time while a test misbehaves beside it."""
import numpy as np

from support.audio import RATE, noise
from support.client import eventually
from support.sound_files import load, wav, write

LOOP = np.stack([noise(0.1, seed=1), noise(0.1, seed=2)], axis=1)
TRACK = np.stack([noise(5, seed=1), noise(5, seed=2)], axis=1)  # more than a stream's buffer


class Neighbour:
    def __init__(self, daemon, path, streamed=False):
        self.path = path
        self.loop = TRACK if streamed else LOOP
        self.client = daemon.connect(name="neighbour")
        self.recording = self.client.call(
            "record.start", path=str(path), source="scene", max_seconds=900)["handle"]
        if not streamed:
            self.voice = self.client.play(self.client.load(LOOP), loop=True)
            return
        track = load(self.client, write(path.with_suffix(".track"), wav(TRACK)), stream=True)
        self.voice = self.client.play(track["handle"], loop=True, delay=0.2)
        eventually(lambda: self.client.call("voice.get", handle=self.voice)["seconds"] > 0)

    def wait(self, seconds):
        until = self.client.call("sync")["time"] + seconds * RATE
        eventually(lambda: self.client.call("sync")["time"] >= until)

    def check_answered(self):
        assert self.client.call("voice.get", handle=self.voice)["state"] == "playing"

    def check_unharmed(self):
        """Its scene's recording must be its loop, over and over, sample for sample."""
        start = self.client.call("sync")["time"]
        while self.client.call("sync")["time"] < start + len(LOOP):
            self.check_answered()
        frames = self.client.call("record.stop", handle=self.recording)["frames"]
        data = self.path.read_bytes()
        heard = np.frombuffer(data, "<f4", 2 * frames, data.index(b"data") + 8).reshape(-1, 2)
        heard = heard[np.argmax(heard[:, 0] != 0):]
        assert len(heard) >= len(LOOP) // 2
        assert np.array_equal(heard, np.resize(self.loop, heard.shape))
        return len(heard)
