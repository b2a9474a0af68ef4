#include "clocks.h"
#include "send.h"
#include "shared.h"

pinna_vec3 pinna_xyz(float x, float y, float z) {
    return (pinna_vec3){x, y, z};
}

/* Stamps the frame if this is its first move. False with no daemon. The lock is held. */
static bool begin_moving(pinna_client *client) {
    if (!client->clocks.has_frame_time) clocks_stamp_frame(client);
    return client_is_up(client);
}

static pinna_status move_listener(pinna_client *client, const pinna_vec3 pose[4], bool jumps) {
    if (!client) return PINNA_DISCONNECTED;
    _Static_assert(4 * sizeof *pose == sizeof(struct wire_listener_record),
                   "it is sent as it lies");
    client_lock(client);
    bool is_up = begin_moving(client);
    memcpy(&client->outgoing.moves.listener, pose, 4 * sizeof *pose);
    client->outgoing.moves.has_listener = is_up;
    client->outgoing.moves.jumps |= jumps && is_up;
    client_unlock(client);
    return is_up ? PINNA_OK : PINNA_DISCONNECTED;
}

pinna_status pinna_listener_move(pinna_client *client, pinna_vec3 position, pinna_vec3 forward,
                                 pinna_vec3 up, pinna_vec3 velocity) {
    return move_listener(client, (const pinna_vec3[]){position, forward, up, velocity}, false);
}

pinna_status pinna_listener_jump(pinna_client *client, pinna_vec3 position, pinna_vec3 forward,
                                 pinna_vec3 up, pinna_vec3 velocity) {
    return move_listener(client, (const pinna_vec3[]){position, forward, up, velocity}, true);
}

/* Inlined, so that a single move goes from registers straight into its record. */
__attribute__((always_inline)) static inline pinna_status
add_moves(pinna_client *client, const pinna_transform *transforms, uint32_t count) {
    if (!client) return PINNA_DISCONNECTED;
    if (count && !transforms) return PINNA_INVALID;
    client_lock(client);
    pinna_status status = begin_moving(client) ? PINNA_OK : PINNA_DISCONNECTED;
    for (uint32_t i = 0; i < count && status != PINNA_DISCONNECTED; i++)
        if (transforms[i].handle && !moves_add(&client->outgoing.moves, &transforms[i]))
            status = PINNA_BUSY;
    client_unlock(client);
    return status;
}

pinna_status pinna_set_transforms(pinna_client *client, const pinna_transform *transforms,
                                  uint32_t count) {
    return add_moves(client, transforms, count);
}

__attribute__((always_inline)) static inline pinna_status
move(pinna_client *client, uint64_t handle, pinna_vec3 value, uint32_t flags) {
    pinna_transform transform = {.handle = handle, .flags = flags};
    if (flags & PINNA_TRANSFORM_POSITION) transform.position = value;
    if (flags & PINNA_TRANSFORM_VELOCITY) transform.velocity = value;
    if (flags & PINNA_TRANSFORM_DIRECTION) transform.direction = value;
    return add_moves(client, &transform, 1);
}

pinna_status pinna_voice_move(pinna_client *client, pinna_voice voice, pinna_vec3 position) {
    return move(client, voice.id, position, PINNA_TRANSFORM_POSITION);
}

pinna_status pinna_voice_jump(pinna_client *client, pinna_voice voice, pinna_vec3 position) {
    return move(client, voice.id, position, PINNA_TRANSFORM_POSITION | PINNA_TRANSFORM_JUMP);
}

pinna_status pinna_voice_set_velocity(pinna_client *client, pinna_voice voice,
                                      pinna_vec3 velocity) {
    return move(client, voice.id, velocity, PINNA_TRANSFORM_VELOCITY);
}

pinna_status pinna_voice_set_direction(pinna_client *client, pinna_voice voice,
                                       pinna_vec3 direction) {
    return move(client, voice.id, direction, PINNA_TRANSFORM_DIRECTION);
}

pinna_status pinna_emitter_move(pinna_client *client, pinna_emitter emitter, pinna_vec3 position) {
    return move(client, emitter.id, position, PINNA_TRANSFORM_POSITION);
}

pinna_status pinna_emitter_jump(pinna_client *client, pinna_emitter emitter, pinna_vec3 position) {
    return move(client, emitter.id, position, PINNA_TRANSFORM_POSITION | PINNA_TRANSFORM_JUMP);
}

pinna_status pinna_emitter_set_velocity(pinna_client *client, pinna_emitter emitter,
                                        pinna_vec3 velocity) {
    return move(client, emitter.id, velocity, PINNA_TRANSFORM_VELOCITY);
}

pinna_status pinna_emitter_set_direction(pinna_client *client, pinna_emitter emitter,
                                         pinna_vec3 direction) {
    return move(client, emitter.id, direction, PINNA_TRANSFORM_DIRECTION);
}

pinna_emitter pinna_emitter_create(pinna_client *client, pinna_vec3 position) {
    pinna_params params = {0};
    pinna_params_vec3(&params, "position", position);
    return (pinna_emitter){send_creation(client, "emitter.create", &params, NULL)};
}

pinna_status pinna_emitter_set_parameter(pinna_client *client, pinna_emitter emitter,
                                         const char *name, float value) {
    pinna_params params = params_about(emitter.id);
    parameter_put(&params, name, value);
    return send_setting(client, "emitter.set", &params);
}

pinna_status pinna_emitter_free(pinna_client *client, pinna_emitter emitter, float fade) {
    pinna_params params = params_about(emitter.id);
    params_float(&params, "fade", fade);
    return send_call(client, "emitter.free", &params);
}
