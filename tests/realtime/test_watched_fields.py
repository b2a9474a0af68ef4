"""Sound fields under the watch of watch.c."""
import pytest
from realtime.test_realtime import IN_PLACE_OF_PINNAD, let_it_play
from support.audio import noise

pytestmark = pytest.mark.unsanitized


def test_a_sound_field_is_real_time_safe(start):
    client = start(clock="null", wrapper=IN_PLACE_OF_PINNAD).connect()
    field = client.load(noise(0.04).reshape(-1, 4), ambisonic="ambix")
    voice = client.play(field, loop=True, lowpass=3000, reverb_send=0.5)
    for mode, keys in [("pan", {"pan": 0.2}), ("head", {"position": [1, 0, 0]}),
                       ("head", {"position": None, "speed": 2})]:
        client.call("scene.set", spatial=mode)
        client.call("voice.set", handle=voice, **keys)
        let_it_play(client)
        assert client.call("stats")["peak"] > 0.01
