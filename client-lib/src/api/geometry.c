#include "send.h"
#include "tables.h"
#include "wait.h"

enum { MATRIX_SIZE = 16 };

void pinna_material_init(pinna_material *material, uint32_t size) {
    sized_write(material, size, &(pinna_material)PINNA_MATERIAL_INIT);
}

void pinna_mesh_options_init(pinna_mesh_options *options, uint32_t size) {
    sized_write(options, size, &(pinna_mesh_options)PINNA_MESH_OPTIONS_INIT);
}

void pinna_acoustics_init(pinna_acoustics *acoustics, uint32_t size) {
    sized_write(acoustics, size, &(pinna_acoustics)PINNA_ACOUSTICS_INIT);
}

static void material_put(pinna_params *params, const char *key, const pinna_material *given) {
    const pinna_material defaults = PINNA_MATERIAL_INIT;
    pinna_material material = defaults;
    sized_read(params, &material, given);
    if (material.name) {
        pinna_params_text(params, key, material.name);
        return;
    }
    pinna_params_begin_map(params, key);
    fields_put(params, material_fields, &material, &defaults);
    pinna_params_end(params);
}

static void materials_put(pinna_params *params, const pinna_mesh_options *options,
                          uint32_t triangle_count) {
    if (options->material) pinna_params_text(params, "material", options->material);
    if (!options->materials) return;
    if (!options->triangle_materials && options->material_count <= 1) {
        if (options->material) params_note_mistake(params, "give material or materials, not both");
        material_put(params, "material", options->materials);
        return;
    }
    pinna_params_begin_list(params, "materials");
    for (uint32_t i = 0; i < options->material_count; i++)
        material_put(params, NULL, sized_item(options->materials, i));
    pinna_params_end(params);
    if (options->triangle_materials)
        pinna_params_bytes(params, "triangle_materials", options->triangle_materials,
                           triangle_count * (uint64_t)sizeof(uint32_t));
}

static pinna_mesh add(pinna_client *client, pinna_params *params, const pinna_mesh_options *given,
                      uint32_t triangle_count) {
    const pinna_mesh_options defaults = PINNA_MESH_OPTIONS_INIT;
    pinna_mesh_options options = defaults;
    sized_read(params, &options, given);
    materials_put(params, &options, triangle_count);
    if (options.transform) params_floats(params, "transform", options.transform, MATRIX_SIZE);
    fields_put(params, mesh_options_fields, &options, &defaults);
    return (pinna_mesh){send_creation(client, "geometry.add", params, NULL)};
}

pinna_mesh pinna_mesh_add(pinna_client *client, const pinna_vec3 *vertices, uint32_t vertex_count,
                          const uint32_t *indices, uint32_t triangle_count,
                          const pinna_mesh_options *options) {
    pinna_params params = {0};
    pinna_params_bytes(&params, "vertices", vertices, vertex_count * (uint64_t)sizeof *vertices);
    pinna_params_bytes(&params, "triangles", indices,
                       triangle_count * (uint64_t)sizeof(uint32_t[3]));
    return add(client, &params, options, triangle_count);
}

pinna_mesh pinna_mesh_add_box(pinna_client *client, pinna_vec3 center, pinna_vec3 size,
                              const pinna_mesh_options *options) {
    pinna_params params = {0};
    pinna_params_begin_map(&params, "box");
    pinna_params_vec3(&params, "center", center);
    pinna_params_vec3(&params, "size", size);
    pinna_params_end(&params);
    return add(client, &params, options, 0);
}

pinna_status pinna_mesh_set_transform(pinna_client *client, pinna_mesh mesh,
                                      const float *transform) {
    pinna_params params = params_about(mesh.id);
    params_floats(&params, "transform", transform, MATRIX_SIZE);
    return send_setting(client, "geometry.set", &params);
}

pinna_status pinna_mesh_free(pinna_client *client, pinna_mesh mesh) {
    return send_about(client, "geometry.free", mesh.id);
}

pinna_status pinna_scene_set_acoustics(pinna_client *client, const pinna_acoustics *given) {
    pinna_params params = {0};
    pinna_acoustics acoustics = PINNA_ACOUSTICS_INIT;
    sized_read(&params, &acoustics, given);
    pinna_params_begin_map(&params, "acoustics");
    fields_put(&params, acoustics_fields, &acoustics, NULL);
    pinna_params_end(&params);
    return send_setting(client, "scene.set", &params);
}

static pinna_path path_get(const struct wire_value *path) {
    const struct wire_value *direction = wire_member(path, "direction");
    return (pinna_path){(int32_t)wire_integer(wire_member(path, "order")),
                        (float)wire_number(wire_member(path, "length")),
                        {(float)wire_number(wire_item(direction, 0)),
                         (float)wire_number(wire_item(direction, 1)),
                         (float)wire_number(wire_item(direction, 2))}};
}

pinna_status pinna_acoustics_probe(pinna_client *client, pinna_vec3 source, pinna_vec3 listener,
                                   pinna_probe *probe, pinna_path *paths, uint32_t path_capacity,
                                   double timeout, pinna_error *error) {
    if (sized_check(probe, error) != PINNA_OK) return PINNA_INVALID;
    pinna_params params = {0};
    pinna_params_vec3(&params, "source", source);
    pinna_params_vec3(&params, "listener", listener);
    pinna_reply *reply;
    pinna_status status = send_and_wait(client, "acoustics.probe", &params, &reply, timeout, error);
    if (status != PINNA_OK) return status;

    const struct wire_value *found = wire_member(reply->value, "paths");
    pinna_probe result = PINNA_PROBE_INIT;
    fields_get(reply->value, probe_fields, &result);
    result.path_count = (uint32_t)wire_count(found);
    result.diffracted = path_get(wire_member(reply->value, "diffracted"));
    sized_write(probe, probe->size, &result);
    for (uint32_t i = 0; paths && i < path_capacity && i < result.path_count; i++)
        paths[i] = path_get(wire_item(found, i));
    pinna_reply_free(reply);
    return PINNA_OK;
}
