#include "model/devices/recording.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "model/core/client.h"
#include "model/core/core.h"
#include "model/core/paths.h"
#include "model/core/registry.h"
#include "model/scenes/games.h"
#include "model/scenes/scene.h"
#include "platform/files.h"

enum { MOST_UNCLAIMED = 256 }; /* finished files whose handles wait for record.stop */

static struct recording *recording_at(struct link *link) {
    return CONTAINER_OF(link, struct recording, link);
}

static void answer(struct recording_waiter *waiter, const struct recording *recording) {
    const struct fault *fault = recording->ended ? &recording->recorder.fault : NULL;
    bool failed = fault && fault->code;
    if (waiter->answer) waiter->answer(waiter->context, failed ? NULL : recording, fault);
    waiter->answer = NULL;
}

static void announce_end(const struct recording *recording, const struct object *object) {
    const struct fault *fault = &recording->recorder.fault;
    struct wire_record_ended_event event = {
        .handle = object->handle,
        .frames = recording->frames,
        .error = {.code = fault_code_name(fault->code), .message = fault->message},
        .has.error = fault->code};
    scene_send_event(object->scene, object->owner, &wire_record_ended_event_type, &event);
}

static void end(struct recording *recording) {
    struct recorder *recorder = &recording->recorder;
    recording->ended = true;
    list_remove(&recording->sink.link);
    if (recording->captures_output)
        command_detach_capture(recording->recordings->core->mixer, &recorder->output);
    if (!recorder->fault.code) recorder->fault = recording->source_fault;

    bool is_claimed = recording->stopper.answer || !recorder->has_opened;
    answer(&recording->starter, recording);
    answer(&recording->stopper, recording);
    if (recorder->has_opened && recording->object.handle)
        announce_end(recording, &recording->object);
    if (is_claimed) object_remove(&recording->object);
}

static void note_progress(struct recording *recording) {
    recording->frames = recording->recorder.frames;
    recording->level = recording->recorder.level;
    if (recording->recorder.has_ended)
        end(recording);
    else
        answer(&recording->starter, recording);
}

static void advance(struct recording *recording) {
    if (recording->busy || !recorder_has_work(&recording->recorder)) return;
    if (!recording->recorder.in_memory) {
        recording->busy = true;
        jobs_submit(&recording->recordings->core->jobs, &recording->job);
    } else {
        recorder_advance(&recording->recorder);
        note_progress(recording);
    }
}

static void run_job(struct job *job) {
    recorder_advance(&CONTAINER_OF(job, struct recording, job)->recorder);
}

static void finish_job(struct job *job) {
    struct recording *recording = CONTAINER_OF(job, struct recording, job);
    recording->busy = false;
    note_progress(recording);
    advance(recording); /* at once, so that the daemon cannot exit in between */
}

static void cut(struct recording *recording) {
    list_remove(&recording->sink.link);
    recorder_cut(&recording->recorder);
    advance(recording);
}

static void receive(struct capture_sink *sink, const float *pcm, int frames) {
    struct recorder *recorder = &CONTAINER_OF(sink, struct recording, sink)->recorder;
    recorder->output.dropped += frames - ring_write(&recorder->ring, pcm, frames);
}

static void lose_capture(struct capture_sink *sink, bool whole) {
    struct recording *recording = CONTAINER_OF(sink, struct recording, sink);
    if (!whole && (int64_t)recording->recorder.ring.written < recording->recorder.length)
        fault_format(&recording->source_fault, FAULT_DEVICE, "samples were dropped by the input");
    cut(recording);
}

static void abandon(struct object *object) {
    object_remove(object);
    cut(CONTAINER_OF(object, struct recording, object));
}

static const struct object_class recording_class = {.name = "recording", .abandon = abandon};

struct recording *recording_find(const struct scene *scene, uint64_t handle, struct fault *fault) {
    struct object *object = object_find(scene, handle, &recording_class, fault);
    return object ? CONTAINER_OF(object, struct recording, object) : NULL;
}

bool recording_stop(struct recording *recording, struct recording_waiter stopper,
                    struct fault *fault) {
    if (recording->stopper.answer) return fail(fault, FAULT_INVALID, "it is already stopping");
    recording->stopper = stopper;
    if (recording->ended) {
        answer(&recording->stopper, recording);
        object_remove(&recording->object);
    } else {
        clock_wake(recording->recordings->core->clock); /* so that it reaches up to now */
        cut(recording);
    }
    return true;
}

static void free_recording(struct recording *recording) {
    list_remove(&recording->link);
    recorder_destroy(&recording->recorder);
    free(recording);
}

/* Gives back what an ended recording no longer needs. False until the mixer has let go of it. */
static bool reclaim(struct recording *recording) {
    if (recording->captures_output && !recording->recorder.output.detached) return false;
    if (!recording->object.handle)
        free_recording(recording);
    else if (!recording->recorder.in_memory)
        recorder_destroy(&recording->recorder);
    return true;
}

static bool advance_all(struct module *module) {
    bool active = false;
    LIST_EACH(link, &registry_from(module)->all) {
        struct recording *recording = recording_at(link);
        advance(recording);
        active |= !recording->ended || !reclaim(recording);
    }
    return active;
}

/* The manual clock waits for the disk, so it never drops a frame, and ends are told in time. */
static bool can_take_a_block(struct module *module) {
    struct registry *recordings = registry_from(module);
    bool can = true;
    LIST_EACH(link, &recordings->all) {
        struct recording *recording = recording_at(link);
        const struct recorder *recorder = &recording->recorder;
        advance(recording);
        if (recording->busy)
            can &= (int64_t)recorder->ring.written < recorder->length &&
                   ring_writable(&recorder->ring) >= (size_t)recordings->core->block;
    }
    return can;
}

static void destroy(struct module *module) {
    struct registry *recordings = registry_from(module);
    LIST_EACH(link, &recordings->all) free_recording(recording_at(link));
    registry_free(module);
}

static const struct module_class recordings_class = {
    .poll = advance_all, .is_settled = can_take_a_block, .destroy = destroy};

static bool check_limit(struct registry *recordings, const struct client *client,
                        struct fault *fault) {
    struct holdings held = {0};
    int unclaimed = 0;
    for (struct link *link = recordings->all.previous; link != &recordings->all;
         link = link->previous) {
        struct recording *recording = recording_at(link);
        if (!recording->ended || (recording->object.handle && recording->recorder.ring.items))
            holdings_count(&held, recording->object.owner, client);
        else if (++unclaimed > MOST_UNCLAIMED)
            object_remove(&recording->object);
    }
    return share_has_one_more(recordings->core->settings->limits.recordings, held) ||
           fail(fault, FAULT_LIMIT,
                "%d are running, which is all that the limit `recordings` leaves this client",
                (int)held.all);
}

static bool prepare_recorder(struct recorder *recorder, const struct core *core,
                             const struct recording_request *request, struct fault *fault) {
    struct format format =
        request->capture ? request->capture->format : (struct format){core->rate, core->channels};
    int64_t length = MAX(llround(request->max_seconds * format.rate), 1);
    char path[OS_PATH_SIZE];
    if (request->path && !path_make_absolute(core->settings, request->path, path, fault))
        return false;
    if (!request->path &&
        length * format.channels * (int64_t)sizeof(float) > core->settings->limits.recording_bytes)
        return fail(fault, FAULT_LIMIT, "max_seconds %g passes the limit `recording_bytes`",
                    request->max_seconds);
    recorder->overwrite = request->overwrite;
    return recorder_init(recorder, request->path ? path : NULL, format.rate, format.channels,
                         length, fault);
}

static bool attach(struct recording *recording, const struct recording_request *request,
                   struct fault *fault) {
    if (request->capture) {
        capture_pump(request->capture); /* what came before now is not part of it */
        list_append(&request->capture->sinks, &recording->sink.link);
        return true;
    }
    struct mix_scene *scene = request->scene_only ? request->terms.scene->mix : NULL;
    recording->captures_output = true;
    return command_attach_capture(recording->recordings->core->mixer, scene,
                                  &recording->recorder.output) ||
           fail_no_memory(fault);
}

bool recording_start(const struct recording_request *request, struct recording_waiter starter,
                     struct fault *fault) {
    struct core *core = request->terms.client->core;
    struct registry *recordings = registry_of(core, &recordings_class);
    if (recordings && !check_limit(recordings, request->terms.client, fault)) return false;
    struct recording *recording = recordings ? malloc(sizeof *recording) : NULL;
    if (!recording) return fail_no_memory(fault);
    *recording =
        (struct recording){.recordings = recordings,
                           .sink = {.receive = receive, .cut_off = lose_capture},
                           .job = {.run = run_job, .finish = finish_job, .owner = recording},
                           .starter = starter};
    list_init(&recording->sink.link);
    list_append(&recordings->all, &recording->link);
    if (!prepare_recorder(&recording->recorder, core, request, fault) ||
        !object_add(&recording->object, &recording_class, &request->terms, fault) ||
        !attach(recording, request, fault)) {
        object_remove(&recording->object);
        free_recording(recording);
        return false;
    }
    advance(recording);
    return true;
}
