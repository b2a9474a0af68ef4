"""libpinna and the Python package in a game that closes its standard descriptors, or forks."""
import os
import signal
import sys

import pytest

from support.client import PATIENCE, eventually
from support.daemon import BUILD, ROOT

IN_C = f"""
import ctypes as C, os, time
lib = C.CDLL("{BUILD}/client-lib/libpinna.so")
lib.pinna_connect.restype = C.c_void_p
def connect():
    client = C.c_void_p(lib.pinna_connect(None, C.c_double(60), None))
    lib.pinna_descriptor(client)
    return client
def works(client): return lib.pinna_sync(client, None, C.c_double(60), None) == 0
close = lib.pinna_disconnect
"""
IN_PYTHON = f"""
import os, sys, time
sys.path.insert(0, "{ROOT}/client-lib/python")
from pinna import Client, Disconnected, connect
def works(client):
    try: return bool(client.call("sync"))
    except Disconnected: return False
close = Client.close
"""
pytestmark = [pytest.mark.unsanitized,
              pytest.mark.parametrize("library", [IN_C, IN_PYTHON], ids=["C", "Python"])]


def test_no_descriptor_takes_the_place_of_a_standard_one(sandbox, library):
    game = sandbox.spawn(sys.executable, "-B", "-c", library + """
os.closerange(0, 3)
client = connect()
taken = any(os.path.exists(f"/proc/self/fd/{n}") for n in range(3))
os._exit(taken or not works(client))""")
    assert game.wait(PATIENCE) == 0


def test_a_child_neither_disturbs_its_parents_client_nor_keeps_it_alive(sandbox, daemon, client,
                                                                        library):
    game = sandbox.use(daemon).spawn(sys.executable, "-B", "-c", library + """
client = connect()
if not os.fork():
    is_right = not works(client) and works(connect())
    close(client)
    os._exit(not is_right)
assert os.wait()[1] == 0 and works(client)
if child := os.fork():
    print(child, flush=True)
time.sleep(60)""")
    child = int(game.stdout.readline() or pytest.fail(game.stderr.read()))
    try:
        game.kill()
        eventually(lambda: client.call("stats")["clients"] == 1)
    finally:
        os.kill(child, signal.SIGKILL)
