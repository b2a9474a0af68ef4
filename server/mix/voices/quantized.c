#include "mix/voices/quantized.h"

#include <string.h>

/* A schedule orders by an integer, and doubles that are not negative order as their bits do. */
static uint64_t key_of(double beat) {
    uint64_t key;
    memcpy(&key, &beat, sizeof key);
    return key;
}

static double beat_of(uint64_t key) {
    double beat;
    memcpy(&beat, &key, sizeof beat);
    return beat;
}

static void move_first(struct schedule *from, struct schedule *to, uint64_t at) {
    struct command *command = schedule_pop(from);
    command->at = at;
    schedule_add(to, command);
}

void quantized_add(struct mix_voice *voice, struct command *command) {
    voice->has_extras = voice->has_quantized = true;
    schedule_add(&mix_voice_extras(voice)->quantized.arriving, command);
}

void quantized_release(struct mix_voice *voice) {
    const struct mixer *mixer = voice->pack->scene->mixer;
    const struct beat_clock *clock = voice->wanted_route.bus->clock;
    struct quantized *own = &mix_voice_extras(voice)->quantized;
    uint64_t run = clock ? clock->run : 0;
    while (run != own->clock_run && own->waiting.first)
        move_first(&own->waiting, &own->arriving, mixer->time);
    own->clock_run = run;

    while (schedule_next(&own->arriving) < mixer->time + mixer->frames) {
        const struct command *command = own->arriving.first;
        uint64_t at = MAX(command->at, mixer->time);
        if (clock)
            move_first(&own->arriving, &own->waiting,
                       key_of(beat_clock_next(clock, command->quantum, (int)(at - mixer->time))));
        else
            move_first(&own->arriving, &voice->schedule, at);
    }
    while (clock && own->waiting.first) {
        int frame = beat_clock_frame_of(clock, beat_of(own->waiting.first->at));
        if (frame < 0) break;
        move_first(&own->waiting, &voice->schedule, mixer->time + frame);
    }
    voice->has_quantized = own->arriving.first || own->waiting.first;
}

int quantized_wait(struct mix_voice *voice, int frame, int frames) {
    if (!voice->reader.source.channels) return frames;
    const struct beat_clock *clock = voice->wanted_route.bus->clock;
    double quantum = mix_voice_extras(voice)->quantized.start_quantum;
    int due = clock ? beat_clock_frame_of(clock, beat_clock_next(clock, quantum, frame)) : frame;
    if (due < 0) return frames;
    if (due > frame) return MIN(due - frame, frames);
    voice->awaits_beat = false;
    return 0;
}

void quantized_cancel(struct mix_voice *voice) {
    schedule_cancel(&mix_voice_extras(voice)->quantized.arriving);
    schedule_cancel(&mix_voice_extras(voice)->quantized.waiting);
}
