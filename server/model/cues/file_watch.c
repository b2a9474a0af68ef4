#include "model/cues/file_watch.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "model/core/core.h"

enum { CHECK_MILLISECONDS = 100, FILES_A_MILLISECOND = 4 };

struct file_watch {
    struct core *core;
    struct file_list list;
    void (*changed)(void *context); /* NULL once stopped */
    void *context;
    uv_timer_t timer;
    struct job job;
    bool checking;
    uint64_t seen, seen_before;
};

static uint64_t stamp_with(uint64_t stamp, const char *path) {
    uv_fs_t request;
    uv_stat_t file = uv_fs_stat(NULL, &request, path, NULL) ? (uv_stat_t){0} : request.statbuf;
    uv_fs_req_cleanup(&request);
    const uint64_t marks[] = {file.st_ino,          file.st_size,        file.st_mtim.tv_sec,
                              file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    for (size_t index = 0; index < COUNT_OF(marks); index++)
        stamp = random_bits(&(struct random){stamp + marks[index]});
    return stamp;
}

void file_list_add(struct file_list *list, const char *path) {
    wire_put_raw(&list->paths, path, strlen(path) + 1);
    if (list->paths.failed) return;
    list->stamp = stamp_with(list->stamp, path);
    list->count++;
}

static void check_files(struct job *job) {
    struct file_watch *watch = CONTAINER_OF(job, struct file_watch, job);
    const char *path = watch->list.paths.data;
    watch->seen_before = watch->seen;
    watch->seen = 0;
    for (size_t index = 0; index < watch->list.count; index++, path += strlen(path) + 1)
        watch->seen = stamp_with(watch->seen, path);
}

static void start_check(uv_timer_t *timer) {
    struct file_watch *watch = CONTAINER_OF(timer, struct file_watch, timer);
    watch->checking = true;
    jobs_submit(&watch->core->jobs, &watch->job);
}

static void schedule_check(struct file_watch *watch) {
    uv_timer_start(&watch->timer, start_check,
                   CHECK_MILLISECONDS + watch->list.count / FILES_A_MILLISECOND, 0);
}

static void free_watch(uv_handle_t *timer) {
    struct file_watch *watch = CONTAINER_OF(timer, struct file_watch, timer);
    wire_writer_free(&watch->list.paths);
    free(watch);
}

static void finish_check(struct job *job) {
    struct file_watch *watch = CONTAINER_OF(job, struct file_watch, job);
    watch->checking = false;
    if (!watch->changed)
        file_watch_stop(watch);
    else if (watch->seen != watch->list.stamp && watch->seen == watch->seen_before)
        watch->changed(watch->context);
    else
        schedule_check(watch);
}

struct file_watch *file_watch_start(struct core *core, struct file_list *list,
                                    void (*changed)(void *context), void *context) {
    struct file_watch *watch = malloc(sizeof *watch);
    if (!watch) return NULL;
    *watch = (struct file_watch){.core = core,
                                 .list = *list,
                                 .changed = changed,
                                 .context = context,
                                 .job = {.run = check_files, .finish = finish_check, .owner = core},
                                 .seen = list->stamp};
    *list = (struct file_list){0};
    uv_timer_init(core->loop, &watch->timer);
    uv_unref((uv_handle_t *)&watch->timer);
    schedule_check(watch);
    return watch;
}

void file_watch_stop(struct file_watch *watch) {
    if (!watch) return;
    watch->changed = NULL;
    if (!watch->checking) uv_close((uv_handle_t *)&watch->timer, free_watch);
}
