"""TCP on loopback: the token, and all that a remote client may not do."""
import socket
import stat
import wave

import numpy as np
import pytest

from support.audio import BLOCK, constant
from support.daemon import UNDER_WINE


def write_wav(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(b"\x00\x40" * 480)


@pytest.fixture
def serve(start, tmp_path):
    def serve_one(*flags, host="127.0.0.1"):
        daemon = start("--tcp", f"{host}:0", "--token-file", tmp_path / "token", *flags)
        daemon.token = (tmp_path / "token").read_text("utf-8-sig").strip()
        return daemon
    return serve_one


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.parametrize("host", [
    "127.0.0.1", pytest.param("[::1]", marks=pytest.mark.skipif(not has_ipv6(), reason="no IPv6"))])
def test_a_client_with_the_token_plays(serve, host, tmp_path):
    daemon = serve(host=host)
    assert f" tcp={host}:" in daemon.ready
    assert UNDER_WINE or stat.S_IMODE((tmp_path / "token").stat().st_mode) == 0o600
    assert len(daemon.token) == 64
    remote = daemon.connect(tcp=True, token=daemon.token)
    remote.play(remote.load(constant()), pan=-1)
    remote.call("sync")
    assert np.allclose(daemon.connect().render(BLOCK), [0.5, 0], atol=1e-6)
    assert daemon.token not in daemon.log


def test_tcp_is_off_unless_asked_for_and_then_needs_a_token(start, daemon, tmp_path):
    assert daemon.tcp is None
    with pytest.raises(AssertionError, match="needs --token-file"):
        start("--tcp", "127.0.0.1:0")
    (tmp_path / "token").write_text("\n")
    with pytest.raises(AssertionError, match="one line of 1 to"):
        start("--tcp", "127.0.0.1:0", "--token-file", tmp_path / "token")


def test_a_wrong_token_gets_one_try(serve, tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    daemon = serve()
    for wrong in None, "", "sesam", "sesamesesame", "Sesame":
        client = daemon.open(tcp=True)
        assert client.refusal("hello", token=wrong).code == "denied"
        with pytest.raises(ConnectionError):
            client.hello(token="sesame")
    assert daemon.open(tcp=True).refusal("stats").code == "denied"
    assert daemon.connect(tcp=True, token="sesame").info["protocol"] == 1


def test_it_reads_only_under_the_sound_root(serve, tmp_path):
    root = tmp_path / "root"
    (root / "sub").mkdir(parents=True)
    (tmp_path / "root2").mkdir()
    for path in root / "sub/in.wav", tmp_path / "out.wav", tmp_path / "root2/out.wav":
        write_wav(path)
    (root / "inner.wav").symlink_to("sub/in.wav")
    (root / "leak.wav").symlink_to("../out.wav")
    (root / "dangling.wav").symlink_to("../missing.wav")
    (root / "up").symlink_to(tmp_path)
    daemon = serve("--sound-root", root)
    remote = daemon.connect(tcp=True, token=daemon.token)
    daemon.connect().call("sound.load", path=str(tmp_path / "out.wav"))  # now in the shared store
    for inside in "sub/in.wav", "inner.wav", "sub/../inner.wav", str(root / "sub/in.wav"):
        assert remote.call("sound.load", path=inside)["frames"] == 480
    assert remote.refusal("sound.load", path="sub/missing.wav").code == "not_found"
    dangling = [] if UNDER_WINE else ["dangling.wav"]  # Wine hides such a link
    for outside in ("../out.wav", "../missing.wav", "leak.wav", *dangling, "up/out.wav",
                    "../root2/out.wav", "no/../../out.wav", str(tmp_path / "out.wav")):
        assert remote.refusal("sound.load", path=outside).code == "denied", outside
        assert remote.refusal("sound.load", path=outside, stream=True).code == "denied"
        assert remote.refusal("bank.load", path=outside).code == "denied"
        assert remote.refusal("scene.set", spatial="hrtf", hrtf=outside).code == "denied"
    (root / "bank.json").write_text('{"version": 1, "cues": {"a": {"sounds": ["../out.wav"]}}}')
    assert "--sound-root" in remote.refusal("bank.load", path="bank.json").message


def test_with_no_sound_root_it_reads_nothing(serve, tmp_path):
    write_wav(tmp_path / "in.wav")
    daemon = serve()
    remote = daemon.connect(tcp=True, token=daemon.token)
    assert remote.refusal("sound.load", path=str(tmp_path / "in.wav")).code == "denied"
    assert remote.call("sound.load", data=(tmp_path / "in.wav").read_bytes())["frames"] == 480


def test_it_cannot_touch_the_machine(serve, tmp_path):
    daemon = serve("--sound-root", tmp_path)
    remote = daemon.connect(tcp=True, token=daemon.token)
    target = str(tmp_path / "written.wav")
    for method, params in [
        ("sound.save", {"handle": remote.load(constant(0.01)), "path": target}),
        ("record.start", {"path": target}), ("record.start", {"path": target, "source": "scene"}),
        ("record.start", {}), ("capture.open", {}), ("device.use", {"id": "x"}),
        ("device.close", {}), ("profile.set", {"mono": True}), ("profile.get", {}),
        ("head.set", {"orientation": [0, 0, 0, 1]}), ("monitor", {}), ("shutdown", {}),
    ]:
        assert remote.refusal(method, **params).code == "denied", method
        assert remote.call("batch", calls=[[method, params]])["results"][0][0]["code"] == "denied"
    assert not (tmp_path / "written.wav").exists()


def test_it_enters_only_shared_scenes(serve):
    daemon = serve("--shared-scenes", "lobby,stage")
    local = daemon.connect(scene="default")
    voice = local.play(local.load(constant()))
    assert daemon.open(tcp=True).refusal(
        "hello", token=daemon.token, scene="default").code == "denied"
    remote = daemon.connect(tcp=True, token=daemon.token, scene="stage")
    assert remote.refusal("scene.set", scene="default", volume=0).code == "denied"
    assert remote.refusal("scene.free", scene="default").code == "denied"
    assert remote.refusal("voice.stop", handle=voice).code == "denied"
    assert remote.refusal("batch", scene="default", calls=[["voice.stop_all", {}]]).code == "denied"
    assert local.render(BLOCK).all()
