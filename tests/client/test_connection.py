"""Finding, starting, losing and regaining a daemon."""
import os
import signal
import socket
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from support.audio import sine
from support.client import PATIENCE, eventually
from support.daemon import SANITIZED, resident_bytes
from support.programs import is_running
from support.sound_files import wav


def kill(pid):
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not is_running(pid))


def test_ten_clients_racing_past_a_stale_socket_leave_one_daemon(sandbox):
    sandbox.socket.parent.mkdir(mode=0o700)
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(sandbox.socket))
    games = [sandbox.game("visit") for _ in range(10)]
    for game in games:
        game.wait("ready")
    for game in games:
        game.resume()
    for game in games:
        game.wait("connected")
    pid, = eventually(lambda: len(running := sandbox.daemons()) == 1 and running)
    client = sandbox.connect()
    assert client.call("stats")["clients"] == 11
    client.close()
    assert b"--idle-exit" in Path(f"/proc/{pid}/cmdline").read_bytes()
    assert os.getsid(pid) != os.getsid(0), "a Ctrl-C in the game's terminal must not reach it"
    for game in games:
        game.finish()


def test_the_daemon_beside_the_library_is_found_without_help(sandbox):
    del sandbox.env["PINNA_DAEMON"]
    sandbox.env["PATH"] = "/usr/bin:/bin"
    sandbox.run("demo", "--seconds", 0.25, "--out", "fly.wav")


def test_a_stopped_daemon_stalls_no_frame_and_loses_no_stop(sandbox, daemon):
    game = sandbox.use(daemon).game("stuck")
    game.wait("playing")
    daemon.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, daemon.process.pid, os.WSTOPPED)
    game.resume()
    game.wait("full")
    when_full = resident_bytes([game.process.pid])
    game.resume()
    game.wait("survived")
    assert SANITIZED or resident_bytes([game.process.pid]) - when_full < 2**19
    daemon.process.send_signal(signal.SIGCONT)
    game.finish()


@pytest.mark.parametrize("scenario", ["reborn", "private"])
def test_a_game_outlives_its_daemon_and_starts_another(sandbox, scenario):
    game = sandbox.game(scenario)
    game.wait("playing")
    first, = sandbox.daemons()
    kill(first)
    game.resume()
    game.wait("back")
    assert sandbox.daemons()[0] != first
    game.finish()


def test_a_private_daemon_leaves_no_file_and_dies_with_its_game(sandbox):
    before = set(sandbox.folder.iterdir())
    game = sandbox.game("private")
    game.wait("playing")
    assert len(sandbox.daemons()) == 1 and set(sandbox.folder.iterdir()) == before
    game.process.kill()
    eventually(lambda: not sandbox.daemons())


def test_a_daemon_that_cannot_start_is_quoted(sandbox):
    sandbox.socket.parent.mkdir(mode=0o700)
    (sandbox.folder / "pinna/pinnad.json").write_text('{"version": 1, "rtae": 44100}')
    errors = sandbox.run("demo", "--out", "fly.wav", status=1)
    assert "the daemon did not start" in errors and "rtae" in errors
    assert "rtae" in sandbox.run("demo", status=1), "nor can a shared one"
    sandbox.env["PINNA_DAEMON"] = str(sandbox.folder / "missing")
    assert "missing is not a program" in sandbox.run("demo", status=1)


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]"])
def test_over_tcp_a_file_is_uploaded(sandbox, start, host):
    if host == "[::1]" and not Path("/proc/net/if_inet6").read_text():
        pytest.skip("this machine has no IPv6")
    token = sandbox.folder / "token"
    daemon = start("--tcp", f"{host}:0", "--token-file", token)
    server = "--server", f"tcp://{host}:{daemon.tcp[1]}"
    samples = np.stack([sine(440, 0.1), sine(660, 0.1)], axis=1).astype("f4")
    (sandbox.folder / "door.wav").write_bytes(wav(samples))
    assert "PINNA_TOKEN" in sandbox.run(*server, "play", "door.wav", status=1)
    sandbox.env["PINNA_TOKEN"] = "wrong"
    assert "denied" in sandbox.run(*server, "play", "door.wav", status=1)
    sandbox.env["PINNA_TOKEN"] = token.read_text().strip()
    sandbox.run(*server, "play", "--detach", "door.wav")
    assert np.array_equal(daemon.connect().render(4800)[:4800], samples)
    assert sandbox.daemons() == []


SERVE_AS_NOBODY = """import os, socket, sys
server = socket.socket(socket.AF_UNIX)
server.bind(sys.argv[1])
os.setuid(65534)
server.listen()
print(flush=True)
print(len(server.accept()[0].recv(4096)))"""


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be two users")
def test_a_socket_that_another_user_serves_is_told_nothing(sandbox):
    server = sandbox.spawn(sys.executable, "-c", SERVE_AS_NOBODY, "foreign")
    server.stdout.readline()
    assert "another user" in sandbox.run("--server", "foreign", "demo", status=1)
    assert server.communicate(timeout=PATIENCE)[0] == "0\n"


@pytest.mark.parametrize("answer", [
    b"HTTP/1.1 400 Bad Request\r\n\r\n", b"\xdd\xff\xff\xff\xff", b"\x91" * 99, b"\xc1"])
def test_a_server_that_is_no_daemon_is_refused(sandbox, answer):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(sandbox.folder / "other"))
        server.listen()
        peers = []

        def serve():
            peers.append(server.accept()[0])
            peers[0].sendall(answer)
        threading.Thread(target=serve, daemon=True).start()
        assert "no Pinna daemon" in sandbox.run("--server", "other", "stats", status=1)
        peers[0].close()
