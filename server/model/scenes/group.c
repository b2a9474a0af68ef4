#include "model/scenes/group.h"

#include <stdlib.h>
#include <string.h>

#include "model/core/core.h"
#include "model/scenes/scene.h"

static struct group_key key_of(const struct scene *scene, const struct client *owner,
                               const char *name) {
    struct group_key key = {.scene = scene, .owner = owner};
    memcpy(key.name, name, strnlen(name, sizeof key.name - 1));
    return key;
}

struct group *group_find(const struct scene *scene, const struct client *owner, const char *name) {
    struct group_key key = key_of(scene, owner, name);
    struct table_entry *entry = table_find(&scene->core->groups, &key, sizeof key);
    return entry ? CONTAINER_OF(entry, struct group, in_core) : NULL;
}

static struct group *create(struct group_key key) {
    struct table *groups = &key.scene->core->groups;
    struct group *group = table_reserve(groups) ? malloc(sizeof *group) : NULL;
    if (!group) return NULL;
    group->key = key;
    list_init(&group->members);
    table_add(groups, &group->in_core, &group->key, sizeof key);
    return group;
}

bool group_join(const struct scene *scene, const struct client *owner, const char *name,
                struct object *object) {
    struct table *members = &scene->core->group_members;
    struct group_member *member = table_reserve(members) ? malloc(sizeof *member) : NULL;
    if (!member) return false;
    struct group *group = group_find(scene, owner, name);
    if (!group) group = create(key_of(scene, owner, name));
    if (!group) return free(member), false;
    *member = (struct group_member){.group = group, .object = object};
    list_append(&group->members, &member->in_group);
    table_add(members, &member->by_object, &member->object, sizeof(struct object *));
    return true;
}

static struct group_member *member_of(const struct scene *scene, const struct object *object) {
    struct table_entry *entry =
        table_find(&scene->core->group_members, &object, sizeof(struct object *));
    return CONTAINER_OF(entry, struct group_member, by_object);
}

const struct group *group_of(const struct scene *scene, const struct object *object) {
    return member_of(scene, object)->group;
}

void group_leave(const struct scene *scene, const struct object *object) {
    struct group_member *member = member_of(scene, object);
    struct group *group = member->group;
    table_remove(&scene->core->group_members, &member->by_object);
    list_remove(&member->in_group);
    free(member);
    if (!list_is_empty(&group->members)) return;
    table_remove(&scene->core->groups, &group->in_core);
    free(group);
}
