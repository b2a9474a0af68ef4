/* Which space each of the mixer's reverbs stands for, and how it is tuned.
 *
 * The listener's space always has one. The others go to the spaces that send the most sound, and a
 * space with none borrows the one that is most like it. A reverb stays with its space when the
 * listener walks on, so its tail rings out as it was. */
#pragma once

#include "acoustics/flow.h"
#include "dsp/acoustics_response.h"

struct reverbs {
    int home;         /* the listener's */
    uint32_t version; /* rises when one is given to another space */
    struct reverb_slot {
        uint32_t space;
        float demand, past_demand; /* the energy sent to it: in this tick, and fading from before */
        vec3 direction;            /* from which it was last heard */
        struct acoustics_reverb tuning;
    } slots[ACOUSTICS_REVERBS];
};

void reverbs_begin_tick(struct reverbs *reverbs);

/* Follows the listener's space, and the decays of the other spaces. */
void reverbs_follow(struct reverbs *reverbs, const struct flow *flow, float speed_of_sound);

/* The reverb for sound that rings in a space, arrives from a direction, and has this energy. */
int reverbs_choose(struct reverbs *reverbs, const struct flow *flow, uint32_t space, vec3 direction,
                   float demand, float speed_of_sound);

/* `energy` is the spectrum of what is sent to it. Changes too small to hear are left out. */
void reverbs_tune(struct reverbs *reverbs, int index, const float t30[MATERIAL_OCTAVES],
                  const float energy[MATERIAL_OCTAVES]);

/* Gives it the decay that the flow has found for its space, if any. */
void reverbs_tune_to_space(struct reverbs *reverbs, int index, const struct flow *flow,
                           float speed_of_sound);
