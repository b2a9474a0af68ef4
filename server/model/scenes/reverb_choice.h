/* Converts between a reverb as clients give it (a preset and overrides) and the values that the
 * mixer needs.
 *
 * Only the keys that a client gave are stored, and the preset fills in the rest. `room_size` and
 * `decay` are two ways to say one thing, of which the later counts. So are `damping` and
 * `treble_decay`. */
#pragma once

#include "dsp/reverb.h"
#include "protocol/schema.h"

/* Call before wire_merge(): forgets the stored keys that `change` supersedes without naming. */
void reverb_choice_supersede(struct wire_reverb *stored, const struct wire_reverb *change);

struct reverb_settings reverb_choice_settings(const struct wire_reverb *choice);

/* For a `get`: every key filled in. */
struct wire_reverb reverb_choice_report(const struct wire_reverb *choice);
struct wire_reverb reverb_choice_from_settings(const struct reverb_settings *settings);
