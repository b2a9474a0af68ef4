#include "media/decoder.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "dsp/clean_sample.h"
#include "media/part_reader.h"

struct decoder {
    struct sound_file *file;
    struct part_reader reader;
    int64_t part_start, part_end; /* the frames of the file that the reader's part covers */
};

struct decoder *decoder_create(struct sound_file *file) {
    struct decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder) decoder->file = sound_file_retain(file);
    return decoder;
}

void decoder_free(struct decoder *decoder) {
    if (!decoder) return;
    part_reader_close(&decoder->reader);
    sound_file_release(decoder->file);
    free(decoder);
}

static bool open_part_at(struct decoder *decoder, int64_t frame, struct fault *fault) {
    if (frame >= decoder->part_start && frame < decoder->part_end) return true;
    const struct sound_file *file = decoder->file;
    int index = -1;
    for (decoder->part_end = 0; decoder->part_end <= frame;) {
        decoder->part_start = decoder->part_end;
        decoder->part_end += sound_file_part_frames(file, &file->parts[++index]);
    }
    part_reader_close(&decoder->reader);
    return part_reader_open(&decoder->reader, &file->parts[index], file->format.rate, fault);
}

/* Puts each channel in its speaker's place. A mono link among wider ones goes to the front pair. */
static void arrange(const struct part *part, const float *in, const struct sound_format *format,
                    float *out, int64_t frames) {
    bool is_widened = part->channels == 1 && format->channels > 1;
    for (int channel = 0; channel < (is_widened ? 2 : part->channels); channel++) {
        int from = is_widened ? 0 : channel;
        int to =
            is_widened ? channel : channel_of_speaker(format->speakers, part->map.speaker[channel]);
        for (int64_t i = 0; to >= 0 && i < frames; i++)
            out[i * format->channels + to] = in[i * part->channels + from];
    }
}

static void arrange_field(const struct part *part, const float *in, float *out, int64_t frames) {
    for (int to = 0; to < FIELD_CHANNELS; to++) {
        struct field_channel channel = ambisonic_field_channel(part->ambisonic, part->channels, to);
        for (int64_t i = 0; i < frames; i++)
            out[i * FIELD_CHANNELS + to] = channel.gain * in[i * part->channels + channel.from];
    }
}

static bool is_arranged(const struct part *part, const struct sound_format *format) {
    for (int channel = 0; channel < part->channels; channel++)
        if (channel_of_speaker(format->speakers, part->map.speaker[channel]) != channel)
            return false;
    return part->channels == format->channels;
}

bool decoder_read(struct decoder *decoder, int64_t first, float *out, int64_t frames,
                  struct fault *fault) {
    const struct sound_format *format = &decoder->file->format;
    memset(out, 0, frames * format->channels * sizeof *out);
    int64_t end = MIN(first + frames, format->frames);
    for (int64_t frame = first; frame < end;) {
        float decoded[PART_READER_FRAMES * PART_MAX_CHANNELS];
        bool is_open = open_part_at(decoder, frame, fault);
        int64_t count = MIN(MIN(end, decoder->part_end) - frame, PART_READER_FRAMES);
        float *place = out + (frame - first) * format->channels;
        bool in_place = is_open && !format->is_field && is_arranged(decoder->reader.part, format);
        if (!is_open || !part_reader_read(&decoder->reader, frame - decoder->part_start,
                                          in_place ? place : decoded, count, fault)) {
            fault_prefix(fault, "%s", decoder->file->name);
            return false;
        }
        if (format->is_field)
            arrange_field(decoder->reader.part, decoded, place, count);
        else if (!in_place)
            arrange(decoder->reader.part, decoded, format, place, count);
        clean_samples(place, count * format->channels);
        frame += count;
    }
    return true;
}

static bool fill(struct decoder *decoder, struct samples *samples, const _Atomic bool *cancelled,
                 struct fault *fault) {
    float pcm[PART_READER_FRAMES * LAYOUT_MAX_CHANNELS];
    for (int64_t first = 0; first < samples->frames; first += PART_READER_FRAMES) {
        int64_t count = MIN(samples->frames - first, PART_READER_FRAMES);
        if (*cancelled) return fail(fault, FAULT_STALE_HANDLE, "the sound was freed as it loaded");
        if (!decoder_read(decoder, first, pcm, count, fault)) return false;
        for (int channel = 0; channel < samples->channels; channel++) {
            float *plane = samples_plane(samples, channel) + first;
            for (int64_t i = 0; i < count; i++) plane[i] = pcm[i * samples->channels + channel];
        }
    }
    return true;
}

struct samples *decoder_load(struct sound_file *file, const _Atomic bool *cancelled,
                             struct fault *fault) {
    const struct sound_format *format = &file->format;
    struct samples *samples = samples_create(format->frames, format->channels, format->rate);
    struct decoder *decoder = decoder_create(file);
    bool loaded =
        samples && decoder ? fill(decoder, samples, cancelled, fault) : fail_no_memory(fault);
    decoder_free(decoder);
    if (!loaded) {
        samples_free(samples);
        return NULL;
    }
    samples->speakers = format->speakers;
    return samples;
}
