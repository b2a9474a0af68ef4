#include "media/file_writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "media/channels.h"
#include "media/sndfile_open.h"
#include "platform/files.h"

enum { PIECE_FRAMES = 1024, WAV_HEADER_ROOM = 4096 };
#define VORBIS_QUALITY 0.6

struct file_writer {
    SNDFILE *file;
    struct file_description description;
    int source_of[LAYOUT_MAX_CHANNELS]; /* for each channel of the file, the caller's */
    int64_t frames;
    int descriptor;
    int64_t position, size;
    int error; /* the first errno: libsndfile's encoders do not pass it on */
    char name[];
};

bool file_format_from_path(const char *path, enum file_format *format, struct fault *fault) {
    static const struct {
        const char *ending;
        enum file_format format;
    } endings[] = {{".wav", FILE_FORMAT_WAV},
                   {".flac", FILE_FORMAT_FLAC},
                   {".ogg", FILE_FORMAT_OGG},
                   {".oga", FILE_FORMAT_OGG}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        *format = endings[i].format;
        if (strcasecmp(ending, endings[i].ending) == 0) return true;
    }
    return fail(fault, FAULT_INVALID, "path must end in .wav, .flac or .ogg, got %s", path);
}

bool file_description_check(const struct file_description *description, struct fault *fault) {
    /* libvorbis has no mode above its limit. libsndfile writes FLAC's streamable subset, in which a
     * frame's header holds the rate in 16 bits, as hertz or as tens of hertz. */
    enum { VORBIS_HIGHEST_RATE = 200000, FLAC_HIGHEST_ODD_RATE = 65535 };
    int rate = description->rate;
    if (description->format == FILE_FORMAT_OGG && rate > VORBIS_HIGHEST_RATE)
        return fail(fault, FAULT_INVALID,
                    "Ogg Vorbis takes a rate of at most %d Hz, not %d; use .wav",
                    VORBIS_HIGHEST_RATE, rate);
    if (description->format == FILE_FORMAT_FLAC && rate > FLAC_HIGHEST_ODD_RATE && rate % 10 != 0)
        return fail(fault, FAULT_INVALID,
                    "FLAC takes a rate above %d Hz only in steps of 10, not %d; use .wav",
                    FLAC_HIGHEST_ODD_RATE, rate);
    return true;
}

static sf_count_t on_size(void *writer) {
    return ((struct file_writer *)writer)->size;
}

static sf_count_t on_tell(void *writer) {
    return ((struct file_writer *)writer)->position;
}

static sf_count_t on_seek(sf_count_t offset, int whence, void *context) {
    struct file_writer *writer = context;
    int64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? writer->position : writer->size;
    return writer->position = from + offset;
}

/* After a failure the file grows no more, since that would leave a hole. Its header may change. */
static sf_count_t on_write(const void *bytes, sf_count_t size, void *context) {
    struct file_writer *writer = context;
    if (writer->error && writer->position + size > writer->size) return 0;
    sf_count_t done = (sf_count_t)os_write_at(writer->descriptor, writer->position, bytes, size);
    if (done < size && !writer->error) writer->error = errno;
    writer->position += done;
    if (done) writer->size = MAX(writer->size, writer->position);
    return done;
}

static bool check(const struct file_writer *writer, struct fault *fault) {
    return !writer->error || fail(fault, FAULT_IO, "%s: %s", writer->name, strerror(writer->error));
}

static int sndfile_format(const struct file_description *description) {
    if (description->format == FILE_FORMAT_FLAC) return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    if (description->format == FILE_FORMAT_OGG) return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
    return (description->channels > 2 ? SF_FORMAT_WAVEX : SF_FORMAT_WAV) | SF_FORMAT_FLOAT;
}

static void set_up_wav(struct file_writer *writer) {
    const struct file_description *description = &writer->description;
    int channels = description->channels, positions[LAYOUT_MAX_CHANNELS];
    /* The PEAK chunk holds the time of day, and the same audio should give the same bytes. */
    sf_command(writer->file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    struct channel_map map = channel_map_from_mask(description->speakers, channels);
    channel_map_to_sndfile(&map, channels, positions);
    sf_command(writer->file, SFC_SET_CHANNEL_MAP_INFO, positions, channels * (int)sizeof(int));
    if (description->loop_end > 0) {
        SF_INSTRUMENT instrument = {.basenote = 60, .loop_count = 1};
        instrument.loops[0].mode = SF_LOOP_FORWARD;
        instrument.loops[0].start = (uint32_t)description->loop_start;
        instrument.loops[0].end = (uint32_t)description->loop_end;
        sf_command(writer->file, SFC_SET_INSTRUMENT, &instrument, sizeof instrument);
    }
    sf_command(writer->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
}

static void set_up_ogg(struct file_writer *writer) {
    int channels = writer->description.channels;
    double quality = VORBIS_QUALITY;
    sf_command(writer->file, SFC_SET_VBR_ENCODING_QUALITY, &quality, sizeof quality);
    struct channel_map map = channel_map_of_vorbis(channels);
    uint32_t mask = channel_map_mask(&map, channels);
    for (int channel = 0; channel < channels; channel++)
        writer->source_of[channel] = channel_of_speaker(mask, map.speaker[channel]);
}

struct file_writer *file_writer_open(int descriptor, const char *name,
                                     const struct file_description *description,
                                     struct fault *fault) {
    if (!file_description_check(description, fault)) {
        os_file_close(descriptor);
        return NULL;
    }
    size_t name_size = strlen(name) + 1;
    struct file_writer *writer = calloc(1, sizeof *writer + name_size);
    if (!writer) {
        os_file_close(descriptor);
        return (void)fail_no_memory(fault), NULL;
    }
    memcpy(writer->name, name, name_size);
    writer->descriptor = descriptor;
    writer->description = *description;
    for (int channel = 0; channel < description->channels; channel++)
        writer->source_of[channel] = channel;
    SF_INFO info = {.samplerate = description->rate,
                    .channels = description->channels,
                    .format = sndfile_format(description)};
    SF_VIRTUAL_IO callbacks = {on_size, on_seek, NULL, on_write, on_tell};
    writer->file = sndfile_open(callbacks, writer, SFM_WRITE, &info, FAULT_IO, fault);
    if (!writer->file)
        fault_prefix(fault, "%s", name);
    else if (description->format == FILE_FORMAT_WAV)
        set_up_wav(writer);
    else if (description->format == FILE_FORMAT_OGG)
        set_up_ogg(writer);
    else
        sf_command(writer->file, SFC_SET_CLIPPING, NULL, SF_TRUE);
    if (check(writer, fault) && writer->file) return writer;
    file_writer_close(writer, &(struct fault){0});
    return NULL;
}

static bool write_piece(struct file_writer *writer, const float *pcm, int64_t frames,
                        struct fault *fault) {
    int channels = writer->description.channels;
    int64_t bytes = frames * channels * (int64_t)sizeof *pcm;
    if (writer->description.format == FILE_FORMAT_WAV &&
        writer->size + bytes > UINT32_MAX - WAV_HEADER_ROOM)
        return fail(fault, FAULT_LIMIT, "%s: a WAV file ends at 4 GiB; use FLAC", writer->name);
    float arranged[PIECE_FRAMES * LAYOUT_MAX_CHANNELS];
    for (int64_t i = 0; i < frames; i++)
        for (int channel = 0; channel < channels; channel++)
            arranged[i * channels + channel] = pcm[i * channels + writer->source_of[channel]];
    int64_t written = sf_writef_float(writer->file, arranged, frames);
    writer->frames += written;
    return check(writer, fault) &&
           (written == frames ||
            fail(fault, FAULT_IO, "%s: %s", writer->name, sf_strerror(writer->file)));
}

bool file_writer_write(struct file_writer *writer, const float *pcm, int64_t frames,
                       struct fault *fault) {
    bool written = true;
    for (int64_t done = 0; written && done < frames; done += PIECE_FRAMES)
        written = write_piece(writer, pcm + done * writer->description.channels,
                              MIN(frames - done, PIECE_FRAMES), fault);
    /* FLAC and Ogg need no length up front: they are valid wherever they stop. */
    if (writer->description.format == FILE_FORMAT_WAV)
        sf_command(writer->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    return written && check(writer, fault);
}

int64_t file_writer_frames(const struct file_writer *writer) {
    return writer->frames;
}

bool file_writer_close(struct file_writer *writer, struct fault *fault) {
    /* libsndfile leaves a FLAC file with no frames without a header, too. */
    if (writer->file && writer->size == 0 && writer->description.format == FILE_FORMAT_FLAC)
        sf_command(writer->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    if (writer->file) sf_close(writer->file);
    if (!os_file_close(writer->descriptor) && !writer->error) writer->error = errno;
    bool closed = check(writer, fault);
    free(writer);
    return closed;
}
