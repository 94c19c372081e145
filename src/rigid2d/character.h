/* Characters. Programs include rigid2d.h. */
#ifndef RIGID2D_CHARACTER_H
#define RIGID2D_CHARACTER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A character is a body whose first collider is its shape. It goes where its moves take it, rides its ground, is shoved
   by kinematic bodies, and stops a millimetre short of what it meets. A move stops at a dynamic body, and the next step
   pushes that with at most push_force: by default ten times the character's weight (by its mass, or at a density of 1
   if that is more), with gravity at least 10 m/s².

   Without a mass its body is kinematic, and no dynamic body can move it. With one its body is dynamic: it weighs on its
   ground, is shoved by what hits it, and its rope and distance joints limit its moves. Either way the program applies
   gravity, by moves. */
typedef struct r2_character_def {
  const r2_shape *shape;
  r2_vec position;
  bool has_up, has_snap, has_push_force; /* otherwise against gravity, 0.1 m, and the default force */
  r2_vec up;
  double max_slope, step_height, snap, push_force;
  int layer, group;
  void *data;
  bool has_mass;
  double mass;
} r2_character_def;

typedef struct r2_surface {
  r2_collider collider; /* a key of 0 for none */
  r2_vec normal;        /* out of the surface */
} r2_surface;

/* It has no shape, and all other options at their defaults. */
R2_API r2_character_def r2_default_character_def(void);
/* Makes a character, with its body and collider. `character` may be NULL. */
R2_API r2_status r2_world_add_character(r2_world *world, const r2_character_def *def, r2_character *character);
/* With its body. Harmless twice. */
R2_API void r2_character_destroy(r2_character character);
/* Whether it exists. A restore can bring it back. */
R2_API bool r2_character_valid(r2_character character);

/* The body holds the character's id, data, contacts and interpolated pose, and says whether it is enabled. */
R2_API r2_status r2_character_body(r2_character character, r2_body *body);
/* As for joints: read the options, change some, and set them at once. Without has_up, `up` reads as the direction
   against gravity, or as zero for a top-down character. */
R2_API r2_status r2_character_options(r2_character character, r2_character_def *options);
R2_API r2_status r2_character_set_options(r2_character character, const r2_character_def *options);
/* Moves at once, sliding along what it meets. `achieved` may be NULL. */
R2_API r2_status r2_character_move(r2_character character, r2_vec motion, r2_vec *achieved);
/* What the last move ended on, and what took something from it. */
R2_API r2_status r2_character_on_ground(r2_character character, r2_surface *surface);
R2_API r2_status r2_character_on_wall(r2_character character, r2_surface *surface);
R2_API r2_status r2_character_on_ceiling(r2_character character, r2_surface *surface);
/* Whether that shape has room at its position, as when it stands up. */
R2_API r2_status r2_character_fits(r2_character character, const r2_shape *shape, bool *fits);
/* The collider that pins it, or one with a key of 0. */
R2_API r2_status r2_character_crushed(r2_character character, r2_collider *by);
/* Lets it fall through the one-way that it stands on, if any. */
R2_API r2_status r2_character_drop_through(r2_character character);

#ifdef __cplusplus
}
#endif

#endif
