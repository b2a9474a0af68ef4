/* Sends the acoustics' results to the mixer, within the limit `acoustics_bytes`. */
#include "model/acoustics/state.h"
#include "model/scenes/games.h"
#include "model/voices/voice.h"

static struct mixer *mixer_of(const struct acoustics *acoustics) {
    return acoustics->simulator->core->mixer;
}

/* The last eighth of the limit is kept for scenes that hold little: a sixteenth of it at most,
 * which the scenes of one game split. */
static size_t spare_bytes(const struct acoustics *acoustics) {
    const struct game *game = acoustics->scene->game;
    size_t most = acoustics->simulator->core->settings->limits.acoustics_bytes, kept = most / 8;
    size_t spare = most - MIN(acoustics->simulator->line_bytes, most);
    size_t little = kept / 16 / (game ? (size_t)game->scenes : 1);
    return MAX(spare - MIN(kept, spare), MIN(spare, little - MIN(acoustics->line_bytes, little)));
}

static void count_bytes(struct acoustics *acoustics, size_t bytes) {
    acoustics->line_bytes += bytes;
    acoustics->simulator->line_bytes += bytes;
}

void acoustics_update_add(struct acoustics_update *update, struct acoustics_source *source,
                          const struct acoustics_response *response) {
    size_t before = acoustics_voice_bytes(source->audio);
    mix_acoustics_update_add(update, source->audio, response, spare_bytes(source->acoustics));
    count_bytes(source->acoustics, acoustics_voice_bytes(source->audio) - before);
}

void acoustics_update_send(struct acoustics_update *update, struct acoustics *acoustics) {
    command_update_acoustics(mixer_of(acoustics), update);
}

bool acoustics_source_attach_audio(struct acoustics_source *source) {
    struct acoustics *acoustics = source->acoustics;
    if (!acoustics->audio) acoustics->audio = command_create_acoustics(acoustics->scene->mix);
    if (!acoustics->audio) return false;
    source->audio = command_create_acoustics_voice(acoustics->audio, source->voice->mix,
                                                   spare_bytes(acoustics));
    if (source->audio) count_bytes(acoustics, acoustics_voice_bytes(source->audio));
    return source->audio != NULL;
}
