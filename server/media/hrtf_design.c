#include "media/hrtf_design.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/head_model.h"
#include "dsp/peak.h"
#include "media/minimum_phase.h"

enum {
    BINS_A_TAP = 4,
    MAX_BINS = BINS_A_TAP * EARS_MAX_TAPS + 1,
    SPACING_SAMPLES = 64,
    KEPT_OCTAVES = 5,
};

#define FLAT_BELOW_HZ 150.0f
#define MEASURED_ABOVE_HZ 350.0f
#define LOUDNESS_LOW_HZ 350.0f
#define LOUDNESS_HIGH_HZ 12000.0f
#define MOST_BOOST 30.0f /* of any frequency over the strongest */
#define FIRST_KEPT_OCTAVE_HZ 500.0f
#define FAINTEST_POWER 1e-20f
#define COINCIDENT 1e-4f

struct design {
    const struct measurements *set;
    int rate, bins;
    float bin_hertz;
    float spacing;     /* the usual distance between neighbouring directions */
    float *magnitudes; /* [measurement][ear][bin] */
    float *leads;      /* seconds */
    float *distances;  /* scratch, one a measurement */
    float equaliser[MAX_BINS];
};

/* The responses, interpolated for one direction. */
struct estimate {
    float magnitudes[EARS][MAX_BINS];
    float lead;
};

/* Fills design->distances, and returns the least that is above `beyond`. */
static float measure_distances(struct design *design, vec3 direction, float beyond) {
    float nearest = 2;
    for (int i = 0; i < design->set->count; i++) {
        float distance = vec3_distance(direction, design->set->items[i].direction);
        design->distances[i] = distance;
        if (distance > beyond && distance < nearest) nearest = distance;
    }
    return nearest;
}

static float usual_spacing(struct design *design) {
    float sum = 0;
    for (int i = 0; i < SPACING_SAMPLES; i++) {
        int index = i * design->set->count / SPACING_SAMPLES;
        sum += measure_distances(design, design->set->items[index].direction, COINCIDENT);
    }
    return sum / SPACING_SAMPLES;
}

/* Shepard's weights, over a reach that grows with the distance to the nearest measurement. They are
 * exact on a measurement, and in a gap such as that under the listener they blend all its rim. */
static void estimate_at(struct design *design, vec3 direction, struct estimate *estimate) {
    float nearest = measure_distances(design, direction, -1);
    float reach = nearest + MAX(design->spacing, nearest / 2), total = 0;
    for (int ear = 0; ear < EARS; ear++)
        memset(estimate->magnitudes[ear], 0, design->bins * sizeof(float));
    estimate->lead = 0;
    for (int i = 0; i < design->set->count; i++) {
        float distance = design->distances[i];
        if (distance >= reach) continue;
        float weight = (reach - distance) / MAX(distance, COINCIDENT);
        const float *magnitudes = design->magnitudes + (size_t)i * EARS * design->bins;
        for (int ear = 0; ear < EARS; ear++)
            for (int bin = 0; bin < design->bins; bin++)
                estimate->magnitudes[ear][bin] += weight * *magnitudes++;
        estimate->lead += weight * design->leads[i];
        total += weight;
    }
    for (int ear = 0; ear < EARS; ear++)
        for (int bin = 0; bin < design->bins; bin++) estimate->magnitudes[ear][bin] /= total;
    estimate->lead /= total;
}

static float mean_power(const struct estimate *estimate, int bin) {
    float left = estimate->magnitudes[EAR_LEFT][bin], right = estimate->magnitudes[EAR_RIGHT][bin];
    return (left * left + right * right) / 2;
}

/* The inverse of the diffuse field: the power of all directions, weighed by their areas. */
static void find_equaliser(struct design *design) {
    enum { SPARSENESS = 5 };
    float power[MAX_BINS] = {0}, strongest = 0;
    struct estimate estimate;
    for (int point = HRTF_AZIMUTHS; point < HRTF_POINTS - HRTF_AZIMUTHS; point += SPARSENESS) {
        vec3 direction = hrtf_point_direction(point);
        float area = hypotf(direction.x, direction.z);
        estimate_at(design, direction, &estimate);
        for (int bin = 0; bin < design->bins; bin++)
            power[bin] += area * mean_power(&estimate, bin);
    }
    for (int bin = 0; bin < design->bins; bin++) strongest = MAX(strongest, sqrtf(power[bin]));
    for (int bin = 0; bin < design->bins; bin++)
        design->equaliser[bin] = 1 / fmaxf(sqrtf(power[bin]), strongest / MOST_BOOST);
}

/* Pink noise from the front comes out as loud as if it were panned. */
static void match_loudness(struct design *design) {
    struct estimate front;
    estimate_at(design, (vec3){0, 0, -1}, &front);
    float power = 0, total = 0;
    int last = MIN(design->bins - 1, (int)(LOUDNESS_HIGH_HZ / design->bin_hertz));
    for (int bin = (int)ceilf(LOUDNESS_LOW_HZ / design->bin_hertz); bin <= last; bin++) {
        power += mean_power(&front, bin) * design->equaliser[bin] * design->equaliser[bin] / bin;
        total += 1.0f / bin;
    }
    float gain = EARS_CENTRE_GAIN / sqrtf(power / total);
    for (int bin = 0; bin < design->bins; bin++) design->equaliser[bin] *= gain;
}

static void equalise(const struct design *design, float *magnitudes) {
    for (int bin = 0; bin < design->bins; bin++) {
        float hertz = bin * design->bin_hertz;
        float share = clampf((hertz - FLAT_BELOW_HZ) / (MEASURED_ABOVE_HZ - FLAT_BELOW_HZ), 0, 1);
        magnitudes[bin] = lerpf(EARS_CENTRE_GAIN, magnitudes[bin] * design->equaliser[bin], share);
    }
}

/* The logarithm of the right ear's level over the left's, in each octave that the rate has. */
static int octave_differences(const struct design *design, const struct estimate *estimate,
                              float differences[KEPT_OCTAVES]) {
    int octave = 0;
    for (; octave < KEPT_OCTAVES; octave++) {
        float centre = FIRST_KEPT_OCTAVE_HZ * (1 << octave) / design->bin_hertz;
        int first = (int)ceilf(centre / sqrtf(2)), end = (int)ceilf(centre * sqrtf(2));
        if (end > design->bins) break;
        float powers[EARS] = {FAINTEST_POWER, FAINTEST_POWER};
        for (int ear = 0; ear < EARS; ear++)
            for (int bin = first; bin < end; bin++)
                powers[ear] += estimate->magnitudes[ear][bin] * estimate->magnitudes[ear][bin];
        differences[octave] = logf(powers[EAR_RIGHT] / powers[EAR_LEFT]) / 2;
    }
    return octave;
}

/* Equalising shifts the weight of the frequencies within an octave, and with it that octave's level
 * difference. A smooth tilt between the ears puts it back. */
static void restore_differences(const struct design *design, const float wanted[KEPT_OCTAVES],
                                struct estimate *estimate) {
    float found[KEPT_OCTAVES], tilts[KEPT_OCTAVES + 2] = {0};
    int count = octave_differences(design, estimate, found);
    for (int octave = 0; octave < count; octave++)
        tilts[1 + octave] = (wanted[octave] - found[octave]) / 2;
    for (int bin = 1; bin < design->bins; bin++) {
        float place = 1 + log2f(bin * design->bin_hertz / FIRST_KEPT_OCTAVE_HZ);
        if (place <= 0 || place >= KEPT_OCTAVES + 1) continue;
        int below = (int)place;
        float gain = expf(lerpf(tilts[below], tilts[below + 1], place - below));
        estimate->magnitudes[EAR_RIGHT][bin] *= gain;
        estimate->magnitudes[EAR_LEFT][bin] /= gain;
    }
}

static void design_point(struct design *design, struct minimum_phase *designer, struct hrtf *hrtf,
                         int point) {
    struct estimate estimate;
    estimate_at(design, hrtf_point_direction(point), &estimate);
    float measured[KEPT_OCTAVES] = {0}, *filters[EARS];
    octave_differences(design, &estimate, measured);
    for (int ear = 0; ear < EARS; ear++) equalise(design, estimate.magnitudes[ear]);
    restore_differences(design, measured, &estimate);
    for (int ear = 0; ear < EARS; ear++) {
        filters[ear] = hrtf_point_filter(hrtf, point, ear);
        minimum_phase_design(designer, estimate.magnitudes[ear], filters[ear], hrtf->taps);
    }
    float in_filters =
        hrtf_analyse_lead(filters[EAR_LEFT], filters[EAR_RIGHT], hrtf->taps, design->rate);
    float longest = head_model_longest_delay(design->rate, HEAD_MAX_RADIUS) - 1;
    hrtf->leads[point] = clampf((estimate.lead - in_filters) * design->rate, -longest, longest);
    hrtf->longest_lead = MAX(hrtf->longest_lead, fabsf(hrtf->leads[point]));
}

/* All points of a pole's row are one direction. */
static void fill_grid(struct design *design, struct minimum_phase *designer, struct hrtf *hrtf) {
    for (int point = 0; point < HRTF_POINTS; point++) {
        int row = point / HRTF_AZIMUTHS;
        if ((row > 0 && row < HRTF_ELEVATIONS - 1) || point % HRTF_AZIMUTHS == 0) {
            design_point(design, designer, hrtf, point);
            continue;
        }
        memcpy(hrtf_point_filter(hrtf, point, 0), hrtf_point_filter(hrtf, point - 1, 0),
               sizeof(float) * EARS * hrtf->taps);
        hrtf->leads[point] = hrtf->leads[point - 1];
    }
}

static bool run(struct design *design, struct minimum_phase *designer, struct hrtf *hrtf,
                struct fault *fault) {
    const struct measurements *set = design->set;
    if (!hrtf || !designer || !design->magnitudes || !design->leads || !design->distances ||
        !hrtf_analyse_magnitudes(set, design->bins, design->bin_hertz, design->magnitudes))
        return fail_no_memory(fault);
    for (int i = 0; i < set->count; i++) {
        const float *const *responses = set->items[i].responses;
        design->leads[i] =
            set->items[i].lead +
            hrtf_analyse_lead(responses[EAR_LEFT], responses[EAR_RIGHT], set->length, set->rate);
    }
    design->spacing = usual_spacing(design);
    find_equaliser(design);
    match_loudness(design);
    fill_grid(design, designer, hrtf);
    if (!isfinite(peak_of(design->equaliser, design->bins)) ||
        !isfinite(peak_of(hrtf->filters, HRTF_POINTS * EARS * hrtf->taps)))
        return fail(fault, FAULT_BAD_FILE, "its responses are silent, or far out of range");
    return true;
}

struct hrtf *hrtf_design(const struct measurements *set, int rate, struct fault *fault) {
    int size = 2 * BINS_A_TAP * ears_taps(rate), bins = size / 2 + 1;
    struct design design = {
        .set = set,
        .rate = rate,
        .bins = bins,
        .bin_hertz = (float)rate / size,
        .magnitudes = malloc(sizeof(float) * set->count * EARS * bins),
        .leads = malloc(sizeof(float) * set->count),
        .distances = malloc(sizeof(float) * set->count),
    };
    struct minimum_phase *designer = minimum_phase_create(size);
    struct hrtf *hrtf = hrtf_create(rate);
    bool designed = run(&design, designer, hrtf, fault);
    minimum_phase_destroy(designer);
    free(design.distances);
    free(design.leads);
    free(design.magnitudes);
    if (designed) return hrtf;
    hrtf_destroy(hrtf);
    return NULL;
}
