#include "geometry/geometry_class.h"

#include <assert.h>
#include <stdlib.h>
#include <uthash.h>

#include "binding/scene_tree.h"
#include "geometry/contacts.h"
#include "geometry/level.h"
#include "platform/clocks.h"
#include "session/connection.h"

enum { MATERIAL, REPORT_CONTACTS, PROPERTY_COUNT };

#define VISITING_SECONDS 0.002 /* of each frame */

static int count_in_tree;

/* The nodes that a refresh has yet to reach, oldest first. Each is there once, however often a
 * game refreshes. */
static struct visit {
    GDObjectInstanceID node;
    UT_hash_handle hh;
} * unvisited;

static void visit_later(variant *node) {
    GDObjectInstanceID id = id_of(node);
    struct visit *visit;
    HASH_FIND(hh, unvisited, &id, sizeof id, visit);
    if (visit) return;
    visit = allocate(sizeof *visit);
    visit->node = id;
    HASH_ADD(hh, unvisited, node, sizeof id, visit);
}

static GDObjectInstanceID take_unvisited(void) {
    struct visit *first = unvisited;
    GDObjectInstanceID node = first->node;
    assert(!first->hh.prev); /* or the analyser takes the head to outlive its deletion */
    HASH_DEL(unvisited, first);
    free(first);
    return node;
}

static void on_node_added(variant *node) {
    if (is_a(node, "GeometryInstance3D") || is_a(node, "CollisionShape3D") || is_a(node, "GridMap"))
        level_add(node);
    else if (is_a(node, "RigidBody3D"))
        contacts_add(node);
}

static void on_node_removed(variant *node) {
    level_remove(node);
    contacts_remove(node);
}

static void on_physics_step(variant *nothing) {
    (void)nothing;
    contacts_report();
}

/* The tree is watched only while it holds a PinnaGeometry. */
static void watch_tree(variant *tree, const char *verb) {
    CALL(tree, verb, of_name("node_added"), of_callback(on_node_added));
    CALL(tree, verb, of_name("node_removed"), of_callback(on_node_removed));
    CALL(tree, verb, of_name("physics_frame"), of_callback(on_physics_step));
}

static void notified(struct instance *self, int what) {
    if ((what != NOTIFICATION_ENTER_TREE && what != NOTIFICATION_EXIT_TREE) || is_in_editor())
        return;
    variant *tree = CALL(of_object(self->object), "get_tree");
    if (what == NOTIFICATION_ENTER_TREE && !count_in_tree++) {
        watch_tree(tree, "connect");
        connection(); /* the frame's end does nothing until the connection has been tried */
    } else if (what == NOTIFICATION_EXIT_TREE && !--count_in_tree) {
        watch_tree(tree, "disconnect");
        while (unvisited) take_unvisited();
        level_forget();
        contacts_forget();
    }
}

static void visit_next(void) {
    SCOPE;
    variant *node = of_id(take_unvisited());
    if (!as_bool(node) || !as_bool(CALL(node, "is_inside_tree"))) return;
    on_node_added(node);
    variant *children = CALL(node, "get_children");
    for (int64_t i = 0, count = size_of(children); i < count; i++) visit_later(item(children, i));
}

void geometry_refresh_some(void) {
    if (!unvisited) return;
    double deadline = os_now() + VISITING_SECONDS;
    do visit_next();
    while (unvisited && os_now() < deadline);
}

static variant *refresh(struct instance *self, variant **arguments) {
    (void)arguments;
    variant *node = of_object(self->object);
    if (as_bool(CALL(node, "is_inside_tree")) && !is_in_editor()) visit_later(node);
    return of_null();
}

static variant *is_sent(struct instance *self, variant **arguments) {
    (void)self, (void)arguments;
    return of_bool((!unvisited && level_is_sent()) || !connection_is_up());
}

static void changed(struct instance *self, int property) {
    (void)property;
    refresh(self, NULL);
}

/* clang-format off */
static const struct property properties[PROPERTY_COUNT + 1] = {
    [MATERIAL] = {"material", TYPE(STRING), .text = "concrete", .hint = HINT_ENUM_SUGGESTION,
        .hint_text = "concrete,brick,stone,marble,tile,plaster,wood,glass,metal,carpet,curtain,"
                     "acoustic_tile,grass,none",
        .help = "What the nodes beneath are made of: one of Pinna's built-in materials, or "
                "[code]none[/code] for what is not heard. The metadata [code]pinna_material[/code] "
                "on a node, or another PinnaGeometry, overrides it from there down."},
    [REPORT_CONTACTS] = {"report_contacts", TYPE(BOOL),
        .help = "Each [RigidBody3D] beneath reports its impacts and slides, with the materials that "
                "meet. The [code]contacts[/code] of a bank say how they sound."},
};

static const struct method methods[] = {
    {"refresh", refresh,
     .help = "Sends all that is beneath again. Call it after changing the cells of a [GridMap], the "
             "points of a shape, or metadata."},
    {"is_sent", is_sent, true, TYPE(BOOL),
     .help = "Whether all geometry has been sent. A large level takes several frames."},
    {0},
};

const struct class geometry_class = {"PinnaGeometry", "Node3D", "Makes the level beneath it heard.",
    "The meshes, CSG shapes, grid maps and collision shapes beneath it block, bend and reflect the "
    "sound of each [PinnaPlayer3D], and follow their nodes. What is hidden or disabled, or beneath a "
    "[CharacterBody3D], is not heard. A collision shape that doubles its body's mesh counts once.",
    .size = sizeof(struct instance), .properties = properties, .methods = methods,
    .changed = changed, .notified = notified};
/* clang-format on */
