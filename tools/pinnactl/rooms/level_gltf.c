/* glTF 2.0: the triangles of the default scene, each where its node and instance put it. */
#include "base/numbers.h"
#include "rooms/gltf_file.h"
#include "rooms/level_formats.h"

#define DRACO "KHR_draco_mesh_compression"
#define INSTANCING "EXT_mesh_gpu_instancing"
#define VISIBILITY "KHR_node_visibility"
#define QUANTIZATION "KHR_mesh_quantization"

enum { DEEPEST = 1024, MOST_STEPS = 8 * MESH_MOST_TRIANGLES };
enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

struct reader {
    struct gltf_file file;
    struct mesh *mesh;
    struct fault *fault;
    size_t steps; /* nodes can share children, so a small file could take for ever */
    bool has_met_draco;
};

/* Three axes and an origin. */
struct placement {
    double columns[4][3];
};

static const struct placement IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static struct placement combine(const struct placement *outer, struct placement inner) {
    struct placement both = {0};
    memcpy(both.columns[3], outer->columns[3], sizeof both.columns[3]);
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
            for (int i = 0; i < 3; i++)
                both.columns[column][row] += outer->columns[i][row] * inner.columns[column][i];
    return both;
}

/* A node and an instance have the same three parts, under different keys. */
enum { TRANSLATION, ROTATION, SCALE, PARTS };
static const struct {
    const char *of_node, *of_instance;
    size_t width;
} PART_KEYS[] = {
    {"translation", "TRANSLATION", 3}, {"rotation", "ROTATION", 4}, {"scale", "SCALE", 3}};

struct pose {
    double parts[PARTS][4];
};

static const struct pose AT_REST = {{{0}, {0, 0, 0, 1}, {1, 1, 1}}};

static struct placement place(const struct pose *pose) {
    const double *q = pose->parts[ROTATION];
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    double s = norm > 0 ? 2 / norm : 0;
    struct placement placement = {
        {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
         {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
         {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}}};
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 3; row++) placement.columns[axis][row] *= pose->parts[SCALE][axis];
        placement.columns[3][axis] = pose->parts[TRANSLATION][axis];
    }
    return placement;
}

static bool read_numbers(const struct wire_value *node, const char *key, size_t count, double *out,
                         struct fault *fault) {
    const struct wire_value *list = wire_member(node, key);
    for (size_t i = 0; list && i < count; i++) {
        if (wire_count(list) != count || wire_kind(wire_item(list, i)) != WIRE_FLOAT)
            return fail(fault, FAULT_BAD_FILE, "a node's %s must be %zu numbers", key, count);
        out[i] = wire_number(wire_item(list, i));
    }
    return true;
}

static bool place_node(const struct wire_value *node, struct placement *placement,
                       struct fault *fault) {
    struct pose pose = AT_REST;
    double matrix[16] = {0};
    for (int i = 0; i < PARTS; i++)
        if (!read_numbers(node, PART_KEYS[i].of_node, PART_KEYS[i].width, pose.parts[i], fault))
            return false;
    if (!read_numbers(node, "matrix", COUNT_OF(matrix), matrix, fault)) return false;
    *placement = place(&pose);
    for (size_t column = 0; wire_member(node, "matrix") && column < 4; column++)
        memcpy(placement->columns[column], matrix + 4 * column, sizeof placement->columns[column]);
    return true;
}

static const struct wire_value *extension(const struct wire_value *object, const char *name) {
    return wire_member(wire_member(object, "extensions"), name);
}

static bool take_step(struct reader *reader) {
    return ++reader->steps <= MOST_STEPS ||
           fail(reader->fault, FAULT_LIMIT, "over the limit of %d nodes, instances and morphs",
                MOST_STEPS);
}

/* One drawing of one primitive. */
struct drawing {
    const struct placement *placement;
    const struct wire_value *targets, *weights; /* morph targets, and how much of each */
    struct gltf_array positions, indices;
};

static bool add_position(struct gltf_array array, double index, double weight, double sum[3],
                         struct fault *fault) {
    if (!(index >= 0 && index < (double)array.count))
        return fail(fault, FAULT_BAD_FILE, "it has the index %g, but %zu vertices", index,
                    array.count);
    for (size_t i = 0; i < 3; i++) sum[i] += weight * array.numbers[3 * (size_t)index + i];
    return true;
}

static bool find_corner(struct reader *reader, const struct drawing *drawing, size_t number,
                        vec3 *corner) {
    double index = drawing->indices.numbers ? drawing->indices.numbers[number] : (double)number;
    struct placement point = {0};
    if (!add_position(drawing->positions, index, 1, point.columns[3], reader->fault)) return false;
    for (size_t i = 0; i < MIN(wire_count(drawing->targets), wire_count(drawing->weights)); i++) {
        const struct wire_value *target = wire_member(wire_item(drawing->targets, i), "POSITION");
        double weight = wire_number(wire_item(drawing->weights, i));
        struct gltf_array offsets;
        if (weight && target &&
            !(take_step(reader) && gltf_read(&reader->file, target, 3, &offsets, reader->fault) &&
              add_position(offsets, index, weight, point.columns[3], reader->fault)))
            return false;
    }
    point = combine(drawing->placement, point);
    const double *at = point.columns[3];
    *corner = (vec3){(float)at[0], (float)at[1], (float)at[2]};
    return true;
}

static bool is_mirrored(const struct placement *placement) {
    const double *x = placement->columns[0], *y = placement->columns[1], *z = placement->columns[2];
    return x[0] * (y[1] * z[2] - y[2] * z[1]) + x[1] * (y[2] * z[0] - y[0] * z[2]) +
               x[2] * (y[0] * z[1] - y[1] * z[0]) <
           0;
}

static bool add_triangles(struct reader *reader, const struct drawing *drawing, int64_t mode) {
    size_t count = drawing->indices.numbers ? drawing->indices.count : drawing->positions.count;
    bool mirrored = is_mirrored(drawing->placement);
    for (size_t i = 0; i + 2 < count; i += mode == TRIANGLES ? 3 : 1) {
        bool flips = mirrored != (mode == TRIANGLE_STRIP && i % 2);
        vec3 a, b, c;
        if (!find_corner(reader, drawing, mode == TRIANGLE_FAN ? 0 : i, &a) ||
            !find_corner(reader, drawing, i + 1 + flips, &b) ||
            !find_corner(reader, drawing, i + 2 - flips, &c) ||
            !mesh_add_triangle(reader->mesh, a, b, c, reader->fault))
            return false;
    }
    return true;
}

static bool add_primitive(struct reader *reader, const struct wire_value *primitive,
                          struct drawing drawing) {
    struct gltf_file *file = &reader->file;
    struct fault *fault = reader->fault;
    const struct wire_value *positions =
        wire_member(wire_member(primitive, "attributes"), "POSITION");
    const struct wire_value *indices = wire_member(primitive, "indices");
    const struct wire_value *material = wire_member(primitive, "material");
    const struct wire_value *given_mode = wire_member(primitive, "mode");
    int64_t mode = given_mode ? wire_integer(given_mode) : TRIANGLES;
    if (mode < 0 || mode > TRIANGLE_FAN) return fail(fault, FAULT_BAD_FILE, "its mode is unknown");
    if (!positions || mode < TRIANGLES) return true; /* points and lines are no surfaces */
    reader->has_met_draco =
        extension(primitive, DRACO) &&
        !wire_member(gltf_item(file, "accessors", positions, fault), "bufferView");
    if (reader->has_met_draco) return false;
    if (material && !(material = gltf_item(file, "materials", material, fault))) return false;
    mesh_use_material(reader->mesh, wire_data(wire_member(material, "name")));
    drawing.targets = wire_member(primitive, "targets");
    return gltf_read(file, positions, 3, &drawing.positions, fault) &&
           (!indices || gltf_read(file, indices, 1, &drawing.indices, fault)) &&
           add_triangles(reader, &drawing, mode);
}

static bool add_mesh(struct reader *reader, const struct wire_value *node,
                     struct placement placement) {
    const struct wire_value *index = wire_member(node, "mesh");
    const struct wire_value *mesh = gltf_item(&reader->file, "meshes", index, reader->fault);
    if (!mesh || !take_step(reader)) return false;
    const struct wire_value *primitives = wire_member(mesh, "primitives");
    struct drawing drawing = {.placement = &placement, .weights = wire_member(node, "weights")};
    if (!drawing.weights) drawing.weights = wire_member(mesh, "weights");
    for (size_t i = 0; i < wire_count(primitives); i++)
        if (!take_step(reader) || !add_primitive(reader, wire_item(primitives, i), drawing))
            return fault_prefix(reader->fault, "meshes[%g]", wire_number(index)), false;
    return true;
}

/* A node with no instances is drawn once. */
static bool add_instances(struct reader *reader, const struct wire_value *node,
                          const struct placement *placement) {
    const struct wire_value *attributes = wire_member(extension(node, INSTANCING), "attributes");
    struct gltf_array arrays[PARTS] = {0};
    size_t count = SIZE_MAX;
    for (int part = 0; part < PARTS; part++) {
        const struct wire_value *index = wire_member(attributes, PART_KEYS[part].of_instance);
        if (!index) continue;
        if (!gltf_read(&reader->file, index, PART_KEYS[part].width, &arrays[part], reader->fault))
            return false;
        if (count != SIZE_MAX && count != arrays[part].count)
            return fail(reader->fault, FAULT_BAD_FILE, INSTANCING ": the counts differ");
        count = arrays[part].count;
    }
    for (size_t i = 0; i < (count == SIZE_MAX ? 1 : count); i++) {
        struct pose pose = AT_REST;
        for (int part = 0; part < PARTS; part++)
            if (arrays[part].numbers)
                memcpy(pose.parts[part], arrays[part].numbers + i * PART_KEYS[part].width,
                       PART_KEYS[part].width * sizeof(double));
        if (!add_mesh(reader, node, combine(placement, place(&pose)))) return false;
    }
    return true;
}

static bool add_nodes(struct reader *reader, const struct wire_value *indices,
                      const struct placement *parent, int depth) {
    if (depth > DEEPEST)
        return fail(reader->fault, FAULT_BAD_FILE,
                    "its nodes form a circle, or nest deeper than %d", DEEPEST);
    for (size_t i = 0; i < wire_count(indices); i++) {
        const struct wire_value *node =
            gltf_item(&reader->file, "nodes", wire_item(indices, i), reader->fault);
        struct placement placement;
        if (!node || !take_step(reader) || !place_node(node, &placement, reader->fault))
            return false;
        const struct wire_value *visible = wire_member(extension(node, VISIBILITY), "visible");
        if (visible && !wire_bool(visible)) continue;
        placement = combine(parent, placement);
        if ((wire_member(node, "mesh") && !add_instances(reader, node, &placement)) ||
            !add_nodes(reader, wire_member(node, "children"), &placement, depth + 1))
            return false;
    }
    return true;
}

/* Whether the extension is one that is read here, or one that moves no surface. */
static bool is_understood(const char *name) {
    static const char *const PARTS_OF_NAMES[] = {
        DRACO,      INSTANCING,    VISIBILITY, QUANTIZATION,  "_materials_", "_texture_",
        "_lights_", "_techniques", "_audio",   "_animation_", "_xmp",        "_packing_"};
    for (size_t i = 0; i < COUNT_OF(PARTS_OF_NAMES); i++)
        if (strstr(name, PARTS_OF_NAMES[i])) return true;
    return false;
}

static bool add_scene(struct reader *reader) {
    const struct wire_value *json = reader->file.json;
    const struct wire_value *required = wire_member(json, "extensionsRequired");
    for (size_t i = 0; i < wire_count(required); i++) {
        const char *name = wire_arena_text(reader->file.arena, wire_data(wire_item(required, i)));
        if (!name) return fail_no_memory(reader->fault);
        if (!is_understood(name))
            return fail(reader->fault, FAULT_UNSUPPORTED,
                        "it requires %.100s, which Pinna does not read; export it without", name);
    }
    const struct wire_value *index = wire_member(json, "scene");
    const struct wire_value *scene = index
                                         ? gltf_item(&reader->file, "scenes", index, reader->fault)
                                         : wire_item(wire_member(json, "scenes"), 0);
    if (!index && !scene) return fail(reader->fault, FAULT_BAD_FILE, "it has no scene");
    return scene && add_nodes(reader, wire_member(scene, "nodes"), &IDENTITY, 0);
}

/* Assimp unpacks Draco, but would pass over these extensions. */
static bool suits_assimp(const struct gltf_file *file, struct fault *fault) {
    static const char *const IGNORED[] = {INSTANCING, VISIBILITY, QUANTIZATION};
    const struct wire_value *used = wire_member(file->json, "extensionsUsed");
    for (size_t i = 0; i < wire_count(used); i++)
        for (size_t n = 0; n < COUNT_OF(IGNORED); n++)
            if (wire_bytes_equal(wire_data(wire_item(used, i)), IGNORED[n]))
                return fail(fault, FAULT_UNSUPPORTED,
                            "Pinna does not read " DRACO " together with %s; export it without "
                            "compression",
                            IGNORED[n]);
    return true;
}

bool level_read_gltf(struct mesh *mesh, const char *path, struct wire_bytes file,
                     struct fault *fault) {
    struct reader reader = {.mesh = mesh, .fault = fault};
    *fault = (struct fault){0};
    bool is_read = gltf_open(&reader.file, path, file, fault) &&
                   (reader.file.is_version_1 ? level_read_with_assimp(mesh, path, "glTF 1.0", fault)
                                             : add_scene(&reader));
    if (reader.has_met_draco) {
        mesh_clear(mesh);
        is_read =
            suits_assimp(&reader.file, fault) && level_read_with_assimp(mesh, path, DRACO, fault);
    }
    gltf_close(&reader.file);
    return is_read;
}
