#include "media/sound_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "media/mpeg.h"
#include "media/ogg.h"
#include "media/part_reader.h"
#include "media/riff.h"
#include "media/sniff.h"
#include "platform/files.h"

enum { COUNTING_FRAMES = 1024 };

static void release_input(const struct input *input) {
    if (input->descriptor >= 0) os_file_close(input->descriptor);
    free((void *)input->memory);
}

static struct sound_file *create(struct input input, const char *name) {
    struct sound_file *file = calloc(1, sizeof *file);
    char *copy = strdup(name);
    if (!file || !copy) {
        free(file);
        free(copy);
        release_input(&input);
        return NULL;
    }
    file->name = copy;
    file->input = input;
    file->references = 1;
    return file;
}

struct sound_file *sound_file_from_descriptor(int descriptor, int64_t size, const char *name) {
    return create((struct input){.descriptor = descriptor, .size = size}, name);
}

struct sound_file *sound_file_from_memory(uint8_t *bytes, int64_t size, const char *name) {
    return create((struct input){.descriptor = -1, .memory = bytes, .size = size}, name);
}

struct sound_file *sound_file_retain(struct sound_file *file) {
    file->references++;
    return file;
}

void sound_file_release(struct sound_file *file) {
    if (!file || --file->references > 0) return;
    release_input(&file->input);
    for (int i = 0; i < file->part_count; i++) free(file->parts[i].landmarks);
    free(file->parts);
    free(file->name);
    free(file);
}

int64_t sound_file_part_frames(const struct sound_file *file, const struct part *part) {
    return part->frames * file->format.rate / MAX(part->rate, 1);
}

static int64_t longest(const struct part *part) {
    return (int64_t)SOUND_LONGEST_HOURS * 3600 * part->rate;
}

static int kept_channels(const struct part *part) {
    return part->ambisonic ? FIELD_CHANNELS : part->channels;
}

static bool check_format(const struct part *part, struct fault *fault) {
    if (!part->ambisonic && !part_fits_speakers(part))
        return fail(fault, FAULT_BAD_FILE,
                    "it has %d channels, and a sound may have 1 to %d, or 9 or 16 if it is loaded "
                    "as `ambisonic`",
                    part->channels, LAYOUT_MAX_CHANNELS);
    if (part->rate < SOUND_LOWEST_RATE || part->rate > SOUND_HIGHEST_RATE)
        return fail(fault, FAULT_BAD_FILE, "its rate is %d Hz, and a sound's must be %d to %d",
                    part->rate, SOUND_LOWEST_RATE, SOUND_HIGHEST_RATE);
    return true;
}

static bool has_last_frame(const struct part *part, void *state) {
    float frame[PART_MAX_CHANNELS];
    return part->frames > 0 &&
           part->codec->seek(state, part, part->frames - 1) == part->frames - 1 &&
           part->codec->read(state, frame, 1) == 1;
}

/* libFLAC seeks by the header's count of frames, which a pipe leaves at 0. */
static void patch_flac_length(struct part *part) {
    enum { OFFSET = 21, SIZE = 5 }; /* 36 bits */
    uint8_t bytes[SIZE] = {0};
    input_read_at(&part->input, OFFSET, bytes, 1);
    bytes[0] = (bytes[0] & 0xf0) | (part->frames >> 32 & 0x0f);
    for (int i = 1; i < SIZE; i++) bytes[i] = (uint8_t)(part->frames >> 8 * (SIZE - 1 - i));
    input_patch(&part->input, OFFSET, bytes, SIZE);
}

/* Decodes the part and keeps nothing but the count, which stops just past `most`. */
static bool count_frames(struct part *part, int64_t most, const _Atomic bool *cancelled,
                         struct fault *fault) {
    void *state = part->codec->open(&part->input, fault);
    if (!state) return false;
    float scratch[COUNTING_FRAMES * PART_MAX_CHANNELS];
    int64_t count = 1;
    for (part->frames = 0; count > 0 && part->frames <= most && !*cancelled; part->frames += count)
        count = part->codec->read(state, scratch, COUNTING_FRAMES);
    part->codec->close(state);
    if (input_matches(&part->input, 0, "fLaC")) patch_flac_length(part);
    return true;
}

static bool examine_part(struct part *part, struct tags *tags,
                         const struct examination *examination, struct fault *fault) {
    void *state = part->codec->open(&part->input, fault);
    if (!state) return false;
    part->codec->describe(state, part, tags);
    if (!ambisonic_choose(examination->ambisonic, part->ambisonic, part->channels, &part->ambisonic,
                          fault) ||
        !check_format(part, fault)) {
        part->codec->close(state);
        return false;
    }
    int64_t most = MIN(examination->most_samples / kept_channels(part), longest(part));
    bool is_settled = part->frames > most;
    if (!is_settled && part->codec->measure) part->codec->measure(state, part);
    is_settled = is_settled || part->codec->measure || has_last_frame(part, state);
    part->codec->close(state);
    if (!is_settled && !count_frames(part, most, examination->cancelled, fault)) return false;
    part->frames = MIN(part->frames, longest(part));
    return true;
}

static bool add_part(struct sound_file *file, struct part part, struct tags *tags,
                     struct examination *examination, struct fault *fault) {
    if (file->part_count == SOUND_MOST_PARTS)
        return fail(fault, FAULT_BAD_FILE, "it chains more than %d streams", SOUND_MOST_PARTS);
    struct part *parts = realloc(file->parts, (file->part_count + 1) * sizeof *parts);
    if (!parts) return fail_no_memory(fault);
    file->parts = parts;
    if (part.codec && !examine_part(&part, tags, examination, fault)) return false;
    if (file->part_count > 0 && !part.ambisonic != !parts->ambisonic) {
        free(part.landmarks);
        return fail(fault, FAULT_BAD_FILE, "only some of them are ambisonic");
    }
    parts[file->part_count++] = part;
    examination->most_samples -= part.frames * kept_channels(&part);
    return true;
}

static bool add_link(struct sound_file *file, const struct input *link, struct tags *tags,
                     struct examination *examination, struct fault *fault) {
    enum ogg_content content =
        ogg_link_examine(link, file->part_count == 0 ? tags : &(struct tags){0});
    if (content == OGG_OTHER)
        return fail(fault, FAULT_BAD_FILE,
                    "it is Ogg, but has no whole Vorbis, Opus or FLAC header");
    static const struct codec *const codecs[] = {
        [OGG_VORBIS] = &codec_vorbis, [OGG_OPUS] = &codec_opus, [OGG_FLAC] = &codec_flac};
    struct part part = {.codec = codecs[content], .input = *link};
    return add_part(file, part, tags, examination, fault);
}

static bool add_links(struct sound_file *file, const struct input *ogg, struct tags *tags,
                      struct examination *examination, struct fault *fault) {
    int64_t offset = 0;
    do {
        struct input link = input_slice(ogg, offset, ogg_link_end(ogg, offset));
        if (!add_link(file, &link, tags, examination, fault)) {
            if (file->part_count == 0 || fault->code != FAULT_BAD_FILE) return false;
            log_line("%s: only its first %d streams will play: %s", file->name, file->part_count,
                     fault->message);
            break;
        }
        offset += link.size;
    } while (input_matches(ogg, offset, "OggS") && examination->most_samples >= 0 &&
             ogg_link_end(ogg, offset) > offset);
    return true;
}

static bool add_parts(struct sound_file *file, struct tags *tags, struct examination examination,
                      struct fault *fault) {
    enum container container;
    struct part part = {.codec = &codec_sndfile};
    if (!sniff(&file->input, &container, &part.input, fault)) return false;
    switch (container) {
    case CONTAINER_OGG: return add_links(file, &part.input, tags, &examination, fault);
    case CONTAINER_RIFF: riff_repair(&part.input); break;
    case CONTAINER_FLAC:
        part.codec = &codec_flac;
        tags_add_flac(tags, &part.input);
        break;
    case CONTAINER_WAVPACK: part.codec = &codec_wavpack; break;
    case CONTAINER_MODULE: part.codec = &codec_tracker; break;
    case CONTAINER_MPEG:
        part.codec = &codec_mp3;
        if (input_matches(&file->input, 0, "ID3")) codec_mp3_tags(&file->input, tags);
        /* mpg123 cannot open a file with no audio, and a part with no frames is never read. */
        if (mpeg_is_bare_tag(&part.input, &part.rate, &part.channels)) part.codec = NULL;
        break;
    case CONTAINER_OTHER_SNDFILE: break;
    }
    return add_part(file, part, tags, &examination, fault);
}

/* The file takes the highest rate and the most channels among its parts, so that none loses any. */
static void settle_format(struct sound_file *file) {
    struct sound_format *format = &file->format;
    for (const struct part *part = file->parts; part < file->parts + file->part_count; part++) {
        format->rate = MAX(format->rate, part->rate);
        if (kept_channels(part) <= format->channels) continue;
        format->channels = kept_channels(part);
        format->is_field = part->ambisonic != AMBISONIC_NONE;
        format->speakers = format->is_field ? 0 : channel_map_mask(&part->map, part->channels);
    }
    for (int i = 0; i < file->part_count; i++)
        format->frames += sound_file_part_frames(file, &file->parts[i]);
}

static void settle_loop(struct sound_file *file, struct tags *tags, bool unrolls) {
    struct sound_format *format = &file->format;
    struct part *first = file->parts;
    if (!tags->rate) tags->rate = first->rate;
    if (!tags_loop(tags, format->rate, format->frames, &format->loop_start, &format->loop_end))
        log_line("warning: %s: its loop points do not fit its %lld frames, so they are clamped",
                 file->name, (long long)format->frames);
    format->has_loop_gap = first->keeps_padding && format->loop_end == format->frames;
    if (format->has_loop_gap) log_line("warning: %s: it has " MP3_GAP_ADVICE, file->name);
    if (first->restart) format->loop_start = first->restart;
    if (tags->loop_direction == LOOP_FORWARD) return;
    format->loop_turns = !unrolls;
    if (!unrolls) return;
    part_add_turn(first, tags->loop_direction, &format->loop_start, &format->loop_end);
    format->frames = first->frames; /* only files of one part have such loops */
}

bool sound_file_examine(struct sound_file *file, const struct examination *examination,
                        struct fault *fault) {
    struct tags tags = {0};
    if (!add_parts(file, &tags, *examination, fault)) {
        fault_prefix(fault, "%s", file->name);
        return false;
    }
    settle_format(file);
    settle_loop(file, &tags, examination->unrolls_loop);
    return true;
}
