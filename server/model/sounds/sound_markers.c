#include "model/sounds/sound_markers.h"

#include <math.h>
#include <stdlib.h>

#include "model/sounds/sound_store.h"

const struct markers *sound_markers(const struct sound *sound) {
    static const struct markers none;
    return sound->markers ? sound->markers : &none;
}

size_t sound_report_markers(const struct sound *sound, bool given_only, struct wire_marker *out) {
    const struct markers *markers = sound_markers(sound);
    size_t count = 0;
    for (const struct marker *item = markers->items; item < markers->items + markers->count; item++)
        if (!given_only || !item->is_of_file)
            out[count++] = (struct wire_marker){.seconds = item->seconds,
                                                .name = item->name,
                                                .has = {.seconds = true, .name = true}};
    return count;
}

void sound_drop_markers(struct sound *sound) {
    int64_t bytes = (int64_t)sound_markers(sound)->bytes;
    sound_account_refund(sound->account, bytes, bytes);
    free(sound->markers);
    sound->markers = NULL;
}

static bool add(struct sound *sound, const struct marker *more, size_t count, struct fault *fault) {
    if (!count) return true;
    const struct markers *own = sound_markers(sound);
    struct markers *all = markers_join(own->items, own->count, more, count);
    if (!all) return fail_no_memory(fault);
    if (!sound_account_charge(sound->account, (int64_t)all->bytes, (int64_t)all->bytes, fault))
        return free(all), false;
    sound_drop_markers(sound);
    sound->markers = all;
    return true;
}

static bool check(const struct sound *sound, struct fault *fault) {
    const struct markers *markers = sound_markers(sound);
    const struct sound_info *info = &sound->info;
    if (!markers->count) return true;
    const struct marker *last = &markers->items[markers->count - 1];
    return llround(last->seconds * info->rate) <= info->frames ||
           fail(fault, FAULT_INVALID,
                "markers: \"%s\", at %.9g s, is past the sound's end (%.9g s)", last->name,
                last->seconds, (double)info->frames / info->rate);
}

bool sound_give_markers(struct sound *sound, const struct marker *markers, size_t count,
                        struct fault *fault) {
    /* A long tone has its length while it is still being made. */
    return add(sound, markers, count, fault) && (!sound->info.rate || check(sound, fault));
}

bool sound_settle_markers(struct sound *sound, const struct markers *of_file, struct fault *fault) {
    return check(sound, fault) && (!of_file || add(sound, of_file->items, of_file->count, fault));
}

bool sound_unroll_markers(struct sound *sound, struct fault *fault) {
    struct sound *unrolled = sound->unrolled;
    const struct markers *own = sound_markers(sound);
    sound_drop_markers(unrolled);
    if (!add(unrolled, own->items, own->count, fault)) return false;
    /* The reversed frames lie after the end of the loop, and have no markers. */
    double rate = sound->info.rate, added = (double)(unrolled->info.frames - sound->info.frames);
    for (size_t i = 0; i < own->count; i++)
        if (llround(own->items[i].seconds * rate) >= sound->info.loop_end)
            unrolled->markers->items[i].seconds += added / rate;
    return true;
}
