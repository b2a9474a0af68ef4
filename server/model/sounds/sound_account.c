#include "model/sounds/sound_account.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/client.h"
#include "model/core/descriptor_budget.h"
#include "model/sounds/sound_store.h"

struct sound_account *sound_account_of(struct sounds *sounds, struct client *client,
                                       struct fault *fault) {
    struct sound_account **account = client ? &client->sound_account : &sounds->own_account;
    if (!*account) {
        if (!(*account = calloc(1, sizeof **account))) return (void)fail_no_memory(fault), NULL;
        (*account)->sounds = sounds;
        (*account)->references = 1; /* the client's, or the daemon's */
        (*account)->decoder_owner = decoder_pool_add_owner(sounds->decoders);
        sounds->accounts++;
        list_init(&(*account)->waiting_loads);
    }
    (*account)->references++;
    return *account;
}

void sound_account_release(struct sound_account *account) {
    if (!account || --account->references > 0) return;
    decoder_pool_remove_owner(account->sounds->decoders, account->decoder_owner);
    account->sounds->accounts--;
    free(account);
}

static bool fits(int64_t more, int64_t used, int64_t limit, const char *name, const char *unit,
                 struct fault *fault) {
    return more <= limit - used ||
           fail(fault, FAULT_LIMIT,
                "it needs at least %" PRId64 " %s, and %" PRId64 " are in use, which passes the "
                "limit %s (%" PRId64 ")",
                more, unit, used, name, limit);
}

/* Within the last quarter of `limit`, an account may hold only a part of what would stay free. The
 * part shrinks as accounts multiply, so no number of them can take it all. */
static bool fits_share(const struct sounds *sounds, int64_t more, int64_t held, int64_t used,
                       int64_t limit, const char *name, const char *unit, struct fault *fault) {
    if (!fits(more, used, limit, name, unit, fault)) return false;
    int64_t left = limit - used - more;
    int64_t ration = MAX(1, left / (2 * sounds->accounts));
    return more == 0 || left >= limit / 4 || held + more <= ration ||
           fail(fault, FAULT_LIMIT,
                "it needs at least %" PRId64 " %s, and %" PRId64 " are in use, %" PRId64 " of "
                "them by this client; the last quarter of the limit %s (%" PRId64 ") is kept for "
                "clients that hold little",
                more, unit, used, held, name, limit);
}

bool sound_account_charge(struct sound_account *account, int64_t own, int64_t fresh,
                          struct fault *fault) {
    struct sounds *sounds = account->sounds;
    const struct wire_limits *limits = &sounds->core->settings->limits;
    if (!fits(own, account->bytes, limits->client_sound_bytes, "client_sound_bytes", "bytes",
              fault) ||
        !fits_share(sounds, fresh, account->bytes, sounds->bytes, limits->sound_bytes,
                    "sound_bytes", "bytes", fault))
        return false;
    account->bytes += own;
    sounds->bytes += fresh;
    return true;
}

void sound_account_refund(struct sound_account *account, int64_t own, int64_t fresh) {
    account->bytes -= own;
    account->sounds->bytes -= fresh;
}

bool sound_account_charge_stream(struct sound_account *account, struct fault *fault) {
    struct sounds *sounds = account->sounds;
    const struct wire_limits *limits = &sounds->core->settings->limits;
    struct descriptor_budget budget = descriptor_budget();
    int64_t most = MIN(limits->streams, budget.streams + (account->streams ? 0 : budget.clients));
    const char *name = most < limits->streams ? "on descriptors for streams" : "streams";
    if (!fits(1, account->streams, limits->client_streams, "client_streams", "stream", fault) ||
        !fits_share(sounds, 1, account->streams, sounds->streams, most, name, "stream", fault))
        return false;
    account->streams++;
    sounds->streams++;
    return true;
}

void sound_account_refund_stream(struct sound_account *account) {
    account->streams--;
    account->sounds->streams--;
}
