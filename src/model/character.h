/* A character is a kinematic body with BODY_CHARACTER, whose first collider is its shape, and this record. Its handle
   has the body's key. The records are dense, in id order. Colliders are remembered by key, which may have gone stale.
 */
#pragma once

#include "model/records.h"

typedef enum SurfaceKind { SURFACE_GROUND, SURFACE_WALL, SURFACE_CEILING, SURFACE_KINDS } SurfaceKind;

typedef struct Surface {
  uint64_t key; /* 0 for none */
  Vec normal;   /* out of the surface */
} Surface;

/* How it stood when the step began. It lasts only within the step. */
typedef struct Ride {
  Vec start;
  int collider;       /* the ground, or NONE */
  Vec point, normal;  /* on the ground */
  Vec velocity;       /* that the ground is expected to give it */
  bool is_weightless; /* the ground is dynamic, and there is room for it to rise */
} Ride;

typedef struct Character {
  uint64_t id; /* the body's */
  int body;
  bool has_up; /* otherwise it follows gravity */
  Vec up;      /* as given: not of unit length */
  double max_slope, step_height, snap, push_force;
  Surface surfaces[SURFACE_KINDS]; /* from the last move */
  uint64_t crusher;                /* a key, or 0 */
  uint64_t dropped;                /* the key of the one-way that it is dropping through, or 0 */
  int dropped_piece;
  Vec intent;  /* the sum of the moves asked for since the last step */
  double push; /* the force with which it pushed in the last step */
  Ride ride;
  /* These serve only interpolated(), and like update's leftover time are no part of the state: how far moves have taken
     it since the last step or the start of an update, and how far they did just before the last step. */
  Vec walked, lag;
} Character;

typedef ARRAY(Character) Characters;

/* Where the record with this id is, or would be. */
int r2i_character_place(const r2_world *world, uint64_t id);
/* The record of a body with BODY_CHARACTER. */
Character *r2i_character_of(const r2_world *world, const Body *body);
/* For a body about to be destroyed. */
void r2i_forget_character(r2_world *world, const Body *body);
/* After the body has been put somewhere by hand. */
void r2i_reset_character(r2_world *world, const Body *body);

/* A character with a mass has a dynamic body; any other has a kinematic one. */
static inline bool has_character_mass(const Body *body) { return (body->flags & BODY_CHARACTER) && is_dynamic(body); }

/* An edge that juts into a character's way by less than this many skins does not stop it. */
#define LIP_IN_SKINS 2.5

/* How far short of what it meets a character stops: a millimetre, or less if it is tiny. */
double r2i_character_skin(const r2_world *world, const Body *body);
/* How deep a character may lie in a one-way of `other` and still stand on it. */
double r2i_character_sink(const r2_world *world, const Body *body, const Body *other);
