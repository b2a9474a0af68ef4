/* The benchmark's pan scene on FAudio, whose only resampler is linear.
 *
 *     faudio_peer VOICES
 *
 * FAudio has no loopback, so this opens SDL's dummy device, takes the engine's render function
 * from it, and calls that itself, in FAudio's own blocks of 10 ms. What is timed is the rendering,
 * F3DAudio's panning and Doppler, and the calls that pass those on. */
#include <F3DAudio.h>
#include <FAudio.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "platform/clocks.h"
#include "turns.h"

enum { QUANTUM = RATE / 100 };

struct peer {
    FAudio *audio;
    F3DAUDIO_HANDLE space;
    _Atomic(FAudioEngineCallEXT) render;
    struct world world;
    struct clip *clips;
    FAudioSourceVoice **voices;
    float out[2 * QUANTUM];
};

/* NOLINTNEXTLINE(readability-non-const-parameter): FAudio fixes the signature */
static void take_render(FAudioEngineCallEXT render, FAudio *audio, float *out, void *user) {
    (void)audio, (void)out;
    ((struct peer *)user)->render = render;
}

static void open_peer(struct peer *peer) {
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    FAudioMasteringVoice *master;
    require(!FAudioCreate(&peer->audio, 0, FAUDIO_DEFAULT_PROCESSOR), "no FAudio engine");
    FAudio_SetEngineProcedureEXT(peer->audio, take_render, peer);
    require(!FAudio_CreateMasteringVoice(peer->audio, &master, 2, RATE, 0, 0, NULL), "no output");
    uint32_t quantum = 0;
    FAudio_GetProcessingQuantum(peer->audio, &quantum, NULL);
    require(quantum == QUANTUM, "FAudio's block is not 10 ms");
    for (int waits = 0; !peer->render && waits < 5000; waits++) usleep(1000);
    require(peer->render != NULL, "the dummy device never called back");
    F3DAudioInitialize(SPEAKER_STEREO, 343, peer->space);
}

static void populate(struct peer *peer) {
    const struct world *world = &peer->world;
    peer->clips = allocate(world->clips, sizeof *peer->clips);
    for (int i = 0; i < world->clips; i++) world_clip(world, i, &peer->clips[i]);
    peer->voices = allocate(world->count, sizeof(FAudioSourceVoice *));
    for (int i = 0; i < world->count; i++) {
        const struct clip *clip = &peer->clips[world->sources[i].clip];
        FAudioWaveFormatEx format = {
            FAUDIO_FORMAT_IEEE_FLOAT, 1, clip->rate, clip->rate * 4, 4, 32, 0};
        FAudioBuffer buffer = {.AudioBytes = clip->frames * sizeof *clip->samples,
                               .pAudioData = (const uint8_t *)clip->samples,
                               .PlayBegin = (uint32_t)(world->sources[i].offset * clip->rate),
                               .LoopLength = clip->frames,
                               .LoopCount = FAUDIO_LOOP_INFINITE};
        require(!FAudio_CreateSourceVoice(peer->audio, &peer->voices[i], &format, 0, 2, NULL, NULL,
                                          NULL) &&
                    !FAudioSourceVoice_SubmitSourceBuffer(peer->voices[i], &buffer, NULL) &&
                    !FAudioSourceVoice_Start(peer->voices[i], 0, FAUDIO_COMMIT_NOW),
                "a voice did not start");
    }
}

static void send_tick(const struct peer *peer) {
    const F3DAUDIO_LISTENER listener = {.OrientFront = {0, 0, 1}, .OrientTop = {0, 1, 0}};
    F3DAUDIO_EMITTER emitter = {.OrientFront = {0, 0, 1},
                                .OrientTop = {0, 1, 0},
                                .ChannelCount = 1,
                                .CurveDistanceScaler = 1,
                                .DopplerScaler = 1};
    float matrix[2];
    F3DAUDIO_DSP_SETTINGS result = {
        .pMatrixCoefficients = matrix, .SrcChannelCount = 1, .DstChannelCount = 2};
    for (int i = 0; i < peer->world.count; i++) {
        const struct source *source = &peer->world.sources[i];
        const float *position = source->position, *velocity = source->velocity;
        emitter.Position = (F3DAUDIO_VECTOR){position[0], position[1], -position[2]};
        emitter.Velocity = (F3DAUDIO_VECTOR){velocity[0], velocity[1], -velocity[2]};
        F3DAudioCalculate(peer->space, &listener, &emitter,
                          F3DAUDIO_CALCULATE_MATRIX | F3DAUDIO_CALCULATE_DOPPLER, &result);
        FAudioVoice_SetOutputMatrix(peer->voices[i], NULL, 1, 2, matrix, FAUDIO_COMMIT_NOW);
        FAudioSourceVoice_SetFrequencyRatio(peer->voices[i], source->pitch * result.DopplerFactor,
                                            FAUDIO_COMMIT_NOW);
    }
}

static double run(void *engine) {
    struct peer *peer = engine;
    double spent = 0;
    for (long end = peer->world.frame + RUN_FRAMES; peer->world.frame < end;) {
        world_tick(&peer->world);
        int frames = world_frames_to_tick(&peer->world, QUANTUM);
        double before = (double)os_thread_time_ns();
        send_tick(peer);
        for (int done = 0; done < frames; done += QUANTUM) {
            memset(peer->out, 0, sizeof peer->out);
            peer->render(peer->audio, peer->out);
        }
        spent += (double)os_thread_time_ns() - before;
        peer->world.frame += frames;
    }
    return spent;
}

static void check_playing(const struct peer *peer) {
    for (int i = 0; i < peer->world.count; i++) {
        FAudioVoiceState state;
        FAudioSourceVoice_GetState(peer->voices[i], &state, 0);
        require(state.BuffersQueued == 1 && state.SamplesPlayed > 0, "a voice is not playing");
    }
    double power = mean_square(peer->out, COUNT_OF(peer->out));
    require(isfinite(power) && power > 1e-8, "the output is silent or not finite");
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: faudio_peer VOICES");
    struct peer peer = {.world = world_create("fast", argv[1])};
    open_peer(&peer);
    populate(&peer);
    char name[32];
    uint32_t version = FAudioLinkedVersion();
    snprintf(name, sizeof name, "FAudio %u.%02u", version / 10000 % 100, version / 100 % 100);
    take_turns(name, &peer.world, run, &peer);
    check_playing(&peer);
    _exit(0); /* FAudio takes seconds to take thousands of voices apart */
}
