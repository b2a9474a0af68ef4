#include "media/streamer.h"

#include <stdlib.h>

#include "media/stream_lane.h"
#include "platform/alarm.h"
#include "platform/mutex.h"

enum { SECONDS_AHEAD = 2, MOST_SLOW_LANES = 64, MOST_SLOW_LANES_AN_OWNER = 8 };
#define POLL_NS MILLISECONDS(4) /* the audio thread may not wake another thread */
#define SLOW_NS MILLISECONDS(100)

/* A lane, and in real time the thread that serves it for as long as it has streams. */
struct runner {
    struct streamer *streamer;
    uv_thread_t thread;
    struct os_alarm alarm;

    /* The streamer's lock guards these. */
    struct link link;
    struct link arrived;                    /* of struct streamed_file */
    const struct untrusted_file *slow_file; /* if the lane is for this file alone */

    struct stream_lane lane;
};

struct streamer {
    struct decoder_pool *pool;
    bool is_manual;
    _Atomic bool stopping;
    struct os_mutex lock;
    struct link runners;
    struct link finished; /* runners whose threads are yet to be joined */
};

static struct runner *runner_of(struct link *link) {
    return CONTAINER_OF(link, struct runner, link);
}

static struct streamed_file *group_of(struct link *link) {
    return CONTAINER_OF(link, struct streamed_file, link);
}

static void free_runner(struct runner *runner) {
    list_remove(&runner->link);
    LIST_EACH(link, &runner->lane.files) streamed_file_free(group_of(link));
    LIST_EACH(link, &runner->arrived) streamed_file_free(group_of(link));
    decoder_session_end(&runner->lane.session);
    os_alarm_destroy(&runner->alarm);
    free(runner);
}

/* ---- A runner's thread ---- */

/* False when the runner has no streams left, and has been taken out of service. */
static bool adopt_arrivals(struct runner *runner) {
    struct streamer *streamer = runner->streamer;
    struct link arrived;
    list_init(&arrived);
    if (list_is_empty(&runner->lane.files)) decoder_session_end(&runner->lane.session);
    os_mutex_lock(&streamer->lock);
    LIST_EACH(link, &runner->arrived) list_remove(link), list_append(&arrived, link);
    bool goes_on =
        !streamer->stopping && !(list_is_empty(&arrived) && list_is_empty(&runner->lane.files));
    if (!goes_on && !streamer->stopping) {
        list_remove(&runner->link);
        list_append(&streamer->finished, &runner->link);
    }
    os_mutex_unlock(&streamer->lock);
    LIST_EACH(link, &arrived) stream_lane_add(&runner->lane, group_of(link));
    return goes_on;
}

static void run(void *context) {
    struct runner *runner = context;
    while (adopt_arrivals(runner))
        if (!stream_lane_serve(&runner->lane)) os_alarm_wait(&runner->alarm, os_now_ns() + POLL_NS);
}

/* ---- Choosing a lane: call these with the lock held ---- */

static bool is_request_wanted(void *context);

static struct runner *start_runner(struct streamer *streamer, uint64_t owner) {
    struct runner *runner = malloc(sizeof *runner);
    if (!runner || !os_alarm_init(&runner->alarm)) return free(runner), NULL;
    runner->streamer = streamer;
    runner->slow_file = NULL;
    runner->lane.session =
        (struct decoder_session){.pool = streamer->pool,
                                 .owner = owner,
                                 .is_still_wanted = streamer->is_manual ? NULL : is_request_wanted,
                                 .context = runner};
    list_init(&runner->arrived);
    list_init(&runner->lane.files);
    list_append(&streamer->runners, &runner->link);
    if (streamer->is_manual || uv_thread_create(&runner->thread, run, runner) == 0) return runner;
    free_runner(runner);
    return NULL;
}

static struct runner *runner_for(struct streamer *streamer, uint64_t owner,
                                 const struct untrusted_file *file) {
    struct runner *usual = NULL;
    LIST_EACH(link, &streamer->runners) {
        struct runner *runner = runner_of(link);
        if (runner->lane.session.owner != owner) continue;
        if (runner->slow_file == file) return runner;
        if (!runner->slow_file) usual = runner;
    }
    return usual ? usual : start_runner(streamer, owner);
}

static void hand_over(struct runner *runner, struct streamed_file *group) {
    list_remove(&group->link);
    list_append(&runner->arrived, &group->link);
    os_alarm_ring(&runner->alarm);
}

static bool has_room_for_slow_lane(const struct streamer *streamer, uint64_t owner) {
    int all = 0, own = 0;
    LIST_EACH(link, &streamer->runners) {
        const struct runner *runner = runner_of(link);
        all += runner->slow_file != NULL;
        own += runner->slow_file && runner->lane.session.owner == owner;
    }
    return own == 0 || (own < MOST_SLOW_LANES_AN_OWNER && all < MOST_SLOW_LANES);
}

/* False if there is no lane to send them to. */
static bool send_other_files_away(struct runner *runner, struct link *groups) {
    LIST_EACH(link, groups) {
        struct streamed_file *group = group_of(link);
        if (group->file == runner->slow_file) continue;
        struct runner *other =
            runner_for(runner->streamer, runner->lane.session.owner, group->file);
        if (!other) return false;
        hand_over(other, group);
    }
    return true;
}

static void leave_lane_to(struct runner *runner, const struct untrusted_file *file) {
    struct streamer *streamer = runner->streamer;
    if (runner->slow_file || streamer->stopping ||
        !has_room_for_slow_lane(streamer, runner->lane.session.owner))
        return;
    runner->slow_file = file;
    if (!send_other_files_away(runner, &runner->lane.files) ||
        !send_other_files_away(runner, &runner->arrived))
        runner->slow_file = NULL;
}

/* Called on a runner's thread while its process is busy. */
static bool is_request_wanted(void *context) {
    struct runner *runner = context;
    struct streamer *streamer = runner->streamer;
    const struct streamed *streamed = runner->lane.current;
    if (os_now_ns() - runner->lane.asked_at < SLOW_NS) return !streamer->stopping;
    os_mutex_lock(&streamer->lock);
    leave_lane_to(runner, streamed->group->file);
    os_mutex_unlock(&streamer->lock);
    return !streamer->stopping && !streamed->closed;
}

/* ---- The control thread ---- */

struct streamer *streamer_create(struct decoder_pool *pool, bool is_manual) {
    struct streamer *streamer = calloc(1, sizeof *streamer);
    if (!streamer) return NULL;
    streamer->pool = pool;
    streamer->is_manual = is_manual;
    list_init(&streamer->runners);
    list_init(&streamer->finished);
    return streamer;
}

static void join_and_free(struct streamer *streamer, struct link *runners) {
    if (!streamer->is_manual) LIST_EACH(link, runners) uv_thread_join(&runner_of(link)->thread);
    LIST_EACH(link, runners) free_runner(runner_of(link));
}

void streamer_free(struct streamer *streamer) {
    if (!streamer) return;
    os_mutex_lock(&streamer->lock);
    streamer->stopping = true; /* from now on, no thread changes the lists */
    os_mutex_unlock(&streamer->lock);
    join_and_free(streamer, &streamer->runners);
    join_and_free(streamer, &streamer->finished);
    free(streamer);
}

size_t streamer_bytes(const struct sound_format *format) {
    return stream_bytes(format->channels, SECONDS_AHEAD * format->rate);
}

/* Returns whether `needed` was among the pages that it decoded. */
static bool fill_buffer(struct streamed *streamed, int64_t needed) {
    bool found = false;
    for (int64_t page; (page = stream_wanted_page(streamed->stream)) >= 0;) {
        streamed_decode_page(streamed, page);
        streamed->has_begun = true;
        found |= page == needed;
    }
    return found;
}

/* Not before its first block, which shows whether the voice is virtual. */
static void read_ahead(struct streamed *streamed) {
    if (streamed->has_begun)
        streamed_decode_wanted_page(streamed);
    else if (streamed->has_been_mixed)
        fill_buffer(streamed, -1);
    streamed->has_been_mixed = true;
}

static void fetch_page(void *context, int64_t page) {
    struct streamed *streamed = context;
    if (streamed->has_begun || !fill_buffer(streamed, page)) streamed_decode_page(streamed, page);
}

struct streamed *streamer_open(struct streamer *streamer, struct untrusted_file *file,
                               uint64_t owner, int64_t start, struct fault *fault) {
    struct streamed *streamed = streamed_create(file, start, SECONDS_AHEAD * file->format.rate);
    if (!streamed) return (void)fail_no_memory(fault), NULL;
    os_mutex_lock(&streamer->lock);
    join_and_free(streamer, &streamer->finished);
    struct runner *runner = runner_for(streamer, owner, file);
    if (runner && streamer->is_manual) {
        stream_fetch_on_demand(streamed->stream, fetch_page, streamed);
        stream_lane_add(&runner->lane, streamed->group);
    } else if (runner) {
        hand_over(runner, streamed->group);
    }
    os_mutex_unlock(&streamer->lock);
    if (runner) return streamed;
    streamed_file_free(streamed->group);
    return (void)fail_no_memory(fault), NULL;
}

struct stream *streamed_stream(const struct streamed *streamed) {
    return streamed->stream;
}

void streamer_close(struct streamer *streamer, struct streamed *streamed) {
    if (!streamer->is_manual) {
        streamed->closed = true;
        return;
    }
    struct stream_lane *lane = streamed->group->lane;
    streamed_free(streamed);
    if (list_is_empty(&lane->files)) free_runner(CONTAINER_OF(lane, struct runner, lane));
}

void streamer_step(struct streamer *streamer) {
    if (!streamer->is_manual) return;
    LIST_EACH(runner, &streamer->runners) {
        LIST_EACH(group, &runner_of(runner)->lane.files) {
            LIST_EACH(link, &group_of(group)->streams)
            read_ahead(CONTAINER_OF(link, struct streamed, link));
        }
    }
}
