/* threads loopback|default: several threads make seeded random calls on the same objects, with
 * names that others delete, while contexts come and go. Then a source must still play to its end.
 * It is for the sanitizers, which cannot watch a library that Python has loaded. */
#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4, CALLS = 4000, SHARED = 6 };

static const ALCint attributes[] = {
    ALC_FREQUENCY,  48000, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT,
    ALC_SHORT_SOFT, 0};
static const short samples[2304] = {9000, -9000};
static ALCdevice *device;
static bool is_loopback;
static _Atomic ALuint sources[SHARED], buffers[SHARED], slots[SHARED], effects[SHARED];

static void let_time_pass(void) {
    short out[2 * 300];
    if (is_loopback)
        alcRenderSamplesSOFT(device, out, 300);
    else
        usleep(1000);
}

static void replace(_Atomic ALuint *name, void (*make)(ALsizei, ALuint *),
                    void (*delete)(ALsizei, const ALuint *)) {
    ALuint made = 0;
    make(1, &made);
    delete (1, &(ALuint){atomic_exchange(name, made)});
}

static int roll(unsigned *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return (int)(*seed >> 16);
}

#define PICK(array) (array)[roll(seed) % (sizeof(array) / sizeof *(array))]

static void make_a_call(unsigned *seed) {
    static const ALenum keys[] = {AL_GAIN,
                                  AL_PITCH,
                                  AL_POSITION,
                                  AL_VELOCITY,
                                  AL_DIRECTION,
                                  AL_LOOPING,
                                  AL_SAMPLE_OFFSET,
                                  AL_SEC_OFFSET,
                                  AL_BYTE_OFFSET,
                                  AL_MAX_DISTANCE,
                                  AL_REFERENCE_DISTANCE,
                                  AL_CONE_OUTER_ANGLE,
                                  AL_SOURCE_SPATIALIZE_SOFT,
                                  AL_BUFFERS_PROCESSED,
                                  AL_BUFFER,
                                  AL_ORIENTATION};
    static const ALenum formats[] = {AL_FORMAT_MONO16, AL_FORMAT_MONO16, AL_FORMAT_MONO16,
                                     AL_FORMAT_REAR8, AL_FORMAT_STEREO_IMA4};
    static const float numbers[] = {0, 0, 1, 1, 0.01f, 2, 300, -1, 1e30f, NAN};
    ALuint source = PICK(sources), buffer = PICK(buffers), effect = PICK(effects);
    float values[6];
    for (int i = 0; i < 6; i++) values[i] = PICK(numbers);
    ALint integers[6];
    switch (roll(seed) % 32) {
    case 0: replace(&PICK(sources), alGenSources, alDeleteSources); break;
    case 1: replace(&PICK(buffers), alGenBuffers, alDeleteBuffers); break;
    case 2: replace(&PICK(effects), alGenEffects, alDeleteEffects); break;
    case 3: replace(&PICK(slots), alGenAuxiliaryEffectSlots, alDeleteAuxiliaryEffectSlots); break;
    case 4:
    case 5:
    case 6: alBufferData(buffer, PICK(formats), samples, 72 * (roll(seed) % 64), 22050); break;
    case 7: alSourcei(source, AL_BUFFER, roll(seed) % 2 ? (ALint)buffer : 0); break;
    case 8:
    case 9:
    case 10: alSourceQueueBuffers(source, 1, &buffer); break;
    case 11:
    case 12: alSourceUnqueueBuffers(source, 1, &buffer); break;
    case 13:
    case 14:
    case 15: alSourcePlay(source); break;
    case 16: alSourcePause(source); break;
    case 17: (roll(seed) % 2 ? alSourceStop : alSourceRewind)(source); break;
    case 18: alGetSourceiv(source, PICK(keys), integers); break;
    case 19: alListenerfv(PICK(keys), values); break;
    case 20: alEffecti(effect, AL_EFFECT_TYPE, roll(seed) % 13); break;
    case 21: alEffectfv(effect, roll(seed) % 12, values); break;
    case 22: alAuxiliaryEffectSloti(PICK(slots), AL_EFFECTSLOT_EFFECT, (ALint)effect); break;
    case 23:
        alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)PICK(slots), roll(seed) % 3, 0);
        break;
    case 24: (roll(seed) % 3 ? alProcessUpdatesSOFT : alDeferUpdatesSOFT)(); break;
    case 25: let_time_pass(); break;
    default: alSourcefv(source, PICK(keys), values);
    }
}

static void *make_calls(void *seed) {
    for (int i = 0; i < CALLS; i++) make_a_call(seed);
    return NULL;
}

static bool a_source_plays_to_its_end(void) {
    ALuint buffer, source;
    alGenBuffers(1, &buffer);
    alBufferData(buffer, AL_FORMAT_MONO16, samples, sizeof samples, 48000);
    alGenSources(1, &source);
    alSourcei(source, AL_BUFFER, (ALint)buffer);
    alSourcePlay(source);
    ALint state = AL_PLAYING, waits = 0;
    for (; state == AL_PLAYING && waits < 30000; waits++) {
        let_time_pass();
        alGetSourcei(source, AL_SOURCE_STATE, &state);
    }
    return alGetError() == AL_NO_ERROR && state == AL_STOPPED && (waits >= 7 || !is_loopback);
}

int main(int argc, char **argv) {
    is_loopback = argc > 1 && strcmp(argv[1], "loopback") == 0;
    device = is_loopback ? alcLoopbackOpenDeviceSOFT(NULL) : alcOpenDevice(NULL);
    if (!alcMakeContextCurrent(alcCreateContext(device, attributes))) return 1;
    pthread_t threads[THREADS];
    unsigned seeds[THREADS] = {1, 2, 3, 4};
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, make_calls, &seeds[i]);
    for (int i = 0; i < 2; i++) {
        ALCcontext *old = alcGetCurrentContext();
        alcMakeContextCurrent(alcCreateContext(device, attributes));
        for (int wait = 0; wait < 20; wait++) let_time_pass();
        alcDestroyContext(old);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    alcSetThreadContext(alcCreateContext(device, attributes));
    bool plays = a_source_plays_to_its_end();
    if (!plays) fprintf(stderr, "a source no longer plays\n");
    return alcCloseDevice(device) && plays ? 0 : 1;
}
