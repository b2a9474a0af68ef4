#include "media/untrusted_sofa.h"

#include <string.h>

#include "dsp/clean_sample.h"
#include "dsp/head_model.h"
#include "media/decoder_session.h"

/* False if a lead would reach outside the mixer's delay lines, or a tap could overflow a sum. */
static bool take_set(struct hrtf *hrtf, const unsigned char *shared, int rate) {
    int taps = HRTF_POINTS * EARS * hrtf->taps;
    memcpy(hrtf->leads, shared, sizeof hrtf->leads);
    memcpy(hrtf->filters, shared + sizeof hrtf->leads, taps * sizeof *hrtf->filters);
    atomic_signal_fence(memory_order_seq_cst); /* the checks must see the copy */
    float longest = (float)head_model_longest_delay(rate, HEAD_MAX_RADIUS) - 1;
    for (int point = 0; point < HRTF_POINTS; point++) {
        if (!(fabsf(hrtf->leads[point]) <= longest)) return false;
        hrtf->longest_lead = MAX(hrtf->longest_lead, fabsf(hrtf->leads[point]));
    }
    for (int i = 0; i < taps; i++)
        if (!(fabsf(hrtf->filters[i]) <= LOUDEST_SAMPLE)) return false;
    return true;
}

struct hrtf *untrusted_sofa_read(struct decoder_pool *pool, int descriptor, int64_t size,
                                 const char *path, int rate, struct fault *fault) {
    struct hrtf *hrtf = hrtf_create(rate);
    if (!hrtf) return (void)fail_no_memory(fault), NULL;
    struct decoder_session session = {.pool = pool, .owner = DECODER_NO_OWNER};
    const struct decoder_request request = {
        .task = DECODER_PREPARE_HRTF, .size = size, .rate = rate};
    const void *data = decoder_session_run(&session, &request, descriptor, path, fault);
    bool is_taken =
        data && (take_set(hrtf, data, rate) || decoder_session_reject(&session, path, fault));
    decoder_session_end(&session);
    if (is_taken) return hrtf;
    hrtf_destroy(hrtf);
    return NULL;
}
