/* The requests that await a response, oldest first. Zero it to start. */
#pragma once

#include "status.h"

struct request;

/* Runs once, under the client's lock: with the result's MessagePack, or else with an error. */
typedef void request_answer(pinna_client *client, const struct request *request,
                            struct wire_bytes result, const pinna_error *error);

struct request {
    request_answer *answer; /* NULL if the caller has stopped waiting */
    void *context;
    uint64_t handle;
    int64_t count;
    uint32_t id;
    struct request *next;
};

struct requests {
    struct request *first, *last;
    uint32_t last_id;
};

/* Keeps a copy, and gives it an id. NULL when out of memory. */
struct request *requests_add(struct requests *requests, const struct request *request);

/* Runs the request's answer and forgets it. An unknown id is ignored. */
void requests_answer(struct requests *requests, pinna_client *client, uint32_t id,
                     struct wire_bytes result, const pinna_error *error);
void requests_fail_all(struct requests *requests, pinna_client *client, const pinna_error *error);
