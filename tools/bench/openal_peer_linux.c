/* The benchmark's scenes on OpenAL Soft, rendered through ALC_SOFT_loopback (no sound device).
 *
 *     openal_peer RESAMPLER CASE VOICES [MUSIC]
 *     openal_peer RESAMPLER tones
 *
 * RESAMPLER is a name from its configuration, such as spline or fast_bsinc12. What is timed is
 * the rendering and the calls that move and start sources, and decoding the game's music; the
 * orbits' arithmetic is not. */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <string.h>
#include <unistd.h>
#include <vorbis/vorbisfile.h>

#include "base/numbers.h"
#include "platform/clocks.h"
#include "turns.h"

enum { MUSIC_BUFFERS = 4, MUSIC_BUFFER_FRAMES = 4096 };

/* A stereo Ogg Vorbis file that loops, streamed as games do: through a queue of buffers. */
struct music {
    OggVorbis_File file;
    ALuint source;
};

struct peer {
    ALCdevice *device;
    ALCcontext *context;
    struct world world;
    ALuint *clips, *sources;
    ALuint filter, reverb_slot;
    struct music music[GAME_STREAMS];
    int music_count;
    float out[2 * BLOCK];
};

/* The resampler and the HRTF mode are chosen in a file, read on the first ALC call. Two system
 * settings are overridden too: an older, shorter HRTF set would be chosen over the built-in one,
 * and Debian's configuration turns on costly near-field filters for each voice. */
static ALCdevice *open_loopback(const char *resampler) {
    char path[] = "/tmp/openal_peer.XXXXXX";
    int file = mkstemp(path);
    require(file >= 0, "cannot create a configuration file");
    dprintf(file, "[general]\ndrivers=null\ndefault-hrtf=Built-In HRTF\n");
    dprintf(file, "hrtf-mode=full\nresampler=%s\n[decoder]\nnfc=false\n", resampler);
    close(file);
    setenv("ALSOFT_CONF", path, 1);
    ALCdevice *device = alcLoopbackOpenDeviceSOFT(NULL);
    unlink(path);
    require(device != NULL, "no loopback device");
    return device;
}

/* An unknown name silently selects the default, so check the library's own label. */
static void check_resampler(const char *name) {
    const char *label =
        alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, alGetInteger(AL_DEFAULT_RESAMPLER_SOFT));
    require(strstr(label, strstr(name, "bsinc12") ? "11th" : "Cubic") != NULL,
            "this library did not select that resampler");
}

static void open_peer(struct peer *peer, const char *resampler, bool hrtf, bool reverb) {
    peer->device = open_loopback(resampler);
    /* clang-format off */
    ALCint attributes[] = {
        ALC_FREQUENCY, RATE, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_MONO_SOURCES, MAX(1, peer->world.count),
        ALC_STEREO_SOURCES, GAME_STREAMS,
        ALC_HRTF_SOFT, hrtf, ALC_MAX_AUXILIARY_SENDS, reverb, ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE, 0,
    };
    /* clang-format on */
    peer->context = alcCreateContext(peer->device, attributes);
    require(peer->context && alcMakeContextCurrent(peer->context), "no context");
    ALCint hrtf_on = 0;
    alcGetIntegerv(peer->device, ALC_HRTF_SOFT, 1, &hrtf_on);
    require(hrtf_on == hrtf, "HRTF is not in the requested state");
    check_resampler(resampler);
    alDopplerFactor(1);
    if (!reverb) return;
    ALuint effect;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_EAXREVERB);
    alGenAuxiliaryEffectSlots(1, &peer->reverb_slot);
    alAuxiliaryEffectSloti(peer->reverb_slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
}

static ALuint load(const struct clip *clip) {
    ALuint buffer;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO_FLOAT32, clip->samples,
                 clip->frames * (int)sizeof *clip->samples, clip->rate);
    return buffer;
}

static void start(const struct peer *peer, int index) {
    const struct source *source = &peer->world.sources[index];
    ALuint id = peer->sources[index];
    alSourceStop(id);
    alSourcei(id, AL_BUFFER, (ALint)peer->clips[source->clip]);
    alSourcef(id, AL_PITCH, source->pitch);
    alSourcef(id, AL_SEC_OFFSET, (float)source->offset);
    alSourcePlay(id);
}

static void populate(struct peer *peer) {
    const struct world *world = &peer->world;
    struct clip *clip = allocate(1, sizeof *clip);
    peer->clips = allocate(world->clips, sizeof *peer->clips);
    for (int i = 0; i < world->clips; i++) world_clip(world, i, clip), peer->clips[i] = load(clip);
    free(clip);
    alGenFilters(1, &peer->filter);
    alFilteri(peer->filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    peer->sources = allocate(world->count, sizeof *peer->sources);
    alGenSources(world->count, peer->sources);
    for (int i = 0; i < world->count; i++) {
        ALuint id = peer->sources[i];
        alSourcei(id, AL_LOOPING, world->scenario != GAME);
        alFilterf(peer->filter, AL_LOWPASS_GAINHF, lerpf(0.7f, 0.1f, world->sources[i].muffling));
        if (world->scenario == LOWPASS) alSourcei(id, AL_DIRECT_FILTER, (ALint)peer->filter);
        if (peer->reverb_slot)
            alSource3i(id, AL_AUXILIARY_SEND_FILTER, (ALint)peer->reverb_slot, 0, AL_FILTER_NULL);
        start(peer, i);
    }
    require(alGetError() == AL_NO_ERROR, "the scene could not be set up");
}

static void queue_music(struct music *music, ALuint buffer) {
    static float stereo[MUSIC_BUFFER_FRAMES][2];
    for (int done = 0, link; done < MUSIC_BUFFER_FRAMES;) {
        float **planes;
        long count = ov_read_float(&music->file, &planes, MUSIC_BUFFER_FRAMES - done, &link);
        require(count > 0 || (count == 0 && ov_raw_seek(&music->file, 0) == 0), "bad music");
        for (long i = 0; i < count; i++, done++)
            stereo[done][0] = planes[0][i], stereo[done][1] = planes[1][i];
    }
    alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, stereo, sizeof stereo,
                 (ALsizei)ov_info(&music->file, 0)->rate);
    alSourceQueueBuffers(music->source, 1, &buffer);
}

static void add_music(struct peer *peer, const char *path) {
    for (; peer->music_count < GAME_STREAMS; peer->music_count++) {
        struct music *music = &peer->music[peer->music_count];
        require(ov_fopen(path, &music->file) == 0 && ov_info(&music->file, 0)->channels == 2 &&
                    ov_time_seek(&music->file, peer->music_count) == 0,
                "cannot open the music");
        ALuint buffers[MUSIC_BUFFERS];
        alGenSources(1, &music->source);
        alGenBuffers(MUSIC_BUFFERS, buffers);
        for (int i = 0; i < MUSIC_BUFFERS; i++) queue_music(music, buffers[i]);
        alSourcePlay(music->source);
    }
}

static void refill_music(struct peer *peer) {
    for (struct music *music = peer->music; music < peer->music + peer->music_count; music++) {
        ALint played = 0;
        alGetSourcei(music->source, AL_BUFFERS_PROCESSED, &played);
        require(played < MUSIC_BUFFERS, "the music ran dry");
        for (ALuint buffer; played--; queue_music(music, buffer))
            alSourceUnqueueBuffers(music->source, 1, &buffer);
    }
}

static void send_tick(const struct peer *peer) {
    alDeferUpdatesSOFT();
    for (int i = 0; i < peer->world.count; i++) {
        const struct source *source = &peer->world.sources[i];
        alSourcefv(peer->sources[i], AL_POSITION, source->position);
        alSourcefv(peer->sources[i], AL_VELOCITY, source->velocity);
        if (source->starts) start(peer, i);
    }
    alProcessUpdatesSOFT();
}

static double run(void *engine) {
    struct peer *peer = engine;
    double spent = 0;
    for (long end = peer->world.frame + run_frames(&peer->world); peer->world.frame < end;) {
        world_tick(&peer->world);
        int frames = world_frames_to_tick(&peer->world, BLOCK);
        double before = (double)os_thread_time_ns();
        send_tick(peer);
        refill_music(peer);
        for (int done = 0; done < frames; done += BLOCK)
            alcRenderSamplesSOFT(peer->device, peer->out, BLOCK);
        spent += (double)os_thread_time_ns() - before;
        peer->world.frame += frames;
    }
    return spent;
}

static void check_playing(struct peer *peer) {
    int playing = 0;
    for (int i = 0; i < peer->world.count; i++) {
        ALint state = 0;
        alGetSourcei(peer->sources[i], AL_SOURCE_STATE, &state);
        playing += state == AL_PLAYING;
    }
    require(playing >= peer->world.count * (peer->world.scenario == GAME ? 0.8 : 1),
            "a source is not playing");
    double power = mean_square(peer->out, COUNT_OF(peer->out));
    require(isfinite(power) && power > 1e-8, "the output is silent or not finite");
    require(alGetError() == AL_NO_ERROR, "OpenAL reported an error");
}

static void play_tone(void *engine, const struct clip *clip, float pitch, float *stereo) {
    struct peer *peer = engine;
    ALuint buffer = load(clip), source;
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcef(source, AL_PITCH, pitch);
    alSourcePlay(source);
    alcRenderSamplesSOFT(peer->device, stereo, TONE_FRAMES);
    alDeleteSources(1, &source);
    alcRenderSamplesSOFT(peer->device, peer->out, BLOCK);
    alDeleteBuffers(1, &buffer);
}

int main(int argc, char **argv) {
    struct peer peer = {0};
    if (argc == 3 && strcmp(argv[2], "tones") == 0) {
        open_peer(&peer, argv[1], false, false);
        play_tones(play_tone, &peer);
    } else {
        require(argc == 4 || argc == 5,
                "usage: openal_peer RESAMPLER CASE VOICES [MUSIC] | RESAMPLER tones");
        peer.world = world_create(argv[2], argv[3]);
        enum scenario scenario = peer.world.scenario;
        open_peer(&peer, argv[1], scenario == HRTF, scenario == REVERB || scenario == GAME);
        const char *version = strstr(alGetString(AL_VERSION), "ALSOFT ");
        require(version != NULL, "this is not OpenAL Soft");
        char name[64];
        snprintf(name, sizeof name, "OpenAL Soft %s", version + strlen("ALSOFT "));
        populate(&peer);
        if (argc == 5) add_music(&peer, argv[4]);
        take_turns(name, &peer.world, run, &peer);
        check_playing(&peer);
    }
    for (int i = 0; i < peer.music_count; i++) ov_clear(&peer.music[i].file);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(peer.context);
    alcCloseDevice(peer.device);
    free(peer.sources);
    free(peer.clips);
    world_destroy(&peer.world);
    return 0;
}
