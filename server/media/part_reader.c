#include "media/part_reader.h"

#include <string.h>

#include "base/numbers.h"

/* More than the converter's filter reaches back. */
enum { CONVERTER_PREROLL = 8192 };

/* Decodes up to `frames`, and gives how many there were. */
static int64_t decode(struct part_reader *reader, float *out, int64_t frames) {
    const struct part *part = reader->part;
    int64_t done = 0;
    while (done < frames) {
        int64_t count =
            part->codec->read(reader->state, out + done * part->channels, frames - done);
        if (count <= 0) break;
        done += count;
    }
    reader->position += done;
    return done;
}

static bool restart(struct part_reader *reader, struct fault *fault) {
    const struct part *part = reader->part;
    if (reader->state) part->codec->close(reader->state);
    reader->position = 0;
    reader->state = part->codec->open(&part->input, fault);
    if (!reader->state) return false;
    struct part now = {0};
    part->codec->describe(reader->state, &now, &(struct tags){0});
    if (now.channels == part->channels && now.rate == part->rate) return true;
    return fail(fault, FAULT_BAD_FILE, "it has been overwritten since it was opened");
}

static bool go_to(struct part_reader *reader, int64_t frame, struct fault *fault) {
    const struct part *part = reader->part;
    int64_t from = MAX(0, frame - part->preroll);
    if (reader->position > frame || reader->position < from) {
        /* A fresh decoder is the only way back to exactly the state of the first frame. */
        bool needs_fresh_state = from == 0 && part->preroll > 0;
        reader->position = needs_fresh_state ? -1 : part->codec->seek(reader->state, part, from);
        if (reader->position < 0 && !restart(reader, fault)) return false;
    }
    while (reader->position < frame)
        if (!decode(reader, reader->scratch, MIN(frame - reader->position, PART_READER_FRAMES)))
            reader->position = frame;
    return true;
}

static bool read_forward(struct part_reader *reader, int64_t first, float *out, int64_t frames,
                         struct fault *fault) {
    const struct part *part = reader->part;
    int64_t wanted = MIN(frames, part->frames - first), done = 0;
    if (wanted > 0) {
        if (!go_to(reader, first + part->lead_in, fault)) return false;
        done = decode(reader, out, wanted);
        reader->position += wanted - done;
    }
    memset(out + done * part->channels, 0, (frames - done) * part->channels * sizeof *out);
    return true;
}

/* A loop that runs to and fro does not repeat the frames at which it turns. */
static int64_t reversed_frames(const struct turn *turn) {
    return turn->end - turn->start - (turn->direction == LOOP_TO_AND_FRO ? 2 : 0);
}

void part_add_turn(struct part *part, enum loop_direction direction, int64_t *loop_start,
                   int64_t *loop_end) {
    struct turn turn = {direction, *loop_start, *loop_end};
    if (direction == LOOP_FORWARD || reversed_frames(&turn) <= 0) return;
    part->turn = turn;
    /* From the loop's start, what follows the loop can only be reached by running forward again. */
    if (direction == LOOP_TO_AND_FRO && turn.end < part->frames)
        part->frames += turn.end - turn.start;
    part->frames += reversed_frames(&turn);
    if (direction == LOOP_BACKWARD) *loop_start = turn.end;
    *loop_end += reversed_frames(&turn);
}

static void reverse(float *pcm, int64_t frames, int channels) {
    for (int64_t low = 0, high = frames - 1; low < high; low++, high--) {
        for (int channel = 0; channel < channels; channel++) {
            float sample = pcm[low * channels + channel];
            pcm[low * channels + channel] = pcm[high * channels + channel];
            pcm[high * channels + channel] = sample;
        }
    }
}

static bool read_unconverted(struct part_reader *reader, int64_t first, float *out, int64_t frames,
                             struct fault *fault) {
    const struct turn *turn = &reader->part->turn;
    if (turn->direction == LOOP_FORWARD) return read_forward(reader, first, out, frames, fault);
    bool bounces = turn->direction == LOOP_TO_AND_FRO;
    int64_t reversed_end = turn->end + reversed_frames(turn);
    for (int64_t end = first + frames, count; first < end; first += count) {
        bool is_reversed = first >= turn->end && first < reversed_end;
        count = MIN(end, is_reversed ? reversed_end : first < turn->end ? turn->end : end) - first;
        int64_t from = first;
        if (is_reversed) from = 2 * turn->end - bounces - first - count;
        if (first >= reversed_end) from += (bounces ? turn->start : turn->end) - reversed_end;
        if (!read_forward(reader, from, out, count, fault)) return false;
        if (is_reversed) reverse(out, count, reader->part->channels);
        out += count * reader->part->channels;
    }
    return true;
}

static size_t feed_converter(void *context, soxr_in_t *data, size_t frames) {
    struct part_reader *reader = context;
    struct fault fault;
    bool read =
        read_unconverted(reader, reader->unconverted, reader->scratch, (int64_t)frames, &fault);
    reader->unconverted += (int64_t)frames;
    *data = read ? reader->scratch : NULL;
    return read ? frames : 0;
}

/* Starts the converter before `frame`, on a whole second, where both rates have a frame. */
static bool restart_converter(struct part_reader *reader, int64_t frame) {
    const struct part *part = reader->part;
    int64_t second = MAX(0, frame - CONVERTER_PREROLL) / reader->rate;
    reader->converted = second * reader->rate;
    reader->unconverted = second * part->rate;
    soxr_delete(reader->converter);
    reader->converter =
        soxr_create(part->rate, reader->rate, part->channels, NULL, NULL, NULL, NULL);
    return reader->converter &&
           !soxr_set_input_fn(reader->converter, feed_converter, reader, PART_READER_FRAMES);
}

static bool convert(struct part_reader *reader, float *out, int64_t frames) {
    reader->converted += frames;
    return soxr_output(reader->converter, out, frames) == (size_t)frames;
}

bool part_reader_read(struct part_reader *reader, int64_t first, float *out, int64_t frames,
                      struct fault *fault) {
    if (reader->rate == reader->part->rate)
        return read_unconverted(reader, first, out, frames, fault);
    bool works =
        (reader->converter && reader->converted == first) || restart_converter(reader, first);
    float dropped[PART_READER_FRAMES * PART_MAX_CHANNELS];
    while (works && reader->converted < first)
        works = convert(reader, dropped, MIN(first - reader->converted, PART_READER_FRAMES));
    return (works && convert(reader, out, frames)) ||
           fail(fault, FAULT_IO, "one of its chained streams cannot be resampled");
}

bool part_reader_open(struct part_reader *reader, const struct part *part, int rate,
                      struct fault *fault) {
    reader->part = part;
    reader->rate = rate;
    return restart(reader, fault);
}

void part_reader_close(struct part_reader *reader) {
    if (reader->state) reader->part->codec->close(reader->state);
    soxr_delete(reader->converter);
    reader->part = NULL;
    reader->state = NULL;
    reader->converter = NULL;
}
