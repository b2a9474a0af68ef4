/* The frames of one slice of a busy voice. The slice is cut into pieces at each frame where
 * something happens, and each piece is spent waiting, sounding, or resting in a pause. */
#pragma once

#include "mix/voices/voice.h"

struct playing {
    struct mix_voice *voice;
    struct mixer *mixer;
    struct voice_buffer *buffer; /* NULL until the voice has something to be heard */
    int frame;
    bool loud;   /* the voice has put sound into the buffer */
    bool panned; /* the voice's pan has moved */
};

/* The product of the voice's ramps as they stand. */
float mix_voice_level(const struct mix_voice *voice);

/* The most that all the voice's gains come to, now or on their way. */
float mix_voice_loudness(const struct mix_voice *voice);

/* Whether the voice has its source, and a stream's decoder has delivered the next `frames`. */
bool mix_voice_is_ready(struct mix_voice *voice, int frames);

/* Stops the decoder of a streamed file while its voice is not heard, and starts it again. */
void mix_voice_rest_or_wake_decoder(struct mix_voice *voice, const struct mixer *mixer);

/* Makes the voice audible in this slice. playing_run does so itself when there is sound. */
void playing_open_buffer(struct playing *playing);

/* Holds or resumes, at this frame, what the voice has played that is still on its way. */
void playing_hold_acoustics(struct playing *playing, bool held);

/* Plays to the slice's end, or to the voice's. */
void playing_run(struct playing *playing);

/* Holds the envelope's last level over the frames that are left, for what is still ringing. */
void playing_finish_envelope(struct playing *playing);
