"""Each misuse sets the error that the specification names, and changes nothing."""
import math
import re
import subprocess

import numpy as np
import pytest

from support.audio import rms, sine
from support.openal import AL, ALC, PINNA, floats, integers, prototypes

pytestmark = pytest.mark.unsanitized


def test_al_errors(al):
    buffer, spare, slot = al.buffer(np.zeros(9000)), al.make("Buffer"), al.slot("ECHO")
    source, effect, gone = al.source(BUFFER=buffer), al.make("Effect"), al.source()
    al.alDeleteSources(1, integers(gone))
    stream, lowpass = al.source(), al.filter("LOWPASS")
    al.queue(stream, buffer)
    al.send(source, slot)
    al.alSourcePlay(source)
    data, mono = bytes(72), AL.FORMAT_MONO16
    cases = {AL.INVALID_NAME: [
        ("alSourcePlay", gone), ("alSourcef", gone, AL.GAIN, 1), ("alSourceStop", 0),
        ("alGetSourcei", gone, AL.SOURCE_STATE, integers(0)),
        ("alDeleteSources", 2, integers(source, gone)),
        ("alSourceStopv", 2, integers(source, gone)),
        ("alBufferData", 0, mono, data, 2, 8000), ("alDeleteBuffers", 2, integers(spare, 99)),
        ("alSourceQueueBuffers", stream, 2, integers(buffer, 99)),
        ("alEffecti", 99, AL.EFFECT_TYPE, 0), ("alFilterf", 99, AL.LOWPASS_GAIN, 1),
        ("alAuxiliaryEffectSlotf", 99, AL.EFFECTSLOT_GAIN, 1),
    ], AL.INVALID_ENUM: [
        ("alSourcef", source, AL.POSITION, 1), ("alSource3f", source, AL.GAIN, 1, 1, 1),
        ("alSourcei", source, 12345, 1), ("alListenerf", AL.PITCH, 1), ("alGetInteger", 1),
        ("alEnable", 1), ("alIsEnabled", 1), ("alGetString", 1),
        ("alBufferData", spare, 1, data, 2, 8000), ("alBufferi", spare, AL.FREQUENCY, 1),
        ("alEffectf", effect, AL.ECHO_DELAY, 0.1), ("alFilteri", lowpass, AL.LOWPASS_GAIN, 1),
    ], AL.INVALID_VALUE: [
        ("alGenSources", -1, integers(0)), ("alGenBuffers", 1, None), ("alDeleteBuffers", 1, None),
        ("alSourcePlayv", 1, None), ("alSourcefv", source, AL.POSITION, None),
        ("alGetSource3f", source, AL.POSITION, floats(0), None, floats(0)),
        ("alGetListenerfv", AL.ORIENTATION, None), ("alGetFloatv", AL.DOPPLER_FACTOR, None),
        ("alSourceQueueBuffers", stream, 1, None), ("alIsExtensionPresent", None),
        ("alGetProcAddress", None), ("alGetEnumValue", None),
        ("alSourcef", source, AL.GAIN, math.nan), ("alSourcef", source, AL.GAIN, -1),
        ("alSource3f", source, AL.POSITION, 1, math.nan, 0), ("alSourcei", source, AL.LOOPING, 2),
        ("alSource3f", source, AL.VELOCITY, math.inf, 0, 0),
        ("alSourcef", source, AL.SEC_OFFSET, math.nan), ("alSourcef", source, AL.SEC_OFFSET, 9),
        ("alSourcef", source, AL.CONE_INNER_ANGLE, 361),
        ("alSourcei", source, AL.DIRECT_FILTER, 99),
        ("alSourcei", source, AL.DISTANCE_MODEL, 5), ("alListenerf", AL.GAIN, math.nan),
        ("alSource3i", source, AL.AUXILIARY_SEND_FILTER, slot, 2, 0),
        ("alDopplerFactor", math.nan), ("alSpeedOfSound", 0), ("alDistanceModel", 1),
        ("alBufferData", spare, mono, data, 3, 8000), ("alBufferData", spare, mono, data, -2, 8000),
        ("alBufferData", spare, mono, data, 2, 0),
        ("alBufferData", spare, AL.FORMAT_MONO_IMA4, data, 37, 8000),
        ("alSourceUnqueueBuffers", stream, 1, integers(0)),
        ("alEffecti", effect, AL.EFFECT_TYPE, AL.EFFECT_AUTOWAH),
        ("alFilterf", lowpass, AL.LOWPASS_GAIN, math.nan),
    ], AL.INVALID_OPERATION: [
        ("alDeleteBuffers", 2, integers(spare, buffer)),
        ("alBufferData", buffer, mono, data, 2, 8000),
        ("alSourcei", source, AL.BUFFER, 0), ("alSourcei", source, AL.SOURCE_STATE, AL.STOPPED),
        ("alSourceQueueBuffers", source, 1, integers(buffer)),
        ("alSourceQueueBuffers", stream, 2, integers(buffer, al.buffer([0], 8000))),
        ("alDeleteAuxiliaryEffectSlots", 1, integers(slot)),
    ], AL.OUT_OF_MEMORY: [
        ("alGenSources", 255, integers(*[0] * 255)),
        ("alSourceQueueBuffers", stream, 32768, integers(*[buffer] * 32768)),
    ]}
    assert al.alGetError() == AL.NO_ERROR
    for error, calls in cases.items():
        for name, *arguments in calls:
            getattr(al, name)(*arguments)
            assert [al.alGetError(), al.alGetError()] == [error, AL.NO_ERROR], (name, arguments)
    assert al.alIsBuffer(spare) and not al.alIsSource(gone)
    assert al.get(stream, "BUFFERS_QUEUED") == 1
    assert [al.get(source, key) for key in ("SOURCE_STATE", "GAIN")] == [AL.PLAYING, 1]
    al.alSourcePlay(gone)
    al.alEnable(1)
    assert al.alGetError() == AL.INVALID_NAME


def test_alc_errors(al):
    device, wild, out = al.device, 0x1234, integers(0, 0)
    for owner, error, name, *arguments in [
        (None, ALC.INVALID_DEVICE, "alcCloseDevice", wild),
        (None, ALC.INVALID_DEVICE, "alcCreateContext", None, None),
        (None, ALC.INVALID_DEVICE, "alcGetIntegerv", None, ALC.FREQUENCY, 1, out),
        (None, ALC.INVALID_DEVICE, "alcRenderSamplesSOFT", wild, out, 1),
        (None, ALC.INVALID_CONTEXT, "alcMakeContextCurrent", wild),
        (None, ALC.INVALID_CONTEXT, "alcDestroyContext", None),
        (None, ALC.INVALID_CONTEXT, "alcGetContextsDevice", wild),
        (None, ALC.INVALID_VALUE, "alcCaptureOpenDevice", None, 8000, AL.FORMAT_MONO16, 0),
        (None, ALC.INVALID_ENUM, "alcCaptureOpenDevice", None, 8000, 1, 100),
        (device, ALC.INVALID_DEVICE, "alcCaptureStart", device),
        (device, ALC.INVALID_DEVICE, "alcDevicePauseSOFT", device),
        (device, ALC.INVALID_ENUM, "alcGetString", device, 1),
        (device, ALC.INVALID_ENUM, "alcGetIntegerv", device, 1, 1, out),
        (device, ALC.INVALID_VALUE, "alcGetIntegerv", device, ALC.FREQUENCY, 1, None),
        (device, ALC.INVALID_VALUE, "alcGetIntegerv", device, ALC.ALL_ATTRIBUTES, 2, out),
        (device, ALC.INVALID_VALUE, "alcRenderSamplesSOFT", device, None, 1),
        (device, ALC.INVALID_VALUE, "alcIsExtensionPresent", device, None),
        (device, ALC.INVALID_VALUE, "alcCreateContext", device, al.attribute_list(FREQUENCY=5)),
    ]:
        assert not getattr(al, name)(*arguments), name
        assert [al.alcGetError(owner), al.alcGetError(owner)] == [error, ALC.NO_ERROR], name
    assert al.alcGetCurrentContext() == al.contexts[0]
    al.alcMakeContextCurrent(None)
    assert al.make("Source") == 0 and al.alGetError() == AL.INVALID_OPERATION


def test_extreme_values_that_openal_allows_are_taken_by_the_daemon(al, capfd):
    most = 3.4e38
    al.set("Listener", None, POSITION=(most, 0, 0), VELOCITY=(most, most, 0), GAIN=most,
           METERS_PER_UNIT=most, ORIENTATION=(0,) * 6)
    al.alDopplerFactor(most)
    al.alSpeedOfSound(1e-30)
    samples = np.append(sine(440), [np.nan, np.inf])[::-1]
    source = al.play(samples, LOOPING=1, GAIN=most, PITCH=most, MIN_GAIN=most, MAX_GAIN=most,
                     POSITION=(-most, 0, 0), REFERENCE_DISTANCE=0.0, MAX_DISTANCE=math.inf,
                     ROLLOFF_FACTOR=most, CONE_OUTER_ANGLE=0.0, DIRECTION=(most, most, most))
    assert np.isfinite(rms(al.render(1024))).all()
    assert al.get(source, "SOURCE_STATE") == AL.PLAYING
    assert "Pinna" not in capfd.readouterr().err


def test_it_exports_and_finds_all_of_openal_and_nothing_else(al):
    listing = subprocess.check_output(["nm", "--dynamic", "--defined-only", PINNA], text=True)
    exported = set(re.findall(r"\w+$", listing, re.M))
    assert {name for name in prototypes() if al.alGetProcAddress(name.encode())} == exported
    assert all(re.search("SOFT|EXT|Foldback|Static", name)
               for name in prototypes().keys() - exported)
    for name in "AL_PITCH AL_FORMAT_51CHN16 AL_EAXREVERB_ECHO_TIME AL_FILTER_LOWPASS".split():
        assert al.alGetEnumValue(name.encode()) == getattr(AL, name[3:])
    assert al.alGetEnumValue(b"AL_EFFECT_AUTOWAH") == 0
    assert al.alIsExtensionPresent(b"al_ext_float32") and not al.alIsExtensionPresent(b"AL_EXT")
