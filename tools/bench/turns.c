#include "turns.h"

#include <math.h>

#include "platform/clocks.h"

#define TURN_NS 20e6

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require(memory != NULL, "out of memory");
    return memory;
}

void take_turns(const char *name, struct world *world, double (*run)(void *engine), void *engine) {
    char line[16];
    printf("%s\n", name);
    while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
        double best = INFINITY, until = (double)os_now_ns() + TURN_NS;
        do {
            long first = world->frame;
            double spent = run(engine);
            best = fmin(best, spent / world->count / (double)(world->frame - first));
        } while ((double)os_now_ns() < until);
        printf("%.5f\n", best);
    }
}

void play_tones(void (*play)(void *engine, const struct clip *clip, float pitch, float *stereo),
                void *engine) {
    struct clip *clip = allocate(1, sizeof *clip);
    float *stereo = allocate(TONE_FRAMES, 2 * sizeof *stereo);
    clip->rate = clip->frames = 44100;
    char line[64], *rest;
    while (fgets(line, sizeof line, stdin)) {
        double turn = 2 * M_PI * strtod(line, &rest) / clip->rate;
        for (int i = 0; i < clip->frames; i++) clip->samples[i] = (float)(0.5 * sin(turn * i));
        play(engine, clip, strtof(rest, NULL), stereo);
        fwrite(stereo, 2 * sizeof *stereo, TONE_FRAMES, stdout);
    }
    free(stereo);
    free(clip);
}

double mean_square(const float *samples, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += (double)samples[i] * samples[i];
    return sum / (double)count;
}
