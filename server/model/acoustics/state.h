/* The state of a scene's acoustics, which the files of this folder share.
 *
 * A scene has at most one job on a worker at a time. The job builds new meshes, and then makes one
 * probe or one run of the simulation. While the job runs, `tracer`, `simulation` and the `memory`
 * of the sources in it belong to the worker. */
#pragma once

#include "acoustics/simulation.h"
#include "mix/acoustics.h"
#include "model/acoustics/acoustics.h"
#include "model/core/core.h"
#include "model/scenes/scene.h"
#include "model/voices/voice.h"

struct probe_request;

/* The module: the acoustics of all scenes. */
struct simulator {
    struct module module;
    struct core *core;
    struct link scenes;
    struct octave_eq_bank bank;
    size_t line_bytes;

    /* The greatest ages of results, in frames: in the second of that number, and the one before. */
    uint64_t second, ages[2];
};

#define SIMULATOR_MODULE "simulator"

static inline struct simulator *simulator_of(const struct core *core) {
    return CONTAINER_OF(core_find_module(core, SIMULATOR_MODULE), struct simulator, module);
}

struct acoustics {
    struct simulator *simulator;
    struct scene *scene; /* NULL if the scene ended while a job ran */
    size_t line_bytes;   /* its part of the simulator's */
    struct link link;
    struct voice_observer observer;
    struct mix_acoustics *audio;

    enum wire_acoustics_model model; /* as its voices were last told */

    struct link geometry, unbuilt; /* all of it, and what has no tree yet */
    int64_t mesh_count, triangle_count, unbuilt_count;
    uint64_t serial;     /* for meshes and worlds */
    struct world *world; /* NULL when out of date */
    vec3 origin;         /* of the last world that had meshes */
    bool has_origin;

    struct link sources;
    struct link fresh, due; /* of sources: not looked at yet, and waiting for a run */
    struct link probes;
    int probe_count;    /* those, and the job's */
    uint64_t last_tick; /* when all sources were last made due, in frames */
    bool urgent;        /* something has changed that should be heard soon */
    bool was_urgent;
    bool refine; /* the next run is the first of a tick */
    float total_importance;

    /* Of the runs since the last tick that made the sources due. */
    bool is_settled;
    uint64_t run_world;
    struct conditions run_conditions;

    struct acoustics_job *job;
    bool probed_last;
    struct tracer *tracer;
    struct simulation *simulation;
};

/* What the acoustics keep for one voice. */
struct acoustics_source {
    struct acoustics *acoustics;
    struct voice *voice; /* NULL once it has ended, if the source waits for its first result */
    bool ended;          /* freed when its job is back */
    bool is_first_due;
    struct link in_acoustics, in_queue;
    enum wire_acoustics_model asked_model;
    enum wire_acoustics_model model; /* in use: "walls" if no delay line fits */
    struct acoustics_voice *audio;
    bool in_job, outdated; /* `outdated`: start afresh, and ignore the job's result */

    /* As last read. */
    uint64_t read_at, job_read_at;
    struct source_inputs inputs;
    float meters, distance_gain, cone_gain, importance;

    bool has_result;
    uint64_t result_read_at;
    struct source_inputs result_inputs;
    bool is_settled; /* with those inputs, another run would give the same result */
    float occlusion;
    struct direct_summary direct;
    float reflected;
    int reflections;

    struct source_memory memory;
};

/* ---- state.c ---- */

/* The geometry as it stands, with no reference for the caller. NULL when out of memory. */
struct world *acoustics_world(struct acoustics *acoustics);

/* world_release(). The tree of many meshes is slow to free, so a worker does that. */
void acoustics_release_world(struct acoustics *acoustics, struct world *world);

struct conditions acoustics_conditions(const struct acoustics *acoustics);

/* Frees the acoustics of an ended scene, once no job runs. */
void acoustics_free(struct acoustics *acoustics);

void acoustics_note_age(struct acoustics *acoustics, uint64_t read_at);

/* ---- acoustics.c ---- */

/* The scene's acoustics, which are made if need be. */
struct acoustics *acoustics_of(struct scene *scene, struct fault *fault);
void acoustics_geometry_changed(struct acoustics *acoustics);

/* After the scene's settings have changed. */
void acoustics_settings_changed(struct scene *scene);

/* ---- source.c ---- */

/* The scene's voice observer. A new voice's direct sound is found before its command is
 * published. */
void acoustics_voice_changed(struct voice *voice);

/* When the mixer has let go of the layer. */
void acoustics_voice_ended(struct voice *voice);

/* Frees the source, now or when its job is back. */
void acoustics_source_end(struct acoustics_source *source);

/* Reads where the voice is, and how loud. */
void acoustics_source_read(struct acoustics_source *source, uint64_t now);

/* The source's share of the reflection taps. It changes only when it is well out of date. */
int acoustics_source_allowance(const struct acoustics_source *source);

/* Whether its result still holds for what was last read, if the scene has not changed. */
bool acoustics_source_is_at_rest(const struct acoustics_source *source);

/* Puts a fresh source under its model, gives it its direct sound, and makes it due. */
void acoustics_source_begin(struct acoustics_source *source, uint64_t now);
void acoustics_source_take_result(struct acoustics_source *source, const struct source_task *task,
                                  struct acoustics_update *update);

/* ---- job.c ---- */

/* Starts a job if there is work for one. Sources are simulated only with `may_run`. */
void acoustics_start_job(struct acoustics *acoustics, bool may_run);

/* Cuts the job short. Returns the request of the probe that it was making, or NULL. */
struct probe_request *acoustics_job_abandon(struct acoustics_job *job);

/* ---- update.c ---- */

void acoustics_update_add(struct acoustics_update *update, struct acoustics_source *source,
                          const struct acoustics_response *response);
void acoustics_update_send(struct acoustics_update *update, struct acoustics *acoustics);

/* Gives the source's voice a delay line. False when out of memory or over the limit. */
bool acoustics_source_attach_audio(struct acoustics_source *source);
