#include "geometry/contacts.h"

#include <math.h>
#include <stdlib.h>

#include "binding/scene_tree.h"
#include "geometry/level.h"
#include "session/connection.h"

enum { POINTS_OF_A_BODY = 4, MOST_POINTS = 4096, MOST_MATERIALS = 256 };

struct body {
    GDObjectInstanceID id;
    GDObjectInstanceID touched[POINTS_OF_A_BODY]; /* in the last step */
    pinna_vec3 velocity;                          /* likewise */
    UT_hash_handle hh;
};

struct step {
    pinna_contact points[MOST_POINTS];
    const char *materials[MOST_MATERIALS];
    uint32_t count, material_count;
};

static struct body *bodies;

static struct body *body_of(variant *node) {
    GDObjectInstanceID id = id_of(node);
    struct body *body;
    HASH_FIND(hh, bodies, &id, sizeof id, body);
    return body;
}

static void body_free(struct body *body) {
    HASH_DEL(bodies, body);
    free(body);
}

void contacts_remove(variant *node) {
    struct body *body = body_of(node);
    if (body) body_free(body);
}

void contacts_add(variant *node) {
    variant *material;
    contacts_remove(node);
    if (!as_bool(get(geometry_above(node, &material), "report_contacts"))) return;
    if (as_int(get(node, "max_contacts_reported")) < POINTS_OF_A_BODY)
        set(node, "max_contacts_reported", of_int(POINTS_OF_A_BODY));
    struct body *body = allocate(sizeof *body);
    body->id = id_of(node);
    HASH_ADD(hh, bodies, id, sizeof body->id, body);
}

/* What is beneath no PinnaGeometry has the daemon's default material. */
static uint16_t material_index(struct step *step, variant *node) {
    variant *material;
    geometry_above(node, &material);
    const char *name = material ? as_text(material) : "concrete";
    uint32_t index = 0;
    while (index < step->material_count && strcmp(step->materials[index], name) != 0) index++;
    if (index == MOST_MATERIALS) return 0;
    if (index == step->material_count) step->materials[step->material_count++] = name;
    return (uint16_t)index;
}

static float dot(pinna_vec3 a, pinna_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static pinna_vec3 minus(pinna_vec3 a, pinna_vec3 b) {
    return (pinna_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static pinna_vec3 moved(pinna_vec3 point, pinna_vec3 direction, float times) {
    return (pinna_vec3){point.x + direction.x * times, point.y + direction.y * times,
                        point.z + direction.z * times};
}

/* A point of contact lies inside both bodies, which would muffle it. So it is moved just outside
 * a corner, or to the far side of a ball. */
static pinna_vec3 in_the_open(pinna_vec3 point, pinna_vec3 normal, pinna_vec3 center) {
    const float clearance = 0.04f;
    pinna_vec3 arm = minus(point, center), across = moved(arm, normal, -dot(arm, normal));
    float length = sqrtf(dot(arm, arm)), width = sqrtf(dot(across, across));
    if (width <= length / 4) return moved(center, normal, length + clearance);
    return moved(moved(point, normal, clearance), across, clearance / width);
}

static pinna_contact read_point(variant *state, variant *index, const struct body *before,
                                float mass) {
    pinna_vec3 normal = as_vec3(CALL(state, "get_contact_local_normal", index));
    pinna_vec3 other = as_vec3(CALL(state, "get_contact_collider_velocity_at_position", index));
    pinna_vec3 relative =
        minus(as_vec3(CALL(state, "get_contact_local_velocity_at_position", index)), other);
    float closing = dot(relative, normal);
    pinna_contact point = {
        .bodies = {before->id, (uint64_t)as_int(CALL(state, "get_contact_collider_id", index))},
        .position = in_the_open(as_vec3(CALL(state, "get_contact_local_position", index)), normal,
                                as_vec3(get(get(state, "transform"), "origin"))),
        .distance = -0.001f,
        /* Godot's own physics gives a new contact no impulse, so take the momentum that it stops.
         */
        .impulse = mass * fmaxf(0, fmaxf(-closing, -dot(minus(before->velocity, other), normal))),
        .speed = sqrtf(fmaxf(0, dot(relative, relative) - closing * closing)),
        .age = 1};
    for (int i = 0; i < POINTS_OF_A_BODY; i++)
        if (before->touched[i] == point.bodies[1]) point.age = 2;
    return point;
}

static void read_body(struct step *step, struct body *body) {
    variant *node = of_id(body->id);
    if (as_bool(get(node, "sleeping")) || !as_bool(CALL(node, "can_process"))) return;
    variant *state =
        CALL(singleton("PhysicsServer3D"), "body_get_direct_state", CALL(node, "get_rid"));
    int64_t count = as_int(CALL(state, "get_contact_count"));
    struct body before = *body;
    body->velocity = as_vec3(get(state, "linear_velocity"));
    memset(body->touched, 0, sizeof body->touched);
    for (int i = 0; i < count && i < POINTS_OF_A_BODY && step->count < MOST_POINTS; i++) {
        pinna_contact point =
            read_point(state, of_int(i), &before, (float)as_real(get(node, "mass")));
        body->touched[i] = point.bodies[1];
        point.materials[0] = material_index(step, node);
        point.materials[1] = material_index(step, of_id(point.bodies[1]));
        step->points[step->count++] = point;
    }
}

void contacts_report(void) {
    static struct step step;
    if (!bodies || !connection_is_up()) return;
    step.count = step.material_count = 0;
    for (struct body *body = bodies; body; body = body->hh.next) read_body(&step, body);
    pinna_report_contacts(connection(), step.points, step.count, step.materials,
                          step.material_count);
}

void contacts_forget(void) {
    struct body *body = bodies;
    HASH_CLEAR(hh, bodies);
    for (struct body *next; body; body = next) next = body->hh.next, free(body);
}
