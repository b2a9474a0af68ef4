/* Parameters that the calls of more than one noun take. */
#pragma once

#include "params.h"

/* The options that differ from their defaults. */
void play_options_put(pinna_params *params, const pinna_play_options *options);

/* A whole reverb under the key "reverb", in place of any earlier one; NULL is nil. */
void reverb_put(pinna_params *params, const pinna_reverb *reverb);

/* One entry under the key "parameters". */
void parameter_put(pinna_params *params, const char *name, float value);

/* Nothing for 0. */
void quantize_put(pinna_params *params, double quantize);

/* A list under the key "sends". */
void sends_put(pinna_params *params, const pinna_send *sends, uint32_t count);
