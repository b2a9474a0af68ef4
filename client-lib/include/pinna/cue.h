/* Cues, banks and physics contacts. Include <pinna.h>, not this file.
 *
 * A cue is a named recipe for a voice. A bank is a JSON file of buses, cues and contact rules. */
#pragma once

#include "voice.h"

/* With `watch`, saving the bank or one of its sounds takes effect while the game runs. */
PINNA_API pinna_status pinna_bank_load(pinna_client *client, const char *path, int32_t watch,
                                       double timeout, pinna_error *error);
PINNA_API pinna_status pinna_bank_free(pinna_client *client, const char *path);

/* A bank from its file's bytes, such as those of an encrypted pack. Each path that the bank has
 * must be among `paths`, as it is written there, and stands for the sound at the same index. The
 * sounds may be freed afterwards. It replaces the bank of the same `name`, which may be NULL. */
PINNA_API pinna_status pinna_bank_load_memory(pinna_client *client, const char *name,
                                              const void *bytes, uint64_t count,
                                              const char *const *paths, const pinna_sound *sounds,
                                              uint32_t sound_count, double timeout,
                                              pinna_error *error);
PINNA_API pinna_status pinna_bank_free_named(pinna_client *client, const char *name);

/* How a cue chooses among its sounds. SHUFFLE never picks one twice running. */
enum { PINNA_PICK_SHUFFLE = 0, PINNA_PICK_RANDOM = 1, PINNA_PICK_SEQUENCE = 2 };

/* Which voice a cue at its max_instances stops. With NONE, the new one is refused. */
enum { PINNA_STEAL_OLDEST = 0, PINNA_STEAL_QUIETEST = 1, PINNA_STEAL_NONE = 2 };

/* Layers and curves are for banks, or for pinna_call(). */
typedef struct pinna_cue_options {
    uint32_t size;
    int32_t pick;                    /* a PINNA_PICK_ value */
    int64_t seed;                    /* makes the choices repeatable; -1: the daemon's own */
    const pinna_play_options *voice; /* the voice's properties */
    float volume_low, volume_high;   /* each play multiplies it by a value between */
    float pitch_low, pitch_high;
    int32_t max_instances; /* beyond it one is stolen; 0: no limit */
    float cooldown;        /* seconds within which another play is refused */
    int32_t steal;         /* a PINNA_STEAL_ value */
    int32_t reserved;      /* 0 */
} pinna_cue_options;

/* clang-format off */
#define PINNA_CUE_OPTIONS_INIT \
    {sizeof(pinna_cue_options), PINNA_PICK_SHUFFLE, -1, NULL, 1, 1, 1, 1, 0, 0, PINNA_STEAL_OLDEST, 0}
/* clang-format on */
PINNA_API void pinna_cue_options_init(pinna_cue_options *options, uint32_t size);

PINNA_API pinna_status pinna_cue_define(pinna_client *client, const char *name,
                                        const pinna_sound *sounds, uint32_t count,
                                        const pinna_cue_options *options);

/* Options that differ from their defaults override the cue's, but volume and pitch multiply. The
 * one handle controls all of the cue's layers. */
PINNA_API pinna_voice pinna_cue_play(pinna_client *client, const char *name,
                                     const pinna_play_options *options);

/* What a pair of materials sounds like. Unset fields take the daemon's defaults. */
typedef struct pinna_contact_rule {
    uint32_t size;
    float slide_distance;       /* bodies closer than this can slide */
    const char *impact, *slide; /* cues; either may be NULL */
    float min_impulse, full_impulse;
    float min_speed, full_speed;
} pinna_contact_rule;

/* clang-format off */
#define PINNA_CONTACT_RULE_INIT \
    {sizeof(pinna_contact_rule), PINNA_UNSET, NULL, NULL, PINNA_UNSET, PINNA_UNSET, PINNA_UNSET, \
     PINNA_UNSET}
/* clang-format on */
PINNA_API void pinna_contact_rule_init(pinna_contact_rule *rule, uint32_t size);

/* The materials match in either order, and "*" matches any. */
PINNA_API pinna_status pinna_contact_define(pinna_client *client, const char *material_a,
                                            const char *material_b, const pinna_contact_rule *rule);

/* One contact point of a physics engine. */
typedef struct pinna_contact {
    uint64_t bodies[2];    /* any numbers that tell the bodies apart */
    uint16_t materials[2]; /* indices into the names passed with the points */
    pinna_vec3 position;
    float distance; /* negative when the bodies overlap */
    float impulse;
    float speed;  /* of one body against the other */
    uint32_t age; /* the steps that the point has lived */
} pinna_contact;

/* Reports one physics step, with no points too. The daemon picks the impacts and slides to play. */
PINNA_API pinna_status pinna_report_contacts(pinna_client *client, const pinna_contact *points,
                                             uint32_t count, const char *const *material_names,
                                             uint32_t material_count);
