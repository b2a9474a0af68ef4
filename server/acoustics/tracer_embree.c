/* The tracer on Embree 3 or 4. A tracer is an RTCDevice, and a tree an RTCScene. */
#include "acoustics/tracer.h"

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

/* A query's context. With `hits`, each hit is noted there and the ray goes on. */
struct query {
#if EMBREE_MAJOR >= 4
    struct RTCRayQueryContext context;
#else
    struct RTCIntersectContext context;
#endif
    struct tree_hit *hits;
    int count, capacity;
};

/* Rays are traced one at a time, so each packet is laid out as a single ray and hit. */
static void note_hit(const struct RTCFilterFunctionNArguments *arguments) {
    struct query *query = (struct query *)arguments->context;
    if (query->count == query->capacity) return;
    query->hits[query->count++] =
        (struct tree_hit){.distance = ((const struct RTCRay *)arguments->ray)->tfar,
                          .triangle = ((const struct RTCHit *)arguments->hit)->primID};
    arguments->valid[0] = 0;
}

#if EMBREE_MAJOR >= 4
#define FILTER_FLAG RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS

static void intersect(RTCScene scene, struct query *query, struct RTCRayHit *ray) {
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    rtcInitRayQueryContext(&query->context);
    arguments.context = &query->context;
    if (query->hits) {
        arguments.filter = note_hit;
        arguments.flags |= RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    }
    rtcIntersect1(scene, ray, &arguments);
}

static void occlude(RTCScene scene, struct RTCRay *ray) {
    rtcOccluded1(scene, ray, NULL);
}
#else
#define FILTER_FLAG RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION

static void intersect(RTCScene scene, struct query *query, struct RTCRayHit *ray) {
    rtcInitIntersectContext(&query->context);
    if (query->hits) query->context.filter = note_hit;
    rtcIntersect1(scene, &query->context, ray);
}

static void occlude(RTCScene scene, struct RTCRay *ray) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, ray);
}
#endif

bool tracer_is_available(void) {
    return true;
}

struct tracer *tracer_create(void) {
    /* Builds stay on the calling worker, and leave the other cores to the game. */
    return (struct tracer *)rtcNewDevice("threads=1,hugepages=0");
}

void tracer_destroy(struct tracer *tracer) {
    if (tracer) rtcReleaseDevice((RTCDevice)tracer);
}

static void attach(RTCScene scene, RTCGeometry geometry, uint32_t id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

/* Embree's calls take NULL objects, and keep their first error for this check. */
static struct tree *commit(RTCDevice device, RTCScene scene) {
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | FILTER_FLAG);
    rtcCommitScene(scene);
    if (rtcGetDeviceError(device) == RTC_ERROR_NONE) return (struct tree *)scene;
    tree_destroy((struct tree *)scene);
    return NULL;
}

struct tree *tree_of_triangles(struct tracer *tracer, const vec3 *vertices, uint32_t vertex_count,
                               const uint32_t (*triangles)[3], uint32_t triangle_count,
                               uint32_t stride) {
    RTCDevice device = (RTCDevice)tracer;
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices, 0,
                               sizeof *vertices, vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles, 0,
                               stride * sizeof *triangles, triangle_count / stride);
    attach(scene, geometry, 0);
    return commit(device, scene);
}

struct tree *tree_of_trees(struct tracer *tracer, const struct tree_member *members,
                           uint32_t count) {
    RTCDevice device = (RTCDevice)tracer;
    RTCScene scene = rtcNewScene(device);
    for (uint32_t i = 0; i < count; i++) {
        if (!members[i].tree) continue;
        RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, (RTCScene)members[i].tree);
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &members[i].map);
        attach(scene, geometry, i);
    }
    return commit(device, scene);
}

void tree_destroy(struct tree *tree) {
    if (tree) rtcReleaseScene((RTCScene)tree);
}

/* Embree's traversal is undefined for a ray that is not finite, or nearly so. */
static bool convert(const struct ray *ray, struct RTCRay *converted) {
    vec3 from = ray->origin, along = ray->direction;
    *converted = (struct RTCRay){.org_x = from.x,
                                 .org_y = from.y,
                                 .org_z = from.z,
                                 .dir_x = along.x,
                                 .dir_y = along.y,
                                 .dir_z = along.z,
                                 .tfar = ray->length,
                                 .mask = UINT32_MAX};
    return ray->length > 0 && vec3_dot(from, from) + vec3_dot(along, along) < 1e32f;
}

static bool trace(const struct tree *tree, const struct ray *ray, struct query *query,
                  struct RTCRayHit *result) {
    if (!convert(ray, &result->ray)) return false;
    result->hit.geomID = result->hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    intersect((RTCScene)tree, query, result);
    return result->hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

bool tree_first_hit(const struct tree *tree, const struct ray *ray, struct tree_hit *hit) {
    struct query query = {0};
    struct RTCRayHit result;
    if (!trace(tree, ray, &query, &result)) return false;
    *hit = (struct tree_hit){result.ray.tfar, result.hit.instID[0], result.hit.primID};
    return true;
}

bool tree_blocks(const struct tree *tree, const struct ray *ray) {
    struct RTCRay converted;
    if (!convert(ray, &converted)) return false;
    occlude((RTCScene)tree, &converted);
    return converted.tfar < 0;
}

int tree_all_hits(const struct tree *tree, const struct ray *ray, struct tree_hit *hits,
                  int capacity) {
    struct query query = {.hits = hits, .capacity = capacity};
    struct RTCRayHit result;
    trace(tree, ray, &query, &result);
    return query.count;
}
