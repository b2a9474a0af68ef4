/* Inserts: the effects of a bus's `effects` list, as plain values in the wire's units. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "dsp/convolver.h"
#include "dsp/eq_band.h"

struct mix_bus;

enum { MOST_INSERTS = 16 };

enum insert_type { INSERT_EQ, INSERT_COMPRESSOR, INSERT_DRIVE, INSERT_CHORUS, INSERT_CONVOLUTION };

/* A convolution's sound, at the mixer's rate. The model makes it, and each chain that uses it has a
 * reference. A chain is not heard until all its responses are ready. */
struct impulse_response {
    struct convolver_shape shape;
    struct convolver_response *spectra;
    _Atomic bool ready;
    int references; /* the control thread's */
    void (*destroy)(struct impulse_response *response);
};

static inline void impulse_response_release(struct impulse_response *response) {
    if (response && !--response->references) response->destroy(response);
}

struct insert_settings {
    enum insert_type type;
    float wet; /* of the last three types */

    enum eq_shape shape;
    float frequency, gain_db, q;

    float threshold_db, ratio, attack, release, knee_db, makeup_db;
    struct mix_bus *sidechain; /* NULL: the compressor listens to its own input */

    float amount;

    float delay, depth, rate, feedback, phase;
    bool triangle;

    float dry;
    struct impulse_response *response;
};

struct inserts {
    const struct insert_settings *items; /* a command copies them */
    int count;
};
