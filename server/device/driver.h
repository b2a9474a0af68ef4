/* The driver is the one thread that opens and closes devices. With a suspended or frozen sound
 * server those calls hang, so nobody waits for this thread: the control thread submits requests,
 * and gives up on them at a deadline. Between requests the driver checks that the output and the
 * microphones are alive. */
#pragma once

#include "base/list.h"
#include "device/converter.h"

struct driver;
struct microphone;
struct pacer;

enum request_kind { REQUEST_LIST, REQUEST_USE, REQUEST_CLOSE, REQUEST_CAPTURE };

/* Allocated with calloc. */
struct request {
    enum request_kind kind;
    char device[DEVICE_NAME_SIZE]; /* to use or capture ("" for the default); then its id */
    struct format format;          /* to capture */
    int64_t deadline_ns;           /* a switch that is not done by then is not made */

    struct fault fault; /* FAULT_NONE on success */
    struct catalog outputs, inputs;
    struct microphone *input; /* whoever takes the microphone sets this to NULL */

    /* Under the driver's lock. */
    struct link link;
    enum { REQUEST_QUEUED, REQUEST_RUNNING, REQUEST_DONE, REQUEST_ABANDONED } state;
};

/* With `options` the driver also plays the mixer on a device. NULL when out of memory or
 * threads. */
struct driver *driver_start(struct pacer *pacer, const struct clock_options *options);

/* False when the thread hangs: it is then left behind, and may still use the pacer. */
bool driver_stop(struct driver *driver);

/* Fills in the kind, device and latency. */
void driver_get_status(struct driver *driver, struct clock_status *status);

/* `wake` (or NULL) is called on the driver's thread when a request is done or the device changes.
 */
void driver_set_waker(struct driver *driver, void (*wake)(void *context), void *context);

/* Has the driver look at the output now. For any thread. */
void driver_alert(struct driver *driver);

void driver_submit(struct driver *driver, struct request *request);
bool driver_is_done(struct driver *driver, const struct request *request);

/* Frees a request, done or not. */
void driver_release_request(struct driver *driver, struct request *request);

/* Asks the driver to close and free a microphone. */
void driver_release_microphone(struct driver *driver, struct microphone *input);
