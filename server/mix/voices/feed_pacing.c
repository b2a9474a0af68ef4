#include "mix/voices/feed_pacing.h"

#include "dsp/stream.h"
#include "mix/voices/stream_edges.h"

#define MOST_SPEED_UP 0.0095f /* under 1%, which is a sixth of a semitone */

/* A backlog is more than the latency again, and never less than this: packets come in bunches. */
#define LEAST_BACKLOG_SECONDS 0.08

/* A PI controller, critically damped, that settles in about 20 s. It is slow so that jitter moves
 * the pitch by only a cent or two. The gains are for an error in seconds. */
#define SMOOTHING_SECONDS 0.5f
#define PROPORTIONAL_GAIN 0.4f
#define INTEGRAL_GAIN (PROPORTIONAL_GAIN * PROPORTIONAL_GAIN / 4)

static void skip_to(struct mix_voice *voice, int64_t frame) {
    voice->reader.job.playhead = (struct playhead){.frame = frame};
    if (voice->halting) voice->halt_playhead = voice->reader.job.playhead;
    mix_voice_extras(voice)->pacing.error = 0;
    stream_edges_cut(voice);
}

static void steer(struct feed_pacing *pacing, float error, float seconds) {
    pacing->error += (error - pacing->error) * seconds / SMOOTHING_SECONDS;
    float wanted = pacing->drift + PROPORTIONAL_GAIN * pacing->error;
    pacing->speed_up = fmaxf(-MOST_SPEED_UP, fminf(wanted, MOST_SPEED_UP));
    if (pacing->speed_up == wanted) pacing->drift += INTEGRAL_GAIN * pacing->error * seconds;
}

void feed_pacing_prepare(struct mix_voice *voice) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    const struct reader *reader = &voice->reader;
    const struct stream *stream = reader->source.stream;
    struct feed_pacing *pacing = &mix_voice_extras(voice)->pacing;
    const struct playhead *playhead =
        voice->halting ? &voice->halt_playhead : &reader->job.playhead;
    int64_t cleared = stream_cleared(stream), latency = stream_latency(stream);
    if (playhead->frame < cleared) {
        skip_to(voice, cleared);
        pacing->has_filled = false;
    }
    if (!latency || voice->halting || stream_is_complete(stream)) return;

    bool is_running = voice->phase == VOICE_RUNNING;
    bool is_paused = is_running ? voice->transport.target == 0 : voice->suspended;
    int64_t written = reader->job.view.end, excess = written - playhead->frame - latency;
    int64_t backlog = MAX(latency, (int64_t)(LEAST_BACKLOG_SECONDS * reader->source.rate));
    if (excess > (is_paused ? 0 : backlog)) {
        skip_to(voice, written - latency);
        excess = 0;
    }
    /* A live feed is joined in mid-sound, so even its first samples fade in. */
    if (excess >= 0 && !pacing->has_filled) stream_edges_cut(voice);
    pacing->has_filled = excess >= 0 || (pacing->has_filled && !is_paused);
    if (pacing->has_filled && is_running && !is_paused)
        steer(pacing, (float)excess / (float)reader->source.rate,
              (float)mixer->frames / (float)mixer->options.rate);
}

int feed_pacing_read(struct mix_voice *voice, float *const *rows, int offset, int frames) {
    struct reader *reader = &voice->reader;
    struct stream *stream = reader->source.stream;
    struct feed_pacing *pacing = &mix_voice_extras(voice)->pacing;
    bool is_open = !stream_is_complete(stream);
    bool is_filling = is_open && stream_latency(stream) && !pacing->has_filled;
    stream_show_filling(stream, is_filling);
    if (is_filling) return 0;
    int count = mix_voice_read(voice, rows, offset, frames);
    if (is_open && count < frames && !voice->halting) {
        stream_note_underrun(stream, reader->job.view.end);
        pacing->has_filled = false;
        pacing->error = 0;
    }
    return count;
}
