#include "clocks.h"

#include "platform/clocks.h"
#include "reply.h"

#define REFRESH_SECONDS 2.0 /* a sound card's clock drifts from the system's */

void clocks_note_time(pinna_client *client, const pinna_reply *result) {
    int64_t nanoseconds = pinna_reply_integer(result, "monotonic_ns", 0);
    bool shares_clock = nanoseconds && !client_is_remote(client);
    client->clocks.mixer_time = pinna_reply_integer(result, "time", client->clocks.mixer_time);
    client->clocks.mixer_time_at = shares_clock ? (double)nanoseconds * 1e-9 : os_now();
}

static void answer_refresh(pinna_client *client, const struct request *request,
                           struct wire_bytes result, const pinna_error *error) {
    (void)request;
    client->clocks.is_asking = false;
    pinna_reply *reply = error ? NULL : reply_create(result);
    if (reply) clocks_note_time(client, reply);
    pinna_reply_free(reply);
}

int64_t pinna_estimate_time(pinna_client *client) {
    if (!client) return 0;
    client_lock(client);
    struct clocks *clocks = &client->clocks;
    double age = client->info.clock == PINNA_CLOCK_MANUAL ? 0 : os_now() - clocks->mixer_time_at;
    if (age > REFRESH_SECONDS && !clocks->is_asking && client_is_up(client))
        clocks->is_asking = client_request(client, "sync", &(pinna_params){0},
                                           &(struct request){.answer = answer_refresh}, 0);
    int64_t time = clocks->mixer_time + (int64_t)(age * client->info.rate);
    client_unlock(client);
    return time;
}

/* Under the manual clock the system's means nothing, and would make renders differ. */
void clocks_stamp_frame(pinna_client *client) {
    struct moves *moves = &client->outgoing.moves;
    client->clocks.has_frame_time = true;
    moves->has_timestamp = client->info.clock != PINNA_CLOCK_MANUAL;
    moves->timestamp = os_now() + client->clocks.game_offset;
}

pinna_status pinna_set_frame_time(pinna_client *client, double seconds) {
    if (!client) return PINNA_DISCONNECTED;
    if (!__builtin_isfinite(seconds)) return PINNA_INVALID;
    client_lock(client);
    client->clocks.has_frame_time = true;
    client->clocks.game_offset = seconds - os_now();
    client->outgoing.moves.has_timestamp = true;
    client->outgoing.moves.timestamp = seconds;
    client_unlock(client);
    return PINNA_OK;
}
