/* Joining one source to the patches of the field. */
#include "acoustics/patches.h"

/* Rounds of rays are cast until enough of them have found the source visible. */
enum { ROUND = 12, MAX_ROUNDS = 5, ENOUGH_SEEN = 16, MAX_EFFORT = 8 };
/* In cells, and at most in metres: nearer than this, a surface is more than its patches tell. */
static const float CLEARANCE = 0.5f, MAX_CLEARANCE = 1;

struct view {
    vec3 source;
    float chances[MAX_PATCHES];
    float running[MAX_PATCHES / PATCH_BLOCK]; /* the sum of the chances to each block's end */
    float total_chance;
    float total_weight; /* were every patch visible */
};

struct sample {
    struct patch *patch;
    float share;
};

static void look(const struct field *field, struct view *restrict view) {
    float weights[PATCH_BLOCK] = {0};
    vec3 source = view->source;
    view->total_chance = view->total_weight = 0;
    for (int b = 0; b * PATCH_BLOCK < field->patch_count; b++) {
        const struct patch_block *block = &field->blocks[b];
        float *chances = &view->chances[b * PATCH_BLOCK], sum = 0;
        for (int i = 0; i < PATCH_BLOCK; i++) {
            vec3 point = {block->x[i], block->y[i], block->z[i]};
            vec3 normal = {block->normal_x[i], block->normal_y[i], block->normal_z[i]};
            float gain = rays_lambert(point, normal, source, block->blur[i]);
            chances[i] = gain * block->appeal[i];
            weights[i] += gain * block->weight[i];
        }
        for (int i = 0; i < PATCH_BLOCK; i++) sum += chances[i];
        view->running[b] = view->total_chance += sum;
    }
    for (int i = 0; i < PATCH_BLOCK; i++) view->total_weight += weights[i];
}

/* The patch at `at` along the sum of chances. `block` only ever moves on. */
static int pick(const struct field *field, const struct view *view, float at, int *block) {
    while ((*block + 1) * PATCH_BLOCK < field->patch_count && view->running[*block] <= at) ++*block;
    int index = *block * PATCH_BLOCK, last = MIN(index + PATCH_BLOCK, field->patch_count) - 1;
    at -= *block ? view->running[*block - 1] : 0;
    for (; index < last && at >= view->chances[index]; index++) at -= view->chances[index];
    return index;
}

/* Returns how many patches were seen, with the share of each that the source gets. */
static int cast(struct field *field, const struct view *view, int effort, struct sample *seen) {
    int count = 0;
    int rounds = world_afford(field->rays.world, MAX_ROUNDS * effort);
    float sampled_weight = 0;
    for (int round = 0; round < rounds && count < ENOUGH_SEEN * effort; round++) {
        float offset = random_between(&field->random, 0, 1);
        for (int i = 0, block = 0; i < ROUND; i++) {
            int index = pick(field, view, (i + offset) / ROUND * view->total_chance, &block);
            struct patch *patch = &field->patches[index];
            float share = 1 / field->blocks[block].appeal[index % PATCH_BLOCK];
            sampled_weight += share * patch->weight;
            if (!world_blocks(field->rays.world, view->source, patch->point))
                seen[count++] = (struct sample){patch, share};
        }
    }
    /* Scaled to the exact total, so that a source which sees all of a room has no noise. */
    for (int i = 0; i < count; i++)
        seen[i].share *= view->total_weight / (sampled_weight * field->ray_count);
    return count;
}

struct diffuse field_join(struct field *field, vec3 source, int effort, float weight) {
    struct diffuse diffuse = {.onset = INFINITY};
    struct view view;
    view.source =
        world_keep_clear(field->rays.world, source, MIN(CLEARANCE * field->cell, MAX_CLEARANCE));
    look(field, &view);
    if (!(view.total_chance > 0)) return diffuse;

    struct sample seen[ENOUGH_SEEN * MAX_EFFORT + ROUND];
    int count = cast(field, &view, MIN(effort, MAX_EFFORT), seen);
    float total = 0, distance = 0;
    for (int i = 0; i < count; i++) {
        struct patch *patch = seen[i].patch;
        float share = seen[i].share, away = vec3_distance(source, patch->point);
        for (int octave = 0; octave < OCTAVES; octave++) {
            diffuse.reverberant[octave] += share * patch->reverberant[octave];
            diffuse.mirrored[octave] += share * patch->mirrored[octave];
        }
        diffuse.flow = vec3_add_scaled(diffuse.flow, patch->flow, share);
        diffuse.onset = MIN(diffuse.onset, patch->shortest + away);
        struct zone *zone = field_find_zone(field, vec3_lerp(view.source, patch->point, 0.5f));
        for (int octave = 0; zone && octave < MATERIAL_OCTAVES; octave++)
            zone->usage += share * weight * patch->reverberant[octave];
        total += share * patch->weight;
        distance += share * patch->weight * away;
    }
    if (!(total > 0)) return diffuse;
    diffuse.flow = vec3_scale(diffuse.flow, 1 / total);
    if (field->rays.air) {
        air_absorb(diffuse.reverberant, distance / total);
        air_absorb(diffuse.mirrored, distance / total);
    }
    return diffuse;
}
