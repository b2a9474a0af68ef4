#include "alc/attributes.h"

#include "link/connect.h"
#include "platform/minmax.h"

enum { LOWEST_RATE = 8000, HIGHEST_RATE = 192000, FEWEST_SOURCES = 256, MOST_SOURCES = 16384 };

bool is_render_format(ALCsizei rate, ALCenum layout, ALCenum sample_type) {
    return rate >= LOWEST_RATE && rate <= HIGHEST_RATE && layout_channels(layout) &&
           sample_type >= ALC_BYTE_SOFT && sample_type <= ALC_FLOAT_SOFT;
}

enum encoding encoding_of_type(ALCenum sample_type) {
    switch (sample_type) {
    case ALC_BYTE_SOFT: return ENCODING_S8;
    case ALC_UNSIGNED_BYTE_SOFT: return ENCODING_U8;
    case ALC_SHORT_SOFT: return ENCODING_S16;
    case ALC_UNSIGNED_SHORT_SOFT: return ENCODING_U16;
    case ALC_INT_SOFT: return ENCODING_S32;
    case ALC_UNSIGNED_INT_SOFT: return ENCODING_U32;
    default: return ENCODING_FLOAT;
    }
}

static int count_up_to(ALCint value, int most) {
    return MAX(0, MIN(value, most));
}

bool attributes_read(struct attributes *attributes, const ALCint *list, enum device_kind kind) {
    ALCenum limiter = ALC_DONT_CARE_SOFT;
    bool has_any = list && *list;
    for (; list && *list; list += 2) {
        ALCint value = list[1];
        switch (*list) {
        case ALC_FREQUENCY: attributes->rate = value; break;
        case ALC_FORMAT_CHANNELS_SOFT: attributes->layout = value; break;
        case ALC_FORMAT_TYPE_SOFT: attributes->sample_type = value; break;
        case ALC_MONO_SOURCES: attributes->mono_sources = count_up_to(value, MOST_SOURCES); break;
        case ALC_STEREO_SOURCES:
            attributes->stereo_sources = count_up_to(value, MOST_SOURCES);
            break;
        case ALC_MAX_AUXILIARY_SENDS: attributes->sends = count_up_to(value, MOST_SENDS); break;
        case ALC_HRTF_SOFT: attributes->hrtf = value; break;
        case ALC_OUTPUT_LIMITER_SOFT: limiter = value; break;
        default: break;
        }
    }
    attributes->mono_sources =
        MAX(attributes->mono_sources, FEWEST_SOURCES - attributes->stereo_sources);
    if (has_any)
        attributes->limiter = limiter == ALC_TRUE ||
                              (limiter != ALC_FALSE && attributes->sample_type != ALC_FLOAT_SOFT);
    return kind != DEVICE_LOOPBACK ||
           is_render_format(attributes->rate, attributes->layout, attributes->sample_type);
}
