/* Load shedding. When the mixer cannot keep up, it gives the scene with the most audible voices
 * a quota, and that scene's least important voices (lowest priority, then quietest) turn
 * virtual. Quotas tighten quickly while the load stays high, and loosen slowly once it is low. */
#pragma once

struct mix_voice;

/* For a voice that is starting: while the quota is full, an unimportant one starts virtual. */
void shed_newcomer(struct mix_voice *voice);
