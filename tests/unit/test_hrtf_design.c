/* Sets unlike KEMAR: sparse, only round the horizon, at another rate, with their delays apart. */
#include <string.h>

#include "base/numbers.h"
#include "media/hrtf_design.h"
#include "unit.h"

enum { RATE = 48000, SET_RATE = 96000, DIRECTIONS = 12, LENGTH = 64, ONSET = 20 };

#define LEAD_AT_THE_SIDE 600e-6f

static float responses[DIRECTIONS][EARS][LENGTH];
static struct measurement items[DIRECTIONS];
static const struct measurements set = {items, DIRECTIONS, LENGTH, SET_RATE};

/* Each ear hears a click, louder on its own side, through a loudspeaker with a coloured tail. */
static void measure(float level) {
    memset(responses, 0, sizeof responses);
    for (int i = 0; i < DIRECTIONS; i++) {
        vec3 direction = {sinf(2 * PI_F * i / DIRECTIONS), 0, -cosf(2 * PI_F * i / DIRECTIONS)};
        items[i] = (struct measurement){
            direction, LEAD_AT_THE_SIDE * direction.x, {responses[i][0], responses[i][1]}};
        for (int ear = 0; ear < EARS; ear++) {
            float gain = level * gain_from_db((ear == EAR_RIGHT ? 3 : -3) * direction.x);
            responses[i][ear][ONSET] = gain;
            responses[i][ear][ONSET + 9] = gain / 2;
        }
    }
}

static float level_db(const float *filter, float hertz) {
    float real = 0, imaginary = 0;
    for (int i = 0; i < ears_taps(RATE); i++) {
        real += filter[i] * cosf(2 * PI_F * hertz * i / RATE);
        imaginary += filter[i] * sinf(2 * PI_F * hertz * i / RATE);
    }
    return db_from_gain(hypotf(real, imaginary));
}

static void look_up(const struct hrtf *hrtf, vec3 direction, struct ears *ears) {
    struct hrtf_place places[2];
    hrtf_locate((const vec3[]){direction, direction}, places);
    hrtf_look_up(hrtf, SIMD_SELECT(ears_kernels, SIMD_SCALAR), places, ears);
}

START_TEST(a_sparse_set_is_equalised_and_keeps_its_cues) {
    measure(_i ? 30000 : 0.001f);
    struct fault fault;
    struct hrtf *hrtf = hrtf_design(&set, RATE, &fault);
    ck_assert_ptr_nonnull(hrtf);
    struct ears ears;

    look_up(hrtf, (vec3){0, 0, -1}, &ears);
    for (int hertz = 60; hertz < 16000; hertz += hertz / 2)
        ck_assert_float_eq_tol(level_db(ears.filters[EAR_LEFT], hertz), -3, 0.3f);

    for (int degrees = -90; degrees <= 90; degrees += 15) {
        float x = sinf(degrees * PI_F / 180);
        look_up(hrtf, (vec3){x, 0, -sqrtf(1 - x * x)}, &ears);
        const float *left = ears.filters[EAR_LEFT], *right = ears.filters[EAR_RIGHT];
        float lead = (ears.delays[EAR_LEFT] - ears.delays[EAR_RIGHT]) / RATE +
                     hrtf_analyse_lead(left, right, hrtf->taps, RATE);
        ck_assert_float_eq_tol(lead, LEAD_AT_THE_SIDE * x, 30e-6f);
        ck_assert_float_eq_tol(level_db(right, 4000) - level_db(left, 4000), 6 * x, 0.5f);
    }

    look_up(hrtf, (vec3){0, 1, 0}, &ears);
    ck_assert_float_lt(ears.delays[EAR_LEFT] + ears.delays[EAR_RIGHT], 0.01f);
    hrtf_destroy(hrtf);
}
END_TEST

START_TEST(a_silent_or_absurd_set_is_refused) {
    measure(_i ? 1e30f : 0);
    struct fault fault;
    ck_assert_ptr_null(hrtf_design(&set, RATE, &fault));
    ck_assert_int_eq(fault.code, FAULT_BAD_FILE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_sparse_set_is_equalised_and_keeps_its_cues, 0, 2);
    tcase_add_loop_test(tests, a_silent_or_absurd_set_is_refused, 0, 2);
}
