/* rigid2d: a 2D rigid-body physics engine. This header is the whole public C API.

   Units are the caller's own. Angles are radians, positive from +x toward +y, and do not wrap. Defaults given in metres
   are multiplied by the world's units_per_meter.

   A call that can fail returns a status. On failure it has changed nothing (but see r2_world_step), and its message is
   in the r2_error that it was given (which may be NULL) or, for a call on a world or a handle, in r2_world_error().

   Start every *_def from its default function, so that fields added later get their defaults.

   A list result (`const T **items, int *count`) belongs to the world, and lasts until the next call that changes that
   world or returns another list.

   One thread at a time may use a world, queries included. Worlds are independent, and shapes are shared freely. */
#ifndef RIGID2D_H
#define RIGID2D_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define R2_VERSION "0.1.0"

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

const char *r2_version(void);
/* "avx2", "sse2", "neon" or "scalar": the best that the CPU has, or a lesser one named by $RIGID2D_SIMD. */
const char *r2_simd(void);

/* The same bits on every platform. */
double r2_sin(double angle);
double r2_cos(double angle);
double r2_atan2(double y, double x);

/* ---- Shapes ---- */

typedef enum r2_shape_type {
  R2_CIRCLE,
  R2_BOX,
  R2_POLYGON,
  R2_HULL, /* only in a definition: the result is an R2_POLYGON */
  R2_CAPSULE,
  R2_SEGMENT,
  R2_OUTLINE,
  R2_CHAIN,
  R2_TILES
} r2_shape_type;

typedef struct r2_ring {
  const r2_vec *points;
  int count;
} r2_ring;

/* Each type reads only its own fields. Everything is copied. */
typedef struct r2_shape_def {
  r2_shape_type type;
  double radius;        /* circle, capsule; the rounding of a box or polygon */
  double width, height; /* box; one cell of tiles, where a negative height runs the rows toward -y */
  r2_vec start, end;    /* capsule, segment */
  const r2_vec *points; /* polygon, hull, outline, chain */
  int point_count;
  const r2_ring *holes; /* outline */
  int hole_count;
  bool loop;            /* chain */
  const uint8_t *cells; /* tiles: rows * columns bytes, row by row, 0 for empty */
  int rows, columns;
  r2_transform transform;
  r2_allocator allocator;
} r2_shape_def;

typedef struct r2_mass_properties {
  double mass, inertia; /* inertia is about the centroid */
  r2_vec centroid;
} r2_mass_properties;

r2_shape_def r2_default_shape_def(r2_shape_type type);

/* A new shape has one reference, the caller's. A collider takes its own. */
r2_status r2_shape_create(const r2_shape_def *def, r2_shape **shape, r2_error *error);
r2_status r2_shape_circle(double radius, r2_shape **shape, r2_error *error);
r2_status r2_shape_box(double width, double height, r2_shape **shape, r2_error *error);
r2_status r2_shape_transformed(const r2_shape *shape, const r2_transform *transform, r2_shape **copy, r2_error *error);
r2_status r2_shape_centered(const r2_shape *shape, r2_shape **copy, r2_error *error);
r2_shape *r2_shape_retain(const r2_shape *shape);
void r2_shape_release(r2_shape *shape); /* NULL is harmless */

r2_shape_type r2_shape_get_type(const r2_shape *shape);
double r2_shape_area(const r2_shape *shape);
r2_vec r2_shape_centroid(const r2_shape *shape);
double r2_shape_radius(const r2_shape *shape); /* or rounding */
r2_vec r2_shape_size(const r2_shape *shape);   /* a box's own width and height; for others, those of the bounds */
size_t r2_shape_bytes(const r2_shape *shape);
r2_status r2_shape_inertia(const r2_shape *shape, double mass, double *inertia, r2_error *error);
r2_status r2_shape_mass_properties(const r2_shape *shape, double density, r2_mass_properties *result, r2_error *error);
int r2_shape_vertex_count(const r2_shape *shape);
/* Fills r2_shape_vertex_count() places: a circle's centre; the points of a capsule, segment or chain; the corners of a
   box or polygon, without its rounding; an outline's outer ring; for tiles, four corners for each of the rectangles
   that the solid cells merge into. Corners run counter-clockwise. */
r2_status r2_shape_vertices(const r2_shape *shape, const r2_transform *transform, r2_vec *vertices, r2_error *error);
r2_status r2_shape_aabb(const r2_shape *shape, const r2_transform *transform, r2_aabb *bounds, r2_error *error);
/* The boundary counts as inside. */
r2_status r2_shape_contains(const r2_shape *shape, r2_vec point, const r2_transform *transform, bool *inside,
                            r2_error *error);

typedef struct r2_collision {
  int point_count; /* 0 where the shapes do not overlap */
  r2_vec normal;   /* from a to b */
  double depth;
  r2_vec points[2];
} r2_collision;

typedef struct r2_separation {
  double distance; /* 0 where the shapes overlap */
  r2_vec point_a, point_b;
} r2_separation;

/* Merely touching is not overlapping. Of shapes with several convex pieces, it gives the deepest contact that is not on
   a join. For this and r2_distance, a scale other than 1 costs a temporary copy of the shape. */
r2_status r2_collide(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                     const r2_transform *transform_b, r2_collision *result, r2_error *error);
r2_status r2_distance(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                      const r2_transform *transform_b, r2_separation *result, r2_error *error);

/* ---- Worlds ---- */

/* A host's own task system. During a step the world calls `start` up to threads - 1 times, and before the step returns
   it calls `finish` on each result that was not NULL; `finish` returns once that task has run. Tasks may run on any
   thread, late or one after another (even inside `finish`), but never inside `start`. */
typedef struct r2_scheduler {
  void *(*start)(void *context, void (*task)(void *argument), void *argument);
  void (*finish)(void *context, void *started);
  void *context;
} r2_scheduler;

typedef struct r2_world_def {
  r2_vec gravity;
  double units_per_meter; /* fixed */
  int substeps;
  bool can_sleep;
  bool has_bounce_threshold, has_max_speed; /* otherwise 1 m/s and 1000 m/s */
  double bounce_threshold, max_speed;
  const char *const *layers; /* besides "default", which is layer 0 */
  int layer_count;
  double fixed_dt;
  int threads;
  r2_scheduler scheduler; /* all zero: the world's own pool */
  r2_allocator allocator;
  void *data;
} r2_world_def;

#define R2_MAX_PHASES 16

typedef struct r2_stats {
  int bodies, awake, colliders, contacts, joints;
  size_t bytes;
  int phase_count; /* the phases may change between versions */
  const char *phase_names[R2_MAX_PHASES];
  double phase_ms[R2_MAX_PHASES];
} r2_stats;

r2_world_def r2_default_world_def(void);
r2_status r2_world_create(const r2_world_def *def, r2_world **world, r2_error *error);
void r2_world_destroy(r2_world *world); /* NULL is harmless; the world's handles must not be used afterwards */
/* The message of the last failed call. */
const char *r2_world_error(const r2_world *world);

/* Advances by dt seconds, then clears forces. A step that fails has moved nothing and may be tried
   again, but has cleared the events and may have renewed contacts. */
r2_status r2_world_step(r2_world *world, double dt);

typedef void r2_step_callback(void *context, r2_world *world, double dt);
/* Takes the steps of fixed_dt that are due, 8 at most. The callbacks and `steps` may be NULL. A callback
   may do anything but destroy the world. If a step fails, `elapsed` has been counted: try again with 0. */
r2_status r2_world_update(r2_world *world, double elapsed, r2_step_callback *before_step, r2_step_callback *after_step,
                          void *context, int *steps);
/* r2_world_update in parts, for a host that runs the loop: begin, then a due step `due` times, then end. After a due
   step the events are that step's; after the end, those of all. An update that is never ended does no harm. */
r2_status r2_world_begin_update(r2_world *world, double elapsed, int *due);
r2_status r2_world_take_due_step(r2_world *world);
void r2_world_end_update(r2_world *world);

r2_vec r2_world_gravity(const r2_world *world);
double r2_world_units_per_meter(const r2_world *world);
int r2_world_substeps(const r2_world *world);
bool r2_world_can_sleep(const r2_world *world);
double r2_world_bounce_threshold(const r2_world *world);
double r2_world_max_speed(const r2_world *world);
double r2_world_fixed_dt(const r2_world *world);
int r2_world_threads(const r2_world *world);
void *r2_world_data(const r2_world *world);
size_t r2_world_bytes(const r2_world *world);
uint64_t r2_world_step_count(const r2_world *world); /* of the steps taken on this timeline */
r2_stats r2_world_stats(const r2_world *world);

r2_status r2_world_set_gravity(r2_world *world, r2_vec gravity);
r2_status r2_world_set_substeps(r2_world *world, int substeps);
r2_status r2_world_set_can_sleep(r2_world *world, bool can_sleep);
r2_status r2_world_set_bounce_threshold(r2_world *world, double speed);
r2_status r2_world_set_max_speed(r2_world *world, double speed);
r2_status r2_world_set_fixed_dt(r2_world *world, double dt);
r2_status r2_world_set_threads(r2_world *world, int threads);
void r2_world_set_data(r2_world *world, void *data);

/* Layers are numbered from 0 in the order of their declaration. Adding a name twice gives the same layer. */
r2_status r2_world_add_layer(r2_world *world, const char *name, int *layer);
r2_status r2_world_find_layer(r2_world *world, const char *name, int *layer);
int r2_world_layer_count(const r2_world *world);
/* NULL if there is no such layer. It lasts until a layer is added or the world is restored. */
const char *r2_world_layer_name(const r2_world *world, int layer);
r2_status r2_world_collides(r2_world *world, int layer_a, int layer_b, bool *collides);
r2_status r2_world_set_collides(r2_world *world, int layer_a, int layer_b, bool collides);

/* In id order. */
r2_status r2_world_bodies(r2_world *world, const r2_body **bodies, int *count);
r2_status r2_world_joints(r2_world *world, const r2_joint **joints, int *count);
r2_status r2_world_characters(r2_world *world, const r2_character **characters, int *count);
/* A key of 0 where nothing has that id. */
r2_body r2_world_body(r2_world *world, uint64_t id);
r2_collider r2_world_collider(r2_world *world, uint64_t id);
r2_joint r2_world_joint(r2_world *world, uint64_t id);
r2_character r2_world_character(r2_world *world, uint64_t id);

/* ---- Bodies ---- */

typedef enum r2_body_type { R2_STATIC, R2_KINEMATIC, R2_DYNAMIC } r2_body_type;

typedef struct r2_body_def {
  r2_body_type type;
  r2_vec position; /* of the origin */
  double angle, scale;
  r2_vec velocity; /* of the centre of mass */
  double angular_velocity;
  bool has_mass, has_inertia, has_local_center; /* otherwise they come from the colliders */
  double mass, inertia;
  r2_vec local_center;
  double linear_damping, angular_damping, gravity_scale;
  bool fixed_rotation, bullet, can_sleep, awake, enabled;
  void *data;
} r2_body_def;

typedef struct r2_collider_def {
  const r2_shape *shape;
  double density, friction, restitution, rolling_resistance, surface_speed;
  bool sensor;
  bool has_one_way, has_hit_threshold;
  r2_vec one_way; /* in the body's frame: solid only to what comes from that side */
  double hit_threshold;
  int layer, group;
  void *data;
} r2_collider_def;

r2_body_def r2_default_body_def(void);
r2_collider_def r2_default_collider_def(void);

/* With `collider`, which may be NULL, it makes the first collider too. */
r2_status r2_world_add_body(r2_world *world, const r2_body_def *def, const r2_collider_def *collider, r2_body *body);
void r2_body_destroy(r2_body body); /* with its colliders, joints and character; harmless twice */
bool r2_body_valid(r2_body body);

r2_status r2_body_id(r2_body body, uint64_t *id);
r2_status r2_body_data(r2_body body, void **data);
r2_status r2_body_get_type(r2_body body, r2_body_type *type);
r2_status r2_body_position(r2_body body, r2_vec *position);
r2_status r2_body_angle(r2_body body, double *angle);
r2_status r2_body_scale(r2_body body, double *scale);
r2_status r2_body_velocity(r2_body body, r2_vec *velocity);
r2_status r2_body_angular_velocity(r2_body body, double *angular_velocity);
r2_status r2_body_mass(r2_body body, double *mass);
r2_status r2_body_inertia(r2_body body, double *inertia);
r2_status r2_body_local_center(r2_body body, r2_vec *center);
r2_status r2_body_linear_damping(r2_body body, double *damping);
r2_status r2_body_angular_damping(r2_body body, double *damping);
r2_status r2_body_gravity_scale(r2_body body, double *scale);
r2_status r2_body_fixed_rotation(r2_body body, bool *fixed_rotation);
r2_status r2_body_bullet(r2_body body, bool *bullet);
r2_status r2_body_can_sleep(r2_body body, bool *can_sleep);
r2_status r2_body_awake(r2_body body, bool *awake);
r2_status r2_body_enabled(r2_body body, bool *enabled);

r2_status r2_body_set_data(r2_body body, void *data);
r2_status r2_body_set_type(r2_body body, r2_body_type type);
r2_status r2_body_set_position(r2_body body, r2_vec position);
r2_status r2_body_set_angle(r2_body body, double angle);
r2_status r2_body_set_scale(r2_body body, double scale);
r2_status r2_body_set_velocity(r2_body body, r2_vec velocity);
r2_status r2_body_set_angular_velocity(r2_body body, double angular_velocity);
/* NULL goes back to the value from the colliders. */
r2_status r2_body_set_mass(r2_body body, const double *mass);
r2_status r2_body_set_inertia(r2_body body, const double *inertia);
r2_status r2_body_set_local_center(r2_body body, const r2_vec *center);
r2_status r2_body_set_linear_damping(r2_body body, double damping);
r2_status r2_body_set_angular_damping(r2_body body, double damping);
r2_status r2_body_set_gravity_scale(r2_body body, double scale);
r2_status r2_body_set_fixed_rotation(r2_body body, bool fixed_rotation);
r2_status r2_body_set_bullet(r2_body body, bool bullet);
r2_status r2_body_set_can_sleep(r2_body body, bool can_sleep);
r2_status r2_body_set_awake(r2_body body, bool awake);
r2_status r2_body_set_enabled(r2_body body, bool enabled);

/* Forces last for one step; impulses act at once. `pos` is an offset from the centre of mass, along the world's axes.
 */
r2_status r2_body_add_force(r2_body body, r2_vec force);
r2_status r2_body_add_torque(r2_body body, double torque);
r2_status r2_body_add_force_at_pos(r2_body body, r2_vec force, r2_vec pos);
r2_status r2_body_add_force_at_world_point(r2_body body, r2_vec force, r2_vec point);
r2_status r2_body_add_impulse(r2_body body, r2_vec impulse);
r2_status r2_body_add_angular_impulse(r2_body body, double impulse);
r2_status r2_body_add_impulse_at_pos(r2_body body, r2_vec impulse, r2_vec pos);
r2_status r2_body_add_impulse_at_world_point(r2_body body, r2_vec impulse, r2_vec point);
r2_status r2_body_force(r2_body body, r2_vec *force);
r2_status r2_body_torque(r2_body body, double *torque);

r2_status r2_body_center_of_mass(r2_body body, r2_vec *center);
r2_status r2_body_velocity_at(r2_body body, r2_vec point, r2_vec *velocity);
r2_status r2_body_aabb(r2_body body, r2_aabb *bounds);
/* Local points, the local centre included, are in the coordinates of the body's shapes: before its scale. */
r2_status r2_body_to_world(r2_body body, r2_vec local_point, r2_vec *world_point);
r2_status r2_body_to_local(r2_body body, r2_vec world_point, r2_vec *local_point);
r2_status r2_body_pose(r2_body body, r2_pose *pose);
r2_status r2_body_interpolated(r2_body body, r2_pose *pose);
/* A kinematic body travels there during the next step, then stops. A NULL angle keeps the present one. */
r2_status r2_body_move_to(r2_body body, r2_vec position, const double *angle);
r2_status r2_body_drop_through(r2_body body);

r2_status r2_body_add_collider(r2_body body, const r2_collider_def *def, r2_collider *collider);
r2_status r2_body_collider(r2_body body, r2_collider *first);
r2_status r2_body_colliders(r2_body body, const r2_collider **colliders, int *count);
r2_status r2_body_joints(r2_body body, const r2_joint **joints, int *count);
r2_status r2_body_character(r2_body body, r2_character *character);

/* ---- Colliders ---- */

void r2_collider_destroy(r2_collider collider); /* a character's first collider goes only with the character */
bool r2_collider_valid(r2_collider collider);

r2_status r2_collider_id(r2_collider collider, uint64_t *id);
r2_status r2_collider_data(r2_collider collider, void **data); /* falls back to the body's */
r2_status r2_collider_body(r2_collider collider, r2_body *body);
r2_status r2_collider_shape(r2_collider collider, const r2_shape **shape); /* borrowed */
r2_status r2_collider_density(r2_collider collider, double *density);
r2_status r2_collider_friction(r2_collider collider, double *friction);
r2_status r2_collider_restitution(r2_collider collider, double *restitution);
r2_status r2_collider_rolling_resistance(r2_collider collider, double *resistance);
r2_status r2_collider_surface_speed(r2_collider collider, double *speed);
r2_status r2_collider_sensor(r2_collider collider, bool *sensor);
r2_status r2_collider_one_way(r2_collider collider, bool *is_set, r2_vec *direction);
r2_status r2_collider_hit_threshold(r2_collider collider, bool *is_set, double *threshold);
r2_status r2_collider_layer(r2_collider collider, int *layer);
r2_status r2_collider_group(r2_collider collider, int *group);

r2_status r2_collider_set_data(r2_collider collider, void *data);
r2_status r2_collider_set_shape(r2_collider collider, const r2_shape *shape);
r2_status r2_collider_set_density(r2_collider collider, double density);
r2_status r2_collider_set_friction(r2_collider collider, double friction);
r2_status r2_collider_set_restitution(r2_collider collider, double restitution);
r2_status r2_collider_set_rolling_resistance(r2_collider collider, double resistance);
r2_status r2_collider_set_surface_speed(r2_collider collider, double speed);
r2_status r2_collider_set_sensor(r2_collider collider, bool sensor);
r2_status r2_collider_set_one_way(r2_collider collider, const r2_vec *direction);       /* NULL turns it off */
r2_status r2_collider_set_hit_threshold(r2_collider collider, const double *threshold); /* NULL turns it off */
r2_status r2_collider_set_layer(r2_collider collider, int layer);
r2_status r2_collider_set_group(r2_collider collider, int group);

/* In world space. */
r2_status r2_collider_vertices(r2_collider collider, const r2_vec **vertices, int *count);
r2_status r2_collider_aabb(r2_collider collider, r2_aabb *bounds);
r2_status r2_collider_contains(r2_collider collider, r2_vec point, bool *inside);

/* ---- Queries ---- */

/* A NULL filter is the default one: every layer, no sensors. */
typedef struct r2_filter {
  uint64_t layers; /* bit n admits layer n */
  const r2_body *ignore;
  int ignore_count;
  bool sensors;
  bool inside; /* a cast that starts in a shape hits it at fraction 0 */
} r2_filter;

typedef struct r2_hit {
  r2_collider collider; /* a key of 0 for a miss */
  r2_vec point, normal; /* the normal points out of the surface */
  double fraction;
} r2_hit;

typedef struct r2_nearest {
  r2_collider collider; /* a key of 0 where nothing is in range */
  r2_vec point;
  double distance;
} r2_nearest;

typedef struct r2_contact {
  r2_collider other;
  r2_vec point, normal; /* the normal points toward `other` */
  double impulse;       /* the last step's total */
} r2_contact;

r2_filter r2_default_filter(void);

r2_status r2_world_raycast(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter, r2_hit *hit);
r2_status r2_world_raycast_all(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter, const r2_hit **hits,
                               int *count);
r2_status r2_world_shapecast(r2_world *world, const r2_shape *shape, const r2_transform *transform, r2_vec motion,
                             const r2_filter *filter, r2_hit *hit);
r2_status r2_world_query_point(r2_world *world, r2_vec point, const r2_filter *filter, const r2_collider **colliders,
                               int *count);
/* The corners may come in either order. */
r2_status r2_world_query_box(r2_world *world, r2_aabb box, const r2_filter *filter, const r2_collider **colliders,
                             int *count);
r2_status r2_world_query_shape(r2_world *world, const r2_shape *shape, const r2_transform *transform,
                               const r2_filter *filter, const r2_collider **colliders, int *count);
r2_status r2_world_nearest(r2_world *world, r2_vec point, double max_distance, const r2_filter *filter,
                           r2_nearest *nearest);

/* A row per touching surface, in the order of the other colliders' ids. */
r2_status r2_body_contacts(r2_body body, const r2_filter *filter, const r2_contact **contacts, int *count);
r2_status r2_collider_contacts(r2_collider collider, const r2_filter *filter, const r2_contact **contacts, int *count);

/* ---- Events ---- */

typedef enum r2_event_kind { R2_BEGIN, R2_END, R2_HIT, R2_BREAK } r2_event_kind;

/* One collider of an event, which may have been destroyed since. */
typedef struct r2_event_side {
  r2_collider collider;
  uint64_t id;
  int layer; /* for an end, the layer that it had at the begin */
} r2_event_side;

typedef struct r2_event {
  r2_event_kind kind;
  r2_event_side a, b;   /* begin, end, hit */
  r2_vec point, normal; /* begin, hit; the normal points from a to b */
  double value;         /* begin: the approach speed; hit: the impulse */
  r2_joint joint;       /* break: already destroyed */
  uint64_t joint_id;
} r2_event;

/* The events of the last step or update, ordered by step, time of impact, then id. Edits do not disturb them. */
int r2_world_event_count(const r2_world *world);
r2_status r2_world_event(r2_world *world, int index, r2_event *event);

/* ---- Joints ---- */

typedef enum r2_joint_type {
  R2_REVOLUTE,
  R2_PRISMATIC,
  R2_WHEEL,
  R2_DISTANCE,
  R2_ROPE,
  R2_WELD,
  R2_MOUSE,
  R2_MOTOR,
  R2_GEAR,
  R2_PULLEY
} r2_joint_type;

typedef struct r2_limits {
  double low, high;
} r2_limits;

typedef struct r2_motor {
  double speed;
  double max_effort; /* a torque, or on a slide a force */
} r2_motor;

typedef struct r2_spring {
  bool by_stiffness;           /* picks the second pair */
  double hertz, damping_ratio; /* for the two bodies' reduced mass */
  double stiffness, damping;
  bool has_target; /* otherwise the joint's zero, or its length */
  double target;
} r2_spring;

/* Which optional parts of an r2_joint_def are given. A part that the type does not have is an error. */
typedef enum r2_joint_part {
  R2_JOINT_LIMITS = 1 << 0,
  R2_JOINT_MOTOR = 1 << 1,
  R2_JOINT_SPRING = 1 << 2,
  R2_JOINT_LENGTH = 1 << 3,
  R2_JOINT_TARGET = 1 << 4,
  R2_JOINT_MAX_FORCE = 1 << 5,
  R2_JOINT_MAX_TORQUE = 1 << 6,
  R2_JOINT_BREAK_FORCE = 1 << 7,
  R2_JOINT_BREAK_TORQUE = 1 << 8
} r2_joint_part;

/* Anchors and axes are in world space, as the bodies stand now. Each type reads only its own fields. */
typedef struct r2_joint_def {
  r2_joint_type type;        /* fixed */
  r2_body a, b;              /* fixed; an `a` of all zeros is the world */
  r2_vec axis;               /* fixed; prismatic, wheel */
  r2_vec anchor;             /* revolute, prismatic, wheel, weld, mouse */
  r2_vec anchor_a, anchor_b; /* distance, rope, pulley */
  r2_vec ground_a, ground_b; /* pulley */
  double ratio;              /* gear, pulley */
  r2_vec velocity;           /* motor */
  double angular_velocity;   /* motor */
  bool collide_connected;
  unsigned parts; /* r2_joint_part bits, for the fields below */
  r2_limits limits;
  r2_motor motor;
  r2_spring spring;
  double length; /* distance, rope */
  r2_vec target; /* mouse */
  double max_force, max_torque, break_force, break_torque;
  void *data;
} r2_joint_def;

r2_joint_def r2_default_joint_def(r2_joint_type type);
r2_status r2_world_add_joint(r2_world *world, const r2_joint_def *def, r2_joint *joint);
void r2_joint_destroy(r2_joint joint);
bool r2_joint_valid(r2_joint joint);

r2_status r2_joint_id(r2_joint joint, uint64_t *id);
/* Every option as it stands now, with the defaults filled in. */
r2_status r2_joint_options(r2_joint joint, r2_joint_def *options);
/* Takes the result of r2_joint_options with some fields changed, applies those, and wakes both bodies. Read
   it just before: anchors and axes are in world space, so once a body has moved, old ones count as changes. */
r2_status r2_joint_set_options(r2_joint joint, const r2_joint_def *options);
r2_status r2_joint_data(r2_joint joint, void **data);
r2_status r2_joint_set_data(r2_joint joint, void *data);
r2_status r2_joint_set_motor_speed(r2_joint joint, double speed);
r2_status r2_joint_reaction(r2_joint joint, r2_vec *force, double *torque); /* on b */
r2_status r2_joint_anchors(r2_joint joint, r2_vec *anchor_a, r2_vec *anchor_b);
r2_status r2_joint_angle(r2_joint joint, double *angle);
r2_status r2_joint_translation(r2_joint joint, double *translation);
r2_status r2_joint_speed(r2_joint joint, double *speed);

/* ---- Characters ---- */

/* A character is a kinematic body whose first collider is its shape. It goes only where its moves and its ground take
   it, and stops a millimetre short of what it meets. A move stops at a dynamic body, and the next step pushes that with
   at most push_force: by default ten times the character's weight at a density of 1, with gravity at least 10 m/s². */
typedef struct r2_character_def {
  const r2_shape *shape;
  r2_vec position;
  bool has_up, has_snap, has_push_force; /* otherwise against gravity, 0.1 m, and the default force */
  r2_vec up;
  double max_slope, step_height, snap, push_force;
  int layer, group;
  void *data;
} r2_character_def;

typedef struct r2_surface {
  r2_collider collider; /* a key of 0 for none */
  r2_vec normal;        /* out of the surface */
} r2_surface;

r2_character_def r2_default_character_def(void);
r2_status r2_world_add_character(r2_world *world, const r2_character_def *def, r2_character *character);
void r2_character_destroy(r2_character character);
bool r2_character_valid(r2_character character);

/* The body holds the character's id, data and interpolated pose. */
r2_status r2_character_body(r2_character character, r2_body *body);
/* As for joints: read the options, change some, and set them at once. Without has_up, `up` reads as the direction
   against gravity, or as zero for a top-down character. */
r2_status r2_character_options(r2_character character, r2_character_def *options);
r2_status r2_character_set_options(r2_character character, const r2_character_def *options);
r2_status r2_character_move(r2_character character, r2_vec motion, r2_vec *achieved);
r2_status r2_character_on_ground(r2_character character, r2_surface *surface);
r2_status r2_character_on_wall(r2_character character, r2_surface *surface);
r2_status r2_character_on_ceiling(r2_character character, r2_surface *surface);
r2_status r2_character_fits(r2_character character, const r2_shape *shape, bool *fits);
r2_status r2_character_crushed(r2_character character, r2_collider *by);
r2_status r2_character_drop_through(r2_character character);

/* ---- Replay, rollback and saving ---- */

/* Of the simulation's state. It ignores data, queries made, the events on show and update's leftover time. */
r2_status r2_world_hash(r2_world *world, uint64_t *hash);

/* Fills *checkpoint, which is NULL or an earlier checkpoint of this world to reuse. */
r2_status r2_world_checkpoint(r2_world *world, r2_checkpoint **checkpoint);
r2_status r2_world_restore(r2_world *world, const r2_checkpoint *checkpoint);
void r2_checkpoint_destroy(r2_checkpoint *checkpoint); /* before or after its world; NULL is harmless */
/* Without the copy of the static bodies, which checkpoints share. */
size_t r2_checkpoint_bytes(const r2_checkpoint *checkpoint);

typedef struct r2_bytes {
  const void *data;
  size_t size;
} r2_bytes;

typedef struct r2_load_def {
  int threads;
  r2_scheduler scheduler;
  r2_allocator allocator;
} r2_load_def;

/* `save` lasts as a list result does. Data pointers are not saved: put what they stand for in `attachment`. */
r2_status r2_world_save(r2_world *world, r2_bytes attachment, r2_bytes *save);
r2_load_def r2_default_load_def(void);
/* `def` and `attachment` may be NULL. The attachment points into `save`. */
r2_status r2_world_load(r2_bytes save, const r2_load_def *def, r2_world **world, r2_bytes *attachment, r2_error *error);

/* ---- Drawing ---- */

typedef enum r2_style {
  R2_STYLE_STATIC,
  R2_STYLE_KINEMATIC,
  R2_STYLE_AWAKE,
  R2_STYLE_ASLEEP,
  R2_STYLE_SENSOR,
  R2_STYLE_JOINT,
  R2_STYLE_CONTACT,
  R2_STYLE_AABB,
  R2_STYLE_CENTER
} r2_style;

/* In world space. A capsule is a polygon of two points. The collider's key is 0 where there is none. A callback may be
   NULL, and must not use the world. */
typedef struct r2_drawer {
  void (*circle)(void *context, r2_vec center, double radius, double angle, r2_style style, r2_collider collider);
  void (*polygon)(void *context, const r2_vec *points, int count, double rounding, r2_style style,
                  r2_collider collider);
  void (*line)(void *context, r2_vec from, r2_vec to, r2_style style, r2_collider collider);
  void *context;
} r2_drawer;

typedef struct r2_draw_def {
  bool joints, contacts, aabbs, centers;
  bool has_view;
  r2_aabb view;
} r2_draw_def;

r2_draw_def r2_default_draw_def(void);
r2_status r2_world_draw(r2_world *world, const r2_drawer *drawer, const r2_draw_def *def); /* def may be NULL */
r2_status r2_shape_draw(const r2_shape *shape, const r2_drawer *drawer, const r2_transform *transform, r2_error *error);

#ifdef __cplusplus
}
#endif

#endif
