#include "media/sniff.h"

#include <ctype.h>

#include "base/numbers.h"
#include "media/codec.h"
#include "media/mpeg.h"
#include "media/riff.h"

/* A recording of a radio stream begins in the middle of a frame. */
enum { MOST_JUNK_BEFORE_MPEG = 64 << 10 };

static const struct {
    const char *signature, *form; /* at bytes 0 and 8 */
    enum container container;
} containers[] = {
    {"RIFF", "WAVE", CONTAINER_RIFF},     {"RIFX", "WAVE", CONTAINER_RIFF},
    {"FORM", "AIF", CONTAINER_RIFF},      {"fLaC", "", CONTAINER_FLAC},
    {"OggS", "", CONTAINER_OGG},          {"RF64", "WAVE", CONTAINER_RIFF},
    {"riff\x2e\x91", "", CONTAINER_RIFF}, {"caff", "desc", CONTAINER_RIFF},
    {"wvpk", "", CONTAINER_WAVPACK},      {".snd", "", CONTAINER_OTHER_SNDFILE},
};

static const struct {
    int offset;
    const char *signature, *what;
} strangers[] = {
    {0, "version https://git-lfs", "a Git LFS pointer (run `git lfs pull`)"},
    {4, "ftyp", "MP4 or M4A"},
    {0, "\x1a\x45\xdf\xa3", "WebM or Matroska"},
    {0, "\x30\x26\xb2\x75", "WMA"},
    {0, "\xff\xf1", "AAC"},
    {0, "MThd", "MIDI"},
    {0, "PK\3\4", "a ZIP archive (unpack it)"},
    {0, "\x1f\x8b\x08", "a gzip archive (unpack it)"},
    {0, "BZh", "a bzip2 archive (unpack it)"},
    {1, "7zXZ", "an xz archive (unpack it)"},
    {0, "7z\xbc\xaf", "a 7-Zip archive (unpack it)"},
    {0, "Rar!", "a RAR archive (unpack it)"},
    {2, "-lh5-", "an LHA archive (unpack it)"},
    {0, "MAC ", "Monkey's Audio"},
    {0, "TTA1", "True Audio"},
    {0, "MPCK", "Musepack"},
    {0, "Creative Voice File", "Creative VOC"},
    {8, "8SVX", "Amiga 8SVX"},
    {0, "\x89PNG", "a PNG image"},
    {0, "\xff\xd8\xff", "a JPEG image"},
    {0, "\xff\xfe", "UTF-16 text"},
};

static bool is_text(const struct input *input) {
    uint8_t bytes[1024];
    size_t size = input_read_at(input, 0, bytes, sizeof bytes);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] < ' ' && !isspace(bytes[i])) return false;
    return true;
}

/* What the file is, when it is surely no sound that can be played. */
static const char *stranger(const struct input *input) {
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        if (input_matches(input, strangers[i].offset, strangers[i].signature))
            return strangers[i].what;
    return is_text(input) ? "text" : NULL;
}

static bool has_signature(const struct input *input, enum container *container) {
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        *container = containers[i].container;
        if (input_matches(input, 0, containers[i].signature) &&
            input_matches(input, 8, containers[i].form))
            return true;
    }
    return false;
}

bool sniff(const struct input *file, enum container *container, struct input *content,
           struct fault *fault) {
    uint8_t first;
    if (file->size == 0) return fail(fault, FAULT_BAD_FILE, "the file is empty");
    if (!input_read_at(file, 0, &first, 1)) return fail(fault, FAULT_IO, "it cannot be read");
    *content = input_slice(file, mpeg_id3_size(file), file->size);
    if (content->size == 0) return fail(fault, FAULT_BAD_FILE, "it has an ID3 tag but no audio");
    if (has_signature(content, container)) {
        if (riff_wraps_mp3(content, content)) *container = CONTAINER_MPEG;
        return true;
    }
    *container = CONTAINER_MPEG;
    struct input untagged = input_slice(content, 0, mpeg_audio_end(content));
    if (mpeg_find_frames(&untagged, 0) == 0) {
        *content = untagged;
        return true;
    }
    const char *what = stranger(content);
    if (!what && codec_tracker_recognises(content)) {
        *container = CONTAINER_MODULE;
        return true;
    }
    int64_t start = what ? -1 : mpeg_find_frames(&untagged, MOST_JUNK_BEFORE_MPEG);
    if (start < 0)
        return fail(
            fault, FAULT_BAD_FILE,
            "it is %s, not a sound in WAV, AIFF, FLAC, WavPack, Ogg Vorbis, Opus, MP3 or a tracker "
            "format",
            what ? what : "in an unknown format");
    *content = input_slice(content, start, untagged.size);
    return true;
}
