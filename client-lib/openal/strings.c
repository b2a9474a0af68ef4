/* What the library says of itself: its names, its extensions, and the words for its errors. */
#include <ctype.h>
#include <string.h>

#include "alc/device_list.h"
#include "state/registry.h"

/* Programs look in these two for OpenAL Soft's words, to choose their settings. */
#define VERSION "1.1 Pinna " PINNA_VERSION_TEXT ", in place of ALSOFT 1.19"
#define RESAMPLER "Pinna high, in place of 11th order Sinc"

#define HRTF "Pinna"

static const char al_extensions[] =
    "AL_EXT_ALAW AL_EXT_DOUBLE AL_EXT_EXPONENT_DISTANCE AL_EXT_FLOAT32 AL_EXT_IMA4 "
    "AL_EXT_LINEAR_DISTANCE AL_EXT_MCFORMATS AL_EXT_MULAW AL_EXT_MULAW_MCFORMATS AL_EXT_OFFSET "
    "AL_EXT_source_distance_model AL_SOFT_block_alignment AL_SOFT_deferred_updates "
    "AL_SOFT_direct_channels AL_SOFT_source_resampler AL_SOFT_source_spatialize";

static const char alc_extensions[] =
    "ALC_ENUMERATE_ALL_EXT ALC_ENUMERATION_EXT ALC_EXT_CAPTURE ALC_EXT_disconnect ALC_EXT_EFX "
    "ALC_EXT_thread_local_context ALC_SOFT_HRTF ALC_SOFT_loopback ALC_SOFT_output_limiter "
    "ALC_SOFT_pause_device";

/* Whatever the case of its letters. */
static bool has_word(const char *words, const char *word) {
    while (*words) {
        size_t length = strcspn(words, " "), same = 0;
        while (same < length && tolower(words[same]) == tolower((unsigned char)word[same])) same++;
        if (same == length && !word[same]) return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

ALboolean alIsExtensionPresent(const ALchar *name) {
    if (!name) registry_fail_al(AL_INVALID_VALUE);
    return name && has_word(al_extensions, name);
}

ALCboolean alcIsExtensionPresent(ALCdevice *device, const ALCchar *name) {
    if (!name) registry_fail_alc(device, ALC_INVALID_VALUE);
    return name && has_word(alc_extensions, name);
}

const ALchar *alGetString(ALenum key) {
    switch (key) {
    case AL_VENDOR:
    case AL_RENDERER: return "Pinna";
    case AL_VERSION: return VERSION;
    case AL_EXTENSIONS: return al_extensions;
    case AL_NO_ERROR: return "No Error";
    case AL_INVALID_NAME: return "Invalid Name";
    case AL_INVALID_ENUM: return "Invalid Enum";
    case AL_INVALID_VALUE: return "Invalid Value";
    case AL_INVALID_OPERATION: return "Invalid Operation";
    case AL_OUT_OF_MEMORY: return "Out of Memory";
    default: registry_fail_al(AL_INVALID_ENUM); return NULL;
    }
}

const ALchar *alGetStringiSOFT(ALenum key, ALsizei index) {
    if (key == AL_RESAMPLER_NAME_SOFT && index == 0) return RESAMPLER;
    registry_fail_al(key == AL_RESAMPLER_NAME_SOFT ? AL_INVALID_VALUE : AL_INVALID_ENUM);
    return NULL;
}

static const char *name_of(ALCdevice *handle) {
    registry_lock();
    const struct device *device = registry_device(handle, DEVICE_ANY);
    registry_unlock();
    return device ? device->name : NULL;
}

static const char *hrtf_of(ALCdevice *device) {
    ALCint is_on = -1;
    alcGetIntegerv(device, ALC_HRTF_SOFT, 1, &is_on);
    return is_on < 0 ? NULL : is_on ? HRTF : "";
}

const ALCchar *alcGetString(ALCdevice *device, ALCenum key) {
    switch (key) {
    case ALC_DEFAULT_DEVICE_SPECIFIER:
    case ALC_DEFAULT_ALL_DEVICES_SPECIFIER:
    case ALC_CAPTURE_DEFAULT_DEVICE_SPECIFIER: return DEFAULT_DEVICE;
    case ALC_DEVICE_SPECIFIER: return device ? name_of(device) : DEFAULT_DEVICE "\0";
    case ALC_ALL_DEVICES_SPECIFIER: return device ? name_of(device) : device_list(false);
    case ALC_CAPTURE_DEVICE_SPECIFIER: return device ? name_of(device) : device_list(true);
    case ALC_EXTENSIONS: return alc_extensions;
    case ALC_HRTF_SPECIFIER_SOFT: return hrtf_of(device);
    case ALC_NO_ERROR: return "No Error";
    case ALC_INVALID_DEVICE: return "Invalid Device";
    case ALC_INVALID_CONTEXT: return "Invalid Context";
    case ALC_INVALID_ENUM: return "Invalid Enum";
    case ALC_INVALID_VALUE: return "Invalid Value";
    case ALC_OUT_OF_MEMORY: return "Out of Memory";
    default: registry_fail_alc(device, ALC_INVALID_ENUM); return NULL;
    }
}

const ALCchar *alcGetStringiSOFT(ALCdevice *device, ALCenum key, ALCsizei index) {
    if (!hrtf_of(device)) return NULL;
    if (key == ALC_HRTF_SPECIFIER_SOFT && index == 0) return HRTF;
    registry_fail_alc(device,
                      key == ALC_HRTF_SPECIFIER_SOFT ? ALC_INVALID_VALUE : ALC_INVALID_ENUM);
    return NULL;
}
