/* glTF 1.0 and Draco's compressed meshes, through Assimp. */
#include "rooms/level_formats.h"

#ifndef HAVE_ASSIMP

bool level_read_with_assimp(struct mesh *mesh, const char *path, const char *feature,
                            struct fault *fault) {
    (void)mesh, (void)path;
    return fail(fault, FAULT_UNSUPPORTED,
                "%s needs a pinnactl that is built with Assimp; export it as plain glTF 2.0",
                feature);
}

#else

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

static bool add_faces(struct mesh *mesh, const struct aiMesh *from,
                      const struct aiMatrix4x4 *placement, struct fault *fault) {
    for (const struct aiFace *face = from->mFaces; face < from->mFaces + from->mNumFaces; face++) {
        if (face->mNumIndices != 3) continue;
        vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            if (face->mIndices[i] >= from->mNumVertices)
                return fail(fault, FAULT_BAD_FILE, "a mesh has an index beyond its vertices");
            struct aiVector3D at = from->mVertices[face->mIndices[i]];
            aiTransformVecByMatrix4(&at, placement);
            corners[i] = (vec3){at.x, at.y, at.z};
        }
        if (!mesh_add_triangle(mesh, corners[0], corners[1], corners[2], fault)) return false;
    }
    return true;
}

static bool add_node(struct mesh *mesh, const struct aiScene *scene, const struct aiNode *node,
                     struct aiMatrix4x4 placement, struct fault *fault) {
    aiMultiplyMatrix4(&placement, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *from = scene->mMeshes[node->mMeshes[i]];
        struct aiString name = {0};
        aiGetMaterialString(scene->mMaterials[from->mMaterialIndex], AI_MATKEY_NAME, &name);
        bool is_named = strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0;
        mesh_use_material(mesh, wire_bytes_of(is_named ? name.data : ""));
        if (!add_faces(mesh, from, &placement, fault)) return false;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(mesh, scene, node->mChildren[i], placement, fault)) return false;
    return true;
}

bool level_read_with_assimp(struct mesh *mesh, const char *path, const char *feature,
                            struct fault *fault) {
    const struct aiScene *scene = aiImportFile(path, 0);
    if (!scene) return fail(fault, FAULT_BAD_FILE, "%s: %s", feature, aiGetErrorString());
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    bool is_read = !scene->mRootNode || add_node(mesh, scene, scene->mRootNode, identity, fault);
    aiReleaseImport(scene);
    return is_read;
}

#endif
