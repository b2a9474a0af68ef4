/* `progress_events`: voice.started, voice.looped and voice.marker. */
#pragma once

#include "model/voices/voice.h"

/* For a layer whose source has just been sent to the mixer. False when out of memory. */
bool voice_follow_progress(struct voice *layer);

/* Sends the events for the news that the mixer has of the layer. */
void voice_send_progress(struct voice *layer);
