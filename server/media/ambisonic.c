#include "media/ambisonic.h"

#include <math.h>

static bool is_full_sphere(int channels) {
    return channels == 4 || channels == 9 || channels == 16;
}

/* An AMB file may have a lower order in height than in the plane, or no height at all. */
static bool is_mixed_order(int channels) {
    return (channels >= 3 && channels <= 8) || channels == 11;
}

bool ambisonic_choose(enum ambisonic asked, enum ambisonic stated, int channels,
                      enum ambisonic *chosen, struct fault *fault) {
    bool insists = asked == AMBISONIC_AMBIX || asked == AMBISONIC_FUMA;
    *chosen = insists ? asked : stated;
    if (!*chosen && asked) *chosen = AMBISONIC_FUMA;
    if (is_full_sphere(channels) ||
        (*chosen == AMBISONIC_FUMA && stated == AMBISONIC_FUMA && is_mixed_order(channels)))
        return true;
    *chosen = AMBISONIC_NONE;
    return !insists || fail(fault, FAULT_BAD_FILE,
                            "an ambisonic sound has 4, 9 or 16 channels, and it has %d", channels);
}

struct field_channel ambisonic_field_channel(enum ambisonic convention, int channels, int channel) {
    enum { W, X, Y, Z }; /* FuMa's order */
    if (convention == AMBISONIC_AMBIX) return (struct field_channel){channel, 1};
    bool has_height = channels != 3 && channels != 5 && channels != 7;
    const struct field_channel fuma[FIELD_CHANNELS] = {
        {W, (float)M_SQRT2}, {Y, 1}, {has_height ? Z : W, has_height}, {X, 1}};
    return fuma[channel];
}
