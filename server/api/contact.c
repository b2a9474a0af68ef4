/* contact.define and contacts. */
#include <math.h>

#include "api/call.h"
#include "model/core/core.h"
#include "model/cues/bank.h"
#include "model/cues/contacts.h"
#include "model/cues/cues.h"
#include "protocol/cue_check.h"

#define WORLD_EXTENT 1e9f

struct packed_point {
    uint64_t bodies[2];
    uint16_t materials[2];
    float position[3], distance, impulse, speed;
    uint32_t age;
};
_Static_assert(sizeof(struct packed_point) == 48, "the wire's record");

static const char *missing_cue(const struct scene *scene, const struct wire_contact_rule *rule) {
    if (*rule->impact && !cues_find(scene, rule->impact)) return rule->impact;
    return *rule->slide && !cues_find(scene, rule->slide) ? rule->slide : NULL;
}

static bool define(struct scene *scene, const struct wire_contact_rule *rule, struct fault *fault) {
    struct findings findings = {findings_keep_first, fault, 0};
    contact_rule_check(rule, "", &findings);
    if (findings.count) return false;
    const char *missing = missing_cue(scene, rule);
    if (missing) return fail(fault, FAULT_NOT_FOUND, "there is no cue \"%s\"", missing);
    bool is_new = !cues_find_rule(scene, rule->materials.items[0], rule->materials.items[1]);
    if (!cues_reserve(scene, 0, is_new, fault)) return false;
    cues_put_rule(scene, rule, NULL);
    return true;
}

void api_contact_define(struct call *call, const struct wire_contact_define *params) {
    struct fault fault = {0};
    if (missing_cue(call->scene, &params->rule) && !call->batch && banks_are_loading(call->scene))
        call_retry_later(call);
    else
        call_answer(call, define(call->scene, &params->rule, &fault), NULL, &fault);
}

static bool read_point(const struct wire_contacts *params, size_t index, struct contact *point,
                       struct fault *fault) {
    const struct wire_contact_point *given = &params->points.items[index];
    if (given->bodies.count != 2 || given->materials.count != 2)
        return fail(fault, FAULT_INVALID, "points[%zu] must have two bodies and two materials",
                    index);
    *point = (struct contact){{given->bodies.items[0], given->bodies.items[1]},
                              {given->materials.items[0], given->materials.items[1]},
                              vec3_from(given->position),
                              given->distance,
                              given->impulse,
                              given->speed,
                              given->age};
    return true;
}

static bool unpack_point(const struct wire_contacts *params, size_t index, struct contact *point,
                         struct fault *fault) {
    struct packed_point given;
    memcpy(&given, (const char *)params->packed.data + index * sizeof given, sizeof given);
    if (given.materials[0] >= params->materials.count ||
        given.materials[1] >= params->materials.count)
        return fail(fault, FAULT_INVALID, "packed point %zu names a material past the %zu given",
                    index, params->materials.count);
    bool is_sane = isfinite(given.distance) && isfinite(given.impulse) && isfinite(given.speed);
    for (int axis = 0; axis < 3; axis++) is_sane &= fabsf(given.position[axis]) <= WORLD_EXTENT;
    if (!is_sane)
        return fail(fault, FAULT_INVALID, "packed point %zu is not finite, or outside the world",
                    index);
    *point = (struct contact){
        {given.bodies[0], given.bodies[1]},
        {params->materials.items[given.materials[0]], params->materials.items[given.materials[1]]},
        vec3_from(given.position),
        given.distance,
        given.impulse,
        given.speed,
        given.age};
    return true;
}

static bool report(struct call *call, const struct wire_contacts *params, struct fault *fault) {
    if (params->packed.size % sizeof(struct packed_point))
        return fail(fault, FAULT_INVALID, "packed must be records of 48 bytes, got %zu bytes",
                    params->packed.size);
    size_t plain = params->points.count;
    size_t count = plain + params->packed.size / sizeof(struct packed_point);
    if (count > (size_t)call->core->settings->limits.contact_points)
        return fail(fault, FAULT_LIMIT, "%zu points pass the limit `contact_points`", count);
    struct contact *points = wire_arena_alloc(call->arena, (count + 1) * sizeof *points);
    if (!points) return fail_no_memory(fault);
    for (size_t index = 0; index < count; index++)
        if (index < plain ? !read_point(params, index, &points[index], fault)
                          : !unpack_point(params, index - plain, &points[index], fault))
            return false;
    return contacts_report(call->client, call->scene, points, count, fault);
}

void api_contacts(struct call *call, const struct wire_contacts *params) {
    struct fault fault;
    call_answer(call, report(call, params, &fault), NULL, &fault);
}
