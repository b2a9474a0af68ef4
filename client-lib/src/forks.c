#include "forks.h"

#include "platform/files.h"
#include "platform/process.h"

#define NEVER 2e9 /* seconds on the monotonic clock */

static struct os_mutex lock;
static pinna_client *clients;
static bool is_watching;

static void lock_list(void) {
    os_mutex_lock(&lock);
}

static void unlock_list(void) {
    os_mutex_unlock(&lock);
}

/* A thread that the child lacks may have been half way through a call, so nothing that the client
 * points to is used again, not even to free it. */
static void disown(pinna_client *client) {
    os_close(&client->connection.socket);
    os_close(&client->launcher.lifeline);
    os_close(&client->launcher.log);
    os_watch_close(&client->watch);
    *client = (pinna_client){
        .connection = {.socket = -1,
                       .retry_at = NEVER,
                       .failure = {PINNA_DISCONNECTED, "this client stayed with the parent of a "
                                                       "fork(); connect again in the child"}},
        .launcher = {.start = PINNA_START_NEVER, .lifeline = -1, .log = -1},
        .watch = client->watch,
        .info = client->info,
        .next = client->next};
}

static void disown_all(void) {
    for (pinna_client *client = clients; client; client = client->next) disown(client);
    unlock_list();
}

void forks_add_client(pinna_client *client) {
    lock_list();
    if (!is_watching) os_at_fork(lock_list, unlock_list, disown_all);
    is_watching = true;
    client->next = clients;
    clients = client;
    unlock_list();
}

void forks_remove_client(pinna_client *client) {
    lock_list();
    pinna_client **link = &clients;
    while (*link && *link != client) link = &(*link)->next;
    if (*link) *link = client->next;
    unlock_list();
}
