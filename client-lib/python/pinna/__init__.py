"""The Python client of Pinna, an audio server for games.

    import pinna

    with pinna.connect() as client:                 # starts a daemon if none runs
        door = client.load("door.ogg")
        voice = client.voice.play(door, position=(3, 0, -2))
        client.wait(voice)

Each method of the protocol is an attribute of the client, with the same name and keys.
"""
from . import types
from ._client import Client, connect
from ._errors import Disconnected, Error, TimedOut
from ._flat import from_2d, from_2d_side
from ._reply import Reply
from ._wire import Event

__all__ = ["Client", "Disconnected", "Error", "Event", "Reply", "TimedOut", "connect", "from_2d",
           "from_2d_side", "types"]
