"""Drives an OpenAL library, Pinna's or OpenAL Soft, by the names in the system's headers."""
import ctypes
import os
import re
import subprocess
from ctypes import POINTER, c_char_p, c_float, c_int, c_uint, c_void_p
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from support.audio import RATE
from support.daemon import BUILD

PINNA = BUILD / "client-lib/openal/libopenal.so.1"


def pkg_config(variable):
    return Path(subprocess.check_output(["pkg-config", f"--variable={variable}", "openal"],
                                        text=True).strip())


# $OPENAL_SOFT names a folder with another version than the system's.
SOFT = Path(os.environ.get("OPENAL_SOFT") or pkg_config("libdir")) / "libopenal.so.1"
HEADER_FOLDER = pkg_config("includedir") / "AL"
HEADERS = "".join((HEADER_FOLDER / f"{name}.h").read_text()
                  for name in ("al", "alc", "alext", "efx", "efx-presets"))

AL, ALC = (SimpleNamespace(**{name: int(value, 0) for name, value in re.findall(
    rf"#define {prefix}_(\w+) +(0x\w+|\d+)\s", HEADERS)}) for prefix in ("AL", "ALC"))

SCALARS = {"void": None, "boolean": ctypes.c_bool, "float": c_float, "double": ctypes.c_double,
           "uint": c_uint}


def c_type(declaration):
    if "*" in declaration:
        return c_char_p if "char" in declaration else c_void_p
    return SCALARS.get(re.sub("^ALC?", "", declaration.split()[0]), c_int)


@cache
def prototypes():
    found = re.findall(r"ALC?_API (.*?) ?ALC?_APIENTRY (al\w+)\((.*?)\)", HEADERS)
    return {name: (c_type(result), *filter(None, map(c_type, arguments.split(","))))
            for result, name, arguments in found}


def floats(*values):
    return (c_float * len(values))(*values)


def integers(*values):
    return (c_int * len(values))(*values)


class Library:
    """Has each function of the headers as an attribute."""

    def __init__(self, path):
        self.loaded = ctypes.CDLL(str(path))

    def __getattr__(self, name):
        function = ctypes.CFUNCTYPE(*prototypes()[name])((name, self.loaded))
        setattr(self, name, function)
        return function

    def device_integer(self, device, key):
        value = integers(-1)
        self.alcGetIntegerv(device, key, 1, value)
        return value[0]

    def device_names(self, key):
        get_string = ctypes.CFUNCTYPE(POINTER(ctypes.c_char), c_void_p, c_int)
        text, names, at = get_string(("alcGetString", self.loaded))(None, key), [], 0
        while name := ctypes.string_at(ctypes.addressof(text.contents) + at):
            names.append(name)
            at += len(name) + 1
        return names


class Player(Library):
    """A device with a current context."""

    def __init__(self, path, name=None, **attributes):
        super().__init__(path)
        self.device = self.open(name)
        assert self.device
        self.attributes, self.contexts = attributes, []
        self.add_context()

    def open(self, name):
        return self.alcOpenDevice(name)

    def attribute_list(self, **changes):
        pairs = {**self.attributes, **changes}.items()
        return integers(*(item for key, value in pairs for item in (getattr(ALC, key), value)), 0)

    def add_context(self):
        self.contexts.append(self.alcCreateContext(self.device, self.attribute_list()))
        assert self.contexts[-1] and self.alcMakeContextCurrent(self.contexts[-1])

    def close(self):
        self.alcMakeContextCurrent(None)
        for context in self.contexts:
            self.alcDestroyContext(context)
        assert self.alcCloseDevice(self.device)

    def make(self, kind):
        name = integers(0)
        getattr(self, f"alGen{kind}s")(1, name)
        return name[0]

    def buffer(self, samples, rate=RATE, form=AL.FORMAT_MONO_FLOAT32):
        data = samples if isinstance(samples, bytes) else np.asarray(samples, "f4").tobytes()
        name = self.make("Buffer")
        self.alBufferData(name, form, data, len(data), rate)
        return name

    def set(self, kind, name, prefix="", **properties):
        """The Python type of each value chooses the setter."""
        for key, value in properties.items():
            start = (*([name] if name else []), getattr(AL, prefix + key))
            if isinstance(value, tuple):
                getattr(self, f"al{kind}fv")(*start, floats(*value))
            else:
                getattr(self, f"al{kind}{'f' if isinstance(value, float) else 'i'}")(*start, value)

    def source(self, **properties):
        name = self.make("Source")
        self.set("Source", name, **properties)
        return name

    def play(self, samples, **properties):
        name = self.source(BUFFER=self.buffer(samples), **properties)
        self.alSourcePlay(name)
        assert self.alGetError() == AL.NO_ERROR
        return name

    def get(self, source, key):
        value = integers(-1)
        self.alGetSourcei(source, getattr(AL, key), value)
        return value[0]

    def queue(self, source, *buffers):
        self.alSourceQueueBuffers(source, len(buffers), integers(*buffers))

    def unqueue(self, source, count):
        names = integers(*[-1] * count)
        self.alSourceUnqueueBuffers(source, count, names)
        return list(names)

    def filter(self, kind, **properties):
        name = self.make("Filter")
        self.alFilteri(name, AL.FILTER_TYPE, getattr(AL, f"FILTER_{kind}"))
        self.set("Filter", name, f"{kind}_", **properties)
        return name

    def slot(self, kind, **properties):
        effect, slot = self.make("Effect"), self.make("AuxiliaryEffectSlot")
        self.alEffecti(effect, AL.EFFECT_TYPE, getattr(AL, f"EFFECT_{kind}"))
        self.set("Effect", effect, f"{kind}_", **properties)
        self.alAuxiliaryEffectSloti(slot, AL.EFFECTSLOT_EFFECT, effect)
        assert self.alGetError() == AL.NO_ERROR
        return slot

    def send(self, source, slot, send=0, through=0):
        self.alSource3i(source, AL.AUXILIARY_SEND_FILTER, slot, send, through)


class Loopback(Player):
    def __init__(self, path, channels=2, dtype="f4", **attributes):
        self.channels, self.dtype = channels, dtype
        super().__init__(path, **{
            "FREQUENCY": RATE, "FORMAT_CHANNELS_SOFT": ALC.STEREO_SOFT,
            "FORMAT_TYPE_SOFT": ALC.FLOAT_SOFT, "HRTF_SOFT": 0, "OUTPUT_LIMITER_SOFT": 0,
            **attributes})

    def open(self, name):
        return self.alcLoopbackOpenDeviceSOFT(name)

    def render(self, frames):
        out = np.empty((frames, self.channels), self.dtype)
        self.alcRenderSamplesSOFT(self.device, out.ctypes.data, frames)
        return out
