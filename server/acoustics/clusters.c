#include "acoustics/clusters.h"

/* A round merges the pairs that score at least this share of its best. */
static const float ROUND_SHARE = 0.6f;
/* What a contact's folds count for, beside the flat opening that its outline spans. */
static const float FOLDS = 0.25f;

uint32_t clusters_root(struct clusters *clusters, uint32_t index) {
    struct cluster *items = clusters->items;
    while (items[index].parent != index)
        index = items[index].parent = items[items[index].parent].parent;
    return index;
}

void clusters_join(struct clusters *clusters, uint32_t a, uint32_t b) {
    a = clusters_root(clusters, a), b = clusters_root(clusters, b);
    if (a == b) return;
    struct cluster *kept = &clusters->items[a], *merged = &clusters->items[b];
    merged->parent = a;
    kept->surface += merged->surface;
    kept->bounds = bounds_join(kept->bounds, &merged->bounds);
}

/* Leaves one contact for each pair of roots. */
static void gather_contacts(struct clusters *clusters) {
    uint32_t kept = 0;
    key_table_clear(clusters->pairs);
    for (uint32_t i = 0; i < clusters->contact_count; i++) {
        struct contact contact = clusters->contacts[i];
        uint32_t a = clusters_root(clusters, contact.a), b = clusters_root(clusters, contact.b);
        if (a == b) {
            clusters->items[a].surface -= 2 * contact.area;
            continue;
        }
        contact.a = MIN(a, b), contact.b = MAX(a, b);
        if (a > b) contact.facing = vec3_scale(contact.facing, -1);
        int32_t *index =
            key_table_enter(clusters->pairs, key_extend(0, (uint64_t)contact.a << 32 | contact.b));
        if (!index) continue;
        if (*index == KEY_ABSENT) {
            clusters->contacts[ *index = kept++] = contact;
            continue;
        }
        struct contact *sum = &clusters->contacts[*index];
        sum->area += contact.area;
        sum->facing = vec3_add(sum->facing, contact.facing);
    }
    clusters->contact_count = kept;
}

static bool fit_together(const struct cluster *a, const struct cluster *b, float longest) {
    struct bounds both = bounds_join(a->bounds, &b->bounds);
    return bounds_longest_side(&both) <= longest;
}

/* Gives the smaller cluster of each contact its best partner. Returns the best score of all. */
static float choose_partners(struct clusters *clusters, float longest) {
    struct cluster *items = clusters->items;
    const struct contact *contacts = clusters->contacts, *end = contacts + clusters->contact_count;
    for (const struct contact *contact = contacts; contact < end; contact++) {
        items[contact->a].best_score = items[contact->b].best_score = 0;
        items[contact->a].has_grown = items[contact->b].has_grown = false;
    }
    float best = 0;
    for (const struct contact *contact = contacts; contact < end; contact++) {
        bool is_a_smaller = items[contact->a].surface < items[contact->b].surface;
        struct cluster *smaller = &items[is_a_smaller ? contact->a : contact->b];
        uint32_t partner = is_a_smaller ? contact->b : contact->a;
        float score = lerpf(vec3_length(contact->facing), contact->area, FOLDS) / smaller->surface;
        if (score <= smaller->best_score || !fit_together(smaller, &items[partner], longest))
            continue;
        smaller->best_score = score, smaller->best_partner = partner;
        best = MAX(best, score);
    }
    return best;
}

/* A score is out of date once either side has been merged away, or the smaller one has grown. */
static void merge_into_partner(struct clusters *clusters, uint32_t index, float least,
                               float longest) {
    struct cluster *smaller = &clusters->items[index];
    if (smaller->best_score < least || smaller->has_grown || smaller->parent != index) return;
    struct cluster *partner = &clusters->items[smaller->best_partner];
    if (partner->parent != smaller->best_partner || !fit_together(smaller, partner, longest))
        return;
    partner->has_grown = true;
    clusters_join(clusters, smaller->best_partner, index);
}

void clusters_merge(struct clusters *clusters, float least_share, float longest) {
    const float ample = 0.3f;
    for (;;) {
        gather_contacts(clusters);
        float best = choose_partners(clusters, longest);
        if (best < least_share) return;
        float least = MAX(ROUND_SHARE * MIN(best, ample), least_share);
        for (uint32_t i = 0; i < clusters->contact_count; i++) {
            merge_into_partner(clusters, clusters->contacts[i].a, least, longest);
            merge_into_partner(clusters, clusters->contacts[i].b, least, longest);
        }
    }
}
