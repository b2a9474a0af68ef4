#include "session/sounds.h"

#include <math.h>
#include <stdlib.h>

#include "session/connection.h"
#include "session/ogg_file.h"

/* AudioStreamWAV.LoopMode. */
enum { LOOP_DISABLED, LOOP_FORWARD, LOOP_PINGPONG, LOOP_BACKWARD };

enum { SWEPT_IN_A_FRAME = 64 };
#define LONGEST_LOADED 10.0 /* seconds; a longer compressed sound is decoded as it plays */

struct sound {
    struct owner owner;
    GDObjectInstanceID stream;
    int64_t version;
    bool is_refused;
    UT_hash_handle hh;
};

static struct sound *sounds, *next_swept;

bool stream_is_recording(variant *stream) {
    return is_a(stream, "AudioStreamWAV") || is_a(stream, "AudioStreamOggVorbis") ||
           is_a(stream, "AudioStreamMP3");
}

/* A WAV stream's loop in frames, held within the sound. */
struct wav_loop {
    int64_t mode, frames, begin, end;
};

static struct wav_loop wav_loop_of(variant *stream) {
    struct wav_loop loop = {
        as_int(get(stream, "loop_mode")),
        llround(as_real(CALL(stream, "get_length")) * as_real(get(stream, "mix_rate"))),
        as_int(get(stream, "loop_begin")), as_int(get(stream, "loop_end"))};
    /* The importer ends a loop of the whole sound on its last frame, and not after it. */
    if (loop.end <= 0 || loop.end >= loop.frames - 1) loop.end = loop.frames;
    if (loop.begin < 0 || loop.begin >= loop.end) loop.begin = 0;
    return loop;
}

struct loop loop_of(variant *stream) {
    if (is_a(stream, "AudioStreamWAV")) {
        struct wav_loop loop = wav_loop_of(stream);
        double rate = as_real(get(stream, "mix_rate"));
        if (loop.mode == LOOP_PINGPONG) loop.end += loop.end - loop.begin;
        return (struct loop){loop.mode != LOOP_DISABLED, (double)loop.begin / rate,
                             (double)loop.end / rate};
    }
    double length = as_real(CALL(stream, "get_length")), tempo = as_real(get(stream, "bpm"));
    double start = as_real(get(stream, "loop_offset"));
    double end = tempo > 0 ? as_real(get(stream, "beat_count")) * 60 / tempo : 0;
    return (struct loop){as_bool(get(stream, "loop")), start > 0 && start < length ? start : 0,
                         end > start && end < length ? end : 0};
}

/* Godot decodes it, since its compression is its own. A copy at the mixer's rate is not resampled,
 * but comes out late by the resampler's history. It loops, so that its last frames come out too. */
static float *decode_wav(variant *stream, int64_t frames, int channels) {
    enum { LATE = 2 };
    if (frames < 2) return temporary_memory(4 * sizeof(float));
    variant *copy = CALL(stream, "duplicate");
    set(copy, "loop_mode", of_int(LOOP_FORWARD));
    set(copy, "loop_begin", of_int(0));
    set(copy, "loop_end", of_int(frames - 1));
    set(copy, "mix_rate", CALL(singleton("AudioServer"), "get_mix_rate"));
    variant *playback = CALL(copy, "instantiate_playback");
    CALL(playback, "start");
    double rate_scale = 1 / as_real(get(singleton("AudioServer"), "playback_speed_scale"));
    variant *mixed = CALL(playback, "mix_audio", of_real(rate_scale), of_int(frames + LATE));
    int64_t count = size_of(mixed) - LATE;
    float *pcm = temporary_memory(2 * sizeof *pcm * (size_t)(frames * channels)); /* for pingpong */
    if (count <= 0) return pcm;
    const float *pairs = godot.packed_vector2_array_operator_index_const(native_of(mixed), LATE);
    for (int64_t i = 0; i < count * channels; i++) pcm[i] = pairs[i * (3 - channels)];
    return pcm;
}

/* Pinna loops forward, so the other modes are written out. Returns the new length. */
static int64_t unroll_loop(float *pcm, struct wav_loop loop, int channels) {
    if (loop.mode != LOOP_PINGPONG && loop.mode != LOOP_BACKWARD) return loop.frames;
    int64_t length = loop.end - loop.begin;
    for (int64_t i = 0; i < length; i++)
        memcpy(pcm + (loop.end + i) * channels, pcm + (loop.end - 1 - i) * channels,
               sizeof *pcm * (size_t)channels);
    if (loop.mode == LOOP_PINGPONG) return loop.end + length;
    memcpy(pcm + loop.begin * channels, pcm + loop.end * channels,
           sizeof *pcm * (size_t)(length * channels));
    return loop.end;
}

static pinna_sound upload(variant *stream) {
    SCOPE;
    if (is_a(stream, "AudioStreamWAV")) {
        struct wav_loop loop = wav_loop_of(stream);
        int channels = as_bool(get(stream, "stereo")) ? 2 : 1;
        float *pcm = decode_wav(stream, loop.frames, channels);
        return pinna_sound_load_pcm(connection(), pcm, (uint32_t)unroll_loop(pcm, loop, channels),
                                    (int32_t)as_int(get(stream, "mix_rate")), channels, NULL);
    }
    pinna_sound_options options = PINNA_SOUND_OPTIONS_INIT;
    options.stream = as_real(CALL(stream, "get_length")) > LONGEST_LOADED;
    variant *data = get(stream, "data");
    size_t size = (size_t)size_of(data);
    const void *bytes = is_a(stream, "AudioStreamMP3")
                            ? as_bytes(data)
                            : ogg_file_of(get(stream, "packet_sequence"), &size);
    return pinna_sound_load_memory(connection(), bytes, size, &options);
}

/* Godot does not say when a script changes a stream. This tells such changes as can be seen
 * without reading the samples. */
static int64_t version_of(variant *stream) {
    variant *traits = MAP("length", CALL(stream, "get_length"));
    if (as_int(get(stream, "loop_mode")) > LOOP_FORWARD)
        set(traits, "loop",
            of_bytes((struct wav_loop[]){wav_loop_of(stream)}, sizeof(struct wav_loop)));
    return godot.variant_hash(traits);
}

static void on_sound_event(struct owner *owner, const pinna_event *event) {
    if (event->type != PINNA_EVENT_ERROR) return;
    ((struct sound *)owner)->is_refused = true;
    owner_set_handle(owner, 0);
}

static void sound_free(struct sound *sound) {
    if (next_swept == sound) next_swept = sound->hh.next;
    connection_notify_about(&sound->owner, "sound.free", NULL);
    owner_set_handle(&sound->owner, 0);
    HASH_DEL(sounds, sound);
    free(sound);
}

uint64_t sound_of(variant *stream, GDObjectInstanceID node) {
    if (!connection_is_up()) return 0;
    GDObjectInstanceID id = id_of(stream);
    int64_t version = version_of(stream);
    struct sound *sound;
    HASH_FIND(hh, sounds, &id, sizeof id, sound);
    if (sound && sound->version != version) {
        sound_free(sound);
        sound = NULL;
    }
    if (!sound) {
        sound = allocate(sizeof *sound);
        *sound = (struct sound){
            .owner = {.node = node, .on_event = on_sound_event}, .stream = id, .version = version};
        HASH_ADD(hh, sounds, stream, sizeof id, sound);
    }
    if (!sound->owner.handle && !sound->is_refused)
        owner_set_handle(&sound->owner, upload(stream).id);
    return sound->owner.handle;
}

void sounds_sweep(void) {
    if (!next_swept) next_swept = sounds;
    for (int i = 0; next_swept && i < SWEPT_IN_A_FRAME; i++) {
        struct sound *sound = next_swept;
        next_swept = sound->hh.next;
        if (!godot.object_get_instance_from_id(sound->stream)) sound_free(sound);
    }
}

void sounds_forget(void) {
    while (sounds) sound_free(sounds);
}
