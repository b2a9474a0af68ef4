/* voice.explain: why a voice is as loud or as silent as it is. The answer lists each gain on the
 * voice's way to the output as a stage, and says the same in words.
 *
 * The stages add up to the voice's level at the output, for a sound at full scale. For a
 * voice of several layers they are those of the loudest. */
#pragma once

#include <stddef.h>

struct voice;

enum {
    EXPLAIN_NAME_SIZE = 80,
    EXPLAIN_MAX_STAGES = 7 * 64 + 32, /* seven for each of the deepest buses, and the voice's own */
    EXPLAIN_TEXT_SIZE = 8192,
};

struct explanation {
    struct {
        char name[EXPLAIN_NAME_SIZE];
        float db;
    } stages[EXPLAIN_MAX_STAGES];
    size_t stage_count;
    char text[EXPLAIN_TEXT_SIZE]; /* sentences, one a line, the summary first */
};

/* The voice must have a layer that is sounding. */
void voice_explain(struct voice *voice, struct explanation *explanation);
