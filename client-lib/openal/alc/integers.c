/* A device's numbers, and its error. */
#include <string.h>

#include "alc/capture.h"
#include "state/registry.h"

enum { MOST_VALUES = 64 };

/* Keys and values, as ALC_ALL_ATTRIBUTES gives them. */
struct pairs {
    ALCint values[MOST_VALUES];
    int count;
};

static void add(struct pairs *pairs, ALCenum key, ALCint value) {
    pairs->values[pairs->count++] = key;
    pairs->values[pairs->count++] = value;
}

static ALCenum hrtf_status(const struct device *device) {
    ALCenum asked = device->attributes.hrtf;
    if (asked == ALC_FALSE || (asked != ALC_TRUE && !device->profile_is_hrtf))
        return ALC_HRTF_DISABLED_SOFT;
    return device->info.channels == 2 ? ALC_HRTF_ENABLED_SOFT : ALC_HRTF_UNSUPPORTED_FORMAT_SOFT;
}

static void list_attributes(const struct device *device, struct pairs *pairs) {
    add(pairs, ALC_MAJOR_VERSION, 1);
    add(pairs, ALC_MINOR_VERSION, 1);
    add(pairs, ALC_EFX_MAJOR_VERSION, 1);
    add(pairs, ALC_EFX_MINOR_VERSION, 0);
    if (!device) return;
    add(pairs, ALC_CONNECTED,
        ALC_TRUE); /* a device or a daemon that is lost comes back by itself */
    if (device->kind == DEVICE_CAPTURE) {
        add(pairs, ALC_CAPTURE_SAMPLES, capture_frames(device->capture));
        return;
    }
    const struct attributes *attributes = &device->attributes;
    if (device->kind == DEVICE_LOOPBACK) {
        add(pairs, ALC_FREQUENCY, attributes->rate);
        add(pairs, ALC_FORMAT_CHANNELS_SOFT, attributes->layout);
        add(pairs, ALC_FORMAT_TYPE_SOFT, attributes->sample_type);
    } else {
        add(pairs, ALC_FREQUENCY, device->info.rate);
        add(pairs, ALC_REFRESH, device->info.rate / device->info.block);
        add(pairs, ALC_SYNC, ALC_FALSE);
    }
    add(pairs, ALC_MONO_SOURCES, attributes->mono_sources);
    add(pairs, ALC_STEREO_SOURCES, attributes->stereo_sources);
    add(pairs, ALC_MAX_AUXILIARY_SENDS, attributes->sends);
    add(pairs, ALC_HRTF_SOFT, hrtf_status(device) == ALC_HRTF_ENABLED_SOFT);
    add(pairs, ALC_HRTF_STATUS_SOFT, hrtf_status(device));
    add(pairs, ALC_OUTPUT_LIMITER_SOFT, device->info.latency_frames > 0);
}

static bool is_of_devices(ALCenum key) {
    return key == ALC_ATTRIBUTES_SIZE || key == ALC_ALL_ATTRIBUTES || key == ALC_CAPTURE_SAMPLES ||
           (key >= ALC_FREQUENCY && key <= ALC_STEREO_SOURCES) || key == ALC_MAX_AUXILIARY_SENDS ||
           (key >= ALC_FORMAT_CHANNELS_SOFT && key <= ALC_NUM_HRTF_SPECIFIERS_SOFT);
}

static ALCenum get(const struct device *device, ALCenum key, ALCsizei size, ALCint *values) {
    if (size <= 0 || !values) return ALC_INVALID_VALUE;
    struct pairs pairs = {0};
    list_attributes(device, &pairs);
    int length = pairs.count + 1;
    if (device && key == ALC_ALL_ATTRIBUTES) {
        if (size < length) return ALC_INVALID_VALUE;
        memcpy(values, pairs.values, length * sizeof *values);
        return ALC_NO_ERROR;
    }
    if (device) add(&pairs, ALC_ATTRIBUTES_SIZE, length);
    if (device && device->kind != DEVICE_CAPTURE) add(&pairs, ALC_NUM_HRTF_SPECIFIERS_SOFT, 1);
    for (int i = 0; i < pairs.count; i += 2) {
        if (pairs.values[i] != key) continue;
        *values = pairs.values[i + 1];
        return ALC_NO_ERROR;
    }
    return is_of_devices(key) ? ALC_INVALID_DEVICE : ALC_INVALID_ENUM;
}

void alcGetIntegerv(ALCdevice *handle, ALCenum key, ALCsizei size, ALCint *values) {
    registry_lock();
    struct device *device = handle ? registry_device(handle, DEVICE_ANY) : NULL;
    ALCenum error = get(device, key, size, values);
    if (error) *registry_error(device) = error;
    registry_unlock();
}

ALCenum alcGetError(ALCdevice *handle) {
    registry_lock();
    ALCenum *kept = registry_error(handle ? registry_device(handle, DEVICE_ANY) : NULL);
    ALCenum error = *kept;
    *kept = ALC_NO_ERROR;
    registry_unlock();
    return error;
}
