/* The attributes of alcCreateContext() and alcResetDeviceSOFT(). */
#pragma once

#include "state/objects.h"

#define DEFAULT_ATTRIBUTES                                                                         \
    (struct attributes) {                                                                          \
        .mono_sources = 255, .stereo_sources = 1, .sends = 2, .hrtf = ALC_DONT_CARE_SOFT           \
    }

/* Changes those that the list, which may be NULL, gives. A request that cannot be met is a hint,
 * but a loopback device must have a format that it can render: false if it would not. */
bool attributes_read(struct attributes *attributes, const ALCint *list, enum device_kind kind);

bool is_render_format(ALCsizei rate, ALCenum layout, ALCenum sample_type);

/* Of a sample type such as ALC_SHORT_SOFT. */
enum encoding encoding_of_type(ALCenum sample_type);
