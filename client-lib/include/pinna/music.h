/* Musical time. Include <pinna.h>, not this file.
 *
 *     pinna_bus_set_tempo(client, "music", 120, 0);
 *     pinna_play_options options = PINNA_PLAY_OPTIONS_INIT;
 *     options.bus = "music", options.loop = 1;
 *     options.quantize = PINNA_QUANTIZE_BAR;      // on the next bar line
 *     options.sync_with = drums;                  // at the drums' playhead
 *     pinna_voice bass = pinna_play(client, bass_line, &options);
 *
 * A `quantize` is a number of beats or PINNA_QUANTIZE_BAR, and 0 does not wait. It goes by the
 * nearest bus with a tempo at or above the voice; with none, the call fails. */
#pragma once

#include "voice.h"

enum { PINNA_QUANTIZE_BEAT = 1, PINNA_QUANTIZE_BAR = -1 };

/* In beats a minute. The first tempo starts the bus's clock at beat 0, and 0 takes it away. */
PINNA_API pinna_status pinna_bus_set_tempo(pinna_client *client, const char *name, double tempo,
                                           float fade);
PINNA_API pinna_status pinna_bus_set_beats_per_bar(pinna_client *client, const char *name,
                                                   int32_t beats_per_bar);

/* Moves the clock: 0 starts a piece over. */
PINNA_API pinna_status pinna_bus_set_beat(pinna_client *client, const char *name, double beat);

/* Waits for the beats that the clock has counted. With no tempo that is -1. */
PINNA_API pinna_status pinna_bus_get_beat(pinna_client *client, const char *name, double *beat,
                                          double timeout, pinna_error *error);

/* Whether a PINNA_EVENT_BEAT comes at each beat. */
PINNA_API pinna_status pinna_bus_set_beat_events(pinna_client *client, const char *name,
                                                 int32_t beat_events);

PINNA_API pinna_status pinna_voice_stop_quantized(pinna_client *client, pinna_voice voice,
                                                  float fade, double quantize);
PINNA_API pinna_status pinna_voice_seek_quantized(pinna_client *client, pinna_voice voice,
                                                  double seconds, double quantize);

/* As pinna_voice_fade(). A parameter is the property "parameters.NAME". */
PINNA_API pinna_status pinna_voice_fade_quantized(pinna_client *client, pinna_voice voice,
                                                  const char *property, float value, float fade,
                                                  double quantize);
