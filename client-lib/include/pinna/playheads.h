/* The playheads of many voices at once. Include <pinna.h>, not this file.
 *
 *     uint32_t asked = pinna_request_playheads(client, voices, count);
 *     ...
 *     pinna_reply *details;
 *     while (pinna_wait_event(client, &event, &details, 0)) {
 *         if (event.type == PINNA_EVENT_REPLY && event.count == asked)
 *             pinna_reply_playheads(details, seconds, count, &time);
 *         pinna_reply_free(details);
 *     }
 *
 * A playhead is in seconds, and is -1 for a voice that has ended or has an id of 0. It takes in the
 * seeks that were made before it was asked for. `time` is the mixer's, and may be NULL. */
#pragma once

#include "types.h"

/* As pinna_request(). It takes up to 65,536 voices. */
PINNA_API uint32_t pinna_request_playheads(pinna_client *client, const pinna_voice *voices,
                                           uint32_t count);

/* Copies as many as fit, and returns how many that is. */
PINNA_API uint32_t pinna_reply_playheads(const pinna_reply *details, double *seconds,
                                         uint32_t capacity, int64_t *time);

/* Both in one call, which waits. */
PINNA_API pinna_status pinna_get_playheads(pinna_client *client, const pinna_voice *voices,
                                           uint32_t count, double *seconds, int64_t *time,
                                           double timeout, pinna_error *error);
