"""Speed, queues and progress events, under the watch of watch.c."""
import pytest
from support.audio import noise
from support.daemon import BUILD

pytestmark = pytest.mark.unsanitized


def test_speech_is_real_time_safe(start):
    watched = ("sh", "-c", 'shift; exec "$0" "$@"', BUILD / "tests/realtime/pinnad-watched")
    daemon = start(clock="null", wrapper=watched)
    client = daemon.connect()
    sound = client.load(noise(0.2), markers=[{"seconds": 0.1, "name": "half"}])
    line = {"bus": "dialogue", "queue": "speech", "progress_events": True}
    client.play(sound, loop=True, speed=3, **line)
    client.wait_event("voice.looped")
    client.call("bus.set", name="dialogue", speed=0.5, fade=0.01)
    client.play(sound, interrupt=True, **line)
    last = client.play(sound, speed=4, **line)
    while client.wait_event("voice.ended")["handle"] != last:
        pass
    assert last in [event["handle"] for event in client.take_events("voice.marker")]
    assert "audio thread" not in daemon.log
