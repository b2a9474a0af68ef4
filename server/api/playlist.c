/* playlist.*. */
#include "model/sounds/playlist_sound.h"

#include "api/call.h"
#include "model/scenes/object.h"

/* NULL once it has failed the call, or put it off until the sounds have loaded. */
static struct sound **find_sounds(struct call *call, const uint64_t *handles, size_t count) {
    struct fault fault;
    for (size_t i = 0; i < count; i++) {
        const struct sound *sound = sound_find(call->scene, handles[i], &fault);
        if (!sound) {
            call_refuse(call, fault.code, "sounds[%zu]: %s", i, fault.message);
            return NULL;
        }
        if (sound_state(sound) == SOUND_LOADING) {
            call_retry_later(call);
            return NULL;
        }
    }
    struct sound **sounds = call_allocate(call, (count + 1) * sizeof(struct sound *));
    for (size_t i = 0; sounds && i < count; i++)
        sounds[i] = sound_find(call->scene, handles[i], &fault);
    return sounds;
}

/* NULL once it has failed the call. */
static struct playlist *find(struct call *call, uint64_t handle) {
    struct fault fault;
    struct playlist *playlist = playlist_from_handle(call->scene, handle, &fault);
    if (!playlist) call_fail(call, &fault);
    return playlist;
}

void api_playlist_create(struct call *call, const struct wire_playlist_create *params) {
    struct fault fault;
    struct object_terms terms = {call->client, call->scene, params->handle, params->detach};
    size_t count = params->sounds.count;
    struct sound **sounds = find_sounds(call, params->sounds.items, count);
    if (!sounds) return;
    struct sound *made = playlist_create(call->client, sounds, count, params->start, &fault);
    if (made && sound_give_handle(made, &terms, &fault))
        call_reply(call, &(struct wire_playlist_create_result){.handle = sound_handle(made)});
    else
        call_fail(call, &fault);
}

void api_playlist_append(struct call *call, const struct wire_playlist_append *params) {
    struct fault fault;
    struct playlist *playlist = find(call, params->handle);
    size_t count = params->sounds.count;
    struct sound **sounds = playlist ? find_sounds(call, params->sounds.items, count) : NULL;
    if (sounds) call_answer(call, playlist_append(playlist, sounds, count, &fault), NULL, &fault);
}

void api_playlist_trim(struct call *call, const struct wire_playlist_trim *params) {
    struct fault fault;
    struct playlist *playlist = find(call, params->handle);
    if (playlist)
        call_answer(call, playlist_trim(playlist, (size_t)params->count, &fault), NULL, &fault);
}

void api_playlist_get(struct call *call, const struct wire_playlist_get *params) {
    const struct playlist *playlist = find(call, params->handle);
    if (!playlist) return;
    const struct playlist_table *table = &playlist->table;
    size_t count = table->count - table->trimmed;
    struct wire_playlist_entry *entries = call_allocate(call, count * sizeof *entries);
    if (!entries) return;
    for (size_t i = 0; i < count; i++) {
        const struct playlist_item *item = &table->items[table->trimmed + i];
        double rate = item->samples->rate;
        entries[i] = (struct wire_playlist_entry){.sound = sound_handle(item->owner),
                                                  .start = (double)item->start / rate,
                                                  .end = (double)playlist_item_end(item) / rate,
                                                  .has.sound = sound_handle(item->owner) != 0};
    }
    call_reply(call, &(struct wire_playlist_get_result){.handle = params->handle,
                                                        .trimmed = table->first_index +
                                                                   (int64_t)table->trimmed,
                                                        .entries = {entries, count}});
}
