/* pinnactl track: passes opentrack's head pose on to the daemon. */
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>

#include "common/command.h"
#include "common/output.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/sockets.h"
#include "platform/terminal.h"

enum { OPENTRACK_PORT = 4242, TICK_MS = 100, TICKS_UNTIL_LOST = 20 };

/* One datagram: centimetres, then degrees. */
struct opentrack_pose {
    double x, y, z, yaw, pitch, roll;
};

struct quaternion {
    double x, y, z, w;
};

static const struct quaternion straight_ahead = {0, 0, 0, 1};

struct tracker {
    pinna_client *client;
    int socket;
    struct quaternion head, centre;
    bool following, warned, has_input_ended;
    int quiet_ticks;
};

static volatile sig_atomic_t recentre_signalled;

static void note_signal(int number) {
    (void)number;
    recentre_signalled = 1;
}

static struct quaternion multiply(struct quaternion a, struct quaternion b) {
    return (struct quaternion){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                               a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                               a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                               a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static struct quaternion turn_about(double x, double y, double z, double degrees) {
    double half = remainder(degrees, 360) * M_PI / 360;
    return (struct quaternion){x * sin(half), y * sin(half), z * sin(half), cos(half)};
}

/* Yaw turns the nose right, pitch lifts it, and roll lowers the right ear. */
static struct quaternion orientation_of(const struct opentrack_pose *pose) {
    return multiply(multiply(turn_about(0, -1, 0, pose->yaw), turn_about(1, 0, 0, pose->pitch)),
                    turn_about(0, 0, -1, pose->roll));
}

static void send_head(struct tracker *tracker) {
    struct quaternion centre = tracker->centre, turn = straight_ahead;
    if (tracker->following)
        turn =
            multiply((struct quaternion){-centre.x, -centre.y, -centre.z, centre.w}, tracker->head);
    pinna_head_set(tracker->client, turn.x, turn.y, turn.z, turn.w);
    pinna_flush(tracker->client);
}

static void recentre(struct tracker *tracker) {
    if (tracker->following) tracker->centre = tracker->head;
    send_head(tracker);
    say(tracker->following ? "Recentred." : "Nothing to recentre: no pose is coming in.");
}

static void receive(struct tracker *tracker) {
    struct opentrack_pose pose;
    ptrdiff_t size = os_udp_receive(tracker->socket, &pose, sizeof pose);
    if (size < 0) return;
    if (size != sizeof pose || !isfinite(pose.yaw + pose.pitch + pose.roll)) {
        if (!tracker->warned)
            complain("ignoring datagrams that are not opentrack's six finite numbers (48 bytes)");
        tracker->warned = true;
        return;
    }
    bool was_following = tracker->following;
    tracker->head = orientation_of(&pose);
    tracker->following = true;
    tracker->quiet_ticks = 0;
    send_head(tracker);
    if (!was_following) say("Following your head.");
}

static void note_quiet(struct tracker *tracker) {
    if (!tracker->following || ++tracker->quiet_ticks < TICKS_UNTIL_LOST) return;
    tracker->following = false;
    send_head(tracker);
    say("No pose for 2 seconds: facing straight ahead until one comes.");
}

static void report_events(struct tracker *tracker) {
    pinna_event event = PINNA_EVENT_INIT;
    while (pinna_poll_event(tracker->client, &event)) {
        if (event.type == PINNA_EVENT_DISCONNECTED) say("The daemon has gone: waiting for it.");
        if (event.type == PINNA_EVENT_RECONNECTED) say("The daemon is back.");
    }
}

/* False to quit. When stdin ends, tracking goes on with no keys. */
static bool read_keys(struct tracker *tracker) {
    char keys[64];
    ptrdiff_t count = os_read(OS_STDIN, keys, sizeof keys);
    if (count > 0 && (memchr(keys, 'q', count) || memchr(keys, 'Q', count))) return false;
    if (count > 0)
        recentre(tracker);
    else if (count == 0 || errno != EINTR)
        tracker->has_input_ended = true;
    return true;
}

static void follow(struct tracker *tracker) {
    while (!interrupted()) {
        int ready = os_wait_for_input(!tracker->has_input_ended, tracker->socket, TICK_MS);
        if (ready == 0) note_quiet(tracker);
        receive(tracker);
        if (ready > 0 && (ready & OS_READY_STDIN) && !read_keys(tracker)) return;
        if (recentre_signalled) recentre_signalled = 0, recentre(tracker);
        report_events(tracker);
    }
}

static int run(struct session *session, const struct arguments *arguments) {
    double wanted_port = OPENTRACK_PORT;
    if (!arguments_number(arguments, "port", 0, 65535, &wanted_port)) return EXIT_USAGE;
    int port = (int)wanted_port;
    struct tracker tracker = {.socket = os_udp_open_loopback(&port), .centre = straight_ahead};
    if (tracker.socket < 0) {
        complain("cannot listen on 127.0.0.1:%d: %s", port, strerror(errno));
        return EXIT_FAILED;
    }

    bool done =
        session_connect(session, REACH_OWN_SCENE) && session_call(session, "head.set", NULL, NULL);
    if (done) {
        tracker.client = session->client;
        interrupt_catch();
        os_catch_signal(OS_SIGNAL_USER, note_signal, false);
        say("Listening for opentrack on 127.0.0.1:%d. Enter recentres, and q quits.", port);
        follow(&tracker);
        tracker.following = false;
        send_head(&tracker);
        pinna_sync(session->client, NULL, 1, NULL);
    }
    os_close(&tracker.socket);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const struct command track_command = {
    .name = "track",
    .usage = "",
    .summary = "turn every game's listener with your head, through opentrack",
    .details = "In opentrack, choose the output \"UDP over network\", with the address 127.0.0.1 "
               "and this port. Sounds then stay where they are when you turn your head.\n"
               "Enter makes the way you are facing straight ahead. So does SIGUSR1, for a desktop "
               "shortcut that works while a game has the keyboard. When it quits, or no pose has "
               "come for 2 seconds, listeners face straight ahead again.",
    .options = {{"port", "PORT", "the UDP port, on loopback only; 4242 unless told, 0 for any"}},
    .run = run,
};
