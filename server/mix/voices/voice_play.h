/* One slice of a busy voice: decides whether the voice is heard, plays its frames (playing.h),
 * and leaves it steady, busy or parked. */
#pragma once

#include "mix/voices/voice.h"

void mix_voice_play_slice(struct mix_voice *voice);
