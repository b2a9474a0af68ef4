#include "driver.h"

#include <dirent.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "platform/clocks.h"

struct driver driver_connect(const char *socket, pid_t daemon) {
    pinna_connect_options options = PINNA_CONNECT_OPTIONS_INIT;
    options.address = socket;
    options.start = PINNA_START_NEVER;
    options.buffer_bytes = 16 << 20;
    struct driver driver = {.daemon = daemon};
    driver.client = pinna_connect(&options, PATIENCE, &driver.error);
    require(driver.client != NULL, driver.error.message);
    require(clock_getcpuclockid(daemon, &driver.daemon_clock) == 0, "no such process");
    return driver;
}

void driver_check(struct driver *driver, pinna_status status) {
    require(status == PINNA_OK, driver->error.message);
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(driver->client, &event)) {
        require(event.type != PINNA_EVENT_ERROR, event.text);
        require(event.type != PINNA_EVENT_VOICE_ENDED || event.reason == PINNA_ENDED_FINISHED ||
                    event.reason == PINNA_ENDED_STOPPED,
                "a voice was stolen or refused");
    }
}

void driver_sync(struct driver *driver) {
    driver_check(driver, pinna_sync(driver->client, NULL, PATIENCE, &driver->error));
}

void driver_render(struct driver *driver, float *stereo, int frames) {
    driver_check(driver, pinna_render(driver->client, stereo, frames, PATIENCE, &driver->error));
}

double driver_ask(struct driver *driver, const char *method, const char *key) {
    pinna_reply *reply = NULL;
    driver_check(driver,
                 pinna_call(driver->client, method, NULL, &reply, PATIENCE, &driver->error));
    double value = pinna_reply_number(reply, key, -1);
    pinna_reply_free(reply);
    require(value >= 0, "the daemon's answer lacks a figure");
    return value;
}

/* Leaves `line` empty if there is no such file. */
static void read_process_file(pid_t process, const char *name, char *line, int capacity) {
    char path[320];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, capacity, file)) *line = 0;
    if (file) fclose(file);
}

static bool is_running(pid_t process) {
    char name[288], line[128];
    snprintf(name, sizeof name, "/proc/%d/task", process);
    DIR *threads = opendir(name);
    require(threads != NULL, "the daemon is gone");
    bool running = false;
    for (struct dirent *thread; !running && (thread = readdir(threads));) {
        snprintf(name, sizeof name, "task/%s/stat", thread->d_name);
        read_process_file(process, name, line, sizeof line);
        running = strstr(line, ") R ") != NULL;
    }
    closedir(threads);
    return running;
}

/* The daemon's decoder processes. One that has ended stays, so that its time still counts. */
enum { MOST_CHILDREN = 256 };
static struct child {
    pid_t id;
    double ns;
} children[MOST_CHILDREN];
static int child_count;

static void find_children(pid_t daemon) {
    DIR *processes = opendir("/proc");
    require(processes != NULL, "cannot list processes");
    for (struct dirent *entry; (entry = readdir(processes));) {
        char line[128];
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        read_process_file(id, "stat", line, sizeof line);
        const char *name_end = strrchr(line, ')');
        bool is_new = name_end && strtol(name_end + strlen(") S"), NULL, 10) == daemon;
        for (int i = 0; i < child_count; i++) is_new &= children[i].id != id;
        if (is_new && child_count < MOST_CHILDREN) children[child_count++].id = id;
    }
    closedir(processes);
}

/* Listing processes is slow, and a child that is found late brings all its time with it. */
static double children_ns(pid_t daemon) {
    static double next_listing;
    if (os_now() >= next_listing) {
        find_children(daemon);
        next_listing = os_now() + 0.1;
    }
    double sum = 0;
    for (struct child *child = children; child < children + child_count; child++) {
        clockid_t clock;
        struct timespec time;
        if (clock_getcpuclockid(child->id, &clock) == 0 && clock_gettime(clock, &time) == 0)
            child->ns = time.tv_sec * 1e9 + time.tv_nsec;
        sum += child->ns;
    }
    return sum;
}

/* The kernel brings a running thread's time up to date only at a tick, some milliseconds apart, so
 * a reading taken too soon would flatter the daemon. */
double driver_daemon_ns(const struct driver *driver) {
    while (is_running(driver->daemon)) usleep(50);
    struct timespec time;
    require(clock_gettime(driver->daemon_clock, &time) == 0, "cannot read the daemon's clock");
    return time.tv_sec * 1e9 + time.tv_nsec + children_ns(driver->daemon);
}

/* 0 for a process that has gone. */
static double resident_bytes(pid_t process) {
    char line[128], *rest;
    read_process_file(process, "statm", line, sizeof line);
    return strtol(line, &rest, 10) > 0 ? strtod(rest, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

double driver_daemon_resident_bytes(const struct driver *driver) {
    double sum = resident_bytes(driver->daemon);
    require(sum > 0, "the daemon is gone");
    find_children(driver->daemon);
    for (int i = 0; i < child_count; i++) sum += resident_bytes(children[i].id);
    return sum;
}

pinna_sound driver_load(struct driver *driver, const struct clip *clip) {
    pinna_sound sound =
        pinna_sound_load_pcm(driver->client, clip->samples, clip->frames, clip->rate, 1, NULL);
    driver_sync(driver);
    return sound;
}
