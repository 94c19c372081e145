/* Characters. Programs include rigid2d.h. */
#ifndef RIGID2D_CHARACTER_H
#define RIGID2D_CHARACTER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
