#include "mix/voices/voice_buffer.h"

#include <string.h>

#include "mix/voices/paths.h"
#include "mix/voices/spatialize.h"

void voice_buffers_init(struct voice_buffers *buffers) {
    rows_point(buffers->row_pointers, buffers->rows, VOICE_BUFFER_ROWS);
}

struct voice_buffer *voice_buffer_open_blank(struct mixer *mixer, struct mix_voice *voice) {
    struct voice_buffer *buffer = voice_buffer_open(mixer->buffers, voice, 1);
    for (int i = 0; i < voice->reader.source.channels; i++)
        memset(buffer->rows[i], 0, mixer->frames * sizeof(float));
    buffer->envelope = mixer->buffers->envelopes[mixer->buffers->count];
    envelope_fill(buffer->envelope, mixer->frames);
    buffer->fresh = !voice->audible;
    /* Taken now, so that a change later in the slice is not heard before its time. */
    buffer->send = ramp_span(&voice->reverb_send, mixer->frames);
    buffer->flat_gain = ramp_span(&voice->flat_gain, mixer->frames);
    voice->send = buffer->send.to;
    for (int i = 0; i < VOICE_FILTERS; i++) voice->filters[i].goal = voice->filters[i].asked;
    return buffer;
}

void voice_buffer_submit(struct mixer *mixer, struct voice_buffer *buffer) {
    struct voice_buffers *buffers = mixer->buffers;
    struct mix_voice *voice = buffer->voice;
    if (!voice->filtered) {
        voice_buffer_spatialize(mixer, buffer);
        return;
    }
    buffers->count++;
    buffers->rows_used += voice->reader.source.channels;
    if (buffers->rows_used >= LOWPASS_BATCH) voice_buffers_flush(mixer);
}

static void review_filters(struct mix_voice *voice) {
    voice->filtered = voice->has_extras && highpass_is_needed(&mix_voice_extras(voice)->highpass);
    voice->filtered |= voice->has_extras && paths_are_needed(mix_voice_extras(voice));
    for (int i = 0; i < VOICE_FILTERS; i++) voice->filtered |= filter_is_needed(&voice->filters[i]);
}

static void run_filters(struct mixer *mixer, int stage) {
    struct lowpass *filters[VOICE_BUFFER_ROWS];
    float *signals[VOICE_BUFFER_ROWS];
    int count = 0;
    for (int i = 0; i < mixer->buffers->count; i++) {
        const struct voice_buffer *buffer = &mixer->buffers->waiting[i];
        struct filter *filter = &buffer->voice->filters[stage];
        if (!filter_is_needed(filter)) continue;
        int channels = buffer->voice->reader.source.channels;
        struct lowpass *states = mix_voice_filter_states(buffer->voice, stage);
        if (!filter_prepare(filter, states, buffer->rows, channels, buffer->fresh,
                            mixer->filter_sweep)) {
            review_filters(buffer->voice);
            continue;
        }
        for (int channel = 0; channel < channels; channel++) {
            filters[count] = &states[channel];
            signals[count++] = buffer->rows[channel];
        }
    }
    if (count) mixer->lowpass->run(filters, signals, count, mixer->frames);
}

static void run_highpasses(struct mixer *mixer) {
    struct lowpass *filters[VOICE_BUFFER_ROWS];
    float *signals[VOICE_BUFFER_ROWS];
    int count = 0;
    for (int i = 0; i < mixer->buffers->count; i++) {
        const struct voice_buffer *buffer = &mixer->buffers->waiting[i];
        struct voice_extras *extras = mix_voice_extras(buffer->voice);
        if (!extras || !highpass_is_needed(&extras->highpass)) continue;
        int channels = buffer->voice->reader.source.channels;
        if (!highpass_prepare(&extras->highpass, mixer, extras->highpass_states, buffer->rows,
                              channels, buffer->fresh)) {
            review_filters(buffer->voice);
            continue;
        }
        for (int channel = 0; channel < channels; channel++) {
            filters[count] = &extras->highpass_states[channel];
            signals[count++] = buffer->rows[channel];
        }
    }
    if (count) mixer->lowpass->run_highpass(filters, signals, count, mixer->frames);
}

static void split_paths(struct mixer *mixer) {
    for (int i = 0; i < mixer->buffers->count; i++) {
        const struct voice_buffer *buffer = &mixer->buffers->waiting[i];
        if (!buffer->voice->has_extras) continue;
        paths_split(mixer, buffer);
        review_filters(buffer->voice);
    }
}

void voice_buffers_flush(struct mixer *mixer) {
    struct voice_buffers *buffers = mixer->buffers;
    run_highpasses(mixer);
    for (int stage = 0; stage < VOICE_FILTERS; stage++) run_filters(mixer, stage);
    split_paths(mixer);
    for (int i = 0; i < buffers->count; i++) voice_buffer_spatialize(mixer, &buffers->waiting[i]);
    buffers->count = buffers->rows_used = 0;
}
