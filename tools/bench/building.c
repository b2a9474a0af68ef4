#include "building.h"

#include "base/numbers.h"
#include "base/vec3.h"

enum { FURNITURE = 6, MAX_BOXES = STOREYS * ROOMS * ROOMS * (FURNITURE + 16) };
/* In metres, and metres a second. */
static const float WALL = 0.2f, DOOR_WIDTH = 1.2f, DOOR_HEIGHT = 2.1f, RUNNING = 6;

struct plan {
    pinna_vec3 vertices[MAX_BOXES][8];
    uint32_t indices[MAX_BOXES][36];
    uint32_t count;
    struct random random;
};

static void add_box(struct plan *plan, vec3 low, vec3 high) {
    for (int i = 0; i < 8; i++)
        plan->vertices[plan->count][i] =
            pinna_xyz(i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z);
    uint32_t *index = plan->indices[plan->count], first = 8 * plan->count++;
    for (int side = 0; side < 6; side++) {
        uint32_t corner = first + (side % 2 << side / 2);
        uint32_t u = 1 << (side / 2 + 1) % 3, v = 1 << (side / 2 + 2) % 3;
        for (uint32_t half = 0; half < 2; half++)
            *index++ = corner, *index++ = corner + (half ? u : v), *index++ = corner + u + v;
    }
}

/* A part of the wall that runs from `corner` along x or z: its x is along, and its y up. */
static void add_panel(struct plan *plan, vec3 corner, bool along_x, vec3 from, vec3 to) {
    from.z = -WALL / 2, to.z = WALL / 2;
    if (!along_x) from = (vec3){from.z, from.y, from.x}, to = (vec3){to.z, to.y, to.x};
    add_box(plan, vec3_add(corner, from), vec3_add(corner, to));
}

/* The wall is the `line`th across its direction, and the `bay`th along it. The listener's round
 * passes through the middles of some; two thirds of the other inner walls have a doorway. */
static void add_wall(struct plan *plan, int storey, int line, int bay, bool along_x) {
    vec3 corner = {(along_x ? bay : line) * ROOM_SIDE, storey * STOREY_HEIGHT,
                   (along_x ? line : bay) * ROOM_SIDE};
    bool is_on_round = !storey && (bay == 1 || bay == ROOMS - 2) && line > 1 && line < ROOMS - 1;
    float door = is_on_round ? (ROOM_SIDE - DOOR_WIDTH) / 2
                             : random_between(&plan->random, 0.3f, ROOM_SIDE - 0.3f - DOOR_WIDTH);
    if (!is_on_round && (line % ROOMS == 0 || !random_below(&plan->random, 3))) {
        add_panel(plan, corner, along_x, (vec3){0}, (vec3){ROOM_SIDE, STOREY_HEIGHT, 0});
        return;
    }
    add_panel(plan, corner, along_x, (vec3){0}, (vec3){door, STOREY_HEIGHT, 0});
    add_panel(plan, corner, along_x, (vec3){door, DOOR_HEIGHT, 0},
              (vec3){door + DOOR_WIDTH, STOREY_HEIGHT, 0});
    add_panel(plan, corner, along_x, (vec3){door + DOOR_WIDTH, 0, 0},
              (vec3){ROOM_SIDE, STOREY_HEIGHT, 0});
}

/* Its floor, the roof if it is at the top, and furniture that the voices pass over. */
static void add_room(struct plan *plan, int storey, int x, int z) {
    vec3 corner = {x * ROOM_SIDE, storey * STOREY_HEIGHT, z * ROOM_SIDE};
    bool has_stairwell = storey && x == z && x % (ROOMS - 1) == 0;
    for (int level = 0; level <= (storey == STOREYS - 1); level++) {
        float width = has_stairwell && !level ? ROOM_SIDE - 2 : ROOM_SIDE;
        add_box(plan, vec3_add(corner, (vec3){0, level * STOREY_HEIGHT - WALL, 0}),
                vec3_add(corner, (vec3){width, level * STOREY_HEIGHT, ROOM_SIDE}));
    }
    for (int i = 0; i < FURNITURE; i++) {
        vec3 low = corner, size = {1, 0, 1};
        low.x += random_between(&plan->random, 0.2f, ROOM_SIDE - 3);
        low.z += random_between(&plan->random, 0.2f, ROOM_SIDE - 1.2f);
        size.y = random_between(&plan->random, 0.4f, 1.1f);
        add_box(plan, low, vec3_add(low, size));
    }
}

pinna_mesh building_add(pinna_client *client) {
    struct plan *plan = allocate(1, sizeof *plan);
    for (int i = 0; i < STOREYS * ROOMS * ROOMS; i++)
        add_room(plan, i / ROOMS / ROOMS, i % ROOMS, i / ROOMS % ROOMS);
    for (int i = 0; i < 2 * STOREYS * (ROOMS + 1) * ROOMS; i++)
        add_wall(plan, i / 2 / ROOMS / (ROOMS + 1), i / 2 / ROOMS % (ROOMS + 1), i / 2 % ROOMS,
                 i % 2);

    pinna_material material = PINNA_MATERIAL_INIT;
    material.scattering = 0.3f;
    for (int band = 0; band < PINNA_BANDS; band++)
        material.absorption[band] = 0.15f, material.transmission_loss[band] = 50;
    pinna_mesh_options options = PINNA_MESH_OPTIONS_INIT, wooden = PINNA_MESH_OPTIONS_INIT;
    options.materials = &material, options.material_count = 1, options.solid = 1;
    wooden.material = "wood";
    pinna_mesh level = pinna_mesh_add(client, plan->vertices[0], 8 * plan->count, plan->indices[0],
                                      12 * plan->count, &options);
    require(level.id != 0, "the building was not sent");
    free(plan);
    return pinna_mesh_add_box(client, pinna_xyz(0, DOOR_HEIGHT / 2, DOOR_WIDTH / 2),
                              pinna_xyz(0.05f, DOOR_HEIGHT, DOOR_WIDTH), &wooden);
}

void building_animate(pinna_client *client, pinna_mesh door, double seconds) {
    static const float corners[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    const float first = 1.5f * ROOM_SIDE, side = (ROOMS - 3) * ROOM_SIDE;
    float gone = (float)fmod(seconds * RUNNING / side, 4);
    int leg = MIN((int)gone, 3);
    const float *from = corners[leg], *to = corners[leg + 1];
    pinna_listener_move(client,
                        pinna_xyz(first + side * lerpf(from[0], to[0], gone - leg), 1.6f,
                                  first + side * lerpf(from[1], to[1], gone - leg)),
                        pinna_xyz(to[0] - from[0], 0, to[1] - from[1]), pinna_xyz(0, 1, 0),
                        pinna_xyz(0, 0, 0));
    /* It hangs in the first doorway of the round, and is open each time the listener comes. */
    float angle = PI_F / 4 * (1 + cosf(2 * PI_F * (gone - ROOM_SIDE / 2 / side)));
    float sine = sinf(angle), cosine = cosf(angle), x = 2 * ROOM_SIDE, z = first - DOOR_WIDTH / 2;
    pinna_mesh_set_transform(
        client, door, (float[16]){cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, x, 0, z, 1});
}
