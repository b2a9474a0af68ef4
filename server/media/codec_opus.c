/* Ogg Opus, through libopus. libsndfile trusts the pages' timestamps: it refuses a file that was
 * cut with `ffmpeg -c copy`, and seeks wrongly in one that was taken out of WebM. Here the packets
 * are counted instead, once, and timestamps only say how much of the last page is padding. */
#include <opus_multistream.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "media/codec.h"
#include "media/ogg_reader.h"

enum {
    FULL_RATE = 48000, /* the rate of every count in the file */
    LONGEST_PACKET = 5760,
    HEAD_SIZE = 19,
    AMBIX_FAMILY = 2, /* of channel mappings */
    PROJECTED_FAMILY = 3,
    /* After a seek the decoder's state takes time to rejoin that of an unbroken decode. The modes
     * for speech, which low bit rates use, may stay some 55 dB from it for many seconds, so a line
     * of dialogue is decoded from its top. That is cheap in those modes. */
    MUSIC_PREROLL_MILLISECONDS = 400,
    SPEECH_PREROLL_MILLISECONDS = 15000,
    MUSIC_MODE = 0x80, /* in a packet's first byte */
};

struct opus {
    struct ogg_reader reader;
    OpusMSDecoder *decoder;
    int rate, channels, family, pre_skip;
    int decoded, taken; /* frames of `pcm` */
    float pcm[];
};

/* The lowest rate that Opus can decode at which holds all of the original. */
static int rate_for(uint32_t original) {
    static const int rates[] = {8000, 12000, 16000, 24000};
    for (size_t i = 0; original > 0 && i < COUNT_OF(rates); i++)
        if (original <= (uint32_t)rates[i]) return rates[i];
    return FULL_RATE;
}

static struct opus *create_from_head(const uint8_t *head, long size) {
    static const uint8_t plain_mapping[] = {0, 1};
    int channels = head[9], family = head[18];
    if (family == 0 ? channels > 2 : size < HEAD_SIZE + 2 + channels) return NULL;
    int room = MIN(channels, PART_MAX_CHANNELS); /* a wider file is refused before it is read */
    struct opus *opus = calloc(1, sizeof *opus + sizeof(float) * LONGEST_PACKET * room);
    if (!opus) return NULL;
    opus->rate = rate_for(little_endian_32(head + 12));
    opus->channels = channels;
    opus->family = family;
    opus->pre_skip = head[10] | head[11] << 8;
    opus->decoder = opus_multistream_decoder_create(opus->rate, channels, family ? head[19] : 1,
                                                    family ? head[20] : channels - 1,
                                                    family ? head + 21 : plain_mapping, NULL);
    int gain = (int16_t)(head[16] | head[17] << 8);
    if (opus->decoder && !opus_multistream_decoder_ctl(opus->decoder, OPUS_SET_GAIN(gain)))
        return opus;
    free(opus);
    return NULL;
}

static void *open_opus(const struct input *input, struct fault *fault) {
    struct ogg_reader reader;
    ogg_packet packet;
    struct opus *opus = NULL;
    bool has_head = ogg_reader_open(&reader, input) && ogg_reader_next_packet(&reader, &packet) &&
                    packet.bytes >= HEAD_SIZE;
    bool is_projected = has_head && packet.packet[18] == PROJECTED_FAMILY;
    if (has_head && !is_projected) opus = create_from_head(packet.packet, packet.bytes);
    if (!opus) {
        ogg_reader_close(&reader);
        fault_format(fault, FAULT_BAD_FILE,
                     is_projected
                         ? "it is ambisonic Opus of mapping family 3; encode it with family 2"
                         : "its Opus header is damaged");
        return NULL;
    }
    ogg_reader_next_packet(&reader, &packet); /* the comments, which end a page */
    ogg_reader_seek(&reader, reader.page_end);
    opus->reader = reader;
    return opus;
}

static void close_opus(void *state) {
    struct opus *opus = state;
    ogg_reader_close(&opus->reader);
    opus_multistream_decoder_destroy(opus->decoder);
    free(opus);
}

static void describe_opus(void *state, struct part *part, struct tags *tags) {
    (void)tags;
    const struct opus *opus = state;
    part->rate = opus->rate;
    part->channels = opus->channels;
    part->frames = FRAMES_UNKNOWN;
    if (opus->family == AMBIX_FAMILY) part->ambisonic = AMBISONIC_AMBIX;
    part->lead_in = (int64_t)opus->pre_skip * opus->rate / FULL_RATE;
    part->preroll = MUSIC_PREROLL_MILLISECONDS * opus->rate / 1000;
    if (part_fits_speakers(part))
        part->map = opus->family == 1 ? channel_map_of_vorbis(part->channels)
                                      : channel_map_from_mask(0, part->channels);
}

static int packet_frames(const struct opus *opus, const ogg_packet *packet) {
    int frames = opus_packet_get_nb_samples(packet->packet, (int)packet->bytes, opus->rate);
    return MAX(frames, 0);
}

/* Notes a seek point, at most two for each second. If memory runs out, seeks only start earlier. */
static void add_landmark(struct part *part, int64_t frame, int64_t offset) {
    size_t count = part->landmark_count;
    if (count > 0 && frame < part->landmarks[count - 1].frame + part->rate / 2) return;
    struct landmark *landmarks = realloc(part->landmarks, (count + 1) * sizeof *landmarks);
    if (!landmarks) return;
    landmarks[part->landmark_count++] = (struct landmark){frame, offset};
    part->landmarks = landmarks;
}

static void measure_opus(void *state, struct part *part) {
    struct opus *opus = state;
    int64_t frames = 0, padding = 0, previous_stamp = 0;
    ogg_page page;
    ogg_packet packet;
    while (ogg_reader_next_page(&opus->reader, &page)) {
        if (!ogg_page_continued(&page)) add_landmark(part, frames, opus->reader.page_start);
        int64_t on_page = 0, stamp = ogg_page_granulepos(&page);
        for (int status; (status = ogg_stream_packetout(&opus->reader.stream, &packet));) {
            if (status < 0 || packet.bytes == 0) continue;
            on_page += packet_frames(opus, &packet);
            if (!(packet.packet[0] & MUSIC_MODE))
                part->preroll = SPEECH_PREROLL_MILLISECONDS * opus->rate / 1000;
        }
        frames += on_page;
        padding = 0;
        if (stamp < 0) continue;
        if (ogg_page_eos(&page) && stamp >= previous_stamp)
            padding = MAX(0, on_page - (stamp - previous_stamp) / (FULL_RATE / opus->rate));
        previous_stamp = stamp;
    }
    part->frames = MAX(0, frames - padding - part->lead_in);
}

static int64_t seek_opus(void *state, const struct part *part, int64_t frame) {
    struct opus *opus = state;
    size_t after = part->landmark_count;
    while (after > 0 && part->landmarks[after - 1].frame > frame) after--;
    if (after == 0) return -1;
    const struct landmark *landmark = &part->landmarks[after - 1];
    ogg_reader_seek(&opus->reader, landmark->offset);
    opus_multistream_decoder_ctl(opus->decoder, OPUS_RESET_STATE);
    opus->decoded = opus->taken = 0;
    /* Skipping packets costs nothing beside decoding them. */
    int64_t position = landmark->frame, longest = LONGEST_PACKET / (FULL_RATE / opus->rate);
    ogg_packet packet;
    while (position + longest <= frame && ogg_reader_next_packet(&opus->reader, &packet))
        position += packet_frames(opus, &packet);
    return position;
}

static int64_t read_opus(void *state, float *out, int64_t frames) {
    struct opus *opus = state;
    while (opus->taken == opus->decoded) {
        ogg_packet packet;
        if (!ogg_reader_next_packet(&opus->reader, &packet)) return 0;
        opus->taken = 0;
        opus->decoded = packet_frames(opus, &packet);
        if (opus->decoded > 0 &&
            opus_multistream_decode_float(opus->decoder, packet.packet, (int)packet.bytes,
                                          opus->pcm, opus->decoded, 0) != opus->decoded)
            memset(opus->pcm, 0, sizeof(float) * opus->decoded * opus->channels);
    }
    int count = (int)MIN(frames, opus->decoded - opus->taken);
    memcpy(out, opus->pcm + opus->taken * opus->channels, sizeof(float) * count * opus->channels);
    opus->taken += count;
    return count;
}

const struct codec codec_opus = {.open = open_opus,
                                 .close = close_opus,
                                 .describe = describe_opus,
                                 .measure = measure_opus,
                                 .seek = seek_opus,
                                 .read = read_opus};
