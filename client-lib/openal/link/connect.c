#include "link/connect.h"

#include <stdio.h>

enum { LEASES = 16384, BUFFER_BYTES = 8 << 20 }; /* for thousands of sources that start at once */

static const struct layout {
    const char *name;
    ALCenum key;
    int channels;
} layouts[] = {
    {"mono", ALC_MONO_SOFT, 1},   {"stereo", ALC_STEREO_SOFT, 2}, {"quad", ALC_QUAD_SOFT, 4},
    {"5.1", ALC_5POINT1_SOFT, 6}, {"7.1", ALC_7POINT1_SOFT, 8},   {NULL, 0, 0},
};

static const struct layout *find_layout(ALCenum key) {
    const struct layout *layout = layouts;
    while (layout->name && layout->key != key) layout++;
    return layout;
}

int layout_channels(ALCenum layout) {
    return find_layout(layout)->channels;
}

void report(const char *cause) {
    fprintf(stderr, "Pinna's OpenAL: %s\n", cause);
}

/* With flags, the daemon is a private one. */
static pinna_client *connect_with(const char *const *flags) {
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.start = flags ? PINNA_START_PRIVATE : PINNA_START_SHARED;
    options.daemon_arguments = flags;
    options.leases = LEASES;
    options.buffer_bytes = BUFFER_BYTES;
    pinna_error error;
    pinna_client *client = pinna_connect(&options, PATIENCE, &error);
    if (!client) report(error.message);
    return client;
}

pinna_client *connect_shared(void) {
    return connect_with(NULL);
}

pinna_client *connect_device(const struct device *device, const struct attributes *attributes) {
    if (device->kind != DEVICE_LOOPBACK)
        return connect_with(*device->card ? (const char *[]){"--device", device->card, NULL}
                                          : NULL);
    char rate[16];
    snprintf(rate, sizeof rate, "%d", attributes->rate);
    return connect_with((const char *[]){"--clock", "manual", "--block", "256", "--rate", rate,
                                         "--layout", find_layout(attributes->layout)->name,
                                         attributes->limiter ? "--limiter" : "--no-limiter", NULL});
}
