"""ALSA set-ups as desktops have them, built from ALSA's own plugins over the virtual card."""
import time

import numpy as np
import pytest

from support.audio import frequency, rms, sine
from support.client import eventually

SPEAKERS = "{ type pulse; device speakers }"
SURROUND = "{ type pulse; device surround }"  # FL FR RL RR FC LFE


def define(card, text):
    card.configuration.write_text(card.configuration.read_text() + text + "\n")


def hum(daemon, **properties):
    client = daemon.connect()
    return client, client.play(client.load(sine(1000)), loop=True, **properties)


def test_sound_comes_out_of_a_device_however_it_is_defined(card, on_card):
    setups = {
        "plugged": f"type plug; slave.pcm {SPEAKERS}",
        "in_24_bits": f"type plug; slave {{ pcm {SPEAKERS} format S24_3LE rate 44100 }}",
        "in_16_bits": f"type plug; slave {{ pcm {SPEAKERS} format S16_LE }}",
        "integers": f"type linear; slave {{ pcm {{ type mmap_emul; slave.pcm {SPEAKERS} }} "
                    "format S16_LE }",
        "one_way": "type asym; playback.pcm plugged",
    }
    define(card, "pcm.broken { type nonsense }\n"
                 "pcm.sink { @args [ DEV ]; @args.DEV.type string; type pulse; device $DEV }")
    for name, text in setups.items():
        define(card, f"pcm.{name} {{ {text} }}")
    ear = card.listen("speakers")
    client, _ = hum(on_card("--device", "headphones"), pan=-1)
    for name in [*setups, "sink:speakers"]:
        client.call("device.use", id="headphones")
        ear.wait_for_silence()
        assert client.call("device.use", id=name) == {"device": name}
        eventually(lambda: rms(ear.sound()) == pytest.approx([0.5 / 2**0.5, 0], abs=0.01))
        assert frequency(ear.sound()[:, 0]) == pytest.approx(1000, abs=2), name


def test_a_microphone_that_gives_integers(card, on_card):
    card.speak(sine(440, 30))
    client = on_card(clock="null").connect()
    for form in ["S16_LE", "S24_3LE"]:
        define(card, f"pcm.{form} {{ type plug; slave {{ pcm mic format {form} }} }}")
        capture = client.call("capture.open", device=form)["handle"]
        eventually(lambda: client.call("capture.read", handle=capture, frames=0)["level"]
                   == pytest.approx(0.5, abs=0.01))


def test_a_name_cannot_write_a_file(card, on_card):
    define(card, "pcm.tee { @args [ FILE ]; @args.FILE.type string; type file; file $FILE; "
                 "slave.pcm speakers }\n"
                 "pcm.via { @args [ PCM ]; @args.PCM.type string; type plug; slave.pcm $PCM }")
    client = on_card().connect()
    for name in ["tee:made", "via:'tee:made'", "via:{PCM {type pulse}}", "via:'te\\e:made'",
                 "via:NOSUCH=1", "nosuch:1"]:
        assert client.refusal("device.use", id=name).code == "not_found", name


def routed(names, outputs):
    """A device with that channel map, whose channels go to those of the surround output."""
    table = " ".join(f"ttable.{channel}.{output} 1" for channel, output in enumerate(outputs))
    return (f'type route; chmap ["{names}"]; {table} '
            f"slave {{ pcm {{ type mmap_emul; slave.pcm {SURROUND} }} channels 6 }}")


TEN_CHANNELS = ("type multi; slaves.a { channels 10; pcm { type route; "
                + " ".join(f"ttable.{n}.{n} 1" for n in range(6)) + " ttable.9.5 1 "
                f"slave {{ pcm {{ type mmap_emul; slave.pcm {SURROUND} }} channels 6 }} }} }} "
                + " ".join(f"bindings.{n} {{ slave a; channel {n} }}" for n in range(10)))


@pytest.mark.parametrize("definition", [
    routed("FL,FR,FC,LFE,RL,RR", [0, 1, 4, 5, 2, 3]),
    routed("FR,FL,LFE,FC,SL,SR", [1, 0, 5, 4, 2, 3]), TEN_CHANNELS],
    ids=["USB", "side speakers", "ten channels"])
def test_each_channel_reaches_the_speaker_that_the_device_names(card, on_card, definition):
    define(card, f"pcm.mock {{ {definition} }}")
    ear = card.listen("surround", 6)
    client, voice = hum(on_card("--layout", "5.1", "--device", "mock"), position=[0, 0, -2])
    for azimuth, channel in [(0, 4), (-110, 2), (30, 1)]:
        angle = np.radians(azimuth)
        client.call("voice.set", handle=voice, position=[2 * np.sin(angle), 0, -2 * np.cos(angle)])
        eventually(lambda: list(np.flatnonzero(rms(ear.sound(0.05)) > 1e-3)) == [channel])


@pytest.mark.unsanitized
def test_a_device_that_keeps_failing_costs_little(card, on_card):
    card.configuration.write_text("pcm.default { type plug; slave.pcm { type null } }")
    daemon = on_card()
    eventually(lambda: "no audio device" in daemon.log)

    def ticks():
        with open(f"/proc/{daemon.process.pid}/stat") as stat:
            return sum(map(int, stat.read().rpartition(")")[2].split()[11:13]))
    before = ticks()
    time.sleep(0.6)
    assert ticks() - before < 15
