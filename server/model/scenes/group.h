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

/* Kept apart from its object, so that objects in no group are no larger. */
struct group_member {
    struct group *group;
    struct object *object;
    struct link in_group;
    struct table_entry by_object;
};

/* NULL when the group has no members. */
struct group *group_find(const struct scene *scene, const struct client *owner, const char *name);

/* Makes the group if need be. False when out of memory. */
bool group_join(const struct scene *scene, const struct client *owner, const char *name,
                struct object *object);

/* Both take an object that has joined a group. The group is freed with its last member. */
const struct group *group_of(const struct scene *scene, const struct object *object);
void group_leave(const struct scene *scene, const struct object *object);
