#include <stdio.h>
#include <string.h>

#include "common/command.h"
#include "common/output.h"

enum { TEXT_SIZE = 256 };

static void print_device(const pinna_reply *list, const char *kind, uint32_t index,
                         const char *playing) {
    char path[64], id[TEXT_SIZE], name[TEXT_SIZE];
    snprintf(path, sizeof path, "%ss.%u.id", kind, index);
    pinna_reply_text(list, path, id, sizeof id);
    snprintf(path, sizeof path, "%ss.%u.name", kind, index);
    pinna_reply_text(list, path, name, sizeof name);
    snprintf(path, sizeof path, "%ss.%u.channels", kind, index);
    int channels = (int)pinna_reply_integer(list, path, 0);
    bool has_name = strcmp(id, name) != 0;
    say("%s %s: %s%sup to %d channel%s%s", kind, id, has_name ? name : "", has_name ? ", " : "",
        channels, channels == 1 ? "" : "s", strcmp(id, playing) ? "" : ", playing");
}

static void print_devices(const pinna_reply *list, const char *playing) {
    uint32_t outputs = pinna_reply_count(list, "outputs");
    uint32_t inputs = pinna_reply_count(list, "inputs");
    for (uint32_t index = 0; index < outputs; index++) print_device(list, "output", index, playing);
    if (!outputs) say("no outputs");
    for (uint32_t index = 0; index < inputs; index++) print_device(list, "input", index, "");
    if (!inputs) say("no inputs");
}

static bool list(struct session *session) {
    pinna_reply *devices = NULL, *stats = NULL;
    bool listed = session_call(session, "device.list", NULL, &devices) &&
                  session_call(session, "stats", NULL, &stats);
    if (listed && session->json) {
        print_reply(session, devices);
    } else if (listed) {
        char playing[TEXT_SIZE];
        pinna_reply_text(stats, "device", playing, sizeof playing);
        print_devices(devices, playing);
    }
    pinna_reply_free(devices);
    pinna_reply_free(stats);
    return listed;
}

static int run(struct session *session, const struct arguments *arguments) {
    const char *id = arguments_option(arguments, "use");
    if (!session_connect(session, REACH_ANY)) return EXIT_FAILED;
    if (id) {
        pinna_params *params = pinna_params_new();
        pinna_params_text(params, "id", id);
        if (!session_call(session, "device.use", params, NULL)) return EXIT_FAILED;
    }
    return list(session) ? EXIT_DONE : EXIT_FAILED;
}

const struct command devices_command = {
    .name = "devices",
    .usage = "",
    .summary = "list the outputs and microphones, or switch the output",
    .details = "Each line gives a device's id, which stays valid across restarts. \"default\" is "
               "the desktop's shared device. If a switch fails, the old device plays on.\n"
               " pinnactl devices --use headphones",
    .options = {{"use", "ID", "first move the output to this id, or unique part of a name"}},
    .run = run,
};
