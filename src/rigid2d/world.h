/* Worlds: making, stepping, settings and layers. Programs include rigid2d.h. */
#ifndef RIGID2D_WORLD_H
#define RIGID2D_WORLD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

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
  bool has_sleep_speed, has_push_speed; /* otherwise 0.05 m/s and 3 m/s */
  double sleep_speed;                   /* slower bodies may sleep */
  double push_speed;                    /* the fastest that overlap is undone */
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
double r2_world_sleep_speed(const r2_world *world);
double r2_world_push_speed(const r2_world *world);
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
r2_status r2_world_set_sleep_speed(r2_world *world, double speed);
r2_status r2_world_set_push_speed(r2_world *world, double speed);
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

#ifdef __cplusplus
}
#endif

#endif
