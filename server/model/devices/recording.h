/* A recording: a handle, a source (the output, a scene or a capture), and a recorder that a worker
 * keeps writing.
 *
 * The handle outlives the recording's end until record.stop asks how it went, so that a client that
 * gets no events can never mistake a failure for a success. */
#pragma once

#include "model/core/jobs.h"
#include "model/devices/capture.h"
#include "model/devices/recorder.h"

struct recording;

/* Gets NULL and a fault if the recording has failed. */
typedef void recording_answer(void *context, const struct recording *recording,
                              const struct fault *fault);

struct recording_waiter {
    recording_answer *answer; /* NULL when nobody waits */
    void *context;
};

struct recording {
    struct object object;
    struct registry *recordings;
    struct link link;
    struct recorder recorder;
    struct capture_sink sink;
    bool captures_output;
    struct fault source_fault;

    struct job job;
    bool busy; /* a job has the recorder */
    struct recording_waiter starter, stopper;

    /* The recorder's, as of the last job. */
    int64_t frames;
    float level;
    bool ended;
};

struct recording_request {
    struct object_terms terms;
    const char *path;        /* NULL for memory */
    struct capture *capture; /* or else the scene, or the whole output */
    bool scene_only, overwrite;
    double max_seconds;
};

/* Records from now on. `starter` is answered once the file has opened. */
bool recording_start(const struct recording_request *request, struct recording_waiter starter,
                     struct fault *fault);

/* `stopper` is answered once the file is whole, which may be at once. The handle then goes. */
bool recording_stop(struct recording *recording, struct recording_waiter stopper,
                    struct fault *fault);

/* Faults as object_find(). */
struct recording *recording_find(const struct scene *scene, uint64_t handle, struct fault *fault);
