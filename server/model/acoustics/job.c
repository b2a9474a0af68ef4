/* The acoustics job: what a scene sends to a worker, and what becomes of the results. */
#include <stdlib.h>

#include "dsp/denormals.h"
#include "model/acoustics/geometry.h"
#include "model/acoustics/probe.h"
#include "model/acoustics/state.h"

/* So that a new voice never waits long behind a crowd. */
enum { MAX_SOURCES_IN_RUN = 512 };

struct acoustics_job {
    struct job job;
    struct acoustics *acoustics;
    struct octave_eq_bank bank;
    struct world *world; /* NULL if it only builds meshes */
    float meters_per_unit;
    struct placed_mesh *builds;
    int build_count;
    bool succeeded;

    bool probes;
    struct probe_request *request; /* NULL once nobody waits for it */
    vec3 probe_source;
    struct probe probe;

    struct simulation_run run;
    struct source_task tasks[MAX_SOURCES_IN_RUN];
    struct acoustics_source *sources[MAX_SOURCES_IN_RUN];
    struct acoustics_path *paths;
};

/* ---- On the worker ---- */

static bool build(struct acoustics_job *job) {
    struct acoustics *acoustics = job->acoustics;
    if (!acoustics->tracer) acoustics->tracer = tracer_create();
    if (!acoustics->tracer) return false;
    for (int i = 0; i < job->build_count; i++)
        mesh_build(job->builds[i].mesh, acoustics->tracer,
                   affine_stretch(&job->builds[i].transform) * job->meters_per_unit);
    if (!job->world) return true;
    /* A probe's world may hold a mesh that was freed before it was built. */
    for (uint32_t i = 0; i < job->world->instance_count; i++) {
        const struct instance *instance = &job->world->instances[i];
        if (!instance->mesh->facets)
            mesh_build(instance->mesh, acoustics->tracer, affine_stretch(&instance->map));
    }
    return world_build(job->world, acoustics->tracer);
}

static bool simulate(struct acoustics_job *job) {
    struct acoustics *acoustics = job->acoustics;
    if (!acoustics->simulation) acoustics->simulation = simulation_create(&job->bank);
    if (acoustics->simulation) simulation_run(acoustics->simulation, &job->run);
    return acoustics->simulation;
}

static void work(struct job *base) {
    struct acoustics_job *job = CONTAINER_OF(base, struct acoustics_job, job);
    job->succeeded = build(job);
    struct denormal_guard guard = denormals_flush();
    if (job->succeeded && job->probes)
        job->succeeded =
            probe_run(&job->probe, job->world, &job->run.conditions, job->probe_source);
    if (job->succeeded && job->run.task_count) job->succeeded = simulate(job);
    denormals_restore(guard);
}

/* ---- On the control thread ---- */

static void deliver(struct acoustics_job *job) {
    struct acoustics *acoustics = job->acoustics;
    struct acoustics_update *update = NULL;
    if (acoustics->scene && job->succeeded) {
        update = mix_acoustics_update_create(acoustics->audio, job->run.task_count, job->paths);
        job->paths = NULL;
    }
    for (int i = 0; i < job->run.task_count; i++) {
        struct acoustics_source *source = job->sources[i];
        source->in_job = false;
        if (source->ended) {
            free(source);
            continue;
        }
        if (!update)
            source->outdated = true;
        else if (!source->outdated)
            acoustics_source_take_result(source, &job->tasks[i], update);
        if (!source->voice) acoustics_source_end(source);
    }
    acoustics->is_settled =
        update && job->run.is_settled && (job->run.refine || acoustics->is_settled);
    if (!update) return;
    if (job->run.has_reverbs) mix_acoustics_update_tune(update, job->run.reverbs);
    acoustics_update_send(update, acoustics);
}

static void job_free(struct acoustics_job *job) {
    for (int i = 0; i < job->build_count; i++) mesh_release(job->builds[i].mesh);
    probe_clear(&job->probe);
    acoustics_release_world(job->acoustics, job->world);
    free(job->builds);
    free(job->paths);
    free(job);
}

static void finish(struct job *base) {
    struct acoustics_job *job = CONTAINER_OF(base, struct acoustics_job, job);
    struct acoustics *acoustics = job->acoustics;
    acoustics->job = NULL;
    for (int i = 0; i < job->build_count; i++) job->builds[i].mesh->ready = true;
    if (acoustics->scene && job->build_count) geometry_note_built(acoustics);
    if (job->request) acoustics_answer_probe(job->request, job->succeeded ? &job->probe : NULL);
    if (job->run.task_count) deliver(job);
    job_free(job);
    if (!acoustics->scene) acoustics_free(acoustics);
}

struct probe_request *acoustics_job_abandon(struct acoustics_job *job) {
    if (job->world) job->world->abandoned = true;
    struct probe_request *request = job->request;
    job->request = NULL;
    return request;
}

static bool take_builds(struct acoustics_job *job) {
    struct acoustics *acoustics = job->acoustics;
    if (!acoustics->unbuilt_count) return true;
    job->builds = malloc(acoustics->unbuilt_count * sizeof *job->builds);
    if (!job->builds) return false;
    LIST_EACH(link, &acoustics->unbuilt) {
        const struct geometry *geometry = CONTAINER_OF(link, struct geometry, in_unbuilt);
        geometry->placed.mesh->references++;
        job->builds[job->build_count++] = geometry->placed;
    }
    return true;
}

static void add_task(struct acoustics_job *job, struct acoustics_source *source) {
    if (source->outdated) source->memory = (struct source_memory){0};
    source->outdated = false;
    source->is_first_due = false;
    source->in_job = true;
    source->job_read_at = source->read_at;
    list_remove(&source->in_queue);
    job->sources[job->run.task_count] = source;
    job->tasks[job->run.task_count++] =
        (struct source_task){.memory = &source->memory, .inputs = source->inputs};
}

static bool take_sources(struct acoustics_job *job) {
    struct acoustics *acoustics = job->acoustics;
    size_t path_count = 1;
    int count = 0;
    for (struct link *link = acoustics->due.next;
         link != &acoustics->due && count < MAX_SOURCES_IN_RUN; link = link->next, count++) {
        struct acoustics_source *source = CONTAINER_OF(link, struct acoustics_source, in_queue);
        source->inputs.allowance = acoustics_source_allowance(source);
        path_count += source->inputs.allowance + 1;
    }
    struct acoustics_path *paths = job->paths = malloc(path_count * sizeof *paths);
    if (!paths) return false;
    for (int i = 0; i < count; i++) {
        add_task(job, CONTAINER_OF(acoustics->due.next, struct acoustics_source, in_queue));
        job->tasks[i].response.paths = paths;
        paths += job->tasks[i].inputs.allowance + 1;
    }
    LIST_EACH(link, &acoustics->sources) {
        const struct acoustics_source *source =
            CONTAINER_OF(link, struct acoustics_source, in_acoustics);
        if (!source->in_job) job->run.others_weight += source->memory.decay_weight;
    }
    job->run.refine = acoustics->refine;
    job->run.is_patient = acoustics->simulator->core->manual;
    acoustics->refine = false;
    if (job->run.refine) {
        acoustics->run_world = job->world->version;
        acoustics->run_conditions = job->run.conditions;
    }
    return true;
}

static void take_probe(struct acoustics_job *job) {
    job->probes = true;
    job->request = CONTAINER_OF(job->acoustics->probes.next, struct probe_request, link);
    list_remove(&job->request->link);
    job->probe_source = job->request->source;
    job->run.conditions = job->request->conditions;
    world_release(job->world);
    job->world = job->request->world;
    job->world->references++;
}

void acoustics_start_job(struct acoustics *acoustics, bool may_run) {
    bool runs = may_run && !list_is_empty(&acoustics->due),
         probes = !list_is_empty(&acoustics->probes);
    if (acoustics->job || !(runs || probes || acoustics->unbuilt_count)) return;
    struct world *world = runs || probes ? acoustics_world(acoustics) : NULL;
    struct acoustics_job *job = world || !(runs || probes) ? malloc(sizeof *job) : NULL;
    if (!job) return;
    *job = (struct acoustics_job){
        .job = {.run = work, .finish = finish, .owner = acoustics, .kind = JOB_SIMULATION},
        .acoustics = acoustics,
        .bank = acoustics->simulator->bank,
        .world = world,
        .meters_per_unit = acoustics->scene->properties.meters_per_unit,
        .run = {world, acoustics_conditions(acoustics), .tasks = job->tasks}};
    if (world) world->references++;
    /* Probes and runs take turns, so that neither starves the other. */
    probes = probes && !(runs && acoustics->probed_last);
    if (!take_builds(job) || (runs && !probes && !take_sources(job))) {
        job_free(job);
        return;
    }
    if (probes) take_probe(job);
    acoustics->probed_last = probes;
    acoustics->job = job;
    jobs_submit(&acoustics->simulator->core->jobs, &job->job);
}
