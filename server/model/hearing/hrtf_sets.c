#include "model/hearing/hrtf_sets.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "media/sofa.h"
#include "media/untrusted_sofa.h"
#include "model/core/core.h"
#include "model/core/paths.h"
#include "model/core/share.h"
#include "model/sounds/sound.h"

enum { KEPT_UNUSED = 3 };

void hrtf_sets_init(struct hrtf_sets *sets, struct core *core) {
    *sets = (struct hrtf_sets){.core = core};
    list_init(&sets->sets);
}

static void destroy_set(struct hrtf_set *set) {
    list_remove(&set->link);
    hrtf_destroy(set->hrtf);
    free(set);
}

void hrtf_sets_destroy(struct hrtf_sets *sets) {
    LIST_EACH(link, &sets->sets) destroy_set(CONTAINER_OF(link, struct hrtf_set, link));
}

static bool is_unused(const struct hrtf_set *set) {
    return set->users == 0 && set->state != HRTF_SET_LOADING &&
           !(set->hrtf && hrtf_is_referenced(set->hrtf));
}

/* Counts the sets that are in use. A failure is forgotten, as its cause may pass. */
static struct holdings trim(struct hrtf_sets *sets, const struct game *game) {
    struct holdings used = {0};
    int kept = 0;
    LIST_EACH(link, &sets->sets) {
        struct hrtf_set *set = CONTAINER_OF(link, struct hrtf_set, link);
        if (!is_unused(set))
            used.all++, used.ours += game && set->game == game;
        else if (set->state == HRTF_SET_FAILED || ++kept > KEPT_UNUSED)
            destroy_set(set);
    }
    return used;
}

static bool is_same_file(const struct os_file_status *a, const struct os_file_status *b) {
    return a->device == b->device && a->inode == b->inode && a->size == b->size &&
           a->changed == b->changed;
}

static struct hrtf_set *find(struct hrtf_sets *sets, const struct os_file_status *file) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misses that trim() unlinks what it frees. */
    LIST_EACH(link, &sets->sets) {
        struct hrtf_set *set = CONTAINER_OF(link, struct hrtf_set, link);
        if (is_same_file(&set->file, file)) return set;
    }
    return NULL;
}

static void load(struct job *job) {
    struct hrtf_set *set = CONTAINER_OF(job, struct hrtf_set, job);
    set->hrtf = untrusted_sofa_read(set->decoders, set->descriptor, set->file.size, set->path,
                                    set->rate, &set->fault);
    os_file_close(set->descriptor);
}

static void finish_loading(struct job *job) {
    struct hrtf_set *set = CONTAINER_OF(job, struct hrtf_set, job);
    set->state = set->hrtf ? HRTF_SET_READY : HRTF_SET_FAILED;
    set->owner->loading--;
    set->owner->any_finished = true;
}

/* Takes over the descriptor, unless it fails. */
static struct hrtf_set *start_loading(struct hrtf_sets *sets, const char *path, int descriptor,
                                      const struct os_file_status *file) {
    size_t path_size = strlen(path) + 1;
    struct hrtf_set *set = malloc(sizeof *set + path_size);
    if (!set) return NULL;
    *set = (struct hrtf_set){
        .owner = sets,
        .job = {.run = load, .finish = finish_loading, .owner = set},
        .decoders = sounds_decoders(sets->core),
        .file = *file,
        .descriptor = descriptor,
        .rate = sets->core->rate,
    };
    memcpy(set->path, path, path_size);
    list_init(&set->link);
    sets->loading++;
    jobs_submit(&sets->core->jobs, &set->job);
    return set;
}

static struct hrtf_set *find_or_load(struct hrtf_sets *sets, const char *path, int descriptor,
                                     int64_t most, const struct game *game, struct fault *fault) {
    struct hrtf_set *set = NULL;
    struct os_file_status file;
    struct holdings used = trim(sets, game);
    if (!os_file_status(descriptor, &file)) {
        fault_from_errno(fault, errno, path);
    } else if (!(set = find(sets, &file)) && !share_has_one_more(most, used)) {
        fault_format(fault, FAULT_LIMIT, "%" PRId64 " HRTF sets are in use (limit hrtf_sets)",
                     used.all);
    } else if (!set) {
        if ((set = start_loading(sets, path, descriptor, &file))) {
            set->game = game;
            return set;
        }
        (void)fail_no_memory(fault);
    }
    os_file_close(descriptor);
    return set;
}

struct hrtf_set *hrtf_sets_use(struct hrtf_sets *sets, const char *path, bool remote,
                               const struct game *game, struct fault *fault) {
    char beside[OS_PATH_SIZE];
    const char *chosen = path ? path : sofa_default_path(beside);
    int descriptor = path_open(sets->core->settings, path && remote, chosen, fault);
    int64_t most = path ? sets->core->settings->limits.hrtf_sets : INT64_MAX;
    struct hrtf_set *set =
        descriptor < 0 ? NULL : find_or_load(sets, chosen, descriptor, most, game, fault);
    if (!set) return NULL;
    set->users++;
    list_remove(&set->link);
    list_append(sets->sets.next, &set->link); /* to the front */
    return set;
}

void hrtf_set_replace(struct hrtf_set **user, struct hrtf_set *set) {
    if (*user) (*user)->users--;
    *user = set;
}
