"""Uploads: bytes that are too many for one message."""
from generator.language import Bytes, Handle, Int, Method
from schema.common import LEASE

HANDLE = Handle("handle", "The upload.", required=True)

METHODS = [
    Method("upload.open", "Makes room for a sound that is too large for one message. Fill it, and "
           "give it to `sound.load` as `upload`.", [
               Int("bytes", "Its size, which counts toward the sound limits.", 1, 2**40,
                   required=True, unit="bytes"),
               LEASE,
           ], [Handle("handle", "The upload.")]),
    Method("upload.write", "Appends to an upload.", [
        HANDLE,
        Bytes("data", "The next bytes.", required=True),
    ]),
    Method("upload.free", "Frees an upload that no `sound.load` has taken.", [HANDLE]),
]
