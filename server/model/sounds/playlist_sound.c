#include "model/sounds/playlist_sound.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "dsp/stream.h"
#include "model/core/client.h"
#include "model/scenes/scene.h"
#include "model/sounds/sound_store.h"

#define PLAYLISTS_MODULE "playlists"

struct playlists {
    struct module module;
    struct link watched;
};

/* ---- Telling the mixer ---- */

/* What the mixer may read until a change has been applied. */
struct change {
    struct command_receipt receipt;
    struct sound *sound;
    struct playlist_item *old_items;
    const struct playlist_item *dropped;
    size_t dropped_count;
};

static void finish_change(struct command_receipt *receipt, uint64_t time) {
    (void)time;
    struct change *change = CONTAINER_OF(receipt, struct change, receipt);
    for (size_t i = 0; i < change->dropped_count; i++) sound_release(change->dropped[i].owner);
    free(change->old_items);
    sound_release(change->sound);
    free(change);
}

static bool commit(struct playlist *playlist, const struct playlist_table *table) {
    const struct playlist_table *old = &playlist->table;
    struct change *change = malloc(sizeof *change);
    if (!change) return false;
    *change = (struct change){.receipt.returned = finish_change, .sound = playlist->sound};
    if (table->items != old->items) {
        change->old_items = old->items;
    } else {
        change->dropped = old->items + old->kept;
        change->dropped_count = table->kept - old->kept;
    }
    struct playlist_view view = playlist_table_view(table);
    if (!command_set_playlist(playlist->sound->sounds->core->mixer, &playlist->heard, &view,
                              &change->receipt))
        return free(change), false;
    sound_retain(playlist->sound);
    playlist->table = *table;
    playlist->sound->info.frames = playlist_end(&view);
    return true;
}

/* ---- Following the voices ---- */

/* Returns the earliest of their playheads. */
static int64_t follow_cursors(struct playlist *playlist) {
    const struct object *object = &playlist->sound->object;
    int64_t earliest = INT64_MAX;
    LIST_EACH(link, &playlist->cursors) {
        struct playlist_cursor *cursor = CONTAINER_OF(link, struct playlist_cursor, link);
        int64_t frame = stream_playhead(cursor->stream), index = playlist_index_at(playlist, frame);
        earliest = MIN(earliest, frame);
        if (index != cursor->index && object->handle)
            scene_send_event(
                object->scene, object->owner, &wire_playlist_advanced_event_type,
                &(struct wire_playlist_advanced_event){.handle = object->handle, .index = index});
        cursor->index = index;
    }
    return earliest;
}

/* The last item stays even when it is trimmed, to mark where the time line has got to. */
static bool drop_passed(struct playlist *playlist, int64_t playhead) {
    struct playlist_table table = playlist->table;
    while (table.kept < MIN(table.trimmed, table.count - 1) &&
           playlist_item_end(&table.items[table.kept]) <= playhead - STREAM_HISTORY_FRAMES)
        table.kept++;
    return table.kept == playlist->table.kept || commit(playlist, &table);
}

static bool poll_playlists(struct module *module) {
    LIST_EACH(link, &CONTAINER_OF(module, struct playlists, module)->watched) {
        struct playlist *playlist = CONTAINER_OF(link, struct playlist, in_watched);
        if (drop_passed(playlist, follow_cursors(playlist)) && list_is_empty(&playlist->cursors))
            list_remove(link);
    }
    return false;
}

static void destroy(struct module *module) {
    free(CONTAINER_OF(module, struct playlists, module));
}

static struct playlists *playlists_of(struct core *core) {
    static const struct module_class class = {
        .name = PLAYLISTS_MODULE, .poll = poll_playlists, .destroy = destroy};
    struct module *module = core_find_module(core, PLAYLISTS_MODULE);
    if (module) return CONTAINER_OF(module, struct playlists, module);
    struct playlists *playlists = calloc(1, sizeof *playlists);
    if (!playlists) return NULL;
    list_init(&playlists->watched);
    core_add_module(core, &playlists->module, &class);
    return playlists;
}

/* ---- Changes ---- */

static bool check_sounds(const struct playlist *playlist, struct sound *const *sounds, size_t count,
                         struct fault *fault) {
    const struct sound_info *own = &playlist->sound->info;
    int64_t most = playlist->sound->sounds->core->settings->limits.playlist_sounds;
    size_t held = playlist->table.count - playlist->table.kept;
    if (held + count > (size_t)most)
        return fail(fault, FAULT_LIMIT, "%zu sounds are over the limit playlist_sounds, %" PRId64,
                    held + count, most);
    for (size_t i = 0; i < count; i++) {
        const struct sound_info *info = &sounds[i]->info;
        if (info->kind != SOUND_LOADED)
            return fail(fault, FAULT_INVALID, "sounds[%zu] is of kind %s, not loaded", i,
                        wire_sound_kind_names[info->kind]);
        if (info->rate != own->rate || info->channels != own->channels)
            return fail(fault, FAULT_INVALID,
                        "sounds[%zu] has %d channels at %d Hz, but the playlist has %d at %d Hz", i,
                        info->channels, info->rate, own->channels, own->rate);
        if (info->is_field != own->is_field)
            return fail(fault, FAULT_INVALID, "sounds[%zu] is%s a sound field, unlike the playlist",
                        i, info->is_field ? "" : " not");
    }
    return true;
}

/* Moves the items that are kept to a new array, which has room for as many again. */
static bool make_room(struct sound *payer, struct playlist_table *table, size_t more,
                      struct fault *fault) {
    if (table->count + more <= table->capacity) return true;
    size_t held = table->count - table->kept, capacity = MAX(table->capacity, 2 * (held + more));
    int64_t unpaid = (int64_t)(capacity * sizeof *table->items) - payer->own_bytes;
    if (unpaid > 0 && !sound_charge(payer, unpaid, fault)) return false;
    struct playlist_item *items = malloc(capacity * sizeof *items);
    if (!items) return fail_no_memory(fault);
    if (held) memcpy(items, table->items + table->kept, held * sizeof *items);
    *table = (struct playlist_table){.items = items,
                                     .capacity = capacity,
                                     .trimmed = table->trimmed - table->kept,
                                     .count = held,
                                     .first_index = table->first_index + (int64_t)table->kept};
    return true;
}

bool playlist_append(struct playlist *playlist, struct sound *const *sounds, size_t count,
                     struct fault *fault) {
    struct playlist_table table = playlist->table;
    if (!check_sounds(playlist, sounds, count, fault) ||
        !make_room(playlist->sound, &table, count, fault))
        return false;
    int64_t start = playlist->sound->info.frames;
    for (size_t i = 0; i < count; i++) {
        table.items[table.count] =
            (struct playlist_item){sound_samples(sounds[i]), start, sounds[i]};
        start = playlist_item_end(&table.items[table.count++]);
    }
    if (!commit(playlist, &table)) {
        if (table.items != playlist->table.items) free(table.items);
        return fail_no_memory(fault);
    }
    for (size_t i = 0; i < count; i++) sound_retain(sounds[i]);
    return true;
}

bool playlist_trim(struct playlist *playlist, size_t count, struct fault *fault) {
    struct playlist_table table = playlist->table;
    if (count > table.count - table.trimmed)
        return fail(fault, FAULT_INVALID, "count is %zu, but the playlist has %zu sounds", count,
                    table.count - table.trimmed);
    table.trimmed += count;
    if (!commit(playlist, &table)) return fail_no_memory(fault);
    playlist_watch(playlist);
    return true;
}

static bool add_playlist(struct sound *sound, const struct sound_info *first, double start,
                         struct fault *fault) {
    struct playlists *playlists = playlists_of(sound->sounds->core);
    struct playlist *playlist = playlists ? malloc(sizeof *playlist) : NULL;
    if (!playlist) return fail_no_memory(fault);
    *playlist = (struct playlist){.sound = sound, .watched = &playlists->watched};
    list_init(&playlist->cursors);
    list_init(&playlist->in_watched);
    sound->playlist = playlist;
    sound->state = SOUND_READY;
    sound->info = (struct sound_info){.kind = SOUND_PLAYLIST,
                                      .rate = first->rate,
                                      .channels = first->channels,
                                      .speakers = first->speakers,
                                      .is_field = first->is_field,
                                      .frames = llround(start * first->rate)};
    return true;
}

struct sound *playlist_create(struct client *client, struct sound *const *sounds, size_t count,
                              double start, struct fault *fault) {
    if (!count) {
        fault_format(fault, FAULT_INVALID,
                     "sounds is empty: the first gives the playlist its rate");
        return NULL;
    }
    struct sound *sound = sound_create(client->core, client, SOUND_PLAYLIST, fault);
    if (sound && add_playlist(sound, &sounds[0]->info, start, fault) &&
        playlist_append(sound->playlist, sounds, count, fault))
        return sound;
    sound_release(sound);
    return NULL;
}

struct playlist *playlist_from_handle(const struct scene *scene, uint64_t handle,
                                      struct fault *fault) {
    struct sound *sound = sound_find(scene, handle, fault);
    if (sound && !sound->playlist)
        fault_format(fault, FAULT_INVALID, "handle %" PRIu64 " is of kind sound, not playlist",
                     handle);
    return sound ? sound->playlist : NULL;
}
