/* Sends the acoustics' results to the mixer, within the limit `acoustics_bytes`. */
#include "model/acoustics/state.h"
#include "model/voices/voice.h"

static struct mixer *mixer_of(const struct acoustics *acoustics) {
    return acoustics->simulator->core->mixer;
}

static size_t spare_bytes(const struct simulator *simulator) {
    size_t most = simulator->core->settings->limits.acoustics_bytes;
    return most - MIN(simulator->line_bytes, most);
}

void acoustics_update_add(struct acoustics_update *update, struct acoustics_source *source,
                          const struct acoustics_response *response) {
    struct simulator *simulator = source->acoustics->simulator;
    size_t before = acoustics_voice_bytes(source->audio);
    mix_acoustics_update_add(update, source->audio, response, spare_bytes(simulator));
    simulator->line_bytes += acoustics_voice_bytes(source->audio) - before;
}

void acoustics_update_send(struct acoustics_update *update, struct acoustics *acoustics) {
    command_update_acoustics(mixer_of(acoustics), update);
}

bool acoustics_source_attach_audio(struct acoustics_source *source) {
    struct acoustics *acoustics = source->acoustics;
    if (!acoustics->audio) acoustics->audio = command_create_acoustics(acoustics->scene->mix);
    if (!acoustics->audio) return false;
    source->audio = command_create_acoustics_voice(acoustics->audio, source->voice->mix,
                                                   spare_bytes(acoustics->simulator));
    if (source->audio) acoustics->simulator->line_bytes += acoustics_voice_bytes(source->audio);
    return source->audio != NULL;
}
