#include "dsp/hrtf.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "dsp/angle.h"
#include "platform/memory.h"

#define AZIMUTH_STEP (2 * PI_F / HRTF_AZIMUTHS)
#define ELEVATION_STEP (PI_F / (HRTF_ELEVATIONS - 1))

struct hrtf *hrtf_create(int rate) {
    int taps = ears_taps(rate);
    struct hrtf *hrtf =
        os_aligned_alloc(SIMD_ALIGNMENT, sizeof *hrtf + sizeof(float) * HRTF_POINTS * EARS * taps);
    if (!hrtf) return NULL;
    atomic_init(&hrtf->references, 0);
    hrtf->taps = taps;
    hrtf->longest_lead = 0;
    return hrtf;
}

void hrtf_destroy(struct hrtf *hrtf) {
    os_aligned_free(hrtf);
}

void hrtf_retain(struct hrtf *hrtf) {
    if (hrtf) atomic_fetch_add_explicit(&hrtf->references, 1, memory_order_relaxed);
}

void hrtf_release(struct hrtf *hrtf) {
    if (hrtf) atomic_fetch_sub_explicit(&hrtf->references, 1, memory_order_release);
}

bool hrtf_is_referenced(const struct hrtf *hrtf) {
    return atomic_load_explicit(&hrtf->references, memory_order_acquire) > 0;
}

vec3 hrtf_point_direction(int point) {
    int row = point / HRTF_AZIMUTHS, column = point % HRTF_AZIMUTHS;
    float azimuth = column * AZIMUTH_STEP - PI_F, elevation = row * ELEVATION_STEP - PI_F / 2;
    float level = row == 0 || row == HRTF_ELEVATIONS - 1 ? 0 : cosf(elevation);
    return (vec3){level * sinf(azimuth), sinf(elevation), -level * cosf(azimuth)};
}

static int filter_offset(const struct hrtf *hrtf, int point, int ear) {
    return (point * EARS + ear) * hrtf->taps;
}

float *hrtf_point_filter(struct hrtf *hrtf, int point, int ear) {
    return hrtf->filters + filter_offset(hrtf, point, ear);
}

void hrtf_locate(const vec3 directions[2], struct hrtf_place places[2]) {
    vec3 a = directions[0], b = directions[1];
    float levels[] = {sqrtf(a.x * a.x + a.z * a.z), sqrtf(b.x * b.x + b.z * b.z)};
    float sines[] = {a.x, b.x, a.y, b.y}, cosines[] = {-a.z, -b.z, levels[0], levels[1]}, angles[4];
    for (int i = 0; i < 4; i++) angles[i] = angle_of(sines[i], cosines[i]); /* as one vector */
    for (int i = 0; i < 2; i++)
        places[i] = (struct hrtf_place){
            .across = angles[i] * (1 / AZIMUTH_STEP) + HRTF_AZIMUTHS / 2.0f,
            .up = angles[2 + i] * (1 / ELEVATION_STEP) + (HRTF_ELEVATIONS - 1) / 2.0f,
            .focus = vec3_length(directions[i])};
}

void hrtf_look_up(const struct hrtf *hrtf, const struct ears_kernels *kernels,
                  const struct hrtf_place *place, struct ears *ears) {
    float across = place->across, up = place->up, focus = place->focus;
    int column = MIN((int)across, HRTF_AZIMUTHS - 1), row = MIN((int)up, HRTF_ELEVATIONS - 2);
    across -= column;
    up -= row;

    int first = row * HRTF_AZIMUTHS + column;
    int second = column + 1 < HRTF_AZIMUTHS ? first + 1 : first - column;
    int points[EARS_ROWS] = {first, second, first + HRTF_AZIMUTHS, second + HRTF_AZIMUTHS};
    float lower = focus * (1 - up), upper = focus * up;
    float weights[EARS_ROWS] = {lower * (1 - across), lower * across, upper * (1 - across),
                                upper * across};

    float lead = 0;
    for (int i = 0; i < EARS_ROWS; i++) lead += weights[i] * hrtf->leads[points[i]];
    ears_set_lead(ears, lead);
    for (int ear = 0; ear < EARS; ear++) {
        const float *rows[EARS_ROWS];
        for (int i = 0; i < EARS_ROWS; i++)
            rows[i] = hrtf->filters + filter_offset(hrtf, points[i], ear);
        kernels->weigh(rows, weights, hrtf->taps, ears->filters[ear]);
        /* Toward the head's centre, the filters give way to the dry sound. */
        if (focus < 0.9999f) ears->filters[ear][0] += (1 - focus) * EARS_CENTRE_GAIN;
    }
}
