/* The version, the limits, and the types that every other part uses. Programs include rigid2d.h. */
#ifndef RIGID2D_BASE_H
#define RIGID2D_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Source that was written for one release compiles and works with every later one. The binary interface is not kept:
   definitions grow, so compile against the headers of the library that you link. */
#define R2_VERSION "0.2.0"
#define R2_VERSION_MAJOR 0
#define R2_VERSION_MINOR 2
#define R2_VERSION_PATCH 0
/* For comparisons, such as #if R2_VERSION_NUMBER >= 200. */
#define R2_VERSION_NUMBER (R2_VERSION_MAJOR * 10000 + R2_VERSION_MINOR * 100 + R2_VERSION_PATCH)

/* Marks what the shared library exports. Its users define R2_SHARED, as the CMake target rigid2d::shared does. */
#ifndef R2_API
#if defined(_WIN32) && defined(R2_BUILDING_SHARED)
#define R2_API __declspec(dllexport)
#elif defined(_WIN32) && defined(R2_SHARED)
#define R2_API __declspec(dllimport)
#elif defined(R2_BUILDING_SHARED) || defined(R2_SHARED)
#define R2_API __attribute__((visibility("default")))
#else
#define R2_API
#endif
#endif

/* ---- Limits ---- */

#define R2_MAX_COORDINATE 1e12 /* of a position, in the caller's units */
#define R2_MIN_SIZE 1e-6       /* of a shape */
#define R2_MAX_SIZE 1e9        /* of a shape, and of a coordinate within one */
#define R2_MAX_CORNERS 16384   /* of a polygon, or of the hull of a cloud */
#define R2_MAX_POINTS 1000000  /* of a cloud, a chain, or an outline with its holes */
#define R2_MAX_CELLS 16777216  /* of tiles, solid or not: 4096 by 4096 */
#define R2_MAX_PIECES 2000000  /* convex pieces of one shape; tiles take one for each rectangle of solid cells */
#define R2_MIN_MASS 1e-15
#define R2_MAX_MASS 1e18
#define R2_MAX_MAGNITUDE 1e24 /* of any other number */
#define R2_MAX_DT 60.0        /* seconds */
#define R2_MAX_SUBSTEPS 64
#define R2_MAX_LAYERS 64
#define R2_MAX_LAYER_NAME 63 /* bytes */
#define R2_MAX_THREADS 64
#define R2_MAX_OBJECTS 4000000      /* each of bodies, colliders, joints and convex pieces; see docs/limits.md */
#define R2_MAX_CONTACTS 2500000     /* per world; also the most pairs that are near without touching */
#define R2_MAX_SAVE_SIZE 2000000000 /* bytes */

/* ---- Basics ---- */

typedef enum r2_status {
  R2_OK,
  R2_INVALID,   /* an argument breaks a rule, or is outside its range */
  R2_DESTROYED, /* a handle's object is gone */
  R2_NO_MEMORY,
  R2_LIMIT,   /* there would be too many points, cells, pieces, layers, objects, contacts or bytes */
  R2_BAD_SAVE /* truncated, altered, foreign or newer */
} r2_status;

typedef struct r2_error {
  char message[320];
} r2_error;

typedef struct r2_vec {
  double x, y;
} r2_vec;

typedef struct r2_aabb {
  r2_vec min, max;
} r2_aabb;

typedef struct r2_pose {
  r2_vec position;
  double angle;
} r2_pose;

/* Scale, then rotation, then position. A NULL transform is the identity. */
typedef struct r2_transform {
  r2_vec position;
  double angle, scale;
} r2_transform;

/* All zero means malloc and free. Blocks need only the alignment of a double. `allocate` may return NULL. A world calls
   its allocator only on the thread that called the world; a shape calls its own on any thread that copies, scales or
   draws it, or releases it last. */
typedef struct r2_allocator {
  void *(*allocate)(void *context, size_t size);
  void (*release)(void *context, void *block, size_t size);
  void *context;
} r2_allocator;

typedef struct r2_shape r2_shape;
typedef struct r2_world r2_world;
typedef struct r2_checkpoint r2_checkpoint;

/* Handles are small values, checked on every call for as long as their world lives. A key of 0 means none. */
typedef struct r2_body {
  r2_world *world;
  uint64_t key;
} r2_body;

typedef struct r2_collider {
  r2_world *world;
  uint64_t key;
} r2_collider;

typedef struct r2_joint {
  r2_world *world;
  uint64_t key;
} r2_joint;

typedef struct r2_character {
  r2_world *world;
  uint64_t key;
} r2_character;

/* R2_VERSION and R2_VERSION_NUMBER, as they were when the library was compiled. */
R2_API const char *r2_version(void);
R2_API int r2_version_number(void);
/* "avx2", "sse2", "neon", "wasm" or "scalar": the best that the CPU has, or a lesser one named by $RIGID2D_SIMD. */
R2_API const char *r2_simd(void);

/* As sin, cos and atan2, but with the same bits on every platform. */
R2_API double r2_sin(double angle);
R2_API double r2_cos(double angle);
R2_API double r2_atan2(double y, double x);

#ifdef __cplusplus
}
#endif

#endif
