import pytest

from support.card import Card


@pytest.fixture
def card():
    made = Card()
    yield made
    made.close()


@pytest.fixture
def on_card(card, start):
    """Starts a daemon on the card, with latency enough for a busy machine."""
    def start_one(*flags, env=None, **options):
        latency = () if "--latency" in flags else ("--latency", 0.06)
        return start(*latency, *flags, env={**card.env, **(env or {})},
                     **{"clock": "device", **options})
    return start_one


@pytest.fixture
def one_format(card):
    """An environment in which the default device takes only stereo at 48 kHz, as much hardware
    does."""
    path = card.folder / "one_format.conf"
    path.write_text("pcm.default { type plug; slave { pcm { type pulse } channels 2 rate 48000 } }")
    return {"ALSA_CONFIG_PATH": str(path)}
