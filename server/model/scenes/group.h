/* A group is a set of objects that `group.free` ends together. It has a scene, a name and an owner,
 * so two clients can use one name apart; detached objects are in the group that has no owner. A
 * group exists only while it has members. */
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "protocol/table.h"

struct client;
struct object;
struct scene;

struct group_key {
    const struct scene *scene;
    const struct client *owner;
    char name[WIRE_KEY_SIZE];
};

struct group {
    struct group_key key;
    struct table_entry in_core;
    struct link members;
};

struct group_member {
    struct group *group;
    struct object *object;
    struct link in_group;
};

/* NULL when the group has no members. */
struct group *group_find(const struct scene *scene, const struct client *owner, const char *name);

/* Makes the group if need be. NULL when out of memory. */
struct group_member *group_join(const struct scene *scene, const struct client *owner,
                                const char *name, struct object *object);

/* Frees the member, which may be NULL, and the group with its last member. */
void group_leave(struct group_member *member);
