#include "send.h"

static void sounds_put(pinna_params *params, const pinna_sound *sounds, uint32_t count) {
    pinna_params_begin_list(params, "sounds");
    for (uint32_t i = 0; sounds && i < count; i++) params_handle(params, NULL, sounds[i].id);
    pinna_params_end(params);
}

pinna_playlist pinna_playlist_create(pinna_client *client, const pinna_sound *sounds,
                                     uint32_t count) {
    pinna_params params = {0};
    sounds_put(&params, sounds, count);
    return (pinna_playlist){send_creation(client, "playlist.create", &params, NULL)};
}

pinna_sound pinna_playlist_sound(pinna_playlist playlist) {
    return (pinna_sound){playlist.id};
}

pinna_status pinna_playlist_append(pinna_client *client, pinna_playlist playlist,
                                   const pinna_sound *sounds, uint32_t count) {
    pinna_params params = params_about(playlist.id);
    sounds_put(&params, sounds, count);
    return send_setting(client, "playlist.append", &params);
}

pinna_status pinna_playlist_trim(pinna_client *client, pinna_playlist playlist, uint32_t count) {
    pinna_params params = params_about(playlist.id);
    pinna_params_integer(&params, "count", count);
    return send_setting(client, "playlist.trim", &params);
}
