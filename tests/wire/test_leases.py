"""A call that fails gives its lease back."""
import pytest

from support.model import endings, lease

FAILING = [
    ("emitter.create", {}),  # past the limit `emitters`
    ("emitter.create", {"occlusion": 7}),
    ("geometry.add", {"box": {"size": [1, 1, 1]}, "transform": [0] * 16}),
    ("feed.open", {"channels": 99}),
    ("sound.load", {"path": "/no/such/file.wav"}),
    ("voice.play", {"sound": 1}),
    ("cue.play", {"name": "none"}),
]


def alone(client, method, params):
    client.refusal(method, **params)


def in_a_batch(client, method, params):
    assert client.call("batch", calls=[[method, params]])["results"][0][0]


def in_a_refused_batch(client, method, params):
    client.refusal("batch", calls=[[method, params]], scene="nowhere")


def in_a_batch_that_is_too_long(client, method, params):
    client.refusal("batch", calls=[["stats", {}]] * 2 + [[method, params]])


def in_a_nested_batch(client, method, params):
    in_a_batch(client, "batch", {"calls": [[method, params]]})


@pytest.mark.parametrize("send", [alone, in_a_batch, in_a_refused_batch,
                                  in_a_batch_that_is_too_long, in_a_nested_batch])
def test_a_failed_call_gives_its_lease_back(start, send):
    limits = ["leases=1", "emitters=1", "batch_calls=2"]
    client = start(*(word for limit in limits for word in ("--limit", limit))).connect()
    client.call("emitter.create")
    for method, params in FAILING:
        handle, = lease(client)
        send(client, method, {**params, "handle": handle})
        assert endings(client) == ({handle: "failed"} if method.endswith("play") else {})
    assert lease(client)
