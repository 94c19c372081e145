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
  bool has_max_angular_speed;           /* otherwise 100,000 rad/s, which is also the most */
  double max_angular_speed;
  /* If above 0, a sweep stops a body that would sink deeper than this into a static or kinematic one. Otherwise it may
     sink by a share of its size. */
  double sweep_depth;
  /* Damping acts once a step, and what is in flight moves by the velocity that the step ends with, as if there were
     one substep. Orbits and springs made with forces then keep their energy. */
  bool whole_step_flight;
} r2_world_def;

#define R2_MAX_PHASES 16

typedef struct r2_stats {
  int bodies, awake, colliders, contacts, joints;
  size_t bytes;
  int phase_count; /* the phases may change between versions */
  const char *phase_names[R2_MAX_PHASES];
  double phase_ms[R2_MAX_PHASES];
  double shared_ms; /* of all that time, what went on loops that threads shared; 0 with one thread */
} r2_stats;

/* No gravity, metres, 4 substeps, updates in steps of 1/60 s, and one thread. */
R2_API r2_world_def r2_default_world_def(void);
/* A NULL `def` is the default one. Everything in it is copied. */
R2_API r2_status r2_world_create(const r2_world_def *def, r2_world **world, r2_error *error);
/* Frees all that it holds, and ends its threads. NULL is harmless. Its handles must not be used afterwards. */
R2_API void r2_world_destroy(r2_world *world);
/* The message of the last call on it, or on one of its handles, that failed. */
R2_API const char *r2_world_error(const r2_world *world);

/* Advances by dt seconds, then clears forces. A step that fails has moved nothing and may be tried
   again, but has cleared the events and may have renewed contacts. */
R2_API r2_status r2_world_step(r2_world *world, double dt);

typedef void r2_step_callback(void *context, r2_world *world, double dt);
/* Takes the steps of fixed_dt that are due, 8 at most. The callbacks and `steps` may be NULL. A callback
   may do anything but destroy the world. If a step fails, `elapsed` has been counted: try again with 0. */
R2_API r2_status r2_world_update(r2_world *world, double elapsed, r2_step_callback *before_step,
                                 r2_step_callback *after_step, void *context, int *steps);
/* r2_world_update in parts, for a host that runs the loop: begin, then a due step `due` times, then end. After a due
   step the events are that step's; after the end, those of all. An update that is never ended does no harm. */
R2_API r2_status r2_world_begin_update(r2_world *world, double elapsed, int *due);
R2_API r2_status r2_world_take_due_step(r2_world *world);
R2_API void r2_world_end_update(r2_world *world);

/* ---- Options ---- */

/* An acceleration. Changing it wakes every body. */
R2_API r2_vec r2_world_gravity(const r2_world *world);
R2_API r2_status r2_world_set_gravity(r2_world *world, r2_vec gravity);
/* The factor on every tolerance and default that is given in metres. */
R2_API double r2_world_units_per_meter(const r2_world *world);
/* The fewest that any body gets in a step, from 1 to R2_MAX_SUBSTEPS. */
R2_API int r2_world_substeps(const r2_world *world);
R2_API r2_status r2_world_set_substeps(r2_world *world, int substeps);
/* Whether bodies at rest may fall asleep. Turning it off wakes them all. */
R2_API bool r2_world_can_sleep(const r2_world *world);
R2_API r2_status r2_world_set_can_sleep(r2_world *world, bool can_sleep);
/* Impacts slower than this do not bounce. */
R2_API double r2_world_bounce_threshold(const r2_world *world);
R2_API r2_status r2_world_set_bounce_threshold(r2_world *world, double speed);
/* No body goes faster. */
R2_API double r2_world_max_speed(const r2_world *world);
R2_API r2_status r2_world_set_max_speed(r2_world *world, double speed);
/* Slower bodies may sleep. */
R2_API double r2_world_sleep_speed(const r2_world *world);
R2_API r2_status r2_world_set_sleep_speed(r2_world *world, double speed);
/* The fastest that overlap is undone. */
R2_API double r2_world_push_speed(const r2_world *world);
R2_API r2_status r2_world_set_push_speed(r2_world *world, double speed);
/* No body turns faster. */
R2_API double r2_world_max_angular_speed(const r2_world *world);
R2_API r2_status r2_world_set_max_angular_speed(r2_world *world, double speed);
/* See r2_world_def. */
R2_API double r2_world_sweep_depth(const r2_world *world);
R2_API r2_status r2_world_set_sweep_depth(r2_world *world, double depth);
/* See r2_world_def. */
R2_API bool r2_world_whole_step_flight(const r2_world *world);
R2_API r2_status r2_world_set_whole_step_flight(r2_world *world, bool whole_step);
/* The length of an update's steps, in seconds. */
R2_API double r2_world_fixed_dt(const r2_world *world);
R2_API r2_status r2_world_set_fixed_dt(r2_world *world, double dt);
/* How many work on a step, the caller's included. Results are the same for any number. */
R2_API int r2_world_threads(const r2_world *world);
R2_API r2_status r2_world_set_threads(r2_world *world, int threads);
/* The program's own pointer. The engine never follows it. */
R2_API void *r2_world_data(const r2_world *world);
R2_API void r2_world_set_data(r2_world *world, void *data);

/* ---- Statistics ---- */

/* The memory that it holds, without its shapes and checkpoints. */
R2_API size_t r2_world_bytes(const r2_world *world);
/* The steps taken on this timeline. A restore rewinds it. */
R2_API uint64_t r2_world_step_count(const r2_world *world);
/* Its counts of objects, and the time that each phase of the last step took. */
R2_API r2_stats r2_world_stats(const r2_world *world);

/* ---- Layers. They are numbered from 0, in the order of their declaration. ---- */

/* Declares a layer. Adding a name twice gives the same one. `layer` may be NULL. */
R2_API r2_status r2_world_add_layer(r2_world *world, const char *name, int *layer);
/* The number of a declared layer. Any other name is an error. */
R2_API r2_status r2_world_find_layer(r2_world *world, const char *name, int *layer);
/* "default" counts too. */
R2_API int r2_world_layer_count(const r2_world *world);
/* NULL if there is no such layer. It lasts until a layer is added or the world is restored. */
R2_API const char *r2_world_layer_name(const r2_world *world, int layer);
/* Whether colliders of these two layers meet, sensors included. At first every pair does. */
R2_API r2_status r2_world_collides(r2_world *world, int layer_a, int layer_b, bool *collides);
R2_API r2_status r2_world_set_collides(r2_world *world, int layer_a, int layer_b, bool collides);

/* What replaces the mixed values for a pair of layers. */
typedef struct r2_material {
  bool has_friction, has_restitution;
  double friction, restitution;
} r2_material;

/* With neither value there is no rule. Setting NULL removes it too. */
R2_API r2_status r2_world_material(r2_world *world, int layer_a, int layer_b, r2_material *material);
R2_API r2_status r2_world_set_material(r2_world *world, int layer_a, int layer_b, const r2_material *material);

/* ---- Its objects ---- */

/* List results, in id order. */
R2_API r2_status r2_world_bodies(r2_world *world, const r2_body **bodies, int *count);
R2_API r2_status r2_world_joints(r2_world *world, const r2_joint **joints, int *count);
R2_API r2_status r2_world_characters(r2_world *world, const r2_character **characters, int *count);
/* The object with that id, or a key of 0. */
R2_API r2_body r2_world_body(r2_world *world, uint64_t id);
R2_API r2_collider r2_world_collider(r2_world *world, uint64_t id);
/* Likewise. A character has its body's id. */
R2_API r2_joint r2_world_joint(r2_world *world, uint64_t id);
R2_API r2_character r2_world_character(r2_world *world, uint64_t id);

#ifdef __cplusplus
}
#endif

#endif
